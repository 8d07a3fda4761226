//! Characters that a selective erase spares (DECSCA).

use std::ops::Range;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::cell::{Cell, Flags};

use super::Terminal;

/// A cell has no flag to spare, so a protected one has this as its first combining mark. No program
/// can write that.
const PROTECTED: char = '\0';

/// The combining marks of `cell`.
pub fn marks_of(cell: &Cell) -> &[char] {
    let all = cell.zerowidth().unwrap_or_default();
    all.strip_prefix(&[PROTECTED]).unwrap_or(all)
}

fn is_protected(cell: &Cell) -> bool {
    cell.zerowidth().is_some_and(|marks| marks.starts_with(&[PROTECTED]))
}

/// `cell` with these `marks` in place of its own.
pub fn with_marks(cell: &Cell, marks: &[char]) -> Cell {
    let mut changed = Cell { extra: None, ..*cell };
    changed.set_underline_color(cell.underline_color());
    changed.set_hyperlink(cell.hyperlink());
    marks.iter().for_each(|mark| changed.push_zerowidth(*mark));
    changed
}

impl Terminal {
    /// Says whether what is written from now on is protected.
    pub fn protect(&mut self, is_on: bool) {
        let pen = &mut self.term.grid_mut().cursor.template;
        *pen = with_marks(pen, if is_on { &[PROTECTED] } else { &[] });
    }

    pub fn is_protecting(&self) -> bool {
        is_protected(&self.grid().cursor.template)
    }

    /// DECSEL, whose `part` is as for EL.
    pub fn erase_unprotected_line(&mut self, part: usize) {
        let cols = match part {
            0 => self.col()..self.columns(),
            1 => 0..self.col() + 1,
            2 => 0..self.columns(),
            _ => return,
        };
        self.erase_unprotected(self.row()..self.row() + 1, cols);
    }

    /// DECSED, whose `part` is as for ED.
    pub fn erase_unprotected_screen(&mut self, part: usize) {
        let rows = match part {
            0 => self.row() + 1..self.screen_lines(),
            1 => 0..self.row(),
            2 => 0..self.screen_lines(),
            _ => return,
        };
        self.erase_unprotected(rows, 0..self.columns());
        self.erase_unprotected_line(part);
    }

    pub(super) fn erase_unprotected(&mut self, rows: Range<usize>, cols: Range<usize>) {
        let blank = self.blank();
        for row in rows {
            let mut spares_right_half = false;
            for cell in &mut self.cells(row)[cols.clone()] {
                if !is_protected(cell) && !spares_right_half {
                    *cell = blank.clone();
                }
                spares_right_half = cell.flags.contains(Flags::WIDE_CHAR);
            }
        }
    }
}
