//! Output in, and screens and answers out. `^` stands for `ESC [`.

use ttydrive_fuzz::output::assert_printable;

use super::Emulator;
use crate::limits::{LINK_BYTES, LISTED_LINK_BYTES, MAX_LINK};
use crate::spool::NO_STORAGE;
use crate::stream::{Filter, Token};
use crate::{Link, Screen, Size, Widths};

struct Probe {
    filter: Filter,
    emulator: Emulator,
}

impl Probe {
    fn new(cols: u16, rows: u16) -> Self {
        let emulator = Emulator::new(Size::new(cols, rows), true, NO_STORAGE);
        Self { filter: Filter::default(), emulator }
    }

    fn feed(&mut self, bytes: &[u8]) {
        self.filter.feed(bytes, &mut |token| self.emulator.apply(&token));
        assert!(!self.emulator.take_failure());
    }

    fn show(&mut self, output: &str) -> Screen {
        self.feed(output.replace('^', "\x1b[").as_bytes());
        self.emulator.screen()
    }

    fn ask(&mut self, output: &str) -> String {
        self.show(output);
        String::from_utf8(self.emulator.take_answers()).unwrap().replace("\x1b[", "^")
    }
}

fn link(url: &str, text: &str) -> String {
    format!("\x1b]8;id=1;{url}\x1b\\{text}\x1b]8;;\x1b\\")
}

#[test]
fn sequences_change_the_cells_as_in_xterm() {
    for (output, expected) in [
        ("^?69h^2;4s^3;2H\n", "agh|i|e\nflm|n|j\nk  | |o"),
        ("^?69h^2;4s^3;2H1234567", "a12|3|e\nf45|6|j\nk7 | |o"),
        ("^?69h^2;4s^1;2H^L", "a  | |e\nfbc|d|j\nkgh|i|o"),
        ("^?69h^2;4s^1;2H^P^2;2H^@", "acd| |e\nf g|h|j\nklm|n|o"),
        ("^?69h^2;4s^2;3r^?6hX^9;9HY", "abc|d|e\nfXh|i|j\nklm|Y|o"),
        ("^?69h^2;4s^2;3r^?6h^4h^1;31m^!p^HX", "Xbc|d|e\nfgh|i|j\nklm|n|o"),
        ("^1;2H^'}^1;5H^'~", "a b|c|\nf g|h|\nk l|m|"),
        ("^2;1H^?45h\x08X", "abc|d|X\nfgh|i|j\nklm|n|o"),
        ("^H^?1045h\x08^?7lX", "abc|d|e\nfgh|i|j\nklm|n|X"),
        ("^1;1;2;2;1;2;4$v", "abc|d|e\nfgh|a|b\nklm|f|g"),
        ("^42;2;2;3;3$x^1;4;2;5$z", "abc| |\nf**| |\nk**|n|o"),
        ("^2;4H^1\"qX^0\"qY^?2J", "   | |\n   |X|"),
        ("^2;3H^1J^3;4H^9P", "   | |\n   |i|j\nklm| |"),
        ("^2;2H\x1b7^?47h^3;3H\x1b7^?47lX\x1b8Y", "abc|d|e\nfYh|i|j\nklX|n|o"),
        ("^20h^1;3H\nX^?3l", "abc|d|e\nXgh|i|j\nklm|n|o"),
    ] {
        let screen = Probe::new(5, 3).show(&format!("abcdefghijklmno{output}"));
        let expected = expected.replace('|', "");
        let rows: Vec<_> = expected.lines().map(str::trim_end).collect();
        assert_eq!(screen.text(), rows.join("\n"), "{output:?}");
    }
}

#[test]
fn styles_blink_and_change_in_rectangles() {
    let styled =
        Probe::new(6, 2).show("^5ma^25;1;21mb^mcdefgh^2*x^1;5;2;5;7$r^1;2;1;2;1$t").styled();
    let spans =
        "0,0+1 blink \"a\"\n1,0+1 underline=double \"b\"\n4,0+1 inverse \"e\"\n4,1+1 inverse\n";
    assert_eq!(styled, format!("abcdef\ngh\n--- 6x2, cursor 2,1 ---\n{spans}"));
}

#[test]
fn questions_are_answered() {
    let version = format!("\x1bP>|ttydrive({})\x1b\\", env!("CARGO_PKG_VERSION"));
    let (width, height) = crate::CELL_PIXELS;
    for (question, answer) in [
        ("^>q", &*version),
        ("^16t", &format!("^6;{height};{width}t")),
        ("^3;5r^?69h^2;8s^?6h^2;3H^6n^?6n", "^2;3R^?2;3R"),
        ("^?2027$p^?2027h^?2027$p^?2026$p^?999$p", "^?2027;2$y^?2027;1$y^?2026;2$y^?999;0$y"),
        ("^?7s^?7l^?7$p^?7r^?7$p^4$p^1$p", "^?7;2$y^?7;1$y^4;2$y^1;4$y"),
        ("^4:3;48;2;1;2;3m\x1bP$qm\x1b\\", "\x1bP1$r0;4:3;48:2::1:2:3m\x1b\\"),
        ("^2;4r\x1bP$qr\x1b\\\x1bP$qls\n\x1b\\", "\x1bP1$r2;4r\x1b\\\x1bP0$r\x1b\\"),
        ("^5 q\x1bP$q q\x1b\\", "\x1bP1$r5 q\x1b\\"),
        ("\x1bP+q436f;5463\x1b\\", "\x1bP1+r436f=323536\x1b\\\x1bP1+r5463\x1b\\"),
        ("\x1bP+q6162;ls\n\x1b\\", "\x1bP0+r6162\x1b\\\x1bP0+r\x1b\\"),
        ("\x1b]52;c;aG\nk=\x07\x1b]52;c;?\x07", "\x1b]52;c;aGk=\x07"),
        ("\x1b]10;rgb:f/80/123;?\x07\x1b]110\x07", "\x1b]11;rgb:1616/1818/1d1d\x07"),
        ("\x1b]12;rgb:f/80/123\x07\x1b]12;?\x1b\\", "\x1b]12;rgb:ffff/8080/1212\x1b\\"),
    ] {
        assert_eq!(Probe::new(10, 6).ask(question), answer, "{question:?}");
    }
}

#[test]
fn one_sequence_can_set_the_whole_palette() {
    let pairs: Vec<_> = (0..256).map(|index| format!("{index};rgb:0101/0202/0303")).collect();
    let mut probe = Probe::new(4, 1);
    assert_eq!(probe.show(&format!("\x1b]4;{}\x07", pairs.join(";"))).colors.indexed.len(), 256);
    assert_eq!(probe.show("\x1b]104;1;2\x07").colors.indexed.len(), 254);
    assert!(probe.show("\x1bc").colors.is_empty());
}

#[test]
fn a_frame_is_shown_whole_and_in_order() {
    let mut probe = Probe::new(10, 2);
    let linked = link("a:b", "two");
    assert_eq!(probe.show(&format!("one^?2026h{linked}^6n^1;1;1;3$z")).text(), "one");
    assert_eq!(probe.ask("^?1;2026l"), "^1;7R");
    assert_eq!(
        probe.show("").styled(),
        "   two\n--- 10x2, cursor 6,0 ---\n3,0+3 link=a:b \"two\"\n"
    );
}

#[test]
fn a_cluster_takes_two_cells_however_it_is_cut() {
    for cluster in ["⚠\u{fe0f}", "👍🏽", "👩\u{200d}💻", "🇩🇪", "1\u{fe0f}\u{20e3}"]
    {
        let mut probe = Probe::new(5, 3);
        probe.emulator.set_widths(Widths::Grapheme);
        for byte in format!("\x1bc{cluster}|{cluster}\r\nabcd\x1b[1m{cluster}\x1b[m|").bytes() {
            probe.feed(&[byte]);
            probe.emulator.catch_up();
        }
        let expected = format!(
            "{cluster}|{cluster}\nabcd\n{cluster}|\n--- 5x3, cursor 3,2 ---\n0,2+2 bold \"{cluster}\"\n"
        );
        assert_eq!(probe.show("").styled(), expected);
    }
    assert_eq!(Probe::new(9, 1).ask("👩\u{200d}💻^6n\r^?2027h👩\u{200d}💻^6n"), "^1;5R^1;3R");
}

#[test]
fn links_and_blink_outlast_the_scrollback_and_a_resize() {
    let mut probe = Probe::new(10, 2);
    probe.show(&format!("^5m{}^m{}", link("http://a/;b", "long text"), "\r\nx".repeat(2000)));
    probe.emulator.resize(Size::new(5, 2));
    let rows = probe.emulator.scrollback();
    let found: Vec<_> = Link::all_in(&rows).into_iter().map(|it| (it.text, it.url)).collect();
    assert_eq!(found, ["long ", "text"].map(|text| (text.into(), "http://a/;b".into())));
    assert!(rows[0].cells[0].style.blink);
}

#[test]
fn old_links_are_forgotten_unless_they_are_on_the_screen() {
    let mut probe = Probe::new(10, 3);
    probe.show(&format!("{}\r\n\r\n{}\r\n", link("a:old", "old"), link("a:kept", "kept")));
    for count in 0..2 * LINK_BYTES / 4000 {
        probe.show(&format!("\r{}", link(&format!("a:{count:04000}"), "new")));
    }
    let screen = probe.show(&link(&"x".repeat(MAX_LINK + 1), "long"));
    assert_eq!(screen.links().iter().map(|it| &it.text).collect::<Vec<_>>(), ["kept", "new"]);
    assert_eq!(Link::all_in(&probe.emulator.scrollback()), []);
}

#[test]
fn a_link_that_is_copied_all_over_is_listed_within_a_limit() {
    let copies: String = (1..100).map(|row| format!("^1;1;1;100;1;{};1$v", row + 1)).collect();
    let row = (link(&"x".repeat(MAX_LINK), "a") + " ").repeat(50);
    let links = Probe::new(100, 100).show(&(row + &copies)).links();
    assert_eq!(links.len(), LISTED_LINK_BYTES / MAX_LINK);
}

#[test]
fn bells_are_counted_in_a_flood_that_is_skipped() {
    let mut probe = Probe::new(10, 2);
    assert_eq!(
        probe.show(&format!("\x1b]0;t\x07{}\x1bc", "\x07x\r\n".repeat(30_000))).bells,
        30_000
    );
}

#[test]
fn the_clipboard_is_in_no_printed_screen_and_no_kept_output() {
    let output = b"\x1b]52;c;c2VjcmV0\x1b[m\x1b]52;;c2VjcmV0\x07";
    let mut probe = Probe::new(10, 2);
    probe.feed(output);
    let screen = probe.show("");
    assert_eq!(screen.clipboard.as_deref(), Some("secret"));
    assert!(!format!("{screen:?}{}", serde_json::to_string(&screen).unwrap()).contains("secret"));
    let mut kept = Vec::<u8>::new();
    Filter::default().feed(output, &mut |token| {
        if let Token::Control { raw, .. } = token {
            kept.extend(raw);
        }
    });
    assert_eq!(kept, b"\x1b]52;\x18\x1b]52;\x07");
    assert_eq!(probe.show("\x1b]52;c;!\x07").clipboard, None);
}

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "\x1b[", "\x1b[?", "\x1b]", "\x1bP", "\x1b\\", "\x07", ";", "?", "0", "1", "2", "3", "9", "65535",
    "\x1b[?69h\x1b[2;5s", "\x1b[?69h\x1b[1;2s", "\x1b[2;3r", "\x1b[?6h", "\x1b[?45h", "\x1b[?1045h",
    "\x1b[?7l", "\x1b[4h", "\x1b[20h", "\x1b[?2027h", "\x1b[?2026h", "\x1b[?47h", "\x1b[?1049l",
    "\x1b[!p", "\x1b[1\"q", "\x1b6", "\x1b7", "\x1b8", "\x1b9", "\x1bM", "\x1b[9;9H", "\x1b[9D", "\x1b[Z",
    "\x1b[2;2;", "$v", "$x", "$z", "${", "$r", "$t", "$p", "'}", "'~", " @", " A", "s", "r", "h", "J",
    "K", "L", "M", "P", "S", "T", "@", "b", "\x1bP$q", "\x1bP+q", "436f", "\x1b]4;1;", "\x1b]10;", "#",
    "rgb:", "f/f/f", "\x1b]8;;", "\x1b]52;c;", "aGk=", "\r", "\n", "\n\n\n", "\x08", "\t", "text ", "日",
    "⚠", "\u{fe0f}", "\u{200d}", "🏽", "🇩", "\u{301}",
];

#[test]
fn fuzz_no_sequence_panics_or_depends_on_where_it_is_cut() {
    ttydrive_fuzz::check(WORDS, |output| {
        let (mut whole, mut cut) = (Probe::new(7, 4), Probe::new(7, 4));
        whole.feed(output);
        for piece in ttydrive_fuzz::pieces(output) {
            cut.feed(piece);
            cut.emulator.catch_up();
        }
        let [whole, cut] = [whole, cut].map(|mut probe| {
            let screen = probe.show("\x18^?2026l");
            assert_printable(&screen.styled());
            assert!(screen.cell(screen.cursor.position).is_some());
            let answers = probe.ask("");
            assert!(!answers.contains(['\r', '\n']), "{answers:?}");
            (screen.bells, screen.clipboard.clone(), screen, answers)
        });
        assert_eq!(whole, cut);
    });
}
