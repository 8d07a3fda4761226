//! Writing characters: combining marks, grapheme clusters, and wrapping at a right margin.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::vte::ansi::{Handler, NamedMode, StandardCharset};
use unicode_width::UnicodeWidthChar;

use super::protection::with_marks;
use super::{Terminal, marks_of};
use crate::images::Kept;
use crate::limits::MAX_MARKS;
use crate::widths::{cluster_width, continues_cluster};

/// Any character that takes two cells.
const WIDE: char = '\u{3000}';

impl Terminal {
    /// Like [`write`](Self::write), for a cell that may have an image's mark.
    pub(super) fn write_over_image(&mut self, ch: char) {
        let (row, col) = (self.row(), self.col());
        let kept = Kept::of(&self.cells(row)[col..=col]);
        // At the right edge, the character may go into the next row and scroll this one away.
        let may_scroll =
            self.grid().cursor.input_needs_wrap || !ch.is_ascii() && col == self.right_stop();
        self.write(ch);
        if !may_scroll {
            kept.put_back(&mut self.cells(row)[col..=col]);
        }
    }

    #[inline]
    pub(super) fn write(&mut self, ch: char) {
        let ch = if self.draws_arrows { self.arrow_for(ch) } else { ch };
        if self.is_narrowed || (self.modes.graphemes && !ch.is_ascii()) {
            self.write_any(ch);
        } else if ch.is_ascii() {
            if !self.write_simply(ch) {
                self.term.input(ch);
            }
        } else {
            // Looking up the width twice would slow a flood. A mark shows by leaving the cursor.
            let col = self.col();
            self.term.input(ch);
            if self.col() == col {
                self.trim_marks();
            }
        }
    }

    fn arrow_for(&self, ch: char) -> char {
        match ch {
            _ if self.grid().cursor.charsets[self.charset] == StandardCharset::Ascii => ch,
            '+' => '→',
            ',' => '←',
            '-' => '↑',
            '.' => '↓',
            '0' => '▮',
            _ => ch,
        }
    }

    /// Writes an ASCII character if nothing has to wrap, move or be split for it. That is most of
    /// any output, and doing it here pays for the time that this layer adds.
    #[inline]
    fn write_simply(&mut self, ch: char) -> bool {
        let (is_inserting, charset) = (self.mode().contains(TermMode::INSERT), self.charset);
        let grid = self.term.grid_mut();
        let (cursor, next) = (&grid.cursor, grid.cursor.point.column + 1);
        let Cell { fg, bg, flags, extra: None, .. } = cursor.template else { return false };
        if is_inserting || cursor.input_needs_wrap || next > grid.last_column() || ch.is_control() {
            return false;
        }
        let c = cursor.charsets[charset].map(ch);
        let cell = grid.cursor_cell();
        if cell.flags.intersects(Flags::WIDE_CHAR | Flags::WIDE_CHAR_SPACER) {
            return false;
        }
        *cell = Cell { c, fg, bg, flags, extra: None };
        grid.cursor.point.column = next;
        true
    }

    /// alacritty_terminal puts any number of marks on the character before the cursor.
    fn trim_marks(&mut self) {
        let (row, col) = (self.row(), self.col());
        for cell in &mut self.cells(row)[col.saturating_sub(2)..=col] {
            if let (Some(all), true) = (cell.zerowidth(), marks_of(cell).len() > MAX_MARKS) {
                *cell = with_marks(cell, &all[..all.len() - 1]);
            }
        }
    }

    fn write_any(&mut self, ch: char) {
        let Some(width) = ch.width() else { return };
        if !((width == 0 || self.modes.graphemes) && self.join(ch, width)) {
            self.put(ch, width.min(2));
        }
    }

    /// Adds `ch` to the character before the cursor, if it belongs to that. This goes by the grid
    /// alone, so it does not matter where the output was cut.
    fn join(&mut self, ch: char, width: usize) -> bool {
        let (row, has_wrap) = (self.row(), self.grid().cursor.input_needs_wrap);
        let before = self.col().checked_sub(usize::from(!has_wrap));
        let graphemes = self.modes.graphemes && before.is_some();
        let (mut col, cells) = (before.unwrap_or(0), self.cells(row));
        if cells[col].flags.contains(Flags::WIDE_CHAR_SPACER) {
            col = col.saturating_sub(1);
        }
        let cell = &mut cells[col];
        let mut cluster = String::new();
        if graphemes {
            cluster.extend([cell.c].iter().chain(marks_of(cell)));
        }
        if width > 0 && !(graphemes && continues_cluster(&cluster, ch)) {
            return false;
        }
        if marks_of(cell).len() < MAX_MARKS {
            cell.push_zerowidth(ch);
            if graphemes && !cell.flags.contains(Flags::WIDE_CHAR) {
                cluster.push(ch);
                if cluster_width(&cluster) == 2 {
                    self.widen(col);
                }
            }
        }
        true
    }

    /// Gives the character at `col` of the cursor's row two cells, in the next row if need be.
    fn widen(&mut self, col: usize) {
        let row = self.row();
        if col == self.right_stop() && self.grid().cursor.input_needs_wrap && !self.wraps() {
            return;
        }
        let narrow = self.cells(row)[col].clone();
        self.place(row, col);
        if self.mode().contains(TermMode::INSERT) {
            self.delete_cells(1);
        }
        // A wide stand-in finds the place, and both halves get the look of the narrow cell.
        let look = Cell { flags: narrow.flags.difference(Flags::WRAPLINE), ..narrow.clone() };
        let template = &mut self.term.grid_mut().cursor.template;
        let pen = std::mem::replace(template, with_marks(&look, &[]));
        self.put(WIDE, 2);
        self.term.grid_mut().cursor.template = pen;
        let end = self.col() + usize::from(self.grid().cursor.input_needs_wrap);
        let cell = &mut self.cells(self.row())[end.saturating_sub(2)];
        if cell.c == WIDE {
            (cell.c, cell.extra) = (narrow.c, narrow.extra);
        }
    }

    fn wraps(&self) -> bool {
        self.mode().contains(TermMode::LINE_WRAP)
    }

    /// Writes a character that has cells of its own.
    fn put(&mut self, ch: char, width: usize) {
        if !self.is_narrowed {
            return self.term.input(ch);
        }
        let fits = self.col() + width <= self.right_stop() + 1;
        if self.wraps() && (self.grid().cursor.input_needs_wrap || !fits) {
            // A wrap from beyond the right margin scrolls like any other.
            self.place(self.row(), self.margins.cols.start);
            self.index();
        } else if !fits {
            return;
        }
        let (row, col, stop) = (self.row(), self.col(), self.right_stop());
        self.place(row, col);
        if self.mode().contains(TermMode::INSERT) {
            self.insert_cells(width);
            self.term.unset_mode(NamedMode::Insert.into());
            self.term.input(ch);
            self.term.set_mode(NamedMode::Insert.into());
        } else {
            self.term.input(ch);
        }
        if col + width > stop {
            self.place(row, stop);
            self.term.grid_mut().cursor.input_needs_wrap = true;
        }
    }
}
