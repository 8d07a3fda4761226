//! Rectangles of cells, and cutting one out of a screen.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cell, Cursor, Row, Screen};
use crate::{Error, Position, Result, Size};

/// A rectangle of cells, written `COLUMN,ROW+COLUMNSxROWS`, or `COLUMN,ROW+COLUMNS` for one row.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
pub struct Region {
    /// The left column.
    pub col: u16,
    /// The top row.
    pub row: u16,
    /// The width.
    pub cols: u16,
    /// The height.
    pub rows: u16,
}

impl Region {
    /// The cells `cols` of one row.
    pub fn in_row(row: usize, cols: Range<usize>) -> Self {
        Self { col: cols.start as u16, row: row as u16, cols: cols.len() as u16, rows: 1 }
    }

    /// The indices of its columns.
    pub fn columns(self) -> Range<usize> {
        usize::from(self.col)..usize::from(self.col) + usize::from(self.cols)
    }

    /// The indices of its rows.
    pub fn lines(self) -> Range<usize> {
        usize::from(self.row)..usize::from(self.row) + usize::from(self.rows)
    }

    /// Whether the cell at `position` is one of its own.
    pub fn contains(self, position: Position) -> bool {
        self.columns().contains(&usize::from(position.col))
            && self.lines().contains(&usize::from(position.row))
    }

    /// Whether all of `other` is inside it.
    pub fn encloses(self, other: Self) -> bool {
        self.shared_with(other) == Some(other)
    }

    /// The cells that it has in `outer`, if there are any, counted from the corner of `outer`.
    pub fn relative_to(self, outer: Self) -> Option<Self> {
        let shared = self.shared_with(outer)?;
        Some(Self { col: shared.col - outer.col, row: shared.row - outer.row, ..shared })
    }

    /// The cells that it has in common with `other`, if there are any.
    pub fn shared_with(self, other: Self) -> Option<Self> {
        let (col, row) = (self.col.max(other.col), self.row.max(other.row));
        let cols = self.columns().end.min(other.columns().end).checked_sub(col.into())? as u16;
        let rows = self.lines().end.min(other.lines().end).checked_sub(row.into())? as u16;
        (cols > 0 && rows > 0).then_some(Self { col, row, cols, rows })
    }
}

impl From<Size> for Region {
    fn from(Size { cols, rows }: Size) -> Self {
        Self { col: 0, row: 0, cols, rows }
    }
}

impl fmt::Display for Region {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}+{}", self.col, self.row, self.cols)?;
        if self.rows == 1 { Ok(()) } else { write!(f, "x{}", self.rows) }
    }
}

impl FromStr for Region {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (start, size) = text.split_once('+')?;
            let (col, row) = start.split_once(',')?;
            let (cols, rows) = size.split_once(['x', 'X']).unwrap_or((size, "1"));
            let [col, row, cols, rows] = [col, row, cols, rows].map(|it| it.parse().ok());
            Some(Self { col: col?, row: row?, cols: cols?, rows: rows? })
        };
        read().filter(|region| region.cols > 0 && region.rows > 0).ok_or_else(|| {
            Error::usage(
                format!("{text:?} is not a region"),
                "write COLUMN,ROW+COLUMNSxROWS, such as 70,0+10x2",
            )
        })
    }
}

crate::text_form!(Region);

impl Screen {
    /// The part of the screen in `region` as a screen of its own, if there is any. Half of a wide
    /// character is blank, and a cursor elsewhere is hidden.
    pub fn crop(&self, region: Region) -> Option<Self> {
        let region = region.shared_with(self.size.into())?;
        let cut = |row: &Row| {
            let mut cells = row.cells[region.columns()].to_vec();
            for (index, half) in [(0, 0), (cells.len() - 1, 2)] {
                if cells[index].width == half {
                    cells[index] = Cell { style: cells[index].style.on_blank(), ..Cell::default() };
                }
            }
            Row { cells, wrapped: row.wrapped && region.cols == self.size.cols }
        };
        let at = self.cursor.position;
        let cursor = region.contains(at).then(|| Cursor {
            position: Position::new(at.col - region.col, at.row - region.row),
            ..self.cursor
        });
        Some(Self {
            size: Size::new(region.cols, region.rows),
            rows: self.rows[region.lines()].iter().map(cut).collect(),
            cursor: cursor.unwrap_or_default(),
            title: self.title.clone(),
            alternate: self.alternate,
            colors: self.colors.clone(),
            images: self.images.crop(region),
            bells: self.bells,
            clipboard: self.clipboard.clone(),
        })
    }
}
