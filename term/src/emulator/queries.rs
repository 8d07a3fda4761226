//! Answers to a program's questions about the terminal, where alacritty_terminal has none or a
//! wrong one.

use std::fmt::Write;

use alacritty_terminal::vte::ansi::{CursorShape, CursorStyle};

use super::{Emulator, read};
use crate::CELL_PIXELS;
use crate::stream::Csi;

/// The primary device attributes: a VT220 with sixel (4) and colour (22).
const ATTRIBUTES: &str = "\x1b[?62;4;22c";

/// What XTGETTCAP tells, in terminfo's terms. A flag has no value.
const CAPABILITIES: &[(&str, &str)] = &[
    ("TN", "xterm-256color"),
    ("name", "xterm-256color"),
    ("Co", "256"),
    ("colors", "256"),
    ("RGB", "8"),
    ("Tc", ""),
    ("Su", ""),
    ("setrgbf", "\x1b[38;2;%p1%d;%p2%d;%p3%dm"),
    ("setrgbb", "\x1b[48;2;%p1%d;%p2%d;%p3%dm"),
    ("Smulx", "\x1b[4:%p1%dm"),
    ("Setulc", "\x1b[58:2::%p1%{65536}%/%d:%p1%{256}%/%{255}%&%d:%p1%{255}%&%dm"),
    ("Ss", "\x1b[%p1%d q"),
    ("Se", "\x1b[0 q"),
    ("Cs", "\x1b]12;%p1%s\x07"),
    ("Cr", "\x1b]112\x07"),
    ("Ms", "\x1b]52;%p1%s;%p2%s\x07"),
    ("Sync", "\x1b[?2026%?%p1%{1}%-%tl%eh%;"),
];

impl Emulator {
    /// Answers `csi`, and returns whether it was such a question.
    pub(super) fn answer_csi(&mut self, csi: Csi<'_>) -> bool {
        if !matches!(csi.function, b"c" | b"n" | b"q" | b"t" | b"$p") {
            return false;
        }
        let (row, col) = self.term.reported_position();
        let answer = match (csi.marker, csi.function, csi.number_or(0, 0)) {
            (None, b"c", 0) => ATTRIBUTES.into(),
            (None, b"n", 6) => format!("\x1b[{row};{col}R"),
            (Some(b'?'), b"n", 6) => format!("\x1b[?{row};{col}R"),
            (Some(b'>'), b"q", 0) => {
                format!("\x1bP>|ttydrive({})\x1b\\", env!("CARGO_PKG_VERSION"))
            }
            (None, b"t", 16) => format!("\x1b[6;{};{}t", CELL_PIXELS.1, CELL_PIXELS.0),
            (marker, b"$p", mode) => {
                let (marker, state) = match marker {
                    None => ("", self.term.ansi_mode_state(mode)),
                    Some(b'?') => ("?", self.term.private_mode_state(mode)),
                    _ => return false,
                };
                let Some(state) = state else { return false };
                format!("\x1b[{marker}{mode};{}$y", state as u8)
            }
            _ => return false,
        };
        self.answer(&answer);
        true
    }

    /// Answers the DECRQSS or XTGETTCAP that has this `payload`.
    pub(super) fn answer_dcs(&mut self, payload: &[u8]) {
        match payload {
            [b'$', b'q', name @ ..] => {
                let known = self.setting(name).zip(str::from_utf8(name).ok());
                let body = known.map_or("0$r".into(), |(value, name)| format!("1$r{value}{name}"));
                self.answer(&format!("\x1bP{body}\x1b\\"));
            }
            [b'+', b'q', names @ ..] => {
                for name in names.split(|byte| *byte == b';') {
                    self.answer(&format!("\x1bP{}\x1b\\", capability(name)));
                }
            }
            _ => {}
        }
    }

    /// The numbers with which the control function `name` would set what holds now.
    fn setting(&self, name: &[u8]) -> Option<String> {
        let (term, margins) = (&self.term, self.term.margins());
        Some(match name {
            b"m" => read::style(&term.grid().cursor.template).sgr_numbers(':'),
            b"r" => format!("{};{}", margins.rows.start + 1, margins.rows.end),
            b"s" => format!("{};{}", margins.cols.start + 1, margins.cols.end),
            b" q" => {
                let CursorStyle { shape, blinking } = term.cursor_style();
                let steady = match shape {
                    CursorShape::Underline => 4,
                    CursorShape::Beam => 6,
                    _ => 2,
                };
                (steady - u8::from(blinking)).to_string()
            }
            b"\"q" => u8::from(term.is_protecting()).to_string(),
            b"*x" => (2 * u8::from(term.changes_rectangles)).to_string(),
            b"t" | b"*|" => self.size().rows.to_string(),
            _ => return None,
        })
    }
}

/// The answer for the capability whose name is `asked`, in hexadecimal.
fn capability(asked: &[u8]) -> String {
    // The name goes back as input, so it must hold nothing that could be taken for typing.
    let asked = str::from_utf8(asked).unwrap_or_default();
    let asked = if asked.chars().all(|ch| ch.is_ascii_hexdigit()) { asked } else { "" };
    match CAPABILITIES.iter().find(|(name, _)| hex(name).eq_ignore_ascii_case(asked)) {
        Some((_, "")) => format!("1+r{asked}"),
        Some((_, value)) => format!("1+r{asked}={}", hex(value)),
        None => format!("0+r{asked}"),
    }
}

fn hex(text: &str) -> String {
    text.bytes().fold(String::new(), |mut digits, byte| {
        _ = write!(digits, "{byte:02X}");
        digits
    })
}
