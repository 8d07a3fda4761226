//! Underlines, strike-through, thin cursors and the placeholder.

use ttydrive_term::Underline;
use zeno::PathBuilder;

use super::{Layer, part};
use crate::metrics::Metrics;

pub fn underline(kind: Underline, metrics: &Metrics) -> Layer {
    let (width, line) = (metrics.cell_width, metrics.line);
    let wanted = metrics.baseline + (metrics.font_size * 0.12).round();
    let top = wanted.min(metrics.cell_height - line);
    // Where a decoration that is three lines high starts.
    let high = (top - line).min(metrics.cell_height - 3.0 * line);
    let mut layer = Layer::default();
    let mut dash = |across, top: f32| layer.rect(across, [top, top + line]);
    match kind {
        Underline::None => {}
        Underline::Single => dash([0.0, width], top),
        Underline::Double => {
            [high, high + 2.0 * line].into_iter().for_each(|y| dash([0.0, width], y))
        }
        Underline::Dotted => {
            let count = (width / (3.0 * line)).round().max(2.0) as usize;
            let starts = (0..count).map(|dot| part(width, dot, count)[0]);
            starts.for_each(|left| dash([left, left + line], top));
        }
        Underline::Dashed => dash([(width / 8.0).round(), (width * 0.78).round()], top),
        Underline::Curly => return wave(high, metrics),
    }
    layer
}

/// One period a cell, three lines high from `top`.
fn wave(top: f32, metrics: &Metrics) -> Layer {
    let (width, thickness) = (metrics.cell_width, metrics.line * 1.2);
    let trough = top + 3.0 * metrics.line - thickness;
    let mut layer = Layer::smooth();
    layer.path.move_to([0.0, trough]);
    for (start, end, down) in [(0.0, width, 0.0), (width, 0.0, thickness)] {
        let x = |fraction: f32| start + (end - start) * fraction;
        let (low, high) = (trough + down, top + down);
        layer.path.line_to([start, low]);
        layer.path.curve_to([x(0.2), low], [x(0.3), high], [x(0.5), high]);
        layer.path.curve_to([x(0.7), high], [x(0.8), low], [end, low]);
    }
    layer.path.close();
    layer
}

fn rectangle(across: [f32; 2], down: [f32; 2]) -> Layer {
    let mut layer = Layer::default();
    layer.rect(across, down);
    layer
}

pub fn strike(metrics: &Metrics) -> Layer {
    let top = metrics.baseline - (metrics.font_size * 0.32).round();
    rectangle([0.0, metrics.cell_width], [top, top + metrics.line])
}

pub fn bar_cursor(metrics: &Metrics) -> Layer {
    rectangle([0.0, 2.0 * metrics.line], [0.0, metrics.cell_height])
}

pub fn underline_cursor(metrics: &Metrics) -> Layer {
    let bottom = metrics.cell_height;
    rectangle([0.0, metrics.cell_width], [bottom - 2.0 * metrics.line, bottom])
}

/// An empty box as high as a capital, in cells that are `width` wide together.
pub fn placeholder(width: f32, metrics: &Metrics) -> Layer {
    let line = metrics.line;
    let (left, right) = (line, width - line);
    let (top, bottom) = (metrics.baseline - (metrics.font_size * 0.8).round(), metrics.baseline);
    let mut layer = rectangle([left, right], [top, bottom]);
    // Wound the other way, this one is a hole.
    layer.rect([right - line, left + line], [top + line, bottom - line]);
    layer
}
