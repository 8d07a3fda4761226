//! What is printed, and with which exit code.

use std::io::Write;

use serde::Serialize;
use ttydrive::process::Survivor;
use ttydrive::{Error, ErrorKind};

pub const UNMET: u8 = 1;
pub const USAGE: u8 = 2;
pub const NO_SESSION: u8 = 3;
pub const BROKEN: u8 = 4;
pub const CODE_UNKNOWN: u8 = 122;
pub const NEEDS_INPUT: u8 = 123;
pub const STILL_RUNNING: u8 = 124;
/// `exec` and `reply` pass on the command's own code, so their failures have one apart.
pub const OUR_FAILURE: u8 = 125;
/// What a shell reports for a program that wrote to a closed pipe.
const CLOSED_PIPE: u8 = 141;

/// A result as a person reads it.
#[derive(Clone, Debug, Default)]
pub struct Printed {
    pub stdout: String,
    pub stderr: String,
    pub code: u8,
}

impl Printed {
    pub fn text(stdout: impl Into<String>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    /// `text` as whole lines.
    pub fn lines(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::text(if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" })
    }

    pub fn json(value: &impl Serialize) -> Self {
        let mut json = serde_json::to_string(value).unwrap_or_default();
        // JSON may hold the C1 controls as they are, and terminals obey them. 0xc2 leads them all.
        if json.as_bytes().contains(&0xc2) {
            let c1 = regex::Regex::new(r"[\x{80}-\x{9f}]").expect("it is valid");
            let escape = |found: &regex::Captures<'_>| format!("\\u{:04x}", found[0].as_bytes()[1]);
            json = c1.replace_all(&json, escape).into_owned();
        }
        Self::lines(json)
    }

    /// A text that is the whole result.
    pub fn document(text: &str, json: bool) -> Self {
        if json { Self::json(&serde_json::json!({ "text": text })) } else { Self::text(text) }
    }

    /// Adds a remark on standard error.
    #[must_use]
    pub fn note(mut self, remark: impl std::fmt::Display) -> Self {
        self.stderr += &format!("ttydrive: {remark}\n");
        self
    }

    /// Mentions the characters of a picture that were drawn as placeholders, if there are any.
    #[must_use]
    pub fn undrawn(self, missing: &[char]) -> Self {
        if missing.is_empty() {
            return self;
        }
        let codes: Vec<_> = missing.iter().map(|ch| format!("U+{:04X}", u32::from(*ch))).collect();
        self.note(format!("no bundled font has {}, so placeholders were drawn", codes.join(", ")))
    }

    /// Names the shared services that live on after their session, if there are any.
    #[must_use]
    pub fn spared(self, services: &[Survivor]) -> Self {
        let remark = |service| format!("{service} lives on, since others may be using it");
        services.iter().map(remark).fold(self, Self::note)
    }

    #[must_use]
    pub fn code(self, code: u8) -> Self {
        Self { code, ..self }
    }

    /// Prints it, and returns the exit code.
    pub fn emit(&self) -> u8 {
        let mut stdout = std::io::stdout().lock();
        let written = stdout.write_all(self.stdout.as_bytes()).and_then(|()| stdout.flush());
        let open_line =
            !self.stdout.is_empty() && !self.stdout.ends_with('\n') && !self.stderr.is_empty();
        let mut stderr = std::io::stderr();
        // There is nowhere left to report a failure of standard error.
        _ = stderr.write_all([if open_line { "\n" } else { "" }, &self.stderr].concat().as_bytes());
        match written {
            Ok(()) => self.code,
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => CLOSED_PIPE,
            Err(cause) => {
                _ = writeln!(stderr, "ttydrive: cannot write the output: {cause}");
                BROKEN
            }
        }
    }
}

/// How the failure of `verb` is reported.
pub fn failure(error: &Error, verb: &str, json: bool) -> Printed {
    let printed = if json {
        Printed::json(&serde_json::json!({ "error": error }))
    } else {
        Printed::default().note(printable(&error.report()))
    };
    printed.code(match error.kind {
        _ if matches!(verb, "exec" | "reply") => OUR_FAILURE,
        ErrorKind::Timeout | ErrorKind::Unmet => UNMET,
        ErrorKind::NoSession => NO_SESSION,
        ErrorKind::Backend | ErrorKind::Daemon => BROKEN,
        _ => USAGE,
    })
}

/// `text` with nothing in it that the reader's terminal would obey.
pub fn printable(text: &str) -> String {
    text.replace(|ch: char| ch.is_control() && !matches!(ch, '\n' | '\t'), "\u{fffd}")
}

/// `rows` with their columns lined up.
pub fn table(rows: &[Vec<String>]) -> String {
    let width =
        |column: usize| rows.iter().filter_map(|row| Some(row.get(column)?.chars().count())).max();
    let widths: Vec<_> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
        printable(&cells.collect::<String>().trim_end().replace('\n', " ")) + "\n"
    };
    rows.iter().map(line).collect()
}
