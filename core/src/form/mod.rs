//! Reads a screen as a person reads a question: its words, the field to type in, the menu to pick
//! from. It knows no program, only how questions are drawn.

mod buttons;
mod field;
mod labels;
mod legend;
mod list;
mod look_alikes;
mod menu;
mod selection;
mod shown;
mod stacked;
mod words;

use std::ops::Range;

pub use field::Field;
pub use labels::best_fit;
pub use legend::Legend;
pub use list::{TickKind, has_keys_to_tick_and_confirm, says_enter_ticks};
pub use menu::Menu;
pub use selection::{Readings, Selection};
pub use shown::ShownMenu;
pub use words::{
    asks, asks_for_a_key, asks_to_pick, has_set_answers, help_key, is_a_pagers_prompt, is_closed,
    lists_single_keys, offers_keys, yes_or_no,
};

use crate::{Cell, Color, Screen, Style};

/// What a screen asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form {
    /// The text that stands before or above the place of the answer.
    pub question: String,
    pub asks_password: bool,
    pub field: Option<Field>,
    /// Items one above another.
    pub menu: Option<Menu>,
    /// Items side by side.
    pub buttons: Option<Menu>,
}

impl Form {
    pub fn read(screen: &Screen) -> Self {
        let field = Field::read(screen);
        let buttons = Menu::side_by_side(screen, field.as_ref());
        // In scrolling output, buttons below a menu are a later question, unless one box holds
        // both.
        let is_current =
            |menu: &Menu| screen.alternate || buttons.is_none() || menu.is_boxed(screen);
        // A question may start with a sign that is also a pointer.
        let is_the_question = |menu: &Menu| {
            let field = field.as_ref().filter(|_| screen.cursor.visible);
            menu.items.len() == 1
                && field.is_some_and(|it| menu.holds_caret_of(it) && has_words(&it.before))
        };
        let menu = Menu::stacked(screen, field.as_ref());
        let menu = menu.filter(|menu| is_current(menu) && !is_the_question(menu));
        let field = field.filter(|field| {
            let real_menu = menu.iter().filter(|menu| menu.items.len() > 1);
            real_menu.chain(&buttons).all(|menu| !menu.holds_caret_of(field))
        });
        Self { menu, buttons, ..Self::around(screen, field) }
    }

    /// Like [`read`](Self::read) without the menus, which costs less.
    pub fn read_field(screen: &Screen) -> Self {
        Self::around(screen, Field::read(screen))
    }

    fn around(screen: &Screen, field: Option<Field>) -> Self {
        let cursor_row = || screen.rows[usize::from(screen.cursor.position.row)].text();
        let (question, is_label) = match &field {
            Some(field) if has_words(&field.before) || !field.is_drawn => {
                (field.before.clone(), false)
            }
            Some(field) => (field.label.clone(), true),
            None if screen.alternate => (String::new(), false),
            None => (unframed(&cursor_row()).to_owned(), false),
        };
        let is_masked = field.as_ref().is_some_and(|field| field.masks() > 2);
        let is_repeated = field.as_ref().is_some_and(|field| {
            words::asks_again(&question) && words::names_a_password(&field.label)
        });
        let is_open = is_label || words::is_unanswered(&question);
        let asks_password =
            is_masked || is_open && (is_repeated || words::names_a_password(&question));
        Self { question, asks_password, field, ..Self::default() }
    }

    /// The menu, if it has items to choose between. A single one may be any line with a bullet.
    pub fn real_menu(&self) -> Option<&Menu> {
        self.menu.as_ref().filter(|menu| menu.items.len() > 1)
    }

    /// Whether Enter would go to the first button, if there are any.
    pub fn has_default_button(&self) -> bool {
        self.buttons.as_ref().is_none_or(|buttons| buttons.selected == 0)
    }

    /// Whether it reads like a label with an answer after it, as in `Name: Ada`.
    pub fn is_filled_in(&self) -> bool {
        self.field.as_ref().is_some_and(|field| field.after_label().is_some())
    }

    /// Whether it has parts that only a question is drawn with.
    pub fn is_drawn(&self) -> bool {
        self.real_menu().is_some()
            || self.buttons.is_some()
            || self.field.as_ref().is_some_and(|field| field.is_drawn)
    }
}

/// Whether `screen` has `~` on its unused rows, as those of editors and pagers have.
pub fn shows_a_document(screen: &Screen) -> bool {
    screen.alternate && screen.rows.iter().filter(|row| row.text() == "~").count() > 1
}

fn has_words(text: &str) -> bool {
    text.chars().any(char::is_alphanumeric)
}

fn is_border(ch: char) -> bool {
    ('─'..='╿').contains(&ch) || "▊▎▔▁▕".contains(ch)
}

/// The columns of each part of a row, between the characters that are a box's side.
fn between_sides(cells: &[Cell], is_side: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    cells.split(move |cell| is_side(cell.ch)).scan(0, |next, part| {
        let start = std::mem::replace(next, *next + part.len() + 1);
        Some(start..start + part.len())
    })
}

fn is_a_symbol(ch: char) -> bool {
    !ch.is_ascii() && !ch.is_alphanumeric()
}

fn is_blank(cell: &Cell) -> bool {
    cell.is_space() || is_border(cell.ch)
}

/// `text` without the spaces and the parts of a box around it.
fn unframed(text: &str) -> &str {
    text.trim_matches(|ch| ch == ' ' || is_border(ch))
}

fn text_of(cells: &[Cell]) -> String {
    let mut text = String::new();
    cells.iter().for_each(|cell| cell.push_text(&mut text));
    text
}

/// A cell's background, as whether it is inverted and its colour. It is only for comparing.
fn background(style: Style) -> (bool, Color) {
    if style.inverse { (true, style.fg) } else { (false, style.bg) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Replay, Size};
    use ttydrive_fuzz::output::WORDS;

    pub fn form(drawing: &str) -> Form {
        Form::read(&screen(drawing))
    }

    pub fn screen(drawing: &str) -> Screen {
        let mut replay = Replay::new(Size::new(40, 12)).unwrap();
        replay.feed(drawing.replace('\n', "\r\n").as_bytes());
        replay.screen()
    }

    #[test]
    fn a_cursor_on_the_padding_of_a_button_is_no_field() {
        let form = form("Choose:\n\n\x1b[7m Delete \x1b[m Keep    Cancel\r");
        assert_eq!((form.field, form.buttons.unwrap().find("keep")), (None, vec![1]));
    }

    #[test]
    fn a_badge_is_no_button() {
        assert_eq!(form("\x1b[?25l\x1b[44m RERUN \x1b[m  a.test.js\n").buttons, None);
        assert!(form("\x1b[?25l\x1b[44m OK \x1b[m  Cancel\n").buttons.is_some());
    }

    #[test]
    fn fuzz_any_screen_reads_as_a_form() {
        let parts =
            ["> ", "❯ ", "● ", "○ ", "│", "<Ok>", " / ", "█", "\x1b[?25l", "\x1b[m", "[ ] "];
        ttydrive_fuzz::check(&[WORDS, &parts].concat(), |drawing| {
            let screen = screen(&String::from_utf8_lossy(drawing));
            let Form { field, menu, buttons, .. } = Form::read(&screen);
            assert!(ShownMenu::read(&screen).is_none_or(|(it, _)| it.selected < it.items.len()));
            assert!([menu, buttons].iter().flatten().all(|menu| menu.selected < menu.items.len()));
            assert!(field.is_none_or(|field| !field.shows(&field, "no such text", false)));
        });
    }
}
