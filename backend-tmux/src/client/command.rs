//! Commands as lists of literal words, and the quoting that keeps them literal.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};

use super::{TmuxError, TmuxResult};

/// One tmux command. Each word reaches tmux as it is, whatever bytes other than NUL it holds.
///
/// Put `--` before a word that may start with a hyphen, and pass a word in which tmux expands
/// formats through [`format_literal`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    words: Vec<OsString>,
    private: bool,
}

impl Command {
    /// A command of these words, its name first.
    pub fn new(words: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        Self { words: Vec::new(), private: false }.args(words)
    }

    /// Adds a word.
    #[must_use]
    pub fn arg(self, word: impl AsRef<OsStr>) -> Self {
        self.args([word])
    }

    /// Adds words.
    #[must_use]
    pub fn args(mut self, words: impl IntoIterator<Item: AsRef<OsStr>>) -> Self {
        self.words.extend(words.into_iter().map(|word| word.as_ref().to_owned()));
        self
    }

    /// Keeps the words out of any process's arguments, where other users could read them.
    #[must_use]
    pub fn private(mut self) -> Self {
        self.private = true;
        self
    }
}

pub(crate) fn check(commands: &[Command]) -> TmuxResult<()> {
    let holds_nul = |word: &OsString| word.as_bytes().contains(&0);
    if commands.iter().any(|command| command.words.iter().any(holds_nul)) {
        return Err(TmuxError::Invalid("a tmux argument cannot hold a NUL byte".into()));
    }
    Ok(())
}

/// The commands as one line for tmux's parser.
pub(crate) fn to_line(commands: &[Command]) -> String {
    let mut line = String::new();
    for command in commands {
        if !line.is_empty() {
            line.push_str("; ");
        }
        for word in &command.words {
            line.push('"');
            for &byte in word.as_bytes() {
                if byte.is_ascii_alphanumeric() || b" /._-".contains(&byte) {
                    line.push(byte.into());
                } else {
                    line.push('\\');
                    line.extend([6, 3, 0].map(|shift| char::from(b'0' + (byte >> shift & 7))));
                }
            }
            line.push_str("\" ");
        }
    }
    line
}

/// The commands as a client's arguments, unless they are private or too long for that.
pub(crate) fn to_arguments(commands: &[Command]) -> Option<Vec<OsString>> {
    // A client sends its arguments in one message of 16 KiB.
    const MOST: usize = 16_000;
    let mut arguments = Vec::new();
    for command in commands {
        if !arguments.is_empty() {
            arguments.push(OsString::from(";"));
        }
        arguments.extend(command.words.iter().map(|word| match word.as_bytes() {
            [start @ .., b';'] => OsString::from_vec([start, b"\\;"].concat()),
            _ => word.clone(),
        }));
    }
    let fits = arguments.iter().map(|word| word.len() + 1).sum::<usize>() <= MOST;
    (fits && !commands.iter().any(|command| command.private)).then_some(arguments)
}

/// The format that expands to `text`, in which `#(command)` and `#{name}` are then only text.
pub fn format_literal(text: impl AsRef<OsStr>) -> OsString {
    let mut format = Vec::new();
    let mut runs = text.as_ref().as_bytes().chunk_by(|a, b| a == b).peekable();
    while let Some(run) = runs.next() {
        format.extend(run);
        // tmux takes any number of `#` before `[` for a style, and leaves them as they are.
        if run[0] == b'#' && runs.peek().is_none_or(|next| next[0] != b'[') {
            format.extend(run);
        }
    }
    OsString::from_vec(format)
}
