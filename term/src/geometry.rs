//! Sizes and positions, in cells.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::MAX_CELLS_PER_SIDE;
use crate::{Error, ErrorKind, Result};

/// The width and height of a cell in pixels, as a program is told when it asks. They are those of a
/// screenshot in the default font size, where an image then keeps each of its pixels.
pub const CELL_PIXELS: (u16, u16) = (9, 20);

/// A terminal's size in cells, written `80x24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Size {
    /// The width.
    pub cols: u16,
    /// The height.
    pub rows: u16,
}

impl Size {
    /// A size of `cols` by `rows`.
    pub const fn new(cols: u16, rows: u16) -> Self {
        Self { cols, rows }
    }

    /// Refuses a size that no terminal can have. Two columns is the least: a wide character fits.
    pub fn checked(self) -> Result<Self> {
        let most = MAX_CELLS_PER_SIDE;
        if (2..=most).contains(&self.cols) && (1..=most).contains(&self.rows) {
            return Ok(self);
        }
        Err(out_of_range(self))
    }
}

fn out_of_range(size: impl fmt::Display) -> Error {
    Error::new(
        ErrorKind::Limit,
        format!("a terminal cannot be {size}"),
        format!("choose a size from 2x1 to {MAX_CELLS_PER_SIDE}x{MAX_CELLS_PER_SIDE}"),
    )
}

impl Default for Size {
    fn default() -> Self {
        Self::new(80, 24)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.cols, self.rows)
    }
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (cols, rows) = text
            .split_once(['x', 'X'])
            .and_then(|(cols, rows)| cols.parse::<u64>().ok().zip(rows.parse::<u64>().ok()))
            .ok_or_else(|| {
                Error::usage(format!("{text:?} is not a size"), "write COLUMNSxROWS, such as 80x24")
            })?;
        let side = |cells| u16::try_from(cells).map_err(|_| out_of_range(text));
        Self::new(side(cols)?, side(rows)?).checked()
    }
}

/// A cell's place, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    /// The column.
    pub col: u16,
    /// The row.
    pub row: u16,
}

impl Position {
    /// The cell at `col`, `row`.
    pub const fn new(col: u16, row: u16) -> Self {
        Self { col, row }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.col, self.row)
    }
}
