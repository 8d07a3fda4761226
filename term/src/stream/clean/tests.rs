use ttydrive_fuzz::output::{WORDS, assert_printable};

use super::*;
use crate::emulator::Emulator;
use crate::limits::MAX_PADDING;
use crate::spool::NO_STORAGE;
use crate::stream::{Filter, whole_prefix};

const SMALL: Size = Size::new(10, 4);

fn cleaner(raw: &str) -> Cleaner {
    let mut cleaner = Cleaner::new(SMALL, Widths::Codepoint);
    cleaner.push(raw.as_bytes());
    cleaner
}

fn after(mut cleaner: Cleaner, raw: &str) -> String {
    cleaner.push(raw.as_bytes());
    cleaner.finish()
}

#[test]
fn output_becomes_the_text_that_was_printed() {
    for (raw, text) in [
        ("a\tb\r\n10%\r100%\r\n", "a\tb\n100%\n"),
        ("x\r\nx\r\n\r\n  y \r\n", "x\nx\n\n  y \n"),
        ("\x1b[1;31mred\x1b[0m\x1b]0;title\x07 £", "red £"),
        ("abcdef\rXY", "XYcdef"),
        ("long line\r\x1b[Kok", "ok"),
        ("long line\x1b[2K\x1b[1Gok", "ok"),
        ("ab\x08 \x08c", "ac"),
        ("wiped\r     \rok\r\n", "ok\n"),
        ("working\rSure?  \x08", "Sure? "),
        ("日本\x08\x08ab", "日ab"),
        ("\x1b(0lqk\x1b(Bq", "┌─┐q"),
        ("-\x1b[3b", "----"),
        ("\x1b[1;1Hone\x1b[1;6Htwo\x1b[2;1Hthree", "one  two\nthree"),
        ("a\u{9b}\x07\x00b", "ab"),
        ("no\nstairs\r\x1b[Chere", "no\nsheres"),
    ] {
        assert_eq!([clean(raw.as_bytes()), cleaner(raw).finish()], [text; 2], "{raw:?}");
    }
}

#[test]
fn the_text_is_what_scrolling_back_would_show() {
    let lines = "1\r\n2\r\n3\r\n4\r\n5\r\n";
    for (raw, text) in [
        ("a 1%\r\nb 1%\r\n\x1b[2Aa done\r\nb done\r\n", "a done\nb done\n"),
        ("\x1b7one\r\ntwo\x1b8\x1b[Jthree\r\n", "three\n"),
        ("0123456789abc\rX", "0123456789Xbc"),
        ("0123456789abc\r\x1b[A\x1b[Jok", "ok"),
        ("a\tb \r\n\r\n\x1b[2Ax\r\n\r\n", "x\tb\n\n"),
        ("\x1b[?7l0123456789abc", "012345678c"),
        (&format!("{lines}\x1b[9Ax"), "1\n2\nx\n4\n5\n"),
        (&format!("{lines}\x1b[2;1Hx\x1b[4;1H"), "1\n2\n3\nx\n5\n"),
        (&format!("{lines}\x1b[H\x1b[2J\x1b[3Jx"), "1\n2\n3\n4\n5\nx"),
        (&format!("{lines}\x1b[H\x1b[Jx"), "1\n2\n3\n4\n5\nx"),
        ("old\r\n\x1b[A\x1b[Jnew", "new"),
        (&format!("\x1b[1;3r\x1b7\x1b[4H50%\x1b8{lines}\x1b7\x1b[r\x1b8\x1b[J"), "1\n2\n3\n4\n5\n"),
        (&format!("top\x1b[2;4r\x1b[2H{lines}"), "1\n2\n3\ntop\n4\n5\n"),
        ("a\r\n\x1b[?1049h~\r\n~\x1b[?1049lb", "a\nb"),
        ("a\x1b[?1049h\x1b[H~", "a\n~"),
        ("\x1b[?2027h👩‍💻34567890\r\n\x1b[Axx", "xx34567890"),
    ] {
        assert_eq!(cleaner(raw).finish(), text, "{raw:?}");
    }
}

#[test]
fn lines_wrap_at_the_width_of_their_time() {
    let mut narrowed = cleaner("");
    narrowed.plan([(10, Layout { size: Size::new(5, 4), cursor: None })]);
    assert_eq!(after(narrowed, "abcdefgh\r\n\x1b[AX\r\n123456\rY"), "abcdeXgh\n12345Y");
    let mut widened = cleaner("0123456789abc");
    widened.lay_out(Layout { size: Size::new(20, 4), cursor: Some(Position::new(13, 0)) });
    assert_eq!(after(widened, "d\rX"), "X123456789abcd");
}

#[test]
fn text_from_before_is_left_out_unless_it_changes() {
    let earlier = |leave_out: fn(&mut Cleaner)| {
        let mut cleaner = cleaner("one\r\ntwo\r\nName: ");
        leave_out(&mut cleaner);
        cleaner
    };
    assert_eq!(after(earlier(Cleaner::forget), "\x1b7\x1b[Hx\x1b8y\r\n"), "x\ny\n");
    assert_eq!(after(earlier(Cleaner::start_here), "Al\x08da\r\n"), "Ada\n");
    assert_eq!(after(earlier(Cleaner::start_here), "\r\x1b[AT"), "Two\nName: \n");
}

#[test]
fn a_full_screen_can_be_left_out() {
    let hiding = |raw, full_screen| cleaner(raw).without_full_screen(full_screen);
    assert_eq!(after(hiding("", false), "a\r\n\x1b[?1049h~\r\n~"), "a\n");
    assert_eq!(after(hiding("\x1b[?1049h", true), "~\x1b[?1049lb"), "b");
    assert_eq!(after(hiding("\x1b[?1049h", false), "left on"), "left on");
}

#[test]
fn a_few_bytes_cannot_ask_for_endless_text_or_time() {
    let marks = format!("e{}", "\u{301}".repeat(20_000));
    for (start, run) in [("😀", "\x1b[999b"), ("", "\x1b[999Cx\r\n"), (&marks, "\r\x1b[2C")] {
        let mut cleaner = Cleaner::new(Size::new(1000, 24), Widths::Codepoint);
        cleaner.push(format!("{start}{}\r\nend", run.repeat(40_000)).as_bytes());
        assert!(cleaner.is_capped(), "{run:?}");
        let text = cleaner.finish();
        assert!(text.len() < MAX_PADDING + 300_000 && text.ends_with("\nend"), "{run:?}");
    }
}

#[test]
fn no_more_than_a_screen_is_held() {
    for run in ["line\r\n", "x", "a\r\nb\x1b[A\r", "\x1b[2Jx"] {
        let mut cleaner = cleaner(&run.repeat(70_000));
        cleaner.take_settled();
        assert!(cleaner.finish().len() < 50, "{run:?}");
    }
}

/// `raw` in pieces that hold whole characters and sequences.
fn whole_pieces(raw: &[u8]) -> Vec<Vec<u8>> {
    let mut held = Vec::new();
    let whole = |piece: &[u8]| {
        held.extend(piece);
        Vec::from_iter(held.drain(..whole_prefix(&held)))
    };
    ttydrive_fuzz::pieces(raw).map(whole).collect()
}

#[test]
fn fuzz_cleaned_text_is_printable_and_the_same_in_pieces() {
    ttydrive_fuzz::check(WORDS, |raw| {
        let pieces = whole_pieces(raw);
        let (mut cut, mut lines) = (Cleaner::default(), String::new());
        let (mut screen, mut settled) = (cleaner("").without_full_screen(false), String::new());
        let (mut whole, mut resized) = (screen.clone(), cleaner(""));
        for piece in &pieces {
            cut.push(piece);
            lines += &cut.take_lines();
            assert_printable(cut.open_line());
            screen.push(piece);
            settled += &screen.take_settled();
            resized.push(piece);
            let length = piece.len() as u16;
            let cursor = length.is_multiple_of(2).then(|| Position::new(length, length % 7));
            resized.lay_out(Layout { size: Size::new(1 + length * 2, 1 + length % 5), cursor });
            [Cleaner::start_here, Cleaner::forget, Cleaner::end_here]
                .get(piece.len() % 7)
                .inspect(|bound| bound(&mut resized));
        }
        whole.push(&pieces.concat());
        assert_eq!(lines + &cut.finish(), clean(&pieces.concat()));
        assert_eq!(settled + &screen.finish(), whole.finish());
        assert_printable(&resized.finish());
    });
}

/// Output on which the emulator and the cleaner should agree.
#[rustfmt::skip]
const DRAWING: &[&str] = &[
    "text", "0123456789", "x", " ", "é", "e\u{301}", "\r", "\r\n", "\r\n", "\r\n\r\n\r\n", "\x08",
    "\x1b[A", "\x1b[3A", "\x1b[B", "\x1b[2C", "\x1b[D", "\x1b[F", "\x1b[E", "\x1b[4G", "\x1b[3;2H",
    "\x1b[2d", "\x1b[K", "\x1b[1K", "\x1b[2K", "\x1b[D\x1b[J", "\x1b[2X", "\x1b[2P", "\x1b[2@", "\x1b[L",
    "\x1b[M", "\x1b[S", "\x1b[T", "\x1b7", "\x1b8", "\x1bM", "\x1b[1;3r", "\x1b[r", "\x1b[31m",
];

/// The words of [`DRAWING`] that the bytes of `input` pick.
fn drawing(input: &[u8]) -> impl Iterator<Item = &'static str> {
    input.iter().map(|byte| DRAWING[usize::from(*byte) % DRAWING.len()])
}

#[test]
fn fuzz_the_emulator_shows_the_same_rows() {
    ttydrive_fuzz::check(&[], |input| {
        let raw = String::from_iter(drawing(input));
        for size in [SMALL, Size::new(10, 200)] {
            let mut emulator = Emulator::new(size, false, NO_STORAGE);
            Filter::default().feed(raw.as_bytes(), &mut |token| emulator.apply(&token));
            let rows = emulator.scrollback().into_iter().chain(emulator.screen().rows);
            let shown: Vec<_> = rows.map(|row| row.text()).collect();
            let text = after(Cleaner::new(size, Widths::Codepoint), &raw);
            let words = |text: &str| text.split_whitespace().collect::<String>();
            assert_eq!(words(&text), words(&shown.concat()), "{raw:?} {size:?}");
            let mut shown = shown.iter().filter(|row| !row.is_empty());
            // A line is its rows, joined. So each starts as a row does, in the same column.
            for line in text.lines().map(str::trim_end).filter(|line| !line.is_empty()) {
                let indent = line.len() - line.trim_start().len();
                let line = &line[indent - indent % 10..];
                assert!(shown.any(|row| line.starts_with(row)), "{raw:?} {size:?} {text:?}");
            }
        }
    });
}

/// The text of each of `pages`, read by itself.
fn paged(pages: &[String]) -> String {
    let (mut bookmark, mut text) = (cleaner(""), String::new());
    for (index, page) in pages.iter().enumerate() {
        let mut reader = bookmark.clone();
        reader.start_here();
        reader.push(page.as_bytes());
        bookmark = reader.bookmark();
        reader.end_here();
        text += &after(reader, &pages[index + 1..].concat());
    }
    text
}

#[test]
fn fuzz_pages_lose_nothing_and_repeat_no_line() {
    ttydrive_fuzz::check(&[], |input| {
        let words = Vec::from_iter(drawing(input).map(|word| word.replace('é', "é日\t")));
        let whole = cleaner(&words.concat()).finish();
        let cut_anywhere = paged(&words);
        let mut given = cut_anywhere.chars();
        let mut wanted = whole.chars().filter(|ch| !ch.is_whitespace());
        assert!(wanted.all(|ch| given.any(|it| it == ch)), "{words:?} {cut_anywhere:?} {whole:?}");

        let (mut pages, mut so_far) = (vec![String::new()], cleaner(""));
        for word in &words {
            so_far.push(word.as_bytes());
            pages.last_mut().into_iter().for_each(|page| *page += word);
            pages.extend(so_far.clone().finish().ends_with('\n').then(String::new));
        }
        let lines = |text: &str| {
            Vec::from_iter(
                text.lines().map(|it| it.trim_end().to_owned()).filter(|it| !it.is_empty()),
            )
        };
        assert_eq!(lines(&paged(&pages)), lines(&whole), "{pages:?}");
    });
}
