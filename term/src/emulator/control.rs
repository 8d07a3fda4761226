//! Sorts sequences into those that we carry out ourselves and those that the parser knows.

use alacritty_terminal::vte::ansi::Handler;

use super::Emulator;
use crate::stream::{Csi, string_parts};

impl Emulator {
    /// Carries out one whole `sequence`.
    pub(super) fn control(&mut self, sequence: &[u8]) {
        if let Some(answer) = self.graphics.follow(sequence, &self.term) {
            return self.answer(&answer);
        }
        let is_done = match Csi::parse(sequence) {
            Some(csi) => self.answer_csi(csi) || self.control_csi(csi),
            None => self.control_other(sequence),
        };
        if !is_done {
            self.draw(sequence);
            self.take_notices();
        }
    }

    fn control_csi(&mut self, csi: Csi<'_>) -> bool {
        let (term, first) = (&mut self.term, csi.number_or(0, 0));
        let count = first.max(1);
        match (csi.marker, csi.function) {
            (None | Some(b'?'), b"J") if first == 3 => {
                if !self.is_full_screen() {
                    self.history.clear();
                    self.term.grid_mut().clear_history();
                }
            }
            (None, b"!p") => term.reset_softly(),
            (None, b"s") if term.allows_side_margins() => {
                term.set_side_margins(count, csi.number_or(1, usize::MAX));
            }
            (None, b"a") => term.move_by(0, count),
            (None, b"e") => term.move_by(count, 0),
            (Some(b'?'), b"s") => csi.numbers().for_each(|mode| term.save_mode(mode)),
            (Some(b'?'), b"r") => term.restore_modes(csi.numbers()),
            (None, b"'}") => term.insert_columns(count),
            (None, b"'~") => term.delete_columns(count),
            (None, b" @") => term.scroll_left(count),
            (None, b" A") => term.scroll_right(count),
            (None, b"\"q") => term.protect(first == 1),
            (Some(b'?'), b"J") => term.erase_unprotected_screen(first),
            (Some(b'?'), b"K") => term.erase_unprotected_line(first),
            (None, b"$v") => term.copy_rectangle(csi),
            (None, b"$x") => term.fill_rectangle(csi),
            (None, b"$z") => term.erase_rectangle(csi),
            (None, b"${") => term.erase_unprotected_rectangle(csi),
            (None, b"$r") => term.change_attributes(csi),
            (None, b"$t") => term.reverse_attributes(csi),
            (None, b"*x") => term.changes_rectangles = first == 2,
            _ => return false,
        }
        true
    }

    fn control_other(&mut self, sequence: &[u8]) -> bool {
        match sequence[1..] {
            [b']', ..] => return self.command(sequence),
            [b'P', ..] => self.answer_dcs(string_parts(sequence).0),
            // The parser takes this for a line feed, which in newline mode does more.
            [b'D'] => self.term.index(),
            // An old way to ask for the device attributes.
            [b'Z'] => self.control(b"\x1b[c"),
            [b'6'] => self.term.back_index(),
            [b'9'] => self.term.forward_index(),
            [b'c'] => {
                self.history.clear();
                self.colors.indexed.clear();
                self.term.reset_state();
            }
            _ => return false,
        }
        true
    }

    /// Takes an operating system command (OSC).
    fn command(&mut self, sequence: &[u8]) -> bool {
        let (payload, end) = string_parts(sequence);
        let payload = String::from_utf8_lossy(payload);
        let (number, text) = payload.split_once(';').unwrap_or((&payload, ""));
        match number.parse() {
            Ok(number @ (4 | 10..=12 | 104 | 110..=112)) => self.color_command(number, text, end),
            Ok(8) => self.link_command(text),
            Ok(52) => self.clipboard_command(text, end),
            _ => return false,
        }
        true
    }
}
