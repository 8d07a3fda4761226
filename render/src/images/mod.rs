//! Draws the images that a program has put on its screen.

mod sample;
pub mod svg;

use std::ops::Range;

use ttydrive_term::images::{CellArea, Framed, Part};
use ttydrive_term::{CellGrid, Position, Screen};

use self::sample::Sampler;
use crate::color::{Rgb, channels, pack};

/// Where an image lies among the things that a cell shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    UnderBackgrounds,
    UnderText,
    OverText,
}

impl Depth {
    /// By kitty's rule, which is the only protocol with a choice.
    fn of(z: i32) -> Self {
        match z {
            0.. => Self::OverText,
            _ if z < i32::MIN / 2 => Self::UnderBackgrounds,
            _ => Self::UnderText,
        }
    }
}

/// A rectangle of cells that shows a piece of one image.
struct Piece<'a> {
    framed: &'a Framed,
    checksum: u32,
    depth: Depth,
    part: Part,
}

/// What the images of a screen show in some of its rows, lowest first.
pub struct Pieces<'a>(Vec<Piece<'a>>);

impl<'a> Pieces<'a> {
    pub fn in_row(screen: &'a Screen, row: usize) -> Self {
        Self::in_rows(screen, row as u16..row as u16 + 1)
    }

    pub fn in_rows(screen: &'a Screen, rows: Range<u16>) -> Self {
        let mut pieces = Vec::new();
        for image in &screen.images.shown {
            let Some(framed) = image.pixels.as_deref() else { continue };
            let (checksum, depth) = (image.checksum, Depth::of(image.z));
            let parts = image.parts.iter().filter_map(|part| cut(*part, screen.size.cols, &rows));
            pieces.extend(parts.map(|part| Piece { framed, checksum, depth, part }));
        }
        Self(pieces)
    }

    /// Paints those at `depth` on `band`, which is their one row of cells across the whole picture.
    pub fn paint(&self, depth: Depth, band: &mut [Rgb], grid: CellGrid) {
        let stride = band.len() / grid.cell_height as usize;
        for piece in self.0.iter().filter(|piece| piece.depth == depth) {
            let sampler = Sampler::new(piece, (grid.cell_width, grid.cell_height));
            let left = (grid.left + u32::from(piece.part.area.col) * grid.cell_width) as usize;
            for (y, line) in band.chunks_exact_mut(stride).enumerate() {
                for (pixel, over) in line[left..].iter_mut().zip(sampler.line(y)) {
                    *pixel = lay(over, *pixel);
                }
            }
        }
    }
}

impl PartialEq for Pieces<'_> {
    fn eq(&self, other: &Self) -> bool {
        let look = |piece: &Piece<'_>| (piece.checksum, piece.depth, piece.part);
        self.0.iter().map(look).eq(other.0.iter().map(look))
    }
}

/// As much of a part as lies in `rows` and the first `screen_cols` columns.
fn cut(Part { area, from }: Part, screen_cols: u16, rows: &Range<u16>) -> Option<Part> {
    let row = area.row.max(rows.start);
    let rows = area.row.saturating_add(area.rows).min(rows.end).saturating_sub(row);
    let cols = area.cols.min(screen_cols.saturating_sub(area.col));
    let from = Position::new(from.col, from.row.saturating_add(row - area.row));
    (cols > 0 && rows > 0).then_some(Part { area: CellArea { row, cols, rows, ..area }, from })
}

fn lay([over @ .., alpha]: [u8; 4], under: Rgb) -> Rgb {
    let (under, alpha) = (channels(under), u32::from(alpha));
    let mix = |at: usize| u32::from(over[at]) * alpha + u32::from(under[at]) * (255 - alpha);
    pack(std::array::from_fn(|at| ((mix(at) + 127) / 255) as u8))
}
