//! Glyphs: what they are, their outlines, and their cached pixels.

mod atlas;
mod drawn;
pub mod emoji;
mod fonts;
mod shape;
mod text;

pub use atlas::Atlas;
pub use drawn::fills_area;
pub use shape::{Layer, Shape};
use ttydrive_term::Underline;

/// Something that is painted in a cell, apart from its colour.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Glyph {
    Text(Cluster),
    Underline(Underline),
    Strike,
    BarCursor,
    UnderlineCursor,
}

/// The characters that are drawn as one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cluster {
    pub ch: char,
    /// Combining marks, or the remainder of an emoji sequence.
    pub rest: Option<Box<str>>,
    /// Whether it has two cells.
    pub wide: bool,
    /// Whether it has one cell, but a symbol too large for that may use the blank one after it.
    pub may_spill: bool,
    /// Whether it has the text's colour even as an emoji.
    pub takes_text_color: bool,
    pub bold: bool,
    pub italic: bool,
}

impl Cluster {
    /// The character, if this is plain ASCII in one cell, as most clusters are.
    pub fn as_ascii(&self) -> Option<u8> {
        (self.ch.is_ascii() && self.rest.is_none() && !self.wide).then_some(self.ch as u8)
    }

    fn rest(&self) -> &str {
        self.rest.as_deref().unwrap_or_default()
    }

    /// How many cells it may paint.
    fn room(&self) -> f32 {
        if self.wide || self.may_spill { 2.0 } else { 1.0 }
    }
}
