//! Finding text on a screen.

use std::fmt;
use std::ops::Range;

use regex::{Regex, RegexBuilder};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Screen;
use crate::{Error, Position, Result};

/// Text to look for: literal, or a regular expression. Any `&str` is a literal needle.
#[derive(Clone, Debug)]
pub enum Needle {
    /// Exactly this text.
    Text(String),
    /// A match of this expression.
    Regex(Regex),
}

impl Needle {
    /// A regular expression, in which `^` and `$` match at each line.
    pub fn regex(pattern: &str) -> Result<Self> {
        compile_regex(pattern, pattern).map(Self::Regex)
    }

    /// A regular expression if `is_regex`, and otherwise literal text.
    pub fn new(pattern: &str, is_regex: bool) -> Result<Self> {
        if is_regex { Self::regex(pattern) } else { Ok(pattern.into()) }
    }

    /// The byte ranges of the matches in `text`.
    pub fn find_in<'a>(&'a self, text: &'a str) -> Box<dyn Iterator<Item = Range<usize>> + 'a> {
        match self {
            Self::Text(needle) => Box::new(
                memchr::memmem::find_iter(text.as_bytes(), needle)
                    .filter(|at| text.is_char_boundary(*at))
                    .map(|at| at..at + needle.len()),
            ),
            Self::Regex(regex) => Box::new(regex.find_iter(text).map(|found| found.range())),
        }
    }
}

/// Compiles `pattern`, with `^` and `$` matching at each line. An error quotes `written`, which is
/// the part of it that the user gave.
pub fn compile_regex(pattern: &str, written: &str) -> Result<Regex> {
    RegexBuilder::new(pattern).multi_line(true).build().map_err(|cause| {
        let cause = cause.to_string();
        let cause = cause.lines().last().unwrap_or_default().trim_start_matches("error: ");
        Error::usage(
            format!("`{written}` is not a regular expression: {cause}"),
            "put a backslash before any of ()[]{}.*+?|^$ that is meant literally",
        )
    })
}

impl From<&str> for Needle {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl From<String> for Needle {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<Regex> for Needle {
    fn from(regex: Regex) -> Self {
        Self::Regex(regex)
    }
}

impl From<&Needle> for Needle {
    fn from(needle: &Needle) -> Self {
        needle.clone()
    }
}

impl fmt::Display for Needle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Regex(regex) => write!(f, "/{regex}/"),
        }
    }
}

/// Where a [`Needle`] is on a screen.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// The text that matched.
    pub text: String,
    /// Its first cell.
    pub start: Position,
    /// Its last cell.
    pub end: Position,
}

impl Screen {
    /// Whether `needle` is on the screen.
    pub fn contains(&self, needle: impl Into<Needle>) -> bool {
        self.find(needle).is_some()
    }

    /// The first place of `needle`, in reading order.
    pub fn find(&self, needle: impl Into<Needle>) -> Option<Match> {
        self.search(&needle.into(), 1).pop()
    }

    /// Every place of `needle`. A line that wraps at the right edge is searched as one.
    ///
    /// ```
    /// # use ttydrive_term::{Needle, Position, Replay, Size};
    /// # let mut terminal = Replay::new(Size::new(20, 2))?;
    /// # terminal.feed(b"3 passed, 12 failed");
    /// # let screen = terminal.screen();
    /// let numbers = screen.find_all(Needle::regex(r"\d+")?);
    /// assert_eq!((&*numbers[1].text, numbers[1].start), ("12", Position::new(10, 0)));
    /// # Ok::<(), ttydrive_term::Error>(())
    /// ```
    pub fn find_all(&self, needle: impl Into<Needle>) -> Vec<Match> {
        self.search(&needle.into(), usize::MAX)
    }

    /// The positions that `found` covers, in reading order.
    pub fn positions(&self, found: &Match) -> impl Iterator<Item = Position> + use<> {
        let cols = u32::from(self.size.cols);
        let index = |position: Position| u32::from(position.row) * cols + u32::from(position.col);
        (index(found.start)..=index(found.end))
            .map(move |index| Position::new((index % cols) as u16, (index / cols) as u16))
    }

    fn search(&self, needle: &Needle, most: usize) -> Vec<Match> {
        // Spaces at a line's end cannot be seen, so a needle may include them or not.
        let paddings: &[Padding] = match needle {
            Needle::Text(text) if !text.ends_with(' ') => &[Padding::None],
            _ => &[Padding::None, Padding::ToCursor, Padding::Full],
        };
        for padding in paddings {
            let (text, row_starts) = self.lines(*padding);
            let found = needle.find_in(&text).take(most).map(|range| Match {
                start: self.cell_at(&row_starts, range.start, false),
                end: self.cell_at(&row_starts, range.end.saturating_sub(1).max(range.start), true),
                text: text[range].to_owned(),
            });
            let found: Vec<_> = found.collect();
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The text with wrapped rows joined, and the index in it at which each row starts.
    fn lines(&self, padding: Padding) -> (String, Vec<usize>) {
        let (mut text, mut row_starts) = (String::new(), Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            row_starts.push(text.len());
            let cursor = self.cursor.position;
            let kept = match padding {
                _ if row.wrapped => row.cells.len(),
                Padding::Full => row.cells.len(),
                Padding::ToCursor if usize::from(cursor.row) == index => cursor.col.into(),
                _ => 0,
            };
            row.cells[..row.text_width().max(kept)]
                .iter()
                .for_each(|cell| cell.push_text(&mut text));
            if !row.wrapped {
                text.push('\n');
            }
        }
        (text, row_starts)
    }

    fn cell_at(&self, row_starts: &[usize], index: usize, right_half: bool) -> Position {
        let row = row_starts.partition_point(|start| *start <= index).saturating_sub(1);
        let cells = &self.rows[row].cells;
        let mut text = String::new();
        let col = cells.iter().position(|cell| {
            cell.push_text(&mut text);
            row_starts[row] + text.len() > index
        });
        let col =
            col.map_or(cells.len(), |col| col + usize::from(right_half && cells[col].width == 2));
        Position::new(col.min(cells.len() - 1) as u16, row as u16)
    }
}

#[derive(Clone, Copy)]
enum Padding {
    None,
    ToCursor,
    Full,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Replay, Size};

    #[test]
    fn needles_are_found_across_wraps_and_at_line_ends() {
        let mut terminal = Replay::new(Size::new(6, 4)).unwrap();
        terminal.feed("a need日le\r\n$ ".as_bytes());
        let screen = terminal.screen();
        let found = screen.find("need日").unwrap();
        assert_eq!((found.start, found.end), (Position::new(2, 0), Position::new(1, 1)));
        for pattern in [r"^\$ $", r"^\$$", "le$"] {
            assert!(screen.contains(Needle::regex(pattern).unwrap()), "{pattern}");
        }
        assert!(screen.contains("$ ") && screen.contains("le\n$") && !screen.contains("le$"));
    }
}
