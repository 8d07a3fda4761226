//! Paints a screen into pixels.

use std::collections::BTreeSet;

use ttydrive_term::Pixels;
use ttydrive_term::{Result, Screen};

use crate::RenderOptions;
use crate::color::{Rgb, blend};
use crate::glyph::Atlas;
use crate::images::{Depth, Pieces};
use crate::inks::Inks;
use crate::layout::{RowLayout, cursor_in, rows};
use crate::metrics::Metrics;

/// A picture of a screen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rendered {
    /// The pixels, with the place of the cells among them.
    pub pixels: Pixels,
    /// The characters that no bundled font has, each once and in order. They are drawn as boxes.
    pub missing: Vec<char>,
}

/// Draws `screen`.
///
/// A row's pixels depend on that row alone. Italics, and icons followed by a space, may reach into
/// the next cell. A font size outside [`FONT_SIZES`](crate::FONT_SIZES) and a picture of more than
/// [`MAX_PIXELS`](crate::MAX_PIXELS) are refused.
pub fn render(screen: &Screen, options: &RenderOptions) -> Result<Rendered> {
    let metrics = Metrics::for_pixels(options.font_size, screen.size)?;
    let (width, height) = metrics.picture(screen.size);
    let (grid, stride) = (metrics.grid(), width as usize);
    let inks = Inks::new(&options.theme, screen);
    let background = inks.background;
    let mut data = Vec::with_capacity(stride * height as usize);
    let mut missing = BTreeSet::new();
    data.resize(stride * grid.top as usize, background);
    Atlas::with(metrics, |atlas| {
        for (row, cells) in rows(screen).enumerate() {
            // Clearing one band at a time keeps it in the processor's cache while it is painted.
            let start = data.len();
            data.resize(start + stride * grid.cell_height as usize, background);
            let layout = RowLayout::new(cells, cursor_in(screen, row), &inks);
            paint_row(
                &mut data[start..],
                &layout,
                &Pieces::in_row(screen, row),
                atlas,
                &mut missing,
            );
        }
    });
    data.resize(stride * height as usize, background);
    Ok(Rendered {
        pixels: Pixels { width, height, data, grid: Some(grid), drawn_by: String::new() },
        missing: missing.into_iter().collect(),
    })
}

/// Paints on `band`, which is one cell high, as wide as the picture and already cleared.
pub fn paint_row(
    band: &mut [Rgb],
    layout: &RowLayout,
    images: &Pieces<'_>,
    atlas: &mut Atlas,
    missing: &mut BTreeSet<char>,
) {
    let grid = atlas.metrics().grid();
    let stride = band.len() / grid.cell_height as usize;
    let (margin, cell_width) = (grid.left as usize, grid.cell_width as usize);
    images.paint(Depth::UnderBackgrounds, band, grid);
    for line in band.chunks_exact_mut(stride) {
        for (cols, color) in &layout.backgrounds {
            line[margin..][cols.start * cell_width..cols.end * cell_width].fill(*color);
        }
    }
    images.paint(Depth::UnderText, band, grid);
    for stamp in &layout.stamps {
        let bitmap = atlas.bitmap(&stamp.glyph);
        missing.extend(&bitmap.missing);
        let place = &mut band[stamp.col * cell_width..];
        for (color, dots) in &bitmap.layers {
            let color = color.unwrap_or(stamp.color);
            for dot in dots {
                let pixel = &mut place[usize::from(dot.y) * stride + usize::from(dot.x)];
                *pixel = blend(*pixel, color, dot.opacity);
            }
        }
    }
    images.paint(Depth::OverText, band, grid);
}
