//! Pictures of a terminal.

/// The part of a display to capture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Area {
    /// The terminal's window.
    #[default]
    Window,
    /// The whole display.
    Display,
}

/// A picture of a terminal.
#[derive(Clone, PartialEq, Eq)]
pub struct Pixels {
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// `0x00RRGGBB` for each pixel, row by row.
    pub data: Vec<u32>,
    /// Where the cells lie, if known.
    pub grid: Option<CellGrid>,
    /// The terminal and font that drew it, with their versions. Empty for ttydrive's renderer.
    pub drawn_by: String,
}

impl std::fmt::Debug for Pixels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Pixels({}x{})", self.width, self.height)
    }
}

/// Where a terminal's cells lie in its picture, in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CellGrid {
    /// The left edge of column 0.
    pub left: u32,
    /// The top edge of row 0.
    pub top: u32,
    /// One cell's width.
    pub cell_width: u32,
    /// One cell's height.
    pub cell_height: u32,
}
