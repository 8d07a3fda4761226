//! Between cells and pixels.

use std::fmt;

use ttydrive_core::backend::CellGrid;
use ttydrive_core::{Error, ErrorKind, Position, Result, Size};

/// The margin around the cells, in pixels.
pub const BORDER: u16 = 2;
/// The display's extent unless another is asked for.
pub const DEFAULT_DISPLAY: Extent = Extent { width: 1920, height: 1080 };

const MAX_SIDE: u32 = 16_384;
/// At four bytes each, in Xvfb and again in a screenshot.
const MAX_PIXELS: u32 = 64_000_000;

/// A width and height in pixels that Xvfb can draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    pub width: u16,
    pub height: u16,
}

impl Extent {
    /// Refuses an extent past the limits, naming it as `what`.
    pub fn new(what: &str, width: u32, height: u32) -> Result<Self> {
        let sides = 1..=MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) && width * height <= MAX_PIXELS {
            return Ok(Self { width: width as u16, height: height as u16 });
        }
        Err(Error::new(
            ErrorKind::Limit,
            format!("{what} would be {width}x{height} pixels, which the xvfb backend cannot draw"),
            format!(
                "keep each side from 1 to {MAX_SIDE} pixels and the area within {} million",
                MAX_PIXELS / 1_000_000
            ),
        ))
    }

    pub fn holds(self, other: Self) -> bool {
        self.width >= other.width && self.height >= other.height
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Where xterm puts its cells.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    cell: Extent,
}

impl Layout {
    /// The layout of a `window` that was made to hold `size` exactly.
    pub fn of(window: Extent, size: Size) -> Self {
        let side = |pixels: u16, cells: u16| (pixels.saturating_sub(2 * BORDER) / cells).max(1);
        let (width, height) = (side(window.width, size.cols), side(window.height, size.rows));
        Self { cell: Extent { width, height } }
    }

    /// The window that holds `size` exactly.
    pub fn window_for(self, size: Size) -> Result<Extent> {
        let side = |cells, cell| u32::from(cells) * u32::from(cell) + u32::from(2 * BORDER);
        let (width, height) = (side(size.cols, self.cell.width), side(size.rows, self.cell.height));
        Extent::new(&format!("a terminal of {size}"), width, height)
    }

    /// The cells of a window that fills `display`.
    pub fn size_in(self, display: Extent) -> Result<Size> {
        let side = |pixels: u16, cell| pixels.saturating_sub(2 * BORDER) / cell;
        let size =
            Size::new(side(display.width, self.cell.width), side(display.height, self.cell.height));
        size.checked().map_err(|limit| {
            let cell = self.cell;
            let message = format!("cells of {cell} pixels on a display of {display}: {limit}");
            Error::new(limit.kind, message, "choose another display size or font size")
        })
    }

    /// The middle of the cell at `position`, from the window's top left.
    pub fn middle_of(self, position: Position) -> (i32, i32) {
        let along = |index: u16, cell: u16| {
            i32::from(BORDER) + i32::from(index) * i32::from(cell) + i32::from(cell / 2)
        };
        (along(position.col, self.cell.width), along(position.row, self.cell.height))
    }

    pub fn cell_pixels(self) -> (u16, u16) {
        (self.cell.width, self.cell.height)
    }

    pub fn grid(self) -> CellGrid {
        CellGrid {
            left: BORDER.into(),
            top: BORDER.into(),
            cell_width: self.cell.width.into(),
            cell_height: self.cell.height.into(),
        }
    }
}
