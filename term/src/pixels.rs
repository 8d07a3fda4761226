//! Pictures of a terminal.

use crate::Region;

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

impl Pixels {
    /// The part that shows the cells of `region`. `None` if it is not known where those lie, or if
    /// they are not all in the picture.
    pub fn crop(&self, region: Region) -> Option<Self> {
        let grid = self.grid?;
        let left = grid.left + u32::from(region.col) * grid.cell_width;
        let top = grid.top + u32::from(region.row) * grid.cell_height;
        let width = u32::from(region.cols) * grid.cell_width;
        let height = u32::from(region.rows) * grid.cell_height;
        if left + width > self.width || top + height > self.height {
            return None;
        }
        let lines = self.data.chunks(self.width as usize).skip(top as usize).take(height as usize);
        let data =
            lines.flat_map(|line| &line[left as usize..][..width as usize]).copied().collect();
        let grid = Some(CellGrid { left: 0, top: 0, ..grid });
        Some(Self { width, height, data, grid, drawn_by: self.drawn_by.clone() })
    }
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
