//! Outlines, in pixels from the top left corner of a cell.

use zeno::{Bounds, Command, PathBuilder, Point, Transform};

use crate::color::{OPAQUE, Rgb};

/// A glyph as outlines, from which both its pixels and its SVG are made.
#[derive(Default)]
pub struct Shape {
    /// Bottom first.
    pub layers: Vec<Layer>,
    /// The characters for which it holds a placeholder.
    pub missing: Vec<char>,
}

/// An area of one colour, filled by the non-zero rule.
#[derive(Clone)]
pub struct Layer {
    pub path: Vec<Command>,
    /// `None` is the colour of the text.
    pub color: Option<Rgb>,
    pub opacity: u8,
    /// Whether all its edges lie between pixels.
    pub crisp: bool,
}

impl Default for Layer {
    fn default() -> Self {
        Self { path: Vec::new(), color: None, opacity: OPAQUE, crisp: true }
    }
}

impl From<Layer> for Shape {
    fn from(layer: Layer) -> Self {
        Self { layers: vec![layer], missing: Vec::new() }
    }
}

impl Shape {
    /// The box around the ink.
    pub fn bounds(&self) -> Bounds {
        let path: Vec<_> = self.layers.iter().flat_map(|layer| &layer.path).copied().collect();
        zeno::bounds(&path, zeno::Fill::NonZero, None)
    }

    pub fn transform(&mut self, transform: Transform) {
        self.layers.iter_mut().for_each(|layer| layer.transform(transform));
    }

    pub fn shift(&mut self, right: f32, down: f32) {
        self.transform(Transform::translation(right, down));
    }

    /// Lays `other` on top.
    pub fn add(&mut self, other: Self) {
        self.layers.extend(other.layers);
        self.missing.extend(other.missing);
    }
}

impl Layer {
    /// An empty layer for curves and slopes.
    pub fn smooth() -> Self {
        Self { crisp: false, ..Self::default() }
    }

    /// Adds the rectangle between two horizontal and two vertical positions.
    pub fn rect(&mut self, [left, right]: [f32; 2], [top, bottom]: [f32; 2]) {
        self.polygon(&[[left, top], [right, top], [right, bottom], [left, bottom]]);
    }

    pub fn polygon(&mut self, corners: &[[f32; 2]]) {
        self.path.move_to(corners[0]);
        for corner in &corners[1..] {
            self.path.line_to(*corner);
        }
        self.path.close();
    }

    /// Continues the path with a quarter of an ellipse that rounds off `corner` and ends at `end`.
    ///
    /// A true arc would need sines, whose last digits differ between machines.
    pub fn round(&mut self, corner: [f32; 2], end: [f32; 2]) {
        let pull = |from: Point| from + (Point::from(corner) - from) * 0.552_284_8;
        let start = self.path.current_point();
        self.path.curve_to(pull(start), pull(end.into()), end);
    }

    pub fn transform(&mut self, transform: Transform) {
        self.path.iter_mut().for_each(|command| *command = command.transform(&transform));
    }
}
