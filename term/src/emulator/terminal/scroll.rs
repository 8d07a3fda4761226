//! Margins, and moving cells between them.

use std::ops::Range;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::cell::Cell;
use alacritty_terminal::vte::ansi::Handler;

use super::{Rectangle, Terminal};

impl Terminal {
    pub fn margins(&self) -> &Rectangle {
        &self.margins
    }

    /// Whether the margins leave out some columns.
    pub fn is_narrowed(&self) -> bool {
        self.is_narrowed
    }

    /// DECSTBM, whose rows count from 1.
    pub(super) fn set_row_margins(&mut self, top: usize, bottom: usize) {
        let bottom = bottom.min(self.screen_lines());
        if top < bottom {
            self.term.set_scrolling_region(top, Some(bottom));
            self.margins.rows = top - 1..bottom;
            self.go_to_address(0, 0);
        }
    }

    /// DECSLRM, whose columns count from 1.
    pub fn set_side_margins(&mut self, left: usize, right: usize) {
        let right = right.min(self.columns());
        if left < right {
            self.keep_to_columns(left - 1..right);
            self.go_to_address(0, 0);
        }
    }

    pub(super) fn keep_to_columns(&mut self, cols: Range<usize>) {
        self.is_narrowed = cols.len() < self.columns();
        self.margins.cols = cols;
    }

    /// Leaves the cursor where it is.
    pub(super) fn clear_margins(&mut self) {
        let cursor = self.grid().cursor.clone();
        self.term.set_scrolling_region(1, None);
        self.term.grid_mut().cursor = cursor;
        (self.margins, self.is_narrowed) = (self.whole_screen(), false);
    }

    fn is_between_sides(&self) -> bool {
        self.margins.cols.contains(&self.col())
    }

    fn is_within_margins(&self) -> bool {
        self.is_between_sides() && self.margins.rows.contains(&self.row())
    }

    /// Moves down a row, or scrolls at the bottom margin.
    #[inline]
    pub fn index(&mut self) {
        if !self.is_narrowed || self.row() + 1 != self.margins.rows.end {
            self.term.linefeed();
        } else if self.is_between_sides() {
            self.scroll_later();
        }
    }

    /// Scrolling between side margins moves every cell there. Text goes on in the bottom row alone,
    /// so that row is put aside, and the others move once for many lines.
    fn scroll_later(&mut self) {
        let (blank, Rectangle { rows, cols }) = (self.blank(), self.margins.clone());
        let bottom = &mut self.cells(rows.end - 1)[cols];
        let finished =
            bottom.iter_mut().map(|cell| std::mem::replace(cell, blank.clone())).collect();
        self.scrolled.push_back(finished);
        if self.scrolled.len() == rows.len() {
            self.scrolled.pop_front();
        }
    }

    /// Finishes the scrolling that was put off. It must be called before anything reads the grid or
    /// leaves the cursor's row.
    pub fn settle(&mut self) {
        if self.scrolled.is_empty() {
            return;
        }
        let Rectangle { rows, cols } = self.margins.clone();
        let (above, count) = (rows.start..rows.end - 1, self.scrolled.len());
        self.shift_up(above.clone(), count);
        for (row, mut cells) in (above.end - count..).zip(std::mem::take(&mut self.scrolled)) {
            self.cells(row)[cols.clone()].swap_with_slice(&mut cells);
        }
    }

    pub(super) fn index_up(&mut self) {
        if !self.is_narrowed || self.row() != self.margins.rows.start {
            self.term.reverse_index();
        } else if self.is_between_sides() {
            self.shift_down(self.margins.rows.clone(), 1);
        }
    }

    /// IL or DL between side margins, for which `shift` moves the rows from the cursor down.
    pub(super) fn shift_from_cursor(&mut self, shift: impl FnOnce(&mut Self, Range<usize>)) {
        if self.is_within_margins() {
            shift(self, self.row()..self.margins.rows.end);
            self.go_to_line_start();
        }
    }

    pub(super) fn shift_up(&mut self, rows: Range<usize>, count: usize) {
        self.shift_rows(rows, count);
    }

    pub(super) fn shift_down(&mut self, rows: Range<usize>, count: usize) {
        self.shift_rows(rows.rev(), count);
    }

    /// Between the side margins, gives each of `rows` the cells of the one `count` later in that
    /// order, or blanks if there is none.
    fn shift_rows(&mut self, rows: impl Iterator<Item = usize> + Clone, count: usize) {
        let (cols, blank) = (self.margins.cols.clone(), self.blank());
        let (mut sources, mut carried) =
            (rows.clone().skip(count), vec![blank.clone(); cols.len()]);
        for row in rows {
            match sources.next() {
                Some(source) => carried.swap_with_slice(&mut self.cells(source)[cols.clone()]),
                None => carried.fill(blank.clone()),
            }
            self.cells(row)[cols.clone()].swap_with_slice(&mut carried);
        }
    }

    /// Moves the cells of `rows`, from `col` to the right margin, `count` to the right.
    fn shift_right(&mut self, rows: Range<usize>, col: usize, count: usize) {
        self.shift_cells(rows, col, count, |cells, count| {
            cells.rotate_right(count);
            &mut cells[..count]
        });
    }

    fn shift_left(&mut self, rows: Range<usize>, col: usize, count: usize) {
        self.shift_cells(rows, col, count, |cells, count| {
            cells.rotate_left(count);
            cells.split_at_mut(cells.len() - count).1
        });
    }

    /// `shift` moves one row's cells, and returns those that became free.
    fn shift_cells(
        &mut self,
        rows: Range<usize>,
        col: usize,
        count: usize,
        shift: fn(&mut [Cell], usize) -> &mut [Cell],
    ) {
        let (cols, blank) = (col..self.margins.cols.end, self.blank());
        for row in rows {
            shift(&mut self.cells(row)[cols.clone()], count.min(cols.len())).fill(blank.clone());
        }
    }

    pub(super) fn insert_cells(&mut self, count: usize) {
        if self.is_between_sides() {
            self.shift_right(self.row()..self.row() + 1, self.col(), count);
        }
    }

    pub(super) fn delete_cells(&mut self, count: usize) {
        if self.is_between_sides() {
            self.shift_left(self.row()..self.row() + 1, self.col(), count);
        }
    }

    pub fn insert_columns(&mut self, count: usize) {
        if self.is_within_margins() {
            self.shift_right(self.margins.rows.clone(), self.col(), count);
        }
    }

    pub fn delete_columns(&mut self, count: usize) {
        if self.is_within_margins() {
            self.shift_left(self.margins.rows.clone(), self.col(), count);
        }
    }

    pub fn scroll_left(&mut self, count: usize) {
        self.shift_left(self.margins.rows.clone(), self.margins.cols.start, count);
    }

    pub fn scroll_right(&mut self, count: usize) {
        self.shift_right(self.margins.rows.clone(), self.margins.cols.start, count);
    }

    /// DECBI: moves left, or scrolls at the left margin.
    pub fn back_index(&mut self) {
        if self.col() != self.margins.cols.start {
            self.place(self.row(), self.col().saturating_sub(1));
        } else if self.is_within_margins() {
            self.scroll_right(1);
        }
    }

    /// DECFI: moves right, or scrolls at the right margin.
    pub fn forward_index(&mut self) {
        if self.col() + 1 != self.margins.cols.end {
            self.place(self.row(), (self.col() + 1).min(self.columns() - 1));
        } else if self.is_within_margins() {
            self.scroll_left(1);
        }
    }
}
