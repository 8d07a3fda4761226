//! Items of which one is selected, however they were found.

use std::ops::Range;

use regex::regex;

use super::labels::{BOXES, places_of};
use super::list::{CHECK_MARKS, TickKind, Ticks};
use super::words::{asks, has_question_sign, is_a_pagers_prompt};
use super::{Field, background, has_words, is_border, shows_a_document, text_of, unframed};
use crate::{Cell, Row, Screen};

const POINTERS: &str = ">*❯›»▸▶►▷→⇒⟶⮕‣●◉⦿✓👉";
/// Pointers that lists use as plain bullets too, so they count only beside hollow circles.
pub(super) const FILLED: &str = "●◉⦿";
pub(super) const HOLLOW: &str = "○◯◌";
/// What stands in the pointer's place to say that the list goes on.
pub(super) const SCROLL_SIGNS: &str = "↑↓^v▲▼▌";
/// How many rows of hints may stand under a menu that is still in use.
const ROWS_BELOW: usize = 8;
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
    fn row_above(&self, screen: &Screen) -> String {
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

    /// Whether it is a menu that is in use. An answered one may stay in sight among scrolling output,
    /// and a page, a log or a status bar may look like one.
    pub(super) fn is_live(&self, screen: &Screen, field: Option<&Field>) -> bool {
        if is_a_pagers_prompt(&screen.rows[usize::from(screen.cursor.position.row)].text())
            || self.is_a_table()
        {
            return false;
        }
        let below = screen.rows[self.area.0.end..].iter().map(Row::text);
        let below: Vec<_> = below.filter(|text| has_words(text)).collect();
        let is_question = |text: &String| {
            has_question_sign(unframed(text)) || unframed(text).ends_with([':', '?'])
        };
        let is_typed_below = field.is_some_and(|field| {
            let is_asking =
                has_words(&field.before) && !field.is_filter() || !screen.cursor.visible;
            field.caret.0 >= self.area.0.end && is_asking
        });
        if screen.alternate {
            return !self.is_a_status_bar(screen, field) && !self.is_an_edited_text(screen);
        }
        // So does a test runner list what has passed, with no question above.
        let is_a_log = below.len() > 2
            && screen.rows[self.row].text().trim_start().starts_with(|ch| CHECK_MARKS.contains(ch))
            && !asks(&self.row_above(screen));
        below.len() <= ROWS_BELOW && !below.iter().any(is_question) && !is_typed_below && !is_a_log
    }

    /// Whether what stands out is a row of headings in capitals, as in `top`.
    fn is_a_table(&self) -> bool {
        let has_small_letters = |item: &String| item.contains(char::is_lowercase);
        self.selected == 0
            && self.current().split("  ").filter(|column| has_words(column)).count() > 3
            && !has_small_letters(&self.items[0])
            && self.items.iter().any(has_small_letters)
    }

    /// Whether its items are the lines of an editor, which may light one character as its caret.
    fn is_an_edited_text(&self, screen: &Screen) -> bool {
        let is_caret = |[run, next]: &[&[Cell]; 2]| {
            let (lit, next) = (run[0].ch, next[0].ch);
            let is_in_a_word = lit.is_alphanumeric() && !" ])".contains(next) && !is_border(next)
                || lit.is_ascii_punctuation() && !is_pointer(lit) && next.is_alphanumeric();
            run.len() == 1 && is_in_a_word
        };
        let has_caret = |row: &&Row| {
            let runs =
                row.cells.chunk_by(|one, next| background(one.style) == background(next.style));
            Vec::from_iter(runs).array_windows().any(is_caret)
        };
        // Hot keys are lit in many rows.
        !screen.cursor.visible
            && screen.rows[self.area.0.clone()].iter().filter(has_caret).count() == 1
            || shows_a_document(screen) && !self.is_boxed(screen)
    }

    /// Whether its selection is a bar across the bottom of the screen, where no list starts, or under
    /// a text that has the caret.
    fn is_a_status_bar(&self, screen: &Screen, field: Option<&Field>) -> bool {
        let cells = &screen.rows[self.row].cells;
        let is_lit = |cell: &Cell| background(cell.style) != background(<_>::default());
        let is_edited = field.is_some_and(|it| !it.is_filter() && it.caret.0 < self.row);
        self.row + 2 >= screen.rows.len()
            && cells.iter().all(is_lit)
            && (self.selected == 0 || is_edited || self.current().contains(" for help"))
            && !cells.iter().take(2).any(|cell| is_pointer(cell.ch))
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
    text_of(cells).trim_matches(is_bar).to_owned()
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
        assert!(menu.find("Ban").is_empty() && menu.find("Router").is_empty());
    }

    #[test]
    fn an_item_may_read_like_a_pagers_prompt() {
        let menu = form("\x1b[?25l? Pick\n❯ Lines 1-9\n  Lines 10-19\n  -- more").menu.unwrap();
        assert_eq!(menu.items, ["Lines 1-9", "Lines 10-19", "-- more"]);
    }

    #[test]
    fn output_and_answered_menus_are_no_menus() {
        for drawing in [
            "> app@1.0 dev\n> vite\nName: ",
            "* one\n* two\n",
            "\x1b[?25l\n\x1b[7mPID  USER  PR  COMMAND\x1b[m\n1    root  20  init\n2    root  20  sh",
            "\x1b[?25l\x1b[?1049h\x1b[11Hone\n\x1b[44m(press [h] for help)\x1b[K",
            "one\ntwo\n\x1b[7m--More--(4%)\x1b[m",
            "(gdb) define fo\x1b[7moo\x1b[m\nRedefine command foo (y or n) ",
            "(gdb) define \x1b[7mfoo\x1b[m\nRedefine the command? (y or n) ",
            "[?] Fruit:\n > Apple\n   Pear\n\n[?] Name: ",
            "\x1b[?1049hone\ntwo\n\x1b[7mnotes.txt\x1b[m\n3 lines\x1b[H",
        ] {
            assert_eq!(form(drawing).real_menu(), None, "{drawing:?}");
        }
    }
}
