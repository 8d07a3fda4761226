//! Cuts a program's output into whole characters and whole sequences for xterm.
//!
//! After each piece xterm's parser is at rest, so a fence can follow it without changing the
//! picture, and the picture does not depend on where the output was cut.

use std::io::Write;

use ttydrive_core::limits::MAX_INPUT;
use unicode_width::UnicodeWidthChar;

use crate::policy::{Csi, allows_string};

const BEL: u8 = 0x07;
const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
const ESC: u8 = 0x1b;
/// The longest sequence that is passed on. A sixel picture is one sequence.
const MAX_HELD: usize = MAX_INPUT;

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Text,
    Escape,
    Csi,
    String,
    /// After an `ESC` in a string.
    StringEnd,
}

#[derive(Default)]
pub struct Filter {
    state: State,
    /// The unfinished character or sequence.
    held: Vec<u8>,
    /// What a request to repeat refers to. xterm forgets it at a fence.
    last_printed: Option<char>,
    keys_modified: bool,
}

impl Filter {
    /// Takes more output, and returns what xterm should now be given.
    pub fn feed(&mut self, mut input: &[u8]) -> Vec<u8> {
        let mut output = Vec::with_capacity(input.len());
        while let Some(&byte) = input.first() {
            let taken = if self.state == State::Text && byte != ESC {
                let length = memchr::memchr(ESC, input).unwrap_or(input.len());
                self.text(&input[..length], &mut output);
                length
            } else {
                self.step(byte, &mut output);
                1
            };
            input = &input[taken..];
        }
        output
    }

    /// Whether the program has asked xterm to report some printing keys as sequences.
    pub fn keys_modified(&self) -> bool {
        self.keys_modified
    }

    fn text(&mut self, text: &[u8], output: &mut Vec<u8>) {
        let text = [&std::mem::take(&mut self.held), text].concat();
        let mut pieces = text.utf8_chunks().peekable();
        while let Some(piece) = pieces.next() {
            self.print(piece.valid(), output);
            match std::str::from_utf8(piece.invalid()) {
                Ok(_) => {}
                Err(cut) if cut.error_len().is_none() && pieces.peek().is_none() => {
                    self.held = piece.invalid().to_vec();
                }
                Err(_) => self.print("\u{fffd}", output),
            }
        }
    }

    fn print(&mut self, text: &str, output: &mut Vec<u8>) {
        output.extend_from_slice(text.as_bytes());
        if let Some(last) = text.chars().rfind(|ch| ch.width() != Some(0)) {
            self.last_printed = Some(last).filter(|ch| !ch.is_control());
        }
    }

    fn step(&mut self, byte: u8, output: &mut Vec<u8>) {
        match (self.state, byte) {
            (State::Text, _) => {
                if !self.held.is_empty() {
                    self.print("\u{fffd}", output);
                }
                self.begin();
            }
            (_, CAN | SUB) => self.end(),
            (State::String, ESC) => self.state = State::StringEnd,
            (State::String, BEL) if self.held[1] == b']' => self.pass(&[BEL], output),
            (State::String, _) => self.hold(byte),
            (State::StringEnd, b'\\') => self.pass(b"\x1b\\", output),
            (State::StringEnd, _) => {
                self.last_printed = None;
                self.begin();
                self.step(byte, output);
            }
            (_, ESC) => self.begin(),
            // A control character acts at once, even inside a sequence.
            (_, ..0x20) => output.push(byte),
            (_, 0x7f..) => {}
            (State::Escape, b'[' | b']' | b'P' | b'X' | b'^' | b'_') if self.held.len() == 1 => {
                self.hold(byte);
                self.state = if byte == b'[' { State::Csi } else { State::String };
            }
            (State::Escape, ..0x30) | (State::Csi, ..0x40) => self.hold(byte),
            (State::Escape, _) => self.pass(&[byte], output),
            (State::Csi, _) => {
                self.hold(byte);
                self.pass_csi(output);
                self.end();
            }
        }
    }

    fn begin(&mut self) {
        self.held.clear();
        self.held.push(ESC);
        self.state = State::Escape;
    }

    fn hold(&mut self, byte: u8) {
        if self.held.len() <= MAX_HELD {
            self.held.push(byte);
        }
    }

    fn pass(&mut self, ending: &[u8], output: &mut Vec<u8>) {
        if self.held.len() <= MAX_HELD && allows_string(&self.held) {
            output.extend_from_slice(&self.held);
            output.extend_from_slice(ending);
        }
        self.end();
    }

    fn pass_csi(&mut self, output: &mut Vec<u8>) {
        let whole = self.held.len() <= MAX_HELD;
        let Some(csi) = Csi::parse(&self.held[2..]).filter(|_| whole) else { return };
        self.keys_modified = csi.modifies_keys().unwrap_or(self.keys_modified);
        match (csi.repeats(), self.last_printed) {
            (None, _) => csi.write_allowed(output),
            (Some(_), None) => {}
            (Some(1), Some(ch)) => _ = write!(output, "{ch}"),
            (Some(times), Some(ch)) => _ = write!(output, "{ch}\x1b[{}b", times - 1),
        }
    }

    fn end(&mut self) {
        self.held.clear();
        self.held.shrink_to(4096);
        self.state = State::Text;
        self.last_printed = None;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filtered(input: &str) -> String {
        String::from_utf8(Filter::default().feed(input.as_bytes())).unwrap()
    }

    #[test]
    fn ordinary_output_is_unchanged() {
        let output =
            "é日\r\n\x1b[;5H\x1b[38:2::1:2:3m\x1b(0\x1b7\x1b]0;t\x07\x1bPq#0~\x1b\\\x1b[?1;25h";
        assert_eq!(filtered(output), output);
    }

    #[test]
    fn unfinished_pieces_wait() {
        for start in [&b"\xe2\x82"[..], b"\x1b", b"\x1b(", b"\x1b[3", b"\x1bPq\x07", b"\x1b]0;\x1b"]
        {
            assert_eq!(Filter::default().feed(&[b"a", start].concat()), b"a", "{start:?}");
        }
    }

    #[test]
    fn barred_sequences_are_removed_however_they_are_written() {
        assert_eq!(filtered("\x1b[?40;25;003h"), "\x1b[?25h");
        assert_eq!(filtered("\x1b[?4\r6h\x1b[1\x7f0i\x1b]I/icon\x07\x1b[4?6h"), "\r");
        assert_eq!(filtered("\x1b]0;title\x1b[?2lx"), "x");
    }

    #[test]
    fn a_repeat_brings_its_own_character() {
        assert_eq!(filtered("─\x1b[5b\x1b[5b x\x1b[b\n\x1b[b"), "──\x1b[4b xx\n");
    }

    #[test]
    fn an_overlong_string_is_dropped() {
        assert_eq!(filtered(&format!("a\x1bP{}\x1b\\b", "~".repeat(MAX_HELD))), "ab");
    }

    #[test]
    fn fuzz_xterm_gets_whole_pieces_that_need_no_more_filtering() {
        let words = [
            "\x1b", "\x1b[", "\x1b]", "\x1bP", "\x1b\\", "?", "3", "46", ";", "b", "h", "i", "$p",
            "x", " ", "\x07", "\n", "\x18", "€", "\u{301}",
        ];
        ttydrive_fuzz::check(&words, |output| {
            let mut filter = Filter::default();
            let pieces: Vec<_> = ttydrive_fuzz::pieces(output).map(|it| filter.feed(it)).collect();
            assert_eq!(pieces.concat(), Filter::default().feed(output));
            for piece in pieces {
                let mut reader = Filter::default();
                let again = reader.feed(&piece);
                assert!(reader.state == State::Text && reader.held.is_empty());
                // A repeat is written anew each time.
                assert!(again == piece || piece.contains(&b'b'));
            }
        });
    }
}
