//! The measures that follow from a font size, and the limits on a picture.

use std::ops::RangeInclusive;

use ttydrive_term::CellGrid;
use ttydrive_term::{Error, ErrorKind, Result, Size};

/// The font sizes that can be drawn, in pixels.
pub const FONT_SIZES: RangeInclusive<f32> = 8.0..=96.0;
/// The most pixels in a picture that is drawn or decoded. Each takes four bytes of memory.
pub const MAX_PIXELS: u64 = 64_000_000;

/// Everything but the font size is a whole number of pixels, so that neighbouring cells meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Metrics {
    pub font_size: f32,
    pub cell_width: f32,
    pub cell_height: f32,
    /// Measured down from the cell's top.
    pub baseline: f32,
    /// The thickness of a light line.
    pub line: f32,
    /// The border around the cells.
    pub margin: f32,
}

impl Metrics {
    /// The proportions are JetBrains Mono's.
    pub fn new(font_size: f32) -> Self {
        let pixels = |ems: f32| (font_size * ems).round().max(1.0);
        Self {
            font_size,
            cell_width: pixels(0.6),
            cell_height: pixels(1.32),
            baseline: pixels(1.02),
            line: pixels(0.075),
            margin: pixels(0.8),
        }
    }

    /// Refuses a font size outside [`FONT_SIZES`].
    pub fn checked(font_size: f32) -> Result<Self> {
        if FONT_SIZES.contains(&font_size) {
            return Ok(Self::new(font_size));
        }
        Err(Error::new(
            ErrorKind::Limit,
            format!("the font size cannot be {font_size}"),
            format!("choose a size from {} to {}", FONT_SIZES.start(), FONT_SIZES.end()),
        ))
    }

    /// Also refuses a picture of `size` cells that has too many pixels, or a side longer than a
    /// GIF's can be.
    pub fn for_pixels(font_size: f32, size: Size) -> Result<Self> {
        let metrics = Self::checked(font_size)?;
        let size = size.checked()?;
        let fitting = metrics.shrunk_until(size, |width, height| {
            u64::from(width) * u64::from(height) <= MAX_PIXELS
                && width.max(height) <= u16::MAX.into()
        });
        if fitting == metrics {
            return Ok(metrics);
        }
        let (width, height) = metrics.picture(size);
        Err(Error::new(
            ErrorKind::Limit,
            format!(
                "a picture of {size} cells would be {width}x{height} pixels, past the limit of {} \
                 million in all or {} a side",
                MAX_PIXELS / 1_000_000,
                u16::MAX
            ),
            format!(
                "choose a font size of {} or less, a smaller terminal, or SVG",
                fitting.font_size
            ),
        ))
    }

    /// These metrics, or else those of the largest whole font size whose picture `fits`, down to 1.
    pub fn shrunk_until(mut self, size: Size, fits: impl Fn(u32, u32) -> bool) -> Self {
        loop {
            let (width, height) = self.picture(size);
            if fits(width, height) || self.font_size <= 1.0 {
                return self;
            }
            self = Self::new(self.font_size.ceil() - 1.0);
        }
    }

    pub fn grid(&self) -> CellGrid {
        CellGrid {
            left: self.margin as u32,
            top: self.margin as u32,
            cell_width: self.cell_width as u32,
            cell_height: self.cell_height as u32,
        }
    }

    /// The width and height of a picture of `size` cells.
    pub fn picture(&self, size: Size) -> (u32, u32) {
        let grid = self.grid();
        (
            u32::from(size.cols) * grid.cell_width + 2 * grid.left,
            u32::from(size.rows) * grid.cell_height + 2 * grid.top,
        )
    }
}
