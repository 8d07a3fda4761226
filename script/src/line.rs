//! One line of a script.

use std::ffi::OsString;

use ttydrive::operation::{CallSite, DEFAULT_SESSION, Input, Request};
use ttydrive::{Error, Result, operations};
use ttydrive_core::secrets;

use crate::grammar::{Grammar, Invocation, verb_in};
use crate::source::Place;
use crate::{directives, pasted};

/// A line with a command, checked and ready to run.
pub struct Line {
    /// In the script, counted from 1. For an included line, that of the `include`.
    pub number: usize,
    /// Where it is written, if it is from a file.
    pub place: Place,
    /// The line as it may be shown: without any text that it types or value that it gives to a
    /// variable, either of which may be a secret.
    pub shown: String,
    /// The values in it whose names say that they are secrets.
    pub(crate) named_secrets: Vec<String>,
    /// It starts with `!`.
    pub must_fail: bool,
    /// The session that it names.
    pub session: Option<String>,
    /// What it asks for.
    pub request: Box<dyn Request>,
}

impl Line {
    /// The session that it goes to.
    pub fn session_name(&self) -> &str {
        self.session.as_deref().unwrap_or(DEFAULT_SESSION)
    }

    /// `None` for a line with no command.
    pub fn parse(
        number: usize,
        text: &str,
        grammar: Grammar,
        site: &CallSite,
    ) -> Result<Option<Self>> {
        match pasted::fault(text) {
            Some(fault) => Err(fault),
            None => Self::read(number, text, grammar, site).map_err(|it| pasted::explain(text, it)),
        }
    }

    fn read(number: usize, text: &str, grammar: Grammar, site: &CallSite) -> Result<Option<Self>> {
        let text = text.trim();
        let command = text.strip_prefix('!').unwrap_or(text);
        let words = shlex::split(command).ok_or_else(|| {
            Error::usage(
                "a quote is not closed, or the line ends in a backslash",
                "keep each command on one line",
            )
        })?;
        if words.is_empty() {
            return Ok(None);
        }
        let (shown, named_secrets) = without_secrets(text, &words);
        let mut words: Vec<_> = words.into_iter().map(OsString::from).collect();
        let verb = verb_in(&words).unwrap_or_default().to_owned();
        if verb == "ttydrive" {
            return Err(Error::usage(
                "a line starts with `ttydrive`",
                "leave that word out in a script",
            ));
        }
        if let Some(word) = words.iter_mut().find(|word| **word == *verb) {
            word.make_ascii_lowercase();
        }
        let types_text = operations::named(&verb.to_ascii_lowercase())
            .is_some_and(|it| it.effects.input == Input::Text);
        let parsed = grammar.parse_among(directives::ALL, &words, site).map_err(|error| {
            // That error quotes the stray word, which may be part of a password.
            if types_text && error.message.starts_with("unexpected argument") {
                let hint = "quote the text, and put `--` before one that starts with a hyphen";
                return Error::usage(format!("`{verb}` has a word that it cannot take"), hint);
            }
            let hide = |text: String, secret: &String| text.replace(secret, secrets::STAND_IN);
            Error { message: named_secrets.iter().fold(error.message, hide), ..error }
        });
        let (globals, Invocation::Operation(request)) = parsed? else {
            return Err(Error::usage(
                format!("`{shown}` cannot be used in a script"),
                "run it from a shell",
            ));
        };
        if command.len() < text.len() && directives::ALL.iter().any(|it| it.name == request.name())
        {
            return Err(Error::usage(format!("`{verb}` cannot be made to fail"), "remove the `!`"));
        }
        Ok(Some(Self {
            number,
            place: Place::default(),
            shown: if types_text { format!("{} …", request.name()) } else { shown },
            named_secrets,
            must_fail: command.len() < text.len(),
            session: globals.session,
            request,
        }))
    }
}

/// The line `text` of these `words` as it may be shown, and the secrets that it gives away by name.
fn without_secrets(text: &str, words: &[String]) -> (String, Vec<String>) {
    let (mut shown, mut named) = (Vec::new(), Vec::new());
    for (index, word) in words.iter().enumerate() {
        let before = index.checked_sub(1).map_or("", |index| &words[index]);
        let option =
            if before == "--env" { Some(0) } else { word.strip_prefix("--env=").map(|_| 6) };
        let value = option.and_then(|start| Some(start + word[start..].find('=')? + 1..word.len()));
        // An option's name tells of the word after it.
        let pair = format!("{before} {word}");
        let start = before.len() + 1;
        let places = secrets::named_in(&pair).filter(|place| place.start >= start);
        let mut places: Vec<_> = places.map(|it| it.start - start..it.end - start).collect();
        named.extend(places.iter().map(|place| word[place.clone()].to_owned()));
        if let Some(value) = value {
            if places.first().is_some_and(|place| place.start == value.start) {
                named.insert(0, word[value.clone()].to_owned());
            }
            places = vec![value];
        }
        shown.push(secrets::hide(word, places));
    }
    if shown == words {
        return (text.to_owned(), named);
    }
    let quote = |word: &String| if word.contains(' ') { format!("'{word}'") } else { word.clone() };
    (shown.iter().map(quote).collect::<Vec<_>>().join(" "), named)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_any_line_is_refused_or_reaches_its_handler_unchanged() {
        let grammar = Grammar { other_verbs: Vec::new };
        let verbs = grammar.verbs().map(|verb| verb.example.lines());
        let examples = verbs.flatten().filter_map(|line| line.strip_prefix("ttydrive "));
        let mut words: Vec<_> =
            examples.flat_map(|line| [line, line.split_inclusive(' ').next().unwrap()]).collect();
        words.extend([
            "! ",
            " -s a ",
            " -- ",
            " --timeout 1h ",
            " --regex ",
            "'",
            "\"",
            "\\",
            " #",
            " ",
            "-",
            "é",
        ]);
        ttydrive_fuzz::check(&words, move |text| {
            let text = String::from_utf8_lossy(text);
            // It would open whatever file the line names.
            if text.to_lowercase().replace(['\'', '"', '\\'], "").contains("send-code") {
                return;
            }
            let site = CallSite {
                folder: Some("/".into()),
                backend: Some(<_>::default()),
                ..CallSite::default()
            };
            match Line::parse(1, &text, grammar, &site) {
                Ok(Some(Line { request, .. })) => {
                    let params = request.params().unwrap();
                    let mut all = operations::ALL.iter().chain(directives::ALL);
                    let read = all.find(|it| it.name == request.name()).unwrap().from_params;
                    assert_eq!(read(params.clone(), None).unwrap().params().unwrap(), params);
                }
                Ok(None) => {}
                Err(error) => assert_ne!(error.message, ""),
            }
        });
    }
}
