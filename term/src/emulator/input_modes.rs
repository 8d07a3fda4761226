//! The modes that change how input is written, with the program's queries about them.
//!
//! They are kept here because alacritty_terminal lacks several, and lets two mouse modes be on at
//! once where xterm has one.

use std::collections::BTreeMap;

use super::Emulator;
use crate::input::{Modes, MouseEncoding, MouseMode};
use crate::stream::{Csi, parameters, switches_screen};

/// How many sets of kitty flags a screen keeps beneath the current one. Past that the oldest goes.
const KITTY_DEPTH: usize = 64;
const KITTY_FLAGS: usize = 0b11111;
/// The number by which `CSI > m` names `modifyOtherKeys`.
const OTHER_KEYS: usize = 4;

#[derive(Default)]
pub struct InputModes {
    modes: Modes,
    /// The kitty flags beneath the current ones.
    pushed: Vec<u8>,
    /// The current and the pushed flags of the screen that does not show.
    other_screen: (u8, Vec<u8>),
    /// Which screen the current flags belong to.
    is_alternate: bool,
    /// What `CSI ? s` has saved.
    saved: BTreeMap<usize, bool>,
}

impl Emulator {
    /// The input modes that the program has set.
    pub fn modes(&self) -> Modes {
        self.input_modes.modes
    }

    /// Follows `sequence`. Returns whether that deals with it, so that the parser must not see it.
    pub(super) fn follow_input_modes(&mut self, sequence: &[u8]) -> bool {
        // A terminal that answers for us would deny having the kitty protocol.
        let Some(answer) = self.input_modes.follow(sequence, self.answers.is_some()) else {
            return false;
        };
        self.answer(&answer);
        true
    }
}

impl InputModes {
    /// Gives the answer, which may be empty, to a sequence that is about input alone.
    fn follow(&mut self, sequence: &[u8], has_kitty: bool) -> Option<String> {
        let (lead, function) = match Csi::parse(sequence) {
            Some(csi) => (csi.marker.unwrap_or(b'['), csi.function),
            None => (0, sequence.get(1..)?),
        };
        let numbers = || parameters(sequence);
        let number = |index| numbers().nth(index).unwrap_or(0);
        match (lead, function) {
            (0, b"c") => *self = Self::default(),
            (0, b"=" | b">") => self.modes.application_keypad = function == b"=",
            (b'[', b"!p") => self.reset_softly(),
            (b'[', b"h" | b"l") if numbers().any(|mode| mode == 20) => {
                self.modes.newline = function == b"h";
            }
            (b'?', b"h" | b"l") => {
                numbers().for_each(|mode| self.set(mode, function == b"h"));
                if switches_screen(sequence) {
                    self.switch_screen(function == b"h");
                }
            }
            (b'?', b"s") => {
                for mode in numbers() {
                    let state = self.is_set(mode);
                    self.saved.extend(state.map(|is_set| (mode, is_set)));
                }
            }
            (b'?', b"r") => {
                for mode in numbers() {
                    if let Some(&was_set) = self.saved.get(&mode) {
                        self.set(mode, was_set);
                    }
                }
            }
            (b'?', b"$p") => {
                let state = if self.is_set(number(0))? { 1 } else { 2 };
                return Some(format!("\x1b[?{};{state}$y", number(0)));
            }
            (b'>', b"m") if sequence.len() == 4 => self.modes.modify_other_keys = 0,
            (b'>', b"m" | b"n") if number(0) == OTHER_KEYS => {
                let level = if function == b"m" { number(1).min(2) } else { 0 };
                self.modes.modify_other_keys = level as u8;
            }
            (b'?', b"m") if number(0) == OTHER_KEYS => {
                return Some(format!("\x1b[>{OTHER_KEYS};{}m", self.modes.modify_other_keys));
            }
            (b'?', b"u") => return Some(format!("\x1b[?{}u", self.modes.kitty_flags)),
            (b'<'..=b'>', b"u") if has_kitty => {
                self.change_kitty_flags(lead, number(0), number(1));
                return Some(String::new());
            }
            _ => {}
        }
        None
    }

    fn reset_softly(&mut self) {
        let modes = &mut self.modes;
        (modes.application_cursor, modes.application_keypad) = (false, false);
        (modes.backspace_is_ctrl_h, modes.modify_other_keys) = (false, 0);
    }

    fn switch_screen(&mut self, to_alternate: bool) {
        if std::mem::replace(&mut self.is_alternate, to_alternate) != to_alternate {
            std::mem::swap(&mut self.modes.kitty_flags, &mut self.other_screen.0);
            std::mem::swap(&mut self.pushed, &mut self.other_screen.1);
        }
    }

    fn change_kitty_flags(&mut self, lead: u8, number: usize, how: usize) {
        let (current, given) = (self.modes.kitty_flags, (number & KITTY_FLAGS) as u8);
        self.modes.kitty_flags = match (lead, how) {
            (b'>', _) => {
                if self.pushed.len() == KITTY_DEPTH {
                    self.pushed.remove(0);
                }
                self.pushed.push(current);
                given
            }
            (b'<', _) => {
                let left = self.pushed.len().checked_sub(number.max(1));
                let uncovered = left.map_or(0, |left| self.pushed[left]);
                self.pushed.truncate(left.unwrap_or(0));
                uncovered
            }
            (_, 2) => current | given,
            (_, 3) => current & !given,
            _ => given,
        };
    }

    fn set(&mut self, mode: usize, on: bool) {
        let (in_use, modes) = (self.modes.mouse_encoding, &mut self.modes);
        match Setting::of(mode, modes) {
            Some(Setting::Flag(flag)) => *flag = on,
            // Resetting any mouse mode turns the mouse off, but an encoding resets only itself.
            Some(Setting::Mouse(mouse)) => modes.mouse = if on { mouse } else { MouseMode::Off },
            Some(Setting::Encoding(encoding)) if on => modes.mouse_encoding = encoding,
            Some(Setting::Encoding(encoding)) if in_use == encoding => {
                modes.mouse_encoding = MouseEncoding::Bytes;
            }
            _ => {}
        }
    }

    /// `None` for a mode that is not about input.
    fn is_set(&self, mode: usize) -> Option<bool> {
        Some(match Setting::of(mode, &mut { self.modes })? {
            Setting::Flag(flag) => *flag,
            Setting::Mouse(mouse) => self.modes.mouse == mouse,
            Setting::Encoding(encoding) => self.modes.mouse_encoding == encoding,
        })
    }
}

/// What a private mode's number stands for.
enum Setting<'a> {
    Flag(&'a mut bool),
    Mouse(MouseMode),
    Encoding(MouseEncoding),
}

impl<'a> Setting<'a> {
    fn of(mode: usize, modes: &'a mut Modes) -> Option<Self> {
        Some(match mode {
            1 => Self::Flag(&mut modes.application_cursor),
            9 => Self::Mouse(MouseMode::Presses),
            66 => Self::Flag(&mut modes.application_keypad),
            67 => Self::Flag(&mut modes.backspace_is_ctrl_h),
            1000 => Self::Mouse(MouseMode::Clicks),
            1002 => Self::Mouse(MouseMode::Drags),
            1003 => Self::Mouse(MouseMode::Motion),
            1004 => Self::Flag(&mut modes.focus_events),
            1005 => Self::Encoding(MouseEncoding::Utf8),
            1006 => Self::Encoding(MouseEncoding::Sgr),
            1007 => Self::Flag(&mut modes.alternate_scroll),
            1015 => Self::Encoding(MouseEncoding::Urxvt),
            1016 => Self::Encoding(MouseEncoding::SgrPixels),
            2004 => Self::Flag(&mut modes.bracketed_paste),
            _ => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Size;
    use crate::spool::NO_STORAGE;
    use crate::stream::Filter;

    /// The modes after `output`, and the answers to it. `^` stands for `ESC [`.
    fn after(output: &str) -> (Modes, String) {
        let mut emulator = Emulator::new(Size::default(), true, NO_STORAGE);
        let output = output.replace('^', "\x1b[");
        Filter::default().feed(output.as_bytes(), &mut |token| emulator.apply(&token));
        (
            emulator.modes(),
            String::from_utf8(emulator.take_answers()).unwrap().replace("\x1b[", "^"),
        )
    }

    #[test]
    fn one_mouse_mode_and_one_encoding_hold_at_a_time() {
        assert_eq!(after("^?1003h^?1000l").0.mouse, MouseMode::Off);
        assert_eq!(after("^?1003;9h").0.mouse, MouseMode::Presses);
        assert_eq!(after("^?1015;1006h^?1015l").0.mouse_encoding, MouseEncoding::Sgr);
        assert_eq!(after("^?1002h^?1002s^?1002l^?1002r").0.mouse, MouseMode::Drags);
    }

    #[test]
    fn each_query_is_answered_once_and_in_order() {
        let (_, answers) = after("^?1016h^>4;2m^?1016$p^?7$p^?1006$p^?4m^>4m^?4m");
        assert_eq!(answers, "^?1016;1$y^?7;1$y^?1006;2$y^>4;2m^>4;0m");
    }

    #[test]
    fn each_screen_has_its_own_kitty_stack() {
        let output = "^>1u^>8u^=3;2u^?u^?1049h^?u^>31u^?1049l^?u^<u^?u^<5u^?u";
        assert_eq!(after(output).1, "^?11u^?0u^?11u^?1u^?0u");
    }

    #[test]
    fn a_soft_reset_spares_the_mouse_and_a_full_one_nothing() {
        let all = "\x1b=^?1;1000h^>4;1m";
        assert_eq!(after(&format!("{all}^!p")).0, after("^?1000h").0);
        assert_eq!(after(&format!("{all}^>1u^20h\x1bc")).0, Modes::default());
    }
}
