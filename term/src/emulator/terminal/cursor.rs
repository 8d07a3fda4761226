//! Moving the cursor among margins, and saving it.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::Flags;
use alacritty_terminal::vte::ansi::{CharsetIndex, Handler};

use super::{Rectangle, Terminal};
use crate::limits::REVERSE_WRAP_CELLS;

#[derive(Clone, Copy, Default)]
pub struct Saved {
    origin: bool,
    charset: CharsetIndex,
}

impl Terminal {
    #[inline]
    pub(super) fn row(&self) -> usize {
        self.grid().cursor.point.line.0 as usize
    }

    #[inline]
    pub(super) fn col(&self) -> usize {
        self.grid().cursor.point.column.0
    }

    /// Puts the cursor on a cell of the screen.
    pub(super) fn place(&mut self, row: usize, col: usize) {
        let cursor = &mut self.term.grid_mut().cursor;
        (cursor.point.line, cursor.point.column) = (Line(row as i32), Column(col));
        cursor.input_needs_wrap = false;
    }

    /// The cells that a program can address, and counts from the corner of.
    pub(super) fn addressable(&self) -> Rectangle {
        if self.modes.origin { self.margins.clone() } else { self.whole_screen() }
    }

    /// The cursor's row and column as the program counts them, from 0.
    pub(super) fn address(&self) -> (usize, usize) {
        let Rectangle { rows, cols } = self.addressable();
        (self.row().saturating_sub(rows.start), self.col().saturating_sub(cols.start))
    }

    /// The same, from 1.
    pub fn reported_position(&self) -> (usize, usize) {
        let (row, col) = self.address();
        (row + 1, col + 1)
    }

    pub(super) fn go_to_address(&mut self, row: usize, col: usize) {
        let Rectangle { rows, cols } = self.addressable();
        self.place((rows.start + row).min(rows.end - 1), (cols.start + col).min(cols.end - 1));
    }

    /// VPR and HPR, which pass the margins that stop the other moves.
    pub fn move_by(&mut self, rows: usize, cols: usize) {
        let (row, col) = self.address();
        self.go_to_address(row + rows, col + cols);
    }

    /// The first column that the cursor can move to. A margin that it has passed does not stop it.
    pub(super) fn left_stop(&self) -> usize {
        if self.col() < self.margins.cols.start { 0 } else { self.margins.cols.start }
    }

    /// The last such column.
    pub(super) fn right_stop(&self) -> usize {
        let end = self.margins.cols.end;
        if self.col() < end { end - 1 } else { self.columns() - 1 }
    }

    pub(super) fn go_up(&mut self, count: usize) {
        let top = if self.row() < self.margins.rows.start { 0 } else { self.margins.rows.start };
        self.place(self.row().saturating_sub(count).max(top), self.col());
    }

    pub(super) fn go_down(&mut self, count: usize) {
        let end = self.margins.rows.end;
        let end = if self.row() < end { end } else { self.screen_lines() };
        self.place((self.row() + count).min(end - 1), self.col());
    }

    pub(super) fn go_left(&mut self, mut count: usize) {
        let Rectangle { rows, cols } = self.margins.clone();
        let anywhere = self.modes.reverse_wrap_anywhere;
        let wraps = (anywhere || self.modes.reverse_wrap)
            && self.mode().contains(TermMode::LINE_WRAP)
            // Each wrap between side margins may move every cell there, for one byte of output.
            && !(self.is_narrowed && rows.len() * cols.len() > REVERSE_WRAP_CELLS);
        if wraps && self.grid().cursor.input_needs_wrap {
            count = count.saturating_sub(1);
        }
        while wraps && count > self.col() - self.left_stop() {
            self.settle();
            let above = match self.row() {
                row if anywhere && row == rows.start => rows.end - 1,
                0 => break,
                row => row - 1,
            };
            let last = &self.grid()[Line(above as i32)][self.last_column()];
            if !anywhere && !last.flags.contains(Flags::WRAPLINE) {
                break;
            }
            count -= self.col() - self.left_stop() + 1;
            self.place(above, cols.end - 1);
        }
        self.place(self.row(), self.col().saturating_sub(count).max(self.left_stop()));
    }

    pub(super) fn go_to_line_start(&mut self) {
        let col = if self.modes.origin { self.margins.cols.start } else { self.left_stop() };
        self.place(self.row(), col);
    }

    /// Lets `tab` move the cursor to the right, but not past the margin.
    pub(super) fn tab_with(&mut self, tab: impl FnOnce(&mut Self)) {
        if !self.is_narrowed {
            return tab(self);
        }
        let stop = self.right_stop();
        if self.col() < stop {
            self.place(self.row(), self.col());
            tab(self);
            self.place(self.row(), self.col().min(stop));
        }
    }

    pub(super) fn tab_back(&mut self, count: u16) {
        for _ in 0..usize::from(count).min(self.columns()) {
            let before = self.col();
            self.term.move_backward_tabs(1);
            // With no tab stop to its left, alacritty_terminal leaves the cursor where it is.
            let col = if self.col() == before { 0 } else { self.col() };
            self.place(self.row(), col.max(self.addressable().cols.start));
            if self.col() == before {
                break;
            }
        }
    }

    fn saved(&mut self) -> &mut Saved {
        &mut self.saved[usize::from(self.term.mode().contains(TermMode::ALT_SCREEN))]
    }

    pub(super) fn save_cursor(&mut self) {
        self.term.save_cursor_position();
        *self.saved() = Saved { origin: self.modes.origin, charset: self.charset };
    }

    pub(super) fn restore_cursor(&mut self) {
        self.term.restore_cursor_position();
        let Saved { origin, charset } = *self.saved();
        self.modes.origin = origin;
        self.set_active_charset(charset);
    }

    pub(super) fn forget_saved_cursor(&mut self) {
        self.term.grid_mut().saved_cursor = Default::default();
        *self.saved() = Saved::default();
    }
}
