//! The modes that change how output is drawn, and resetting them.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::TermMode;
use alacritty_terminal::vte::ansi::{
    CharsetIndex, Handler, NamedMode, NamedPrivateMode, PrivateMode,
};

use super::{Modes, Terminal};
use crate::Widths;

/// A mode's state, by the numbers of DECRPM.
#[derive(Clone, Copy, PartialEq)]
pub enum ModeState {
    Set = 1,
    Reset = 2,
    AlwaysSet = 3,
    NeverSet = 4,
}

impl Terminal {
    pub fn first_widths(&self) -> Widths {
        self.first_widths
    }

    pub fn set_first_widths(&mut self, widths: Widths) {
        self.first_widths = widths;
        self.set_graphemes(widths == Widths::Grapheme);
    }

    pub fn has_graphemes(&self) -> bool {
        self.modes.graphemes
    }

    pub fn set_graphemes(&mut self, is_on: bool) {
        self.modes.graphemes = is_on;
    }

    /// Whether backspaces can undo line feeds, so that counting those says nothing of scrolling.
    pub fn can_back_up_anywhere(&self) -> bool {
        self.modes.reverse_wrap_anywhere
    }

    pub fn allows_side_margins(&self) -> bool {
        self.modes.allows_side_margins
    }

    pub(super) fn switch_mode(&mut self, mode: PrivateMode, is_on: bool) {
        match mode.raw() {
            // The size is the caller's to choose, but the screen is cleared as if it had changed.
            3 if self.modes.allows_column_change => {
                self.clear_margins();
                self.place(0, 0);
                self.term.grid_mut().reset_region(..);
            }
            3 => {}
            6 => {
                self.modes.origin = is_on;
                self.go_to_address(0, 0);
            }
            40 => self.modes.allows_column_change = is_on,
            45 => self.modes.reverse_wrap = is_on,
            47 | 1047 => self.switch_screen_only(is_on),
            69 => {
                self.modes.allows_side_margins = is_on;
                if !is_on {
                    self.keep_to_columns(0..self.columns());
                }
            }
            1045 => self.modes.reverse_wrap_anywhere = is_on,
            1048 if is_on => self.save_cursor(),
            1048 => self.restore_cursor(),
            2027 => self.modes.graphemes = is_on,
            _ if is_on => self.term.set_private_mode(mode),
            _ => self.term.unset_private_mode(mode),
        }
    }

    /// Unlike mode 1049, this neither saves nor restores the cursor.
    fn switch_screen_only(&mut self, to_alternate: bool) {
        if self.mode().contains(TermMode::ALT_SCREEN) == to_alternate {
            return;
        }
        // On the way in, alacritty_terminal saves the cursor, so it is given the saved one.
        let grid = self.term.grid_mut();
        let cursor = std::mem::replace(&mut grid.cursor, grid.saved_cursor.clone());
        self.term.swap_alt();
        self.term.grid_mut().cursor = cursor;
    }

    /// `None` leaves the answer to alacritty_terminal.
    pub fn private_mode_state(&self, mode: usize) -> Option<ModeState> {
        let is_set = match mode {
            // 132 columns, and a window that pans to follow the cursor.
            3 | 60 => return Some(ModeState::NeverSet),
            6 => self.modes.origin,
            7 => self.mode().contains(TermMode::LINE_WRAP),
            25 => self.mode().contains(TermMode::SHOW_CURSOR),
            45 => self.modes.reverse_wrap,
            47 | 1047 | 1049 => self.mode().contains(TermMode::ALT_SCREEN),
            69 => self.modes.allows_side_margins,
            1045 => self.modes.reverse_wrap_anywhere,
            2027 => self.modes.graphemes,
            _ => return None,
        };
        Some(if is_set { ModeState::Set } else { ModeState::Reset })
    }

    /// `None` leaves the answer to alacritty_terminal.
    pub fn ansi_mode_state(&self, mode: usize) -> Option<ModeState> {
        match mode {
            // ECMA-48's modes for locking the keyboard, and for forms that are sent as a block.
            1..=3 | 5 | 7 | 10 | 11 | 13..=19 => Some(ModeState::NeverSet),
            // No local echo.
            12 => Some(ModeState::AlwaysSet),
            _ => None,
        }
    }

    /// XTSAVE.
    pub fn save_mode(&mut self, mode: usize) {
        // Restoring a screen's mode could only blank that screen.
        let state = self.private_mode_state(mode).filter(|_| !matches!(mode, 47 | 1047 | 1049));
        if let Some(state @ (ModeState::Set | ModeState::Reset)) = state {
            self.saved_modes.insert(mode, state == ModeState::Set);
        }
    }

    /// XTRESTORE.
    pub fn restore_modes(&mut self, modes: impl Iterator<Item = usize>) {
        for number in modes {
            let Some(&was_set) = self.saved_modes.get(&number) else { continue };
            let mode = match number {
                7 => NamedPrivateMode::LineWrap.into(),
                25 => NamedPrivateMode::ShowCursor.into(),
                _ => PrivateMode::Unknown(number as u16),
            };
            self.switch_mode(mode, was_set);
        }
    }

    /// DECSTR, which leaves the screen and the cursor's place as they are.
    pub fn reset_softly(&mut self) {
        self.clear_margins();
        let Modes { graphemes, allows_column_change, .. } = self.modes;
        self.modes = Modes { graphemes, allows_column_change, ..Modes::default() };
        self.changes_rectangles = false;
        self.term.set_private_mode(NamedPrivateMode::ShowCursor.into());
        self.term.set_private_mode(NamedPrivateMode::LineWrap.into());
        self.term.unset_private_mode(NamedPrivateMode::CursorKeys.into());
        self.term.unset_mode(NamedMode::Insert.into());
        self.term.set_cursor_style(None);
        self.set_active_charset(CharsetIndex::G0);
        let cursor = &mut self.term.grid_mut().cursor;
        (cursor.template, cursor.charsets) = Default::default();
        self.forget_saved_cursor();
    }

    /// RIS.
    pub(super) fn reset_fully(&mut self) {
        self.term.reset_state();
        self.reset_softly();
        (self.modes, self.saved, self.saved_modes) = Default::default();
        self.set_first_widths(self.first_widths);
    }
}
