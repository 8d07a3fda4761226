//! A screen with all that has scrolled off it.
//!
//! Most output only adds lines, and needs no cells and no widths. So a sheet starts out *flowing*:
//! it appends to its text. The first move of the cursor lays out the last screenful as a grid, and
//! it flows again once a screenful of plain lines has followed. No text is laid out twice.

use std::collections::VecDeque;

use super::grid::Grid;
use super::row::{Cell, Row};
use super::text::{Bound, END, START, Text};
use crate::Size;
use crate::limits::LONG_OUTPUT;

#[derive(Clone, Debug)]
pub struct Sheet {
    grid: Grid,
    flow: Option<Flow>,
    /// How many bytes of the cursor's row [`open_line`](Self::open_line) has put after the text.
    lent: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Flow {
    /// Where a row starts in the text, above which the cursor cannot go.
    top: usize,
    /// A carriage return has come since the last character.
    has_returned: bool,
}

impl Sheet {
    pub fn new(size: Size, has_graphemes: bool) -> Self {
        Self { grid: Grid::new(size, has_graphemes), flow: Some(Flow::default()), lent: 0 }
    }

    /// A blank sheet of the same size.
    pub fn blank(&self) -> Self {
        let size = Size::new(self.grid.width as u16, self.grid.height as u16);
        Self::new(size, self.grid.has_graphemes)
    }

    /// A copy without the text that has scrolled off, and without bounds.
    pub fn screen_only(&mut self) -> Self {
        let top = self.near_top();
        let text = std::mem::take(&mut self.grid.text);
        let mut copy = self.clone();
        copy.grid.text.string = text.string[top..].to_owned();
        copy.grid.text.line_start = text.line_start.saturating_sub(top);
        copy.flow.iter_mut().for_each(|flow| flow.top = 0);
        self.grid.text = text;
        copy
    }

    #[inline]
    pub fn write(&mut self, text: &str) {
        let Text { string, line_start, .. } = &mut self.grid.text;
        match &mut self.flow {
            _ if text.is_empty() => {}
            Some(flow) if !flow.has_returned || *line_start == string.len() => {
                flow.has_returned = false;
                string.push_str(text);
            }
            _ => self.laid_out().write(text),
        }
    }

    #[inline]
    pub fn carriage_return(&mut self) {
        match &mut self.flow {
            Some(flow) => flow.has_returned = true,
            None => self.grid.col = 0,
        }
    }

    #[inline]
    pub fn line_feed(&mut self) {
        let grid = &mut self.grid;
        if self.flow.is_some() {
            return grid.text.end_line();
        }
        grid.line_feed();
        let is_usual = grid.wraps && !grid.inserts && grid.region.len() == grid.height;
        if grid.plain_lines >= grid.height && grid.col == 0 && is_usual {
            self.flow = Some(Flow { top: grid.text.string.len(), has_returned: true });
            add_rows(&grid.rows, grid.rows.len(), grid.row, 0, &mut grid.text);
            grid.rows.clear();
        }
    }

    /// Whether the cursor is known to be past all text, so that erasing from there does nothing.
    pub fn is_at_end(&self) -> bool {
        let Text { string, line_start, .. } = &self.grid.text;
        self.flow.is_some_and(|flow| !flow.has_returned || *line_start == string.len())
    }

    /// The grid, for anything other than adding text.
    pub fn grid(&mut self) -> &mut Grid {
        let grid = self.laid_out();
        grid.has_moved = true;
        grid
    }

    fn laid_out(&mut self) -> &mut Grid {
        let (top, grid) = (self.top(), &mut self.grid);
        let Some(flow) = self.flow.take() else { return grid };
        let shown = grid.text.string.split_off(top);
        let bounds = std::mem::take(&mut grid.text.bounds);
        grid.text.line_start = match grid.text.line_start {
            start if start <= top => start,
            _ => memchr::memrchr(b'\n', grid.text.string.as_bytes()).map_or(0, |feed| feed + 1),
        };
        (grid.row, grid.col, grid.has_moved) = (0, 0, false);
        grid.blank_rows();
        for (index, line) in shown.split('\n').enumerate() {
            if index > 0 {
                grid.line_feed();
            }
            if !line.is_empty() {
                grid.col = 0;
                grid.write(line);
            }
        }
        grid.col = if flow.has_returned { 0 } else { grid.col };
        grid.text.bounds = bounds;
        grid.plain_lines = grid.plain_lines.min(1);
        for row in &mut grid.rows {
            [START, END].into_iter().for_each(|bound| row.note_unchanged(bound));
        }
        grid
    }

    /// How much of the text is out of the cursor's reach for certain.
    fn top(&self) -> usize {
        let text = self.grid.text.string.as_bytes();
        let Some(Flow { top, .. }) = self.flow else { return text.len() };
        let feed = memchr::memrchr_iter(b'\n', &text[top..]).nth(self.grid.height - 1);
        feed.map_or(top, |feed| top + feed + 1)
    }

    /// The same, but never far short. Only cells can tell how much of a long line has scrolled off.
    fn near_top(&mut self) -> usize {
        if self.grid.text.string.len() - self.top() > LONG_OUTPUT {
            self.laid_out();
        }
        self.top()
    }

    /// Writes the character before the cursor `count` times more.
    pub fn repeat(&mut self, count: usize) {
        let grid = &mut self.grid;
        let last = match self.flow {
            Some(_) => grid.text.string[grid.text.line_start..].chars().next_back(),
            None => grid.rows[grid.row].cluster_before(grid.col).and_then(|it| it.1.chars().next()),
        };
        let last = String::from_iter(last);
        grid.text.padding += count * last.len();
        let count = if grid.text.is_overspent() { 1 } else { count };
        self.write(&last.repeat(count));
    }

    pub fn is_capped(&self) -> bool {
        self.grid.has_cut || self.grid.text.is_overspent()
    }

    /// Removes and returns the text that can no longer change.
    pub fn take_settled(&mut self) -> String {
        let top = self.near_top();
        self.take(top)
    }

    /// The same, without the start of a line that has not ended.
    pub fn take_lines(&mut self) -> String {
        self.take_back();
        self.take(self.top().min(self.grid.text.line_start))
    }

    fn take(&mut self, length: usize) -> String {
        self.grid.has_cut = false;
        self.flow.iter_mut().for_each(|flow| flow.top = flow.top.saturating_sub(length));
        self.grid.text.take(length)
    }

    /// On a sheet of one row, the line that has not ended. [`take_back`](Self::take_back) must come
    /// before any other use. Copying the line instead would make a long one cost quadratic time.
    pub fn open_line(&mut self) -> &str {
        self.take_back();
        let Grid { text, rows, row, col, .. } = &mut self.grid;
        if self.flow.is_none() {
            let (row, length) = (&rows[*row], text.string.len());
            row.write_to(0..if *col == 0 { row.length() } else { *col }, &mut text.string);
            self.lent = text.string.len() - length;
        }
        &text.string[text.line_start..]
    }

    pub fn take_back(&mut self) {
        let string = &mut self.grid.text.string;
        string.truncate(string.len() - std::mem::take(&mut self.lent));
    }

    /// How many bytes of the text can no longer change, and the rest as it stands.
    pub fn unsettled(&self) -> (usize, String) {
        let top = self.top();
        (top, self.grid.text.string[top..].to_owned() + &self.rows_as_text(self.grid.col))
    }

    fn rows_as_text(&self, col: usize) -> String {
        let (Grid { rows, row, .. }, mut text) = (&self.grid, Text::default());
        add_rows(rows, self.grid.used_rows(), *row, col, &mut text);
        text.string
    }

    /// Puts a bound at the end of the text as it stands.
    pub fn set_bound(&mut self, bound: usize) {
        let settled = self.near_top();
        // Spaces that count only while the cursor follows them lie outside.
        let at = self.grid.text.string.len() + self.rows_as_text(0).len();
        self.grid.text.bounds[bound] = Some(Bound { at, settled, has_moved: false });
        self.grid.rows.iter_mut().for_each(|row| row.note_unchanged(bound));
    }

    pub fn is_settled_to(&self, bound: usize) -> bool {
        let top = self.top().min(self.grid.text.line_start);
        self.grid.text.bounds[bound].is_some_and(|bound| bound.at <= top)
    }

    /// Drops the text, and keeps the cursor where it is.
    pub fn forget(&mut self) {
        if self.flow.is_none() || !self.grid.text.string.is_empty() {
            let grid = self.laid_out();
            let col = if grid.current().cells.is_empty() { 0 } else { grid.col };
            (grid.text, grid.plain_lines) = (Text::default(), grid.plain_lines.min(1));
            grid.blank_rows();
            grid.current().cells.resize(col, Cell::ABSENT);
            grid.has_cut = false;
        }
    }

    /// Drops the rows below the cursor's.
    pub fn end_at_cursor(&mut self) {
        self.grid.rows.truncate(self.grid.row + 1);
    }

    /// Whether text before `bound` has changed since that was set.
    pub fn has_changed_before(&self, bound: usize) -> bool {
        self.clone().into_text().bounds[bound].is_some_and(|bound| bound.has_moved)
    }

    /// The text between the bounds.
    pub fn finish(self) -> String {
        self.into_text().between_bounds()
    }

    fn into_text(mut self) -> Text {
        self.take_back();
        let used = self.grid.used_rows();
        let Grid { mut text, rows, row, col, .. } = self.grid;
        add_rows(&rows, used, row, col, &mut text);
        text
    }
}

/// Adds the first `used` rows, and those down to the cursor at `row` and `col`. The cursor's line is
/// left open if it is the last.
fn add_rows(rows: &VecDeque<Row>, used: usize, row: usize, col: usize, text: &mut Text) {
    let Some(current) = rows.get(row) else { return };
    if used > row + 1 {
        return rows.range(..used).for_each(|row| text.add_whole(row));
    }
    rows.range(..row).for_each(|row| text.add_whole(row));
    let length = current.length();
    text.add(current, if length > 0 { length.max(col) } else { 0 });
}
