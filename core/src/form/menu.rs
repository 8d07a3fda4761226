//! Items of which one is selected, however they were found.

use std::ops::Range;

use regex::regex;

use super::labels::{BOXES, places_of};
use super::list::{TickKind, Ticks};
use super::words::has_question_sign;
use super::{Field, has_words, is_border, text_of, unframed};
use crate::{Cell, Row, Screen};

const POINTERS: &str = ">*❯›»▸▶►▷→⇒⟶⮕‣●◉⦿✓👉";
/// Pointers that lists use as plain bullets too, so they count only beside hollow circles.
pub(super) const FILLED: &str = "●◉⦿";
pub(super) const HOLLOW: &str = "○◯◌";
/// What stands in the pointer's place to say that the list goes on.
pub(super) const SCROLL_SIGNS: &str = "↑↓^v▲▼▌";
/// How many rows a menu's question may take, with its hints.
const ROWS_ABOVE: usize = 12;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Menu {
    /// The items that show, in the order in which they do.
    pub items: Vec<String>,
    pub selected: usize,
    pub ticks: Option<Ticks>,
    /// The row of the selected item.
    pub row: usize,
    /// The rows and columns of the items.
    pub(super) area: (Range<usize>, Range<usize>),
}

impl Menu {
    pub fn current(&self) -> &str {
        &self.items[self.selected]
    }

    /// The places of the items that `label` names.
    pub fn find(&self, label: &str) -> Vec<usize> {
        places_of(&self.items, label)
    }

    /// Whether the item `at` that place is ticked, if the items have ticks.
    pub fn is_ticked(&self, at: usize) -> Option<bool> {
        Some(self.ticks.as_ref()?.on[at])
    }

    /// How many items are ticked in the whole list, if it says so.
    pub fn ticks_counted(&self) -> Option<usize> {
        if let TickKind::Counted(count) = self.ticks.as_ref()?.kind { Some(count) } else { None }
    }

    /// Whether its items start with boxes, which have not been read as ticks.
    pub fn has_boxes(&self) -> bool {
        let has_box = |item: &&String| BOXES.iter().any(|sign| item.starts_with(sign));
        self.items.iter().filter(has_box).count() >= self.items.len().min(2)
    }

    /// Whether `after` is this menu with the selection on another item.
    pub(super) fn moves_to(&self, after: &Self) -> bool {
        if after.selected != self.selected {
            // An item that has only scrolled keeps its text.
            return after.current() != self.current() || after.items == self.items;
        }
        // An item may have a hint only while it is selected.
        let extends = |long: &str, short: &str| {
            long.strip_prefix(short).is_some_and(|it| it.is_empty() || it.starts_with(' '))
        };
        let (old, new) = (self.current(), after.current());
        let is_another = old != new && self.items.iter().any(|item| item == new);
        is_another || !extends(old, new) && !extends(new, old)
    }

    /// Whether the caret of `field` is on an item. Some programs leave the cursor on the selection,
    /// where it is no place to type.
    pub(super) fn holds_caret_of(&self, field: &Field) -> bool {
        let ((rows, cols), (row, col)) = (&self.area, field.caret);
        rows.contains(&row) && cols.contains(&col)
    }

    /// The nearest row with words above the items.
    pub(super) fn row_above(&self, screen: &Screen) -> String {
        let above = screen.rows[..self.area.0.start].iter().rev().map(|row| row.text());
        above.take(3).find(|text| has_words(text)).unwrap_or_default()
    }

    /// Its question. Hints and headings may follow one that starts with a sign.
    pub fn question(&self, screen: &Screen) -> String {
        let above = &screen.rows[self.area.0.start.saturating_sub(ROWS_ABOVE)..self.area.0.start];
        let Some(start) = above.iter().rposition(|row| has_question_sign(unframed(&row.text())))
        else {
            return self.row_above(screen);
        };
        let line = |row: &Row| if row.wrapped { text_of(&row.cells) } else { row.text() + "\n" };
        above[start..].iter().map(line).collect()
    }

    pub(super) fn is_boxed(&self, screen: &Screen) -> bool {
        let cells = &screen.rows[self.area.0.start].cells;
        self.area.1.end < cells.len()
            && cells[self.area.1.clone()].iter().any(|it| is_border(it.ch))
    }
}

/// Whether `text` is no item, but what stands at a list's edge: a question, a count such as `3/50`,
/// or a hint such as `(Use arrow keys)`.
pub(super) fn borders_a_list(text: &str) -> bool {
    regex!(r"[:?]$|^[0-9]+/[0-9]+( |$)|^\((?i-u:use|press) .*\)$").is_match(text)
}

pub(super) fn is_pointer(ch: char) -> bool {
    POINTERS.contains(ch) || matches!(ch, '➔'..='➾' | '\u{1f800}'..='\u{1f8ff}')
}

/// An item without the scroll bar that may stand at its right.
pub(super) fn item_text(cells: &[Cell]) -> String {
    let is_bar = |ch| ch == ' ' || is_border(ch) || "▒░█▮▌↑↓".contains(ch);
    let text = text_of(cells);
    let text = text.trim_matches(is_bar);
    text.strip_suffix("  ^").or(text.strip_suffix("  v")).unwrap_or(text).trim_end().to_owned()
}

#[cfg(test)]
mod tests {
    use super::super::tests::form;

    #[test]
    fn a_label_names_a_whole_item_and_never_part_of_one() {
        let items = "? Pick\n❯ React Router ↗\n  React\n  b  Banana\n  Vue (new)\n  No, thanks";
        let menu = form(&format!("\x1b[?25l{items}")).menu.unwrap();
        for (label, place) in [("react", 1), ("React Router", 0), ("b", 2), ("Vue", 3), ("n", 4)] {
            assert_eq!(menu.find(label), [place], "{label}");
        }
        assert_eq!(form("\x1b[?25l❯ F File ▷\n  Save...").menu.unwrap().find("File"), [0]);
        assert!(menu.find("Ban").is_empty() && menu.find("Router").is_empty());
    }

    #[test]
    fn an_item_may_read_like_a_pagers_prompt() {
        let menu = form("\x1b[?25l? Pick\n❯ Lines 1-9\n  Lines 10-19\n  -- more").menu.unwrap();
        assert_eq!(menu.items, ["Lines 1-9", "Lines 10-19", "-- more"]);
    }
}
