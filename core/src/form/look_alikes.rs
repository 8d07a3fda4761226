//! Tells a menu that is in use from what only looks like one.

use super::list::CHECK_MARKS;
use super::menu::is_pointer;
use super::words::{asks, has_question_sign, is_a_pagers_prompt};
use super::{Field, Menu, background, has_words, is_border, shows_a_document, unframed};
use crate::{Cell, Row, Screen};

/// How many rows of hints may stand under a menu that is still in use.
const ROWS_BELOW: usize = 8;

impl Menu {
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

#[cfg(test)]
mod tests {
    use super::super::tests::form;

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
