//! `.tty` scripts: the command line's verbs, one a line.

mod parse;
mod run;

use std::path::PathBuf;

use crate::operation::Request;

pub struct Script {
    /// As the user named it.
    pub path: PathBuf,
    pub lines: Vec<Line>,
}

pub struct Line {
    /// Counted from 1.
    pub number: usize,
    /// The line as it may be shown: without any text that it types, which may be a password.
    pub shown: String,
    pub must_fail: bool,
    pub session: Option<String>,
    pub request: Box<dyn Request>,
}
