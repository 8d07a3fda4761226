//! Finding text on a screen.

use std::fmt;
use std::ops::Range;

use regex::{Regex, RegexBuilder};

use super::{Match, Region, Screen};
use crate::{Error, Result};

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

    fn search(&self, needle: &Needle, most: usize) -> Vec<Match> {
        // Spaces at a line's end cannot be seen, so a needle may include them or not.
        let paddings: &[Padding] = match needle {
            Needle::Text(text) if !text.ends_with(' ') => &[Padding::None],
            Needle::Text(text) if !text.contains('\n') => &[Padding::Full],
            _ => &[Padding::None, Padding::ToCursor, Padding::Full],
        };
        for padding in paddings {
            let (text, row_starts) = self.lines(*padding);
            let mut places = Places { screen: self, row_starts, row: None, cell_ends: Vec::new() };
            let found = needle.find_in(&text).take(most);
            let found =
                found.map(|at| Match::new(self, text[at.clone()].to_owned(), places.of(at)));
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
}

/// Turns indices in a screen's text into cells.
struct Places<'a> {
    screen: &'a Screen,
    row_starts: Vec<usize>,
    /// The last row that was asked about, and the index at which each of its cells ends.
    row: Option<usize>,
    cell_ends: Vec<usize>,
}

impl Places<'_> {
    /// The cells of `range` in each of its rows. An empty range has one cell.
    fn of(&mut self, range: Range<usize>) -> Vec<Region> {
        let (top, first) = self.cell_at(range.start);
        let (bottom, last) = self.cell_at(range.end.saturating_sub(1).max(range.start));
        let cells = &self.screen.rows[bottom].cells;
        let end = cells.len().min(last + usize::from(cells[last].width.max(1)));
        let run = |row| {
            let start = if row == top { first } else { 0 };
            Region::in_row(row, start..if row == bottom { end } else { cells.len() })
        };
        (top..=bottom).map(run).collect()
    }

    /// The row and the column.
    fn cell_at(&mut self, index: usize) -> (usize, usize) {
        let row = self.row_starts.partition_point(|start| *start <= index).saturating_sub(1);
        if self.row.replace(row) != Some(row) {
            let mut text = String::new();
            let ends = self.screen.rows[row].cells.iter().map(|cell| {
                cell.push_text(&mut text);
                self.row_starts[row] + text.len()
            });
            self.cell_ends = ends.collect();
        }
        (row, self.cell_ends.partition_point(|end| *end <= index).min(self.cell_ends.len() - 1))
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
    use crate::{Position, Replay, Size};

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
