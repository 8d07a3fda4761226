//! `.tty` scripts: the command line's verbs, one a line.

mod parse;
mod run;
mod secrets;

use std::path::PathBuf;

pub use secrets::Secrets;

use crate::host::DEFAULT_SESSION;
use crate::operation::Request;

pub struct Script {
    /// As the user named it.
    pub path: PathBuf,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The line as it may be shown: without any text that it types or value that it gives to a
    /// variable, either of which may be a secret.
    pub shown: String,
    /// The values in it whose names say that they are secrets.
    named_secrets: Vec<String>,
    pub must_fail: bool,
    pub session: Option<String>,
    pub request: Box<dyn Request>,
}

impl Line {
    fn session_name(&self) -> &str {
        self.session.as_deref().unwrap_or(DEFAULT_SESSION)
    }
}

fn types_text(verb: &str) -> bool {
    matches!(verb, "type" | "paste" | "reply")
}
