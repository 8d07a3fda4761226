//! What the fuzzers make a program's output from.

/// The nonce of the marks among [`WORDS`].
pub const NONCE: &str = "n0";

/// Text, control characters, and whole and partial escape sequences.
#[rustfmt::skip]
pub const WORDS: &[&str] = &[
    "\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1bk", "\x1b\\", "\x07", "\x18", "\r", "\n", "\r\n", "\x08",
    "\t", "\x0e", "text", " ", "$ ", "€", "日本", "e\u{301}", "😀", "\u{9b}", "1;31m", "0;title", "K",
    "\x1b(0", "\x1b7", "\x1b8", "\x1bM", "\x1bc", "\x1b#8", "\x1b[?1049h", "\x1b[?47l", "\x1b[?7l",
    "\x1b[?2004h", "\x1b[?2004l", "\x1b[?2026h", "\x1b[?2026l", "\x1b[4h", "\x1b[2J", "\x1b[1K",
    "\x1b[3;2H", "\x1b[2;3r", "\x1b[9b", "\x1b[2@", "\x1b[2P", "\x1b[99C", "\x1b[D", "\x1b[L",
    "\x1b[6n", "\x1b[>1u", "\x1b[7;44m", "\x1b]4;1;?\x07", "\x1b]133;C;ttydrive=n0\x07",
    "\x1b]133;B;ttydrive=n0;bash\x07", "\x1b]133;D;ttydrive=n0;3;/\x07",
    "\x1b]8;;a:b\x07", "\x1b]8;;\x07", "\x1b]52;c;aGk=\x07", "\x1b]11;#123\x07", "\x1b[5;21m",
    "\x1b[?2027h", "\u{200d}", "\u{fe0f}", "⚠", "🏽", "🇩", "\x1b[?69h\x1b[2;4s", "\x1b[?6h",
    "\x1b[?45h", "\x1b[!p", "\x1b[1\"q", "\x1b[1;1;2;3;1;2;2$v",
];

/// Fails if a terminal would obey anything in `text`.
#[track_caller]
pub fn assert_printable(text: &str) {
    assert!(text.chars().all(|ch| !ch.is_control() || matches!(ch, '\n' | '\t')), "{text:?}");
}
