//! The rows of a screen and its cursor. A row that leaves at the top becomes text.

use std::collections::VecDeque;
use std::ops::Range;

use unicode_width::UnicodeWidthChar;

use super::row::{Cell, Row};
use super::text::Text;
use crate::widths::{cluster_width, continues_cluster};
use crate::{Position, Size};

#[derive(Clone, Debug)]
pub struct Grid {
    pub text: Text,
    /// From the top of the screen to the cursor's row at least.
    pub rows: VecDeque<Row>,
    pub width: usize,
    pub height: usize,
    pub row: usize,
    /// It equals `width` when the next character is to wrap.
    pub col: usize,
    pub saved: (usize, usize),
    /// The rows that scroll.
    pub region: Range<usize>,
    pub wraps: bool,
    pub inserts: bool,
    pub has_graphemes: bool,
    /// Rows are addressed from the top of the region.
    pub has_origin: bool,
    /// A cell had no room for its marks.
    pub has_cut: bool,
    /// Something other than adding text has happened since the last line feed.
    pub has_moved: bool,
    /// How many lines in a row were only added.
    pub plain_lines: usize,
}

impl Grid {
    pub fn new(size: Size, has_graphemes: bool) -> Self {
        let (width, height) = sides(size);
        Self {
            text: Text::default(),
            rows: [Row::default()].into(),
            width,
            height,
            row: 0,
            col: 0,
            saved: (0, 0),
            region: 0..height,
            wraps: true,
            inserts: false,
            has_graphemes,
            has_origin: false,
            has_cut: false,
            has_moved: false,
            plain_lines: 0,
        }
    }

    pub fn current(&mut self) -> &mut Row {
        &mut self.rows[self.row]
    }

    /// The column of the cell that the cursor shows on.
    pub fn column(&self) -> usize {
        self.col.min(self.width - 1)
    }

    /// Writes characters and tabs.
    pub fn write(&mut self, text: &str) {
        // A line feed with no carriage return is seldom meant to make stairs of plain lines.
        if self.plain_lines > 0 && !self.has_moved && self.current().cells.is_empty() {
            self.col = 0;
        }
        for ch in text.chars() {
            let length = self.current().cells.len();
            self.has_moved |= self.col != length;
            if self.text.is_overspent() {
                self.col = self.col.min(length + 1);
            }
            match ch.width().unwrap_or(0) {
                _ if ch == '\t' && self.col + 1 < self.width => {
                    self.col = self.rows[self.row].put_tab(self.col, self.width - 1);
                }
                _ if self.has_graphemes && !ch.is_ascii() && self.join(ch) => {}
                0 => self.attach(ch),
                width => self.put(ch, width.min(2)),
            }
        }
    }

    fn put(&mut self, ch: char, width: usize) {
        if self.col + width > self.width {
            if self.wraps {
                self.rows[self.row].wrap_at(self.col);
                self.index();
                self.col = 0;
            } else {
                self.col = self.width - width;
            }
        }
        let row = &mut self.rows[self.row];
        if self.inserts {
            row.insert(self.col, width, self.width);
        }
        row.put(self.col, ch, width);
        self.col += width;
        if self.col == self.width {
            row.end_line();
        }
    }

    fn attach(&mut self, ch: char) {
        self.has_cut |= !self.rows[self.row].attach(self.col.saturating_sub(1), ch);
    }

    /// Adds `ch` to the grapheme cluster before the cursor, if it belongs to that.
    fn join(&mut self, ch: char) -> bool {
        let before = self.rows[self.row].cluster_before(self.col);
        let Some((start, mut cluster)) = before.filter(|(_, it)| continues_cluster(it, ch)) else {
            return false;
        };
        self.attach(ch);
        cluster.push(ch);
        if start + cluster_width(&cluster) > self.col && self.col < self.width {
            self.current().widen(start);
            self.col += 1;
        }
        true
    }

    pub fn line_feed(&mut self) {
        // A blank line counts once it follows a line of the text.
        if self.row > 0 && !self.rows[self.row - 1].is_absent {
            self.current().make_present();
        }
        self.index();
        let is_plain = !std::mem::take(&mut self.has_moved) && self.current().cells.is_empty();
        self.plain_lines = if is_plain { self.plain_lines + 1 } else { 0 };
    }

    /// Moves down a row, or scrolls at the bottom of the region.
    pub fn index(&mut self) {
        if self.row + 1 == self.region.end {
            self.scroll_up(1);
        } else {
            self.go_to_row(self.row + 1);
        }
    }

    pub fn reverse_index(&mut self) {
        if self.row == self.region.start {
            self.insert_rows(self.row, 1);
        } else {
            self.go_to_row(self.row.saturating_sub(1));
        }
    }

    pub fn go_to_row(&mut self, row: usize) {
        let reach = if self.text.is_overspent() { self.rows.len() } else { usize::MAX };
        self.row = row.min(self.height - 1).min(reach);
        self.reach_cursor();
    }

    fn reach_cursor(&mut self) {
        if self.rows.len() <= self.row {
            self.rows.resize_with(self.row + 1, Row::default);
        }
    }

    pub fn go_to_col(&mut self, col: usize) {
        self.col = col.min(self.width - 1);
    }

    pub fn go_to_address(&mut self, row: usize, col: usize) {
        let rows = if self.has_origin { self.region.clone() } else { 0..self.height };
        self.go_to_row((rows.start + row).min(rows.end - 1));
        self.go_to_col(col);
    }

    pub fn go_up(&mut self, count: usize) {
        let top = if self.row < self.region.start { 0 } else { self.region.start };
        self.go_to_row(self.row.saturating_sub(count).max(top));
        self.col = self.column();
    }

    pub fn go_down(&mut self, count: usize) {
        let end = if self.row < self.region.end { self.region.end } else { self.height };
        self.go_to_row((self.row + count).min(end - 1));
        self.col = self.column();
    }

    pub fn restore_cursor(&mut self) {
        self.go_to_row(self.saved.0);
        self.col = self.saved.1.min(self.width);
    }

    /// `top` and `bottom` count from 1.
    pub fn set_region(&mut self, top: usize, bottom: usize) {
        if top < bottom.min(self.height) {
            self.region = top - 1..bottom.min(self.height);
            self.go_to_address(0, 0);
        }
    }

    pub fn reset_modes(&mut self) {
        (self.wraps, self.inserts, self.has_origin) = (true, false, false);
        (self.region, self.saved) = (0..self.height, (0, 0));
    }

    /// The rows that leave are kept, even below a fixed heading, where a terminal drops them.
    pub fn scroll_up(&mut self, count: usize) {
        self.remove_rows(self.region.start, count, true);
    }

    /// Removes rows at `at`, so that the rest of the region moves up.
    pub fn remove_rows(&mut self, at: usize, count: usize, are_kept: bool) {
        for _ in 0..count.min(self.region.end.min(self.rows.len()).saturating_sub(at)) {
            let has_rows_below = self.rows.len() > self.region.end;
            let Some(mut row) = self.rows.remove(at) else { break };
            if at > 0 {
                row.note_change(0);
                self.rows.get_mut(at).into_iter().for_each(|next| next.note_change(0));
            }
            if are_kept {
                self.text.add_whole(&row);
            }
            if has_rows_below {
                self.rows.insert(self.region.end - 1, Row::default());
            }
        }
        self.reach_cursor();
    }

    /// Inserts blank rows at `at`, so that the rest of the region moves down.
    pub fn insert_rows(&mut self, at: usize, count: usize) {
        if at < self.rows.len() {
            for _ in 0..count.min(self.region.end.saturating_sub(at)) {
                self.rows.remove(self.region.end - 1);
                self.rows.insert(at, Row::default());
            }
            self.rows.get_mut(self.region.end).into_iter().for_each(|next| next.note_change(0));
        }
    }

    /// Erases the cursor's row: from the cursor on if `part` is 0, up to it if 1, or else all of it.
    pub fn erase_in_row(&mut self, part: usize) {
        let cols = match part {
            0 => self.col..self.width,
            1 => 0..self.column() + 1,
            _ => 0..self.width,
        };
        self.current().erase(cols);
    }

    pub fn erase_below(&mut self) {
        self.erase_in_row(0);
        self.rows.truncate(self.row + 1);
    }

    pub fn erase_above(&mut self) {
        self.rows.range_mut(..self.row).for_each(|row| row.erase(0..self.width));
        self.erase_in_row(1);
    }

    /// Blanks the screen. What it showed stays in the text, as it does in a terminal's scrollback.
    pub fn clear(&mut self) {
        self.rows.range(..self.used_rows()).for_each(|row| self.text.add_whole(row));
        if self.text.line_start < self.text.string.len() {
            self.text.end_line();
        }
        let length = self.text.string.len();
        self.text.bounds.iter_mut().flatten().for_each(|bound| bound.at = bound.at.min(length));
        self.blank_rows();
    }

    /// Leaves only the cursor's row, with absent ones above it.
    pub fn blank_rows(&mut self) {
        self.rows.clear();
        self.rows.resize_with(self.row, Row::absent);
        self.rows.push_back(Row::default());
    }

    /// How many rows there are, down to the last that has text.
    pub fn used_rows(&self) -> usize {
        self.rows.iter().rposition(|row| !row.is_blank()).map_or(0, |last| last + 1)
    }

    /// Changes the size, and wraps the lines anew.
    pub fn resize(&mut self, size: Size) {
        if sides(size) == (self.width, self.height) {
            return;
        }
        (self.width, self.height) = sides(size);
        (self.region, self.has_moved) = (0..self.height, true);
        self.rows.truncate(self.used_rows().max(self.row + 1));
        let (cursor_row, cursor_col) = (self.row, self.col);
        let mut continues = false;
        for (index, old) in std::mem::take(&mut self.rows).into_iter().enumerate() {
            if !std::mem::replace(&mut continues, old.is_wrapped) {
                self.rows.push_back(Row { is_absent: old.is_absent, ..Row::absent() });
            }
            // One step past the cells, since the cursor or a change can lie there.
            for col in 0..=old.cells.len() {
                let (cell, next) = (old.cells.get(col), old.cells.get(col + 1));
                let needed = 1 + usize::from(next.is_some_and(Cell::is_rest_of_wide));
                let mut last = self.rows.len() - 1;
                if cell.is_some() && self.rows[last].cells.len() + needed > self.width {
                    self.rows[last].is_wrapped = true;
                    self.rows.push_back(Row { is_absent: false, ..Row::absent() });
                    last += 1;
                }
                let row = &mut self.rows[last];
                row.is_redrawn |= old.is_redrawn;
                for (new, old_col) in row.changed_from.iter_mut().zip(old.changed_from) {
                    if old_col != usize::MAX && old_col.min(old.cells.len()) == col {
                        *new = row.cells.len().min(*new);
                    }
                }
                if index == cursor_row && col <= cursor_col {
                    (self.row, self.col) =
                        (last, (row.cells.len() + cursor_col - col).min(self.width));
                }
                row.cells.extend(cell.cloned());
            }
        }
        self.move_screen_to(self.row);
    }

    /// Takes the terminal's word for where the cursor is, and leaves it in the same text.
    pub fn place(&mut self, cursor: Position) {
        self.move_screen_to(cursor.row.into());
        if self.col == 0 && self.current().cells.is_empty() {
            self.go_to_col(cursor.col.into());
            self.rows[self.row].cells.resize(self.col, Cell::ABSENT);
        }
        self.has_moved = true;
    }

    /// Shifts all rows so that the cursor's is at `row`, or higher if text below it needs the room.
    fn move_screen_to(&mut self, row: usize) {
        self.rows.truncate(self.used_rows().max(self.row + 1));
        let row = row.min(self.height.saturating_sub(self.rows.len() - self.row));
        self.rows.drain(..self.row.saturating_sub(row)).for_each(|row| self.text.add_whole(&row));
        (self.row..row).for_each(|_| self.rows.push_front(Row::absent()));
        self.row = row;
        self.rows.truncate(self.height);
    }
}

/// A wide character must fit.
fn sides(size: Size) -> (usize, usize) {
    (size.cols.max(2).into(), size.rows.max(1).into())
}
