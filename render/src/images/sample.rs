//! Scales a piece of an image to the cells of a picture.
//!
//! Each pixel is the average of the area that it covers in the image. That suits both shrinking and
//! enlarging, and in whole numbers it gives the same pixels on every machine.

use std::ops::Range;

use ttydrive_term::images::{Bitmap, Framed, Part};

use super::Piece;

/// Positions in a bitmap count in these fractions of a pixel. With finer ones, the sums over the
/// largest bitmap would overflow.
const STEPS: u64 = 1 << 11;

pub struct Sampler<'a> {
    bitmap: &'a Bitmap,
    /// What each column of pixels covers of the bitmap, in steps. It is empty outside the image.
    columns: Vec<Range<u64>>,
    /// The same for each line.
    lines: Vec<Range<u64>>,
}

impl<'a> Sampler<'a> {
    /// For a picture whose cells have the width and height `drawn`.
    pub fn new(piece: &Piece<'a>, drawn: (u32, u32)) -> Self {
        let (Framed { bitmap, source, target, cell, .. }, Part { area, from }) =
            (piece.framed, piece.part);
        let across = Axis {
            source: (source.x, source.width),
            target: (target.x, target.width),
            cell: cell.0,
            drawn: drawn.0,
        };
        let down = Axis {
            source: (source.y, source.height),
            target: (target.y, target.height),
            cell: cell.1,
            drawn: drawn.1,
        };
        let (columns, lines) = (across.spans(from.col, area.cols), down.spans(from.row, area.rows));
        Self { bitmap, columns, lines }
    }

    /// The piece's width and height in pixels.
    pub fn extent(&self) -> (usize, usize) {
        (self.columns.len(), self.lines.len())
    }

    /// Red, green, blue and alpha of each pixel in line `y` of the piece.
    pub fn line(&self, y: usize) -> impl Iterator<Item = [u8; 4]> {
        self.columns.iter().map(move |across| self.average(across, &self.lines[y]))
    }

    fn average(&self, across: &Range<u64>, down: &Range<u64>) -> [u8; 4] {
        let (pixels, width) = (self.bitmap.pixels(), self.bitmap.extent().0 as usize);
        let (mut sums, mut opacity) = ([0; 3], 0);
        for (y, height) in shares(down) {
            for (x, breadth) in shares(across) {
                let [color @ .., alpha] = pixels[y * width + x];
                // Weighting by alpha keeps the colour of clear pixels out of the edges.
                let weight = height * breadth * u64::from(alpha);
                opacity += weight;
                sums.iter_mut().zip(color).for_each(|(sum, it)| *sum += weight * u64::from(it));
            }
        }
        if opacity == 0 {
            return [0; 4];
        }
        let area = (across.end - across.start) * (down.end - down.start);
        let [red, green, blue] = sums.map(|sum| ((sum + opacity / 2) / opacity) as u8);
        [red, green, blue, ((opacity + area / 2) / area) as u8]
    }
}

/// The pixels that `span` touches, each with the number of steps that it covers there.
fn shares(span: &Range<u64>) -> impl Iterator<Item = (usize, u64)> {
    let share = |at: u64| span.end.min((at + 1) * STEPS) - span.start.max(at * STEPS);
    (span.start / STEPS..span.end.div_ceil(STEPS)).map(move |at| (at as usize, share(at)))
}

/// One direction of a [`Framed`], as starts and lengths.
struct Axis {
    source: (u32, u32),
    target: (u32, u32),
    /// A cell's length in the terminal's pixels, and in the picture's.
    cell: u32,
    drawn: u32,
}

impl Axis {
    /// What each pixel covers of the bitmap, in `count` of the image's cells from the `first`.
    fn spans(&self, first: u16, count: u16) -> Vec<Range<u64>> {
        let (cell, drawn) = (u64::from(self.cell), u64::from(self.drawn));
        let (start, length) = (u64::from(self.target.0) * drawn, u64::from(self.target.1) * drawn);
        let edge = |pixel: u64| {
            let within = (pixel * cell).saturating_sub(start).min(length);
            u64::from(self.source.0) * STEPS + within * u64::from(self.source.1) * STEPS / length
        };
        let pixels = u64::from(first) * drawn..(u64::from(first) + u64::from(count)) * drawn;
        let span = |pixel: u64| {
            let is_inside = (pixel + 1) * cell > start && pixel * cell < start + length;
            // Where the image is enlarged very much, a pixel covers less than a step.
            if is_inside { edge(pixel)..edge(pixel + 1).max(edge(pixel) + 1) } else { 0..0 }
        };
        pixels.map(span).collect()
    }
}
