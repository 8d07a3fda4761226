//! A result as a person reads it.

use serde::Serialize;

use crate::{Hint, Survivor};

/// What the command line prints for a result, and its exit code.
#[derive(Clone, Debug, Default)]
pub struct Printout {
    /// The result itself.
    pub stdout: String,
    /// What goes to standard error as it is, such as a screen.
    pub stderr: String,
    /// What else the reader should know, and what to do about it.
    pub remarks: Vec<Hint>,
    /// The exit code.
    pub code: u8,
}

impl Printout {
    /// Exactly this text.
    pub fn text(stdout: impl Into<String>) -> Self {
        Self { stdout: stdout.into(), ..Self::default() }
    }

    /// `text` as whole lines.
    pub fn lines(text: impl Into<String>) -> Self {
        let text = text.into();
        Self::text(if text.is_empty() || text.ends_with('\n') { text } else { text + "\n" })
    }

    /// `value` as one line of JSON.
    pub fn json(value: &impl Serialize) -> Self {
        let mut json = serde_json::to_string(value).unwrap_or_default();
        // JSON may hold the C1 controls as they are, and terminals obey them. 0xc2 leads them all.
        if json.as_bytes().contains(&0xc2) {
            let c1 = regex::regex!(r"[\x{80}-\x{9f}]");
            let escape = |found: &regex::Captures<'_>| format!("\\u{:04x}", found[0].as_bytes()[1]);
            json = c1.replace_all(&json, escape).into_owned();
        }
        Self::lines(json)
    }

    /// Adds a remark.
    #[must_use]
    pub fn note(mut self, remark: impl Into<Hint>) -> Self {
        self.remarks.push(remark.into());
        self
    }

    /// Adds each of `remarks`, which may be an `Option`.
    #[must_use]
    pub fn notes(self, remarks: impl IntoIterator<Item: Into<Hint>>) -> Self {
        remarks.into_iter().fold(self, Self::note)
    }

    /// Mentions the characters of a picture that were drawn as placeholders, if there are any.
    #[must_use]
    pub(crate) fn undrawn(self, missing: &[char]) -> Self {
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
        self.notes(services.iter().map(remark))
    }

    /// Sets the exit code.
    #[must_use]
    pub fn code(self, code: u8) -> Self {
        Self { code, ..self }
    }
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
