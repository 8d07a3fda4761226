//! Glyphs as pixels, kept from one picture to the next.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::fonts::Outliner;
use super::{Glyph, Layer, Shape, drawn, text};
use crate::color::Rgb;
use crate::metrics::Metrics;

/// How many atlases are kept while nobody draws.
const IDLE_ATLASES: usize = 4;
/// An atlas that grows past this starts afresh.
const ATLAS_BYTES: usize = 4 << 20;
/// A generous guess at what a bitmap, and each of its layers, takes beside the dots.
const OVERHEAD_BYTES: usize = 128;

static IDLE: Mutex<Vec<Atlas>> = Mutex::new(Vec::new());

/// The glyphs of one font size.
pub struct Atlas {
    metrics: Metrics,
    outliner: Outliner,
    /// Plain ASCII in its four styles, found without hashing.
    ascii: Vec<Option<Bitmap>>,
    others: HashMap<Glyph, Bitmap>,
    other_bytes: usize,
}

/// A glyph's pixels.
pub struct Bitmap {
    /// Bottom first, each with its colour unless that is the text's.
    pub layers: Vec<(Option<Rgb>, Vec<Dot>)>,
    pub missing: Vec<char>,
}

/// A pixel that a glyph touches. It lies within the glyph's row, and at most a margin's width to
/// either side of its cells.
pub struct Dot {
    /// Counted from a margin's width left of the cell.
    pub x: u16,
    pub y: u8,
    pub opacity: u8,
}

impl Atlas {
    /// Lends an atlas to `draw`. It is the caller's alone, so threads never wait for one another.
    pub fn with<T>(metrics: Metrics, draw: impl FnOnce(&mut Self) -> T) -> T {
        let idle = || IDLE.lock();
        let kept = idle().extract_if(.., |atlas| atlas.metrics == metrics).next();
        let mut atlas = kept.unwrap_or_else(|| Self::new(metrics));
        let result = draw(&mut atlas);
        let mut idle = idle();
        idle.insert(0, atlas);
        idle.truncate(IDLE_ATLASES);
        result
    }

    fn new(metrics: Metrics) -> Self {
        Self {
            metrics,
            outliner: Outliner::default(),
            ascii: (0..4 * 128).map(|_| None).collect(),
            others: HashMap::new(),
            other_bytes: 0,
        }
    }

    pub fn metrics(&self) -> Metrics {
        self.metrics
    }

    pub fn shape(&mut self, glyph: &Glyph) -> Shape {
        shape(glyph, &self.metrics, &mut self.outliner)
    }

    pub fn bitmap(&mut self, glyph: &Glyph) -> &Bitmap {
        let mut draw = || Bitmap::new(glyph, &self.metrics, &mut self.outliner);
        if let Glyph::Text(cluster) = glyph
            && let Some(byte) = cluster.as_ascii()
        {
            let style = usize::from(cluster.bold) + 2 * usize::from(cluster.italic);
            return self.ascii[style * 128 + usize::from(byte)].get_or_insert_with(draw);
        }
        if self.other_bytes > ATLAS_BYTES {
            (self.others, self.other_bytes) = Default::default();
        }
        self.others.entry(glyph.clone()).or_insert_with(|| {
            let bitmap = draw();
            self.other_bytes += bitmap.bytes();
            bitmap
        })
    }
}

fn shape(glyph: &Glyph, metrics: &Metrics, outliner: &mut Outliner) -> Shape {
    match glyph {
        Glyph::Text(cluster) => text::shape(cluster, metrics, outliner),
        Glyph::Underline(kind) => drawn::underline(*kind, metrics).into(),
        Glyph::Strike => drawn::strike(metrics).into(),
        Glyph::BarCursor => drawn::bar_cursor(metrics).into(),
        Glyph::UnderlineCursor => drawn::underline_cursor(metrics).into(),
    }
}

impl Bitmap {
    fn new(glyph: &Glyph, metrics: &Metrics, outliner: &mut Outliner) -> Self {
        let mut shape = shape(glyph, metrics, outliner);
        shape.shift(metrics.margin, 0.0);
        let room = if let Glyph::Text(cluster) = glyph { cluster.room() } else { 1.0 };
        let width = (room * metrics.cell_width + 2.0 * metrics.margin) as usize;
        let height = metrics.cell_height as usize;
        let layers = shape.layers.iter().map(|layer| (layer.color, dots(layer, width, height)));
        Self { layers: layers.collect(), missing: shape.missing }
    }

    fn bytes(&self) -> usize {
        let layers = self.layers.iter().map(|(_, dots)| dots.capacity() * size_of::<Dot>());
        layers.map(|bytes| bytes + OVERHEAD_BYTES).sum::<usize>() + OVERHEAD_BYTES
    }
}

fn dots(layer: &Layer, width: usize, height: usize) -> Vec<Dot> {
    let mut coverage = vec![0; width * height];
    zeno::Mask::new(&layer.path).size(width as u32, height as u32).render_into(&mut coverage, None);
    let dots = coverage.iter().enumerate().filter_map(|(index, &covered)| {
        let opacity = ((u16::from(covered) * u16::from(layer.opacity) + 127) / 255) as u8;
        (opacity > 0).then(|| Dot { x: (index % width) as u16, y: (index / width) as u8, opacity })
    });
    dots.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::glyph::Cluster;

    #[test]
    fn an_atlas_does_not_grow_past_its_budget() {
        let mut atlas = Atlas::new(Metrics::new(96.0));
        let mut drawn = 0;
        for ch in ('一'..).take(400) {
            let (bold, italic, may_spill) = Default::default();
            let cluster = Cluster {
                ch,
                rest: None,
                wide: true,
                may_spill,
                takes_text_color: false,
                bold,
                italic,
            };
            drawn += atlas.bitmap(&Glyph::Text(cluster)).bytes();
        }
        let kept: usize = atlas.others.values().map(Bitmap::bytes).sum();
        assert!(drawn > ATLAS_BYTES && kept < ATLAS_BYTES, "kept {kept} of {drawn}");
    }

    #[test]
    fn few_atlases_are_kept() {
        (10..20).for_each(|size| Atlas::with(Metrics::new(size as f32), |_| ()));
        assert_eq!(IDLE.lock().len(), IDLE_ATLASES);
    }
}
