//! Splits what a caller typed into commands, flags and arguments, as tmux would.

use ttydrive_core::{Error, Result};

/// One command's words, its name first.
pub type Words = Vec<String>;

/// The commands in a client's arguments. One that ends in `;` ends a command, unless in `\;`.
pub fn from_arguments(arguments: &[String]) -> Vec<Words> {
    let mut commands = Commands::default();
    for argument in arguments {
        match argument.strip_suffix(';') {
            Some(start) if start.ends_with('\\') => {
                commands.push(format!("{};", &start[..start.len() - 1]))
            }
            Some(start) => commands.push_last(start),
            None => commands.push(argument.clone()),
        }
    }
    commands.finish()
}

/// The commands in one string, with a shell's quotes and backslashes and no expansion.
///
/// A `;` ends a command when it is a word of its own, or is unquoted at the end of one.
pub fn from_string(text: &str) -> Result<Vec<Words>> {
    let unclosed =
        |what| Error::usage(format!("the tmux command ends {what}"), "check its quoting");
    let mut commands = Commands::default();
    let mut word: Option<String> = None;
    let mut ends_bare = false;
    let mut chars = text.chars();
    loop {
        let next = chars.next();
        match next {
            None | Some(' ' | '\t' | '\r' | '\n') => {
                match word.take() {
                    Some(word) if word == ";" || ends_bare => {
                        commands.push_last(&word[..word.len() - 1])
                    }
                    word => word.into_iter().for_each(|word| commands.push(word)),
                }
                if next.is_none() {
                    return Ok(commands.finish());
                }
                if next == Some('\n') {
                    commands.push_last("");
                }
            }
            Some('\\') => match chars.next().ok_or_else(|| unclosed("with a backslash"))? {
                '\n' => {}
                ch => word.get_or_insert_default().push(ch),
            },
            Some(quote @ ('\'' | '"')) => {
                let word = word.get_or_insert_default();
                let mut inside = || chars.next().ok_or_else(|| unclosed("inside quotes"));
                loop {
                    match inside()? {
                        ch if ch == quote => break,
                        '\\' if quote == '"' => match inside()? {
                            ch @ ('"' | '\\' | '$' | '`') => word.push(ch),
                            ch => word.extend(['\\', ch]),
                        },
                        ch => word.push(ch),
                    }
                }
            }
            Some(ch) => word.get_or_insert_default().push(ch),
        }
        ends_bare = next == Some(';');
    }
}

#[derive(Default)]
struct Commands {
    done: Vec<Words>,
    current: Words,
}

impl Commands {
    fn push(&mut self, word: String) {
        self.current.push(word);
    }

    fn push_last(&mut self, word: &str) {
        self.current.extend((!word.is_empty()).then(|| word.to_owned()));
        if !self.current.is_empty() {
            self.done.push(std::mem::take(&mut self.current));
        }
    }

    fn finish(mut self) -> Vec<Words> {
        self.push_last("");
        self.done
    }
}

/// One of tmux's commands: its name, its alias, and its shortest abbreviation.
pub struct Name(pub &'static str, pub &'static str, pub &'static str);

impl Name {
    pub fn is(&self, words: &[String]) -> bool {
        let Self(name, alias, shortest) = *self;
        words[0] == alias || (name.starts_with(&words[0]) && words[0].starts_with(shortest))
    }
}

/// A command's words, taken apart.
pub struct Parsed {
    name: String,
    pub flags: Vec<(char, Option<String>)>,
    pub arguments: Words,
}

impl Parsed {
    /// Parses `words`, given the letters of the flags that take a value.
    pub fn new(words: &[String], with_values: &str) -> Self {
        let mut flags = Vec::new();
        let mut rest = words[1..].iter().cloned().peekable();
        while let Some(word) = rest.next_if(|word| word.starts_with('-') && word.len() > 1) {
            if word == "--" {
                break;
            }
            let mut letters = word[1..].chars();
            while let Some(letter) = letters.next() {
                let value =
                    with_values.contains(letter).then(|| letters.by_ref().collect::<String>());
                let value = value
                    .and_then(|value| if value.is_empty() { rest.next() } else { Some(value) });
                flags.push((letter, value));
            }
        }
        Self { name: words[0].clone(), flags, arguments: rest.collect() }
    }

    pub fn has(&self, flag: char) -> bool {
        self.flags.iter().any(|(letter, _)| *letter == flag)
    }

    pub fn values(&mut self, flag: char) -> impl Iterator<Item = &mut String> {
        self.flags
            .iter_mut()
            .filter(move |(letter, _)| *letter == flag)
            .flat_map(|(_, value)| value)
    }

    /// The words again, without the arguments.
    pub fn head(&self) -> Words {
        let flags = self.flags.iter();
        let flags = flags.flat_map(|(letter, value)| [Some(format!("-{letter}")), value.clone()]);
        std::iter::once(self.name.clone()).chain(flags.flatten()).collect()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_string_is_split_like_a_shell_line() {
        let text = r#"send -t 'a b' "x\"\n;" #{pid} '' c\ d \; ls; lsw"#;
        let first = vec!["send", "-t", "a b", "x\"\\n;", "#{pid}", "", "c d"];
        assert_eq!(from_string(text).unwrap(), [first, vec!["ls"], vec!["lsw"]]);
        for text in ["a 'b", "a \"b\\", "a\\"] {
            assert!(from_string(text).is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_client_s_arguments_split_into_the_commands_they_came_from(
            commands in prop::collection::vec(prop::collection::vec(r"[a;\\ ]{0,4}", 1..4), 1..4),
        ) {
            let built: Vec<_> = commands.iter().map(crate::Command::new).collect();
            let arguments = crate::client::to_arguments(&built).unwrap();
            let arguments: Vec<_> = arguments.into_iter().flat_map(|it| it.into_string()).collect();
            prop_assert_eq!(from_arguments(&arguments), commands);
        }
    }
}
