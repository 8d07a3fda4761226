//! One row of cells, which remembers enough to give back the text that was printed.

use std::ops::Range;

use crate::limits::MAX_CELL_BYTES;

pub const TAB_STOP: usize = 8;
const UNCHANGED: usize = usize::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Glyph {
    Char(char),
    /// Passed over or erased: a space, unless nothing follows it.
    #[default]
    Gap,
    Tab,
    RestOfTab,
    RestOfWide,
    /// It takes a column but is no part of the text.
    Absent,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    glyph: Glyph,
    /// What follows the glyph and takes no column.
    marks: Option<Box<str>>,
}

impl Cell {
    pub const ABSENT: Self = Self::of(Glyph::Absent);

    const fn of(glyph: Glyph) -> Self {
        Self { glyph, marks: None }
    }

    pub fn is_rest_of_wide(&self) -> bool {
        self.glyph == Glyph::RestOfWide
    }

    fn write_to(&self, text: &mut String) {
        match self.glyph {
            Glyph::Char(ch) => text.push(ch),
            Glyph::Gap => text.push(' '),
            Glyph::Tab => text.push('\t'),
            Glyph::RestOfTab | Glyph::RestOfWide | Glyph::Absent => {}
        }
        if let Some(marks) = &self.marks {
            text.push_str(marks);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub cells: Vec<Cell>,
    /// The line goes on in the next row.
    pub is_wrapped: bool,
    /// It stands for a row from before the text, and gives no line unless it is written to.
    pub is_absent: bool,
    /// Something in it was overwritten, so spaces at its end only served to wipe.
    pub is_redrawn: bool,
    /// For each of the text's two bounds, the first column that has changed since it was set.
    pub changed_from: [usize; 2],
}

impl Row {
    pub fn absent() -> Self {
        Self { is_absent: true, changed_from: [UNCHANGED; 2], ..Self::default() }
    }

    pub fn note_change(&mut self, col: usize) {
        let [start, end] = self.changed_from;
        self.changed_from = [start.min(col), end.min(col)];
    }

    pub fn note_unchanged(&mut self, bound: usize) {
        self.changed_from[bound] = UNCHANGED;
    }

    pub fn first_change(&self, bound: usize) -> Option<usize> {
        Some(self.changed_from[bound]).filter(|col| *col != UNCHANGED)
    }

    pub fn make_present(&mut self) {
        if std::mem::take(&mut self.is_absent) {
            self.note_change(0);
        }
    }

    /// Has the line go on in the next row, from `col`.
    pub fn wrap_at(&mut self, col: usize) {
        self.erase(col..self.cells.len());
        self.make_present();
        if !self.is_wrapped || self.cells.len() < col {
            self.note_change(self.length());
        }
        self.cells.resize(col, Cell::default());
        self.is_wrapped = true;
    }

    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.is_wrapped) {
            self.note_change(self.length());
        }
    }

    /// How many of its cells are text.
    pub fn length(&self) -> usize {
        let is_wiped = |cell: &Cell| match cell.glyph {
            _ if cell.marks.is_some() => false,
            Glyph::Gap | Glyph::Absent => true,
            Glyph::Char(' ') => self.is_redrawn,
            _ => false,
        };
        match self.is_wrapped {
            true => self.cells.len(),
            false => self.cells.iter().rposition(|cell| !is_wiped(cell)).map_or(0, |last| last + 1),
        }
    }

    /// How many cells before `col` are text whatever follows them.
    pub fn length_before(&self, col: usize) -> usize {
        let before = &self.cells[..col.min(self.cells.len())];
        before.iter().rposition(|cell| *cell != Cell::default()).map_or(0, |last| last + 1)
    }

    pub fn is_blank(&self) -> bool {
        let shows = |cell: &Cell| {
            matches!(cell.glyph, Glyph::Char(ch) if ch != ' ') || cell.marks.is_some()
        };
        !self.cells.iter().any(shows)
    }

    pub fn gaps(&self) -> usize {
        self.cells.iter().filter(|cell| cell.glyph == Glyph::Gap).count()
    }

    pub fn write_to(&self, cols: Range<usize>, text: &mut String) {
        self.cells.iter().take(cols.end).skip(cols.start).for_each(|cell| cell.write_to(text));
    }

    /// Writes `ch`, which is one or two columns wide.
    pub fn put(&mut self, col: usize, ch: char, width: usize) {
        self.make_present();
        let cell = Cell::of(Glyph::Char(ch));
        if self.cells.get(col) == Some(&cell) {
            return;
        }
        self.note_change(col.min(self.cells.len()));
        if col < self.cells.len() {
            self.is_redrawn = true;
            self.cut_at(col);
            self.cut_at(col + width);
        }
        if self.cells.len() < col + width {
            self.cells.resize(col + width, Cell::default());
        }
        self.cells[col] = cell;
        if width > 1 {
            self.cells[col + 1] = Cell::of(Glyph::RestOfWide);
        }
    }

    /// Returns the column that a tab at `col` leads to. It is kept as a tab unless it passes text.
    pub fn put_tab(&mut self, col: usize, last_col: usize) -> usize {
        let stop = ((col / TAB_STOP + 1) * TAB_STOP).min(last_col);
        if col >= self.cells.len() {
            self.make_present();
            self.note_change(self.cells.len());
            self.cells.resize(col, Cell::default());
            self.cells.push(Cell::of(Glyph::Tab));
            self.cells.resize(stop, Cell::of(Glyph::RestOfTab));
        }
        stop
    }

    /// The column at which the character before `col` starts, and its text.
    pub fn cluster_before(&self, col: usize) -> Option<(usize, String)> {
        let last = col.checked_sub(1)?;
        let start = last.saturating_sub(usize::from(self.cells.get(last)?.is_rest_of_wide()));
        let mut text = String::new();
        self.write_to(start..col, &mut text);
        Some((start, text))
    }

    /// Adds `ch` to the cell at `col`. Returns false if that has no room.
    pub fn attach(&mut self, col: usize, ch: char) -> bool {
        self.make_present();
        self.note_change(col.min(self.cells.len()));
        if self.cells.len() <= col {
            self.cells.resize(col + 1, if col == 0 { Cell::ABSENT } else { Cell::default() });
        }
        let marks = self.cells[col].marks.as_deref().unwrap_or_default();
        let has_room = marks.len() < MAX_CELL_BYTES;
        if has_room {
            self.cells[col].marks = Some(format!("{marks}{ch}").into());
        }
        has_room
    }

    /// Gives the character at `col` a second column.
    pub fn widen(&mut self, col: usize) {
        self.put(col + 1, ' ', 1);
        self.cells[col + 1] = Cell::of(Glyph::RestOfWide);
    }

    pub fn erase(&mut self, cols: Range<usize>) {
        if cols.start >= self.cells.len() {
            return;
        }
        self.note_edit(cols.start);
        self.cut_at(cols.end);
        if cols.end < self.cells.len() {
            self.cells[cols].fill(Cell::default());
        } else {
            self.cells.truncate(cols.start);
            self.end_line();
        }
    }

    /// Moves the cells from `col` on to the right, where those past `width` are lost.
    pub fn insert(&mut self, col: usize, count: usize, width: usize) {
        if col < self.cells.len() {
            self.note_edit(col);
            self.cells.splice(col..col, std::iter::repeat_n(Cell::default(), count.min(width)));
            self.cut_at(width);
            self.cells.truncate(width);
        }
    }

    pub fn delete(&mut self, col: usize, count: usize) {
        if col < self.cells.len() {
            self.note_edit(col);
            self.cut_at(col + count);
            self.cells.drain(col..self.cells.len().min(col + count));
            self.end_line();
        }
    }

    fn note_edit(&mut self, col: usize) {
        self.is_redrawn = true;
        self.note_change(col);
        self.cut_at(col);
    }

    /// Turns a tab or wide character that lies on both sides of the start of `col` into gaps.
    fn cut_at(&mut self, col: usize) {
        let is_rest = |cell: &&Cell| matches!(cell.glyph, Glyph::RestOfTab | Glyph::RestOfWide);
        if self.cells.get(col).filter(is_rest).is_none() {
            return;
        }
        let end = col + self.cells[col..].iter().take_while(is_rest).count();
        let before = self.cells[..col].iter().rev().take_while(is_rest).count();
        let start = col.saturating_sub(before + 1);
        self.note_change(start);
        self.cells[start..end].fill(Cell::default());
    }
}
