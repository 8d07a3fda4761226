//! Blocks, shades, quadrants, sextants and braille.

use zeno::PathBuilder;

use super::{Layer, part};
use crate::color::OPAQUE;
use crate::metrics::Metrics;

/// The filled quarters of each character from `▖`, as bits in reading order.
const QUADRANTS: [usize; 10] = [4, 8, 1, 13, 9, 7, 11, 2, 6, 14];

pub fn block(ch: char, metrics: &Metrics) -> Layer {
    let after = |first: char| ch as usize - first as usize;
    let mut layer = Layer::default();
    // The edges, in eighths of the cell.
    let (across, down) = match ch {
        '▀' => ([0, 8], [0, 4]),
        '▁'..='█' => ([0, 8], [7 - after('▁'), 8]),
        '▉'..='▏' => ([0, 7 - after('▉')], [0, 8]),
        '▐' => ([4, 8], [0, 8]),
        '░'..='▓' => {
            layer.opacity = OPAQUE / 4 * (after('░') as u8 + 1);
            ([0, 8], [0, 8])
        }
        '▔' => ([0, 8], [0, 1]),
        '▕' => ([7, 8], [0, 8]),
        _ => return mosaic(QUADRANTS[after('▖')], 2, metrics),
    };
    layer.rect(eighths(metrics.cell_width, across), eighths(metrics.cell_height, down));
    layer
}

/// Never less than a pixel apart, so that the thinnest block still shows in a small font.
fn eighths(length: f32, edges: [usize; 2]) -> [f32; 2] {
    let [start, end] = edges.map(|edge| part(length, edge, 8)[0]);
    [start.min(length - 1.0), end.max(1.0)]
}

pub fn sextant(index: usize, metrics: &Metrics) -> Layer {
    // Unicode counts in binary, but leaves out the patterns that are blank or a half block.
    mosaic(index + 1 + index / 20, 3, metrics)
}

/// Two columns of `rows` tiles, filled by the `bits` in reading order.
fn mosaic(bits: usize, rows: usize, metrics: &Metrics) -> Layer {
    let mut layer = Layer::default();
    for tile in (0..2 * rows).filter(|tile| bits >> tile & 1 == 1) {
        layer
            .rect(part(metrics.cell_width, tile % 2, 2), part(metrics.cell_height, tile / 2, rows));
    }
    layer
}

/// Dots at an even pitch from cell to cell, since programs plot graphs with them.
pub fn braille(bits: usize, metrics: &Metrics) -> Layer {
    const PLACES: [(usize, usize); 8] =
        [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
    let size = (metrics.cell_width * 0.3).round().max(1.0);
    // Rounding off a dot of a pixel or two would only make it faint.
    let radius = if size > 2.0 { size / 2.0 } else { 0.0 };
    let start = |[from, to]: [f32; 2]| from + ((to - from - size) / 2.0).floor();
    let mut layer = Layer::smooth();
    for (col, row) in (0..8).filter(|dot| bits >> dot & 1 == 1).map(|dot| PLACES[dot]) {
        let left = start(part(metrics.cell_width, col, 2));
        let top = start(part(metrics.cell_height, row, 4));
        let (right, bottom) = (left + size, top + size);
        if radius == 0.0 {
            layer.rect([left, right], [top, bottom]);
            continue;
        }
        layer.path.move_to([left + radius, top]);
        layer.round([right, top], [right, top + radius]);
        layer.round([right, bottom], [left + radius, bottom]);
        layer.round([left, bottom], [left, top + radius]);
        layer.round([left, top], [left + radius, top]);
        layer.path.close();
    }
    layer
}
