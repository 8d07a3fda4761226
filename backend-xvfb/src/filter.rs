//! Cuts a program's output into whole characters and whole sequences for xterm.
//!
//! After each piece xterm's parser is at rest, so a fence can follow it without changing the
//! picture, and the picture does not depend on where the output was cut.

use std::borrow::Cow;
use std::io::Write;

use ttydrive_core::limits::MAX_INPUT;
use ttydrive_term::stream::{Piece, Splitter};
use unicode_width::UnicodeWidthChar;

use crate::policy::{Csi, allows_string};

const CAN: u8 = 0x18;
const SUB: u8 = 0x1a;
const ESC: u8 = 0x1b;
/// The longest sequence that is passed on. A sixel picture is one sequence.
const MAX_HELD: usize = MAX_INPUT;

pub struct Filter {
    splitter: Splitter,
    writer: Writer,
}

impl Default for Filter {
    fn default() -> Self {
        Self { splitter: Splitter::new(MAX_HELD).without_titles(), writer: Writer::default() }
    }
}

impl Filter {
    /// Takes more output, and returns what xterm should now be given.
    pub fn feed(&mut self, input: &[u8]) -> Vec<u8> {
        let mut output = Vec::with_capacity(input.len());
        self.splitter.feed(input, usize::MAX, |_| false, |it| self.writer.write(it, &mut output));
        output
    }

    /// Whether the program has asked xterm to report some printing keys as sequences.
    pub fn keys_modified(&self) -> bool {
        self.writer.keys_modified
    }
}

/// Writes as much of each piece as xterm may see.
#[derive(Default)]
struct Writer {
    /// What a request to repeat refers to. xterm forgets it at a fence.
    last_printed: Option<char>,
    keys_modified: bool,
}

impl Writer {
    fn write(&mut self, piece: Piece<'_>, output: &mut Vec<u8>) {
        match piece {
            Piece::Text(text) => return self.print(&String::from_utf8_lossy(text), output),
            Piece::Sequence(raw) if is_string(raw) => {
                output.extend_from_slice(if allows_string(raw) { raw } else { &[] });
            }
            Piece::Sequence(raw) => match &*without_controls(raw, output) {
                [_, b'[', body @ ..] => self.write_csi(body, output),
                sequence => output.extend_from_slice(sequence),
            },
            Piece::Broken(raw) if !is_string(raw) => drop(without_controls(raw, output)),
            Piece::Broken(_) | Piece::Overlong(_) => {}
        }
        self.last_printed = None;
    }

    fn print(&mut self, text: &str, output: &mut Vec<u8>) {
        output.extend_from_slice(text.as_bytes());
        if let Some(last) = text.chars().rfind(|ch| ch.width() != Some(0)) {
            self.last_printed = Some(last).filter(|ch| !ch.is_control());
        }
    }

    fn write_csi(&mut self, body: &[u8], output: &mut Vec<u8>) {
        let Some(csi) = Csi::parse(body) else { return };
        self.keys_modified = csi.modifies_keys().unwrap_or(self.keys_modified);
        match (csi.repeats(), self.last_printed) {
            (None, _) => csi.write_allowed(output),
            (Some(_), None) => {}
            (Some(1), Some(ch)) => _ = write!(output, "{ch}"),
            (Some(times), Some(ch)) => _ = write!(output, "{ch}\x1b[{}b", times - 1),
        }
    }
}

fn is_string(sequence: &[u8]) -> bool {
    matches!(sequence, [_, b']' | b'P' | b'X' | b'^' | b'_', ..])
}

/// `sequence` as xterm reads it. A control character inside it acts by itself, so those go to
/// `output`, except for the two that abandon a sequence.
fn without_controls<'a>(sequence: &'a [u8], output: &mut Vec<u8>) -> Cow<'a, [u8]> {
    let is_part = |byte: &u8| matches!(*byte, ESC | 0x20..0x7f);
    if sequence.iter().all(is_part) {
        return sequence.into();
    }
    output
        .extend(sequence.iter().filter(|byte| **byte < 0x20 && !matches!(**byte, ESC | CAN | SUB)));
    sequence.iter().copied().filter(is_part).collect()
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
                assert!(reader.splitter.held().is_empty());
                // A repeat is written anew each time.
                assert!(again == piece || piece.contains(&b'b'));
            }
        });
    }
}
