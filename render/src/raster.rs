//! Paints a screen into pixels.

use std::collections::BTreeSet;

use ttydrive_term::{Cell, Pixels, Result, Screen};

use crate::RenderOptions;
use crate::color::{Rgb, blend};
use crate::glyph::Atlas;
use crate::images::{Depth, Pieces};
use crate::inks::Inks;
use crate::layout::{RowLayout, cursor_in, rows};
use crate::metrics::Metrics;
use crate::png;
use crate::strips::Strips;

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
    let ((data, (width, height), grid), missing) = Painter::with(screen, options, |painter| {
        let (width, height) = painter.size();
        let mut data = Vec::with_capacity(width as usize * height as usize);
        (0..painter.count()).for_each(|index| data.extend_from_slice(painter.strip(index)));
        (data, (width, height), painter.atlas.metrics().grid())
    })?;
    let pixels = Pixels { width, height, data, grid: Some(grid), drawn_by: String::new() };
    Ok(Rendered { pixels, missing })
}

/// A PNG file of what [`render`] draws, and the characters that are [`missing`](Rendered::missing).
/// It is quicker than [`encode_png`](crate::encode_png), since the pixels are never held whole.
pub fn render_png(screen: &Screen, options: &RenderOptions) -> Result<(Vec<u8>, Vec<char>)> {
    Painter::with(screen, options, |painter| png::encode(painter, "", ""))
}

/// Paints a row of cells at a time, which stays in the processor's cache. The first and the last of
/// its strips are the margins.
struct Painter<'a> {
    screen: &'a Screen,
    rows: Vec<&'a [Cell]>,
    inks: Inks,
    atlas: &'a mut Atlas,
    band: Vec<Rgb>,
    missing: BTreeSet<char>,
}

impl Painter<'_> {
    fn with<T>(
        screen: &Screen,
        options: &RenderOptions,
        read: impl FnOnce(&mut Painter<'_>) -> T,
    ) -> Result<(T, Vec<char>)> {
        Ok(Atlas::with(Metrics::for_pixels(options.font_size, screen.size)?, |atlas| {
            let mut painter = Painter {
                screen,
                rows: rows(screen).collect(),
                inks: Inks::new(&options.theme, screen),
                atlas,
                band: Vec::new(),
                missing: BTreeSet::new(),
            };
            (read(&mut painter), painter.missing.into_iter().collect())
        }))
    }
}

impl Strips for Painter<'_> {
    fn size(&self) -> (u32, u32) {
        self.atlas.metrics().picture(self.screen.size)
    }

    fn count(&self) -> usize {
        usize::from(self.screen.size.rows) + 2
    }

    fn strip(&mut self, index: usize) -> &[Rgb] {
        let grid = self.atlas.metrics().grid();
        let row = index.checked_sub(1).filter(|row| *row < usize::from(self.screen.size.rows));
        let lines = if row.is_some() { grid.cell_height } else { grid.top };
        self.band.clear();
        self.band.resize((self.size().0 * lines) as usize, self.inks.background);
        if let Some(row) = row
            && let Some(cells) = self.rows.get(row)
        {
            let layout = RowLayout::new(cells, cursor_in(self.screen, row), &self.inks);
            let images = Pieces::in_row(self.screen, row);
            paint_row(&mut self.band, &layout, &images, self.atlas, &mut self.missing);
        }
        &self.band
    }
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
