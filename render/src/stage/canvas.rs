//! The picture of one screen after another, of which only the changed rows are painted again.

use std::collections::BTreeSet;
use std::ops::Range;

use ttydrive_term::{Position, Screen, Size, Theme};

use crate::color::Rgb;
use crate::glyph::Atlas;
use crate::images::Pieces;
use crate::inks::Inks;
use crate::layout::{RowLayout, cursor_in, rows};
use crate::metrics::Metrics;
use crate::raster::paint_row;

/// The columns and the lines of a rectangle of pixels.
pub type Area = (Range<usize>, Range<usize>);

#[derive(Clone)]
pub struct Canvas {
    theme: Theme,
    metrics: Metrics,
    pub width: usize,
    pub pixels: Vec<Rgb>,
    shown: Option<Screen>,
}

impl Canvas {
    pub fn new(metrics: Metrics, size: Size, theme: Theme) -> Self {
        let (width, height) = metrics.picture(size);
        let (width, pixels) = (width as usize, vec![0; width as usize * height as usize]);
        Self { theme, metrics, width, pixels, shown: None }
    }

    /// Those with which a screen of `size` fits.
    fn metrics_for(&self, size: Size) -> Metrics {
        self.metrics.shrunk_until(size, |width, height| {
            width as usize <= self.width && height as usize <= self.pixels.len() / self.width
        })
    }

    /// Where the middle of `cell` is, on a screen of `size`.
    pub fn middle_of(&self, cell: Position, size: Size) -> [f32; 2] {
        let Metrics { margin, cell_width, cell_height, .. } = self.metrics_for(size);
        [(cell.col, cell_width), (cell.row, cell_height)]
            .map(|(index, side)| (margin + (f32::from(index) + 0.5) * side).floor())
    }

    /// Paints the rows of `screen` that changed, and returns the area of the pixels that did.
    pub fn show(&mut self, screen: &Screen) -> Option<Area> {
        let (canvas_width, canvas_height) = (self.width, self.pixels.len() / self.width);
        let metrics = self.metrics_for(screen.size);
        let inks = Inks::new(&self.theme, screen);
        let (grid, background) = (metrics.grid(), inks.background);
        let before = self
            .shown
            .replace(screen.clone())
            .filter(|old| old.size == screen.size && old.colors == screen.colors);
        let mut area = None;
        if before.is_none() {
            self.pixels.fill(background);
            area = Some((0..canvas_width, 0..canvas_height));
        }
        let stride = metrics.picture(screen.size).0 as usize;
        let mut band = vec![background; stride * grid.cell_height as usize];
        Atlas::with(metrics, |atlas| {
            for (row, cells) in rows(screen).enumerate() {
                let cursor = cursor_in(screen, row);
                let images = Pieces::in_row(screen, row);
                if before.as_ref().is_some_and(|old| {
                    old.rows.get(row) == screen.rows.get(row)
                        && cursor_in(old, row) == cursor
                        && Pieces::in_row(old, row) == images
                }) {
                    continue;
                }
                band.fill(background);
                let layout = RowLayout::new(cells, cursor, &inks);
                paint_row(&mut band, &layout, &images, atlas, &mut BTreeSet::new());
                let top = grid.top as usize + row * grid.cell_height as usize;
                for (y, line) in (top..canvas_height).zip(band.chunks(stride)) {
                    self.update_line(y, &line[..stride.min(canvas_width)], &mut area);
                }
            }
        });
        area
    }

    /// Sets the start of line `y`, and grows `area` over what that changes.
    fn update_line(&mut self, y: usize, new: &[Rgb], area: &mut Option<Area>) {
        let old = &mut self.pixels[y * self.width..][..new.len()];
        grow(area, y, old, new);
        old.copy_from_slice(new);
    }
}

/// Grows `area` over the pixels in which line `y` has changed from `old` to `new`.
pub fn grow(area: &mut Option<Area>, y: usize, old: &[Rgb], new: &[Rgb]) {
    let differs = |(old, new): (&Rgb, &Rgb)| old != new;
    let Some(first) = old.iter().zip(new).position(differs) else { return };
    let end = old.iter().zip(new).rposition(differs).unwrap_or(first) + 1;
    let (columns, lines) = area.get_or_insert((first..end, y..y + 1));
    *columns = columns.start.min(first)..columns.end.max(end);
    lines.end = lines.end.max(y + 1);
}
