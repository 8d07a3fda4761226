//! The short way from bytes to a screen.

use super::Emulator;
use crate::spool::NO_STORAGE;
use crate::stream::Filter;
use crate::{Result, Row, Screen, Size};

/// A terminal with no program: bytes in, screens out.
///
/// ```
/// # use ttydrive_term::{Replay, Size};
/// let mut terminal = Replay::new(Size::new(20, 2))?;
/// terminal.feed(b"\x1b[1mhello\x1b[0m");
/// assert_eq!(terminal.screen().text(), "hello");
/// # Ok::<(), ttydrive_term::Error>(())
/// ```
pub struct Replay {
    filter: Filter,
    emulator: Emulator,
}

impl Replay {
    /// A blank terminal of `size`.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self {
            filter: Filter::default(),
            emulator: Emulator::new(size.checked()?, false, NO_STORAGE),
        })
    }

    /// A blank terminal of `size` that measures text and draws lines and images as `model` does.
    pub fn like(model: &Emulator, size: Size) -> Self {
        let mut emulator =
            Emulator::new(size, false, NO_STORAGE).with_arrows(model.term.draws_arrows);
        emulator.set_widths(model.term.first_widths());
        emulator.graphics = model.graphics.blank();
        Self { filter: Filter::default(), emulator }
    }

    /// Makes it a terminal that passes over images. Call it before any output.
    #[must_use]
    pub fn without_images(mut self) -> Self {
        self.emulator.set_graphics(&[], crate::CELL_PIXELS);
        self
    }

    /// Takes output, cut at any byte.
    pub fn feed(&mut self, bytes: &[u8]) {
        self.filter.feed(bytes, &mut |token| self.emulator.apply(&token));
    }

    /// Changes the size.
    pub fn resize(&mut self, size: Size) -> Result<()> {
        size.checked().map(|size| self.emulator.resize(size))
    }

    /// What it shows.
    pub fn screen(&mut self) -> Screen {
        self.emulator.screen()
    }

    /// The rows above the screen, oldest first.
    pub fn scrollback(&mut self) -> Vec<Row> {
        self.emulator.scrollback()
    }

    /// Forgets those rows, also behind the alternate screen.
    pub fn clear_scrollback(&mut self) {
        self.emulator.catch_up();
        self.emulator.on_primary(|history, grid| {
            history.clear();
            grid.clear_history();
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;

    fn replay(size: Size, bytes: impl AsRef<[u8]>) -> Replay {
        let mut terminal = Replay::new(size).unwrap();
        terminal.feed(bytes.as_ref());
        terminal
    }

    #[test]
    fn wide_and_combining_characters_keep_their_columns() {
        let screen = replay(Size::new(10, 2), "日本Xe\u{301}\tz").screen();
        assert_eq!(screen.text(), "日本Xe\u{301}  z");
        assert_eq!(screen.cell(Position::new(4, 0)).unwrap().ch, 'X');
    }

    #[test]
    fn half_a_wide_character_at_the_edge_is_not_shown() {
        assert_eq!(replay(Size::new(4, 1), "ab日\r\x1b[@").screen().text(), " ab");
    }

    #[test]
    fn the_same_picture_is_the_same_screen() {
        let size = Size::new(10, 2);
        let direct = replay(size, "\x1b[31ma b\x1b[0m").screen();
        assert_eq!(direct, replay(size, "\x1b[3G\x1b[38;5;1mb\ra\x1b[m\x1b[4G").screen());
    }

    #[test]
    fn a_reset_can_keep_the_scrollback() {
        let mut terminal = replay(Size::new(10, 2), "1\r\n2\r\n3\x1b[?1h");
        terminal.emulator.reset(true);
        terminal.feed(b"new\r\nlines");
        assert_eq!(terminal.screen().text(), "new\nlines");
        assert_eq!(terminal.emulator.scrollback()[0].text(), "1");
        assert!(!terminal.emulator.modes().application_cursor);
    }

    #[test]
    fn endless_pushes_and_marks_do_no_harm() {
        let mut emulator = Emulator::new(Size::default(), true, NO_STORAGE);
        // A control character inside a sequence does not end it.
        let pushes = ["\x1b[>1u", "\x1b[\0>1u"].map(|push| push.repeat(5000)).concat();
        let flood = format!("ok{pushes}{}", "\u{301}".repeat(5000));
        Filter::default().feed(flood.as_bytes(), &mut |token| emulator.apply(&token));
        assert_eq!(emulator.screen().text(), format!("ok{}", "\u{301}".repeat(32)));
    }

    #[test]
    fn skipping_a_flood_changes_nothing() {
        for prelude in ["", "\x1b[2;4r", "\x1b[1;2r\x1b[5H"] {
            let line = |n: usize| match n {
                500 => "\x1b[0;1;44mthe only long line here\r\n".to_owned(),
                _ => format!("\x1b[3{}m{n}\r\n", n % 8),
            };
            let lines: Vec<_> = (0..12_000).map(line).collect();
            let mut at_once = replay(Size::new(20, 5), prelude.to_owned() + &lines.concat());
            let mut watched = replay(Size::new(20, 5), prelude);
            for line in lines {
                watched.feed(line.as_bytes());
                watched.emulator.catch_up();
            }
            assert_eq!(at_once.screen(), watched.screen());
            assert!(at_once.emulator.scrollback() == watched.emulator.scrollback());
        }
    }
}
