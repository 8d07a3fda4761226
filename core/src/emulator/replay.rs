use super::Emulator;
use crate::stream::Filter;
use crate::{Result, Screen, Size};

/// A terminal with no program: bytes in, screens out.
///
/// ```
/// # use ttydrive_core::{Replay, Size};
/// let mut terminal = Replay::new(Size::new(20, 2))?;
/// terminal.feed(b"\x1b[1mhello\x1b[0m");
/// assert_eq!(terminal.screen().text(), "hello");
/// # Ok::<(), ttydrive_core::Error>(())
/// ```
pub struct Replay {
    filter: Filter,
    emulator: Emulator,
}

impl Replay {
    /// A blank terminal of `size`.
    pub fn new(size: Size) -> Result<Self> {
        Ok(Self { filter: Filter::default(), emulator: Emulator::new(size.checked()?, false) })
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
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Position;
    use crate::stream::{Cleaner, Token};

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
        let mut emulator = Emulator::new(Size::default(), true);
        let flood = format!("ok{}{}", "\x1b[>1u".repeat(5000), "\u{301}".repeat(5000));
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

    fn output() -> impl Strategy<Value = Vec<u8>> {
        let known = prop::sample::select(
            &[
                "\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1bk", "\x1b\\", "\x07", "\r", "\n", "\x08",
                "\t", "1;31m", "?1049h", "?47l", "2J", "3;2H", "9b", "K", "0;title", "€", "日本",
                "e\u{301}", "😀", "text", "\x1b(0", "2@", "2P",
            ][..],
        );
        let piece =
            prop_oneof![4 => known.prop_map(Vec::from), 1 => any::<[u8; 2]>().prop_map(Vec::from)];
        prop::collection::vec(piece, 0..60).prop_map(|pieces| pieces.concat())
    }

    fn interpret<'a>(chunks: impl Iterator<Item = &'a [u8]>) -> (Screen, String) {
        let (mut terminal, mut transcript) = (replay(Size::new(12, 4), ""), Vec::new());
        for chunk in chunks {
            terminal.filter.feed(chunk, &mut |token| {
                if let Token::Plain(raw) | Token::Control { raw, .. } = &token {
                    transcript.extend_from_slice(raw);
                }
                terminal.emulator.apply(&token);
            });
            terminal.emulator.catch_up();
        }
        let mut cleaner = Cleaner::default();
        cleaner.push(&transcript);
        (terminal.screen(), cleaner.finish())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default()
        })]

        #[test]
        fn where_output_is_cut_makes_no_difference(bytes in output(), size in 1..9_usize) {
            let (screen, text) = interpret(bytes.chunks(size));
            prop_assert!(text.chars().all(|ch| !ch.is_control() || ch == '\n' || ch == '\t'));
            prop_assert_eq!((screen, text), interpret([&bytes[..]].into_iter()));
        }
    }
}
