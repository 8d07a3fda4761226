//! The separators of powerline prompts and status bars.

use zeno::{PathBuilder, Transform};

use super::Layer;
use super::boxes::{Slope, diagonals};
use crate::metrics::Metrics;

/// The separator `index` places after U+E0B0.
///
/// They come in fours: solid, thin, and then the mirror images of those two.
pub fn separator(index: usize, metrics: &Metrics) -> Layer {
    let (width, height, line) = (metrics.cell_width, metrics.cell_height, metrics.line);
    let (middle, solid) = (height / 2.0, index.is_multiple_of(2));
    let mut layer = Layer::smooth();
    match (index / 4, solid) {
        (0, true) => layer.polygon(&[[0.0, 0.0], [width, middle], [0.0, height]]),
        (0, false) => {
            let inset = line * 1.5;
            layer.polygon(&[
                [0.0, 0.0],
                [width, middle],
                [0.0, height],
                [0.0, height - inset],
                [width - inset * width / middle, middle],
                [0.0, inset],
            ]);
        }
        (1, _) => {
            layer.path.move_to([0.0, 0.0]);
            layer.round([width, 0.0], [width, middle]);
            layer.round([width, height], [0.0, height]);
            if !solid {
                layer.path.line_to([0.0, height - line]);
                layer.round([width - line, height - line], [width - line, middle]);
                layer.round([width - line, line], [0.0, line]);
            }
            layer.path.close();
        }
        (2, true) => layer.polygon(&[[0.0, 0.0], [width, height], [0.0, height]]),
        (2, false) => layer = diagonals(&[Slope::Falling], metrics),
        (_, true) => layer.polygon(&[[0.0, 0.0], [width, 0.0], [0.0, height]]),
        (_, false) => layer = diagonals(&[Slope::Rising], metrics),
    }
    if index % 4 >= 2 {
        layer.transform(Transform::new(-1.0, 0.0, 0.0, 1.0, width, 0.0));
    }
    layer
}
