//! Infers what a program printed from two pictures of its pane.

use ttydrive_core::{Position, Size, common_lines};
use unicode_width::UnicodeWidthChar;

/// How many rows of scrollback must match for two pictures to be aligned.
const ANCHOR: usize = 16;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    text: String,
    wrapped: bool,
}

/// A pane's plain text: the newest rows of its scrollback, and then its screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lines {
    pub rows: Vec<Row>,
    pub size: Size,
    pub cursor: Position,
    pub history_size: usize,
    pub history_limit: usize,
    pub alternate: bool,
}

/// What came between two pictures.
#[derive(Debug, PartialEq, Eq)]
pub enum Growth {
    /// This text, with the line ends and returns that a terminal needs.
    Text(String),
    /// This text, and maybe more before it that the scrollback no longer holds.
    AfterGap(String),
    /// More than the newer picture shows of the scrollback.
    OutOfSight,
}

impl Lines {
    /// Finds which of the captured `rows` wrap, given the same capture with those `joined`.
    pub fn rows(rows: &str, joined: &str) -> Vec<Row> {
        let mut lines = joined.lines();
        let mut rest = None;
        let row = |text: &str| {
            let line = rest.take().or_else(|| lines.next()).unwrap_or_default();
            let after = line.strip_prefix(text).or(line.strip_prefix(text.trim_end()));
            rest = after.filter(|after| !after.is_empty());
            let length = line.len() - rest.map_or(0, str::len);
            Row { text: line[..length].to_owned(), wrapped: rest.is_some() }
        };
        rows.lines().map(row).collect()
    }

    /// What was printed since `old`, up to the cursor.
    pub fn since(&self, old: &Self) -> Growth {
        if old.alternate {
            return Growth::Text(self.text_from(self.history_size + usize::from(self.cursor.row)));
        }
        if old.size != self.size {
            // The rows have been laid out again, so they cannot be compared.
            return Growth::AfterGap(String::new());
        }
        // A full scrollback loses a tenth of its rows at a time.
        let trim = (self.history_limit / 10).max(1);
        let may_be_trimmed = self.history_size + trim > self.history_limit;
        let most = if may_be_trimmed { old.history_size } else { 0 };
        for dropped in (0..=most).step_by(trim) {
            let top = old.history_size - dropped;
            if top > self.history_size {
                continue;
            }
            let anchor = match top {
                0 if may_be_trimmed => 0..usize::from(old.cursor.row).min(1),
                _ => top.saturating_sub(ANCHOR)..top,
            };
            if anchor.start < self.first() {
                return Growth::OutOfSight;
            }
            let text =
                |lines: &'_ Self, row| lines.row(row).map(|row| row.text.trim_end().to_owned());
            if anchor.into_iter().all(|row| text(self, row) == text(old, row + dropped)) {
                let (before, now) = (old.text_from(old.history_size), self.text_from(top));
                return Growth::Text(continuation(&before, &now));
            }
        }
        if self.first() > 0 {
            return Growth::OutOfSight;
        }
        let line_end = if old.cursor.col > 0 { "\r\n" } else { "" };
        Growth::AfterGap(line_end.to_owned() + &self.text_from(0))
    }

    /// The number of the first row that is held, counted from the oldest in the scrollback.
    fn first(&self) -> usize {
        (self.history_size + usize::from(self.size.rows)).saturating_sub(self.rows.len())
    }

    fn row(&self, number: usize) -> Option<&Row> {
        self.rows.get(number.checked_sub(self.first())?)
    }

    /// The text from the start of row `number` up to the cursor.
    fn text_from(&self, number: usize) -> String {
        let last = self.history_size + usize::from(self.cursor.row);
        let mut text = String::new();
        for row in (number..last).filter_map(|number| self.row(number)) {
            text.extend(if row.wrapped { [&row.text, ""] } else { [row.text.trim_end(), "\r\n"] });
        }
        let cells =
            self.row(last).map_or("", |row| &row.text).chars().chain(std::iter::repeat(' '));
        let mut col = 0;
        text.extend(cells.take_while(|&ch| {
            col += if ch == '\t' { 8 - col % 8 } else { ch.width().unwrap_or(0) };
            col <= usize::from(self.cursor.col)
        }));
        text
    }
}

/// What a terminal that shows `before` must be sent for its last lines to be those of `now`.
fn continuation(before: &str, now: &str) -> String {
    if let Some(added) = now.strip_prefix(before) {
        return added.to_owned();
    }
    let kept = common_lines(before, now);
    let restart = match &before[kept..] {
        changed if changed.ends_with('\n') => "",
        changed if changed.contains('\n') => "\r\n",
        _ => "\r\x1b[K",
    };
    [restart, &now[kept..]].concat()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// What a pane of 10x4 with room for 50 rows of scrollback holds after `text`.
    fn picture(text: &str, depth: usize) -> Lines {
        let mut rows = Vec::new();
        for line in text.split("\r\n") {
            let cut = |start| line[start..line.len().min(start + 10)].to_owned();
            let row = |start| Row { text: cut(start), wrapped: start + 10 < line.len() };
            rows.extend((0..line.len().max(1)).step_by(10).map(row));
        }
        let cursor =
            Position::new(rows.last().unwrap().text.len() as u16, rows.len().min(4) as u16 - 1);
        rows.resize(rows.len().max(4), Row { text: String::new(), wrapped: false });
        let scroll = |size, _| if size >= 50 { size - 4 } else { size + 1 };
        let history_size = (4..rows.len()).fold(0, scroll);
        let rows = rows.split_off(rows.len() - 4 - depth.min(history_size));
        let size = Size::new(10, 4);
        Lines { rows, size, cursor, history_size, history_limit: 50, alternate: false }
    }

    fn growth(before: &str, now: &str) -> Growth {
        let old = picture(before, 20);
        match picture(now, 20).since(&old) {
            Growth::OutOfSight => picture(now, usize::MAX).since(&old),
            found => found,
        }
    }

    #[test]
    fn repeats_rewrites_and_clears_are_told_apart() {
        let text = |text: &str| Growth::Text(text.to_owned());
        assert_eq!(growth(&"y\r\n".repeat(9), &"y\r\n".repeat(11)), text("y\r\ny\r\n"));
        assert_eq!(growth("a\r\n10%", "a\r\n100%"), text("\r\x1b[K100%"));
        assert_eq!(growth("a\r\nb\r\n$ ", "$ "), text("\r\n$ "));
        assert_eq!(growth(&"y\r\n".repeat(9), "$ "), Growth::AfterGap("$ ".into()));
    }

    #[test]
    fn more_than_the_scrollback_holds_is_a_gap() {
        let numbers = |last| (0..last).map(|number| format!("{number}\r\n")).collect::<String>();
        for first in [2, 30] {
            let found = growth(&numbers(first), &numbers(500));
            assert!(matches!(found, Growth::AfterGap(text) if text.ends_with("498\r\n499\r\n")));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn appended_text_is_found_however_far_it_scrolls(
            lines in prop::collection::vec("[a-z]{0,20}", 1..80),
            steps in prop::collection::vec(1..60usize, 1..40),
        ) {
            let lines = lines.iter().enumerate().map(|(number, line)| format!("{number}{line}\n"));
            let all: String = lines.collect();
            let mut end = 0;
            for step in steps {
                let (start, text) = (end, |range| str::replace(&all[range], '\n', "\r\n"));
                end = all.len().min(end + step);
                prop_assert_eq!(growth(&text(0..start), &text(0..end)), Growth::Text(text(start..end)));
            }
        }
    }
}
