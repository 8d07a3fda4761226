//! Chooses a font for a cluster and fits its outline into the cells.

use skrifa::GlyphId;
use unicode_normalization::char::compose;
use zeno::Transform;

use super::emoji::{self, EMOJI_SELECTOR, TEXT_SELECTOR};
use super::fonts::{Font, Outliner};
use super::{Cluster, Shape, drawn};
use crate::metrics::Metrics;

/// Marks past this many on one character would fall outside its cell or on each other.
const MOST_MARKS: usize = 8;
/// The height of the text font's capitals, in ems.
const CAP_HEIGHT: f32 = 0.73;
const SLANT: f32 = 0.16;

pub fn shape(cluster: &Cluster, metrics: &Metrics, outliner: &mut Outliner) -> Shape {
    let mut setter = Setter { cluster, metrics, outliner };
    let rest = cluster.rest();
    let is_emoji = rest.contains(EMOJI_SELECTOR) || (cluster.wide && !rest.contains(TEXT_SELECTOR));
    if is_emoji
        && let Some(id) = emoji::find(&format!("{}{rest}", cluster.ch))
        && let Some(mut shape) = setter.picture(Font::Emoji, id)
    {
        if cluster.takes_text_color {
            shape.layers.iter_mut().for_each(|layer| layer.color = None);
        }
        return shape;
    }
    // A font's own accented letter looks better than one that is put together here.
    let mut marks = rest.chars().filter(|mark| !is_invisible(*mark)).take(MOST_MARKS).peekable();
    let mut base = cluster.ch;
    while let Some(composed) = marks.peek().and_then(|mark| compose(base, *mark)) {
        base = composed;
        marks.next();
    }
    let mut shape = setter.base(base).unwrap_or_else(|| setter.placeholder(base));
    for mark in marks {
        shape.add(setter.mark(mark, &shape).unwrap_or_else(|| setter.placeholder(mark)));
    }
    shape
}

/// Spaces, and the characters that Unicode says to ignore when drawing.
fn is_invisible(ch: char) -> bool {
    ch.is_whitespace()
        || matches!(ch,
            '\u{34f}' | '\u{61c}' | '\u{115f}'..='\u{1160}' | '\u{17b4}'..='\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{e0000}'..='\u{e0fff}')
}

/// A similar character for a media symbol that programs use as a bullet. Only Unifont, the coarse
/// font of last resort, has the symbol itself.
fn look_alike(ch: char) -> char {
    match ch {
        '⏴' => '◀',
        '⏵' => '▶',
        '⏶' => '▲',
        '⏷' => '▼',
        '⏹' => '■',
        '⏺' => '●',
        _ => ch,
    }
}

struct Setter<'a> {
    cluster: &'a Cluster,
    metrics: &'a Metrics,
    outliner: &'a mut Outliner,
}

impl Setter<'_> {
    /// The width of the cluster's own cells.
    fn width(&self) -> f32 {
        self.metrics.cell_width * if self.cluster.wide { 2.0 } else { 1.0 }
    }

    fn placeholder(&self, ch: char) -> Shape {
        Shape { missing: vec![ch], ..drawn::placeholder(self.width(), self.metrics).into() }
    }

    fn find(&self, ch: char) -> Option<(Font, GlyphId)> {
        use Font::{Cjk, Emoji, Icons, LastResort, LastResortUpper, MonoSymbols, Proportional};
        let text = Font::Text { bold: self.cluster.bold, italic: self.cluster.italic };
        let fonts: &[Font] = match ch {
            '\u{e000}'..='\u{f8ff}' | '\u{f0000}'.. => &[Icons],
            '\u{1f1e6}'..='\u{1f1ff}' => &[Emoji],
            _ if self.cluster.wide => {
                &[Cjk, text, Proportional, Emoji, LastResort, LastResortUpper]
            }
            _ => &[text, MonoSymbols, Proportional, Cjk, LastResort, LastResortUpper, Emoji],
        };
        fonts.iter().find_map(|font| Some((*font, font.glyph(ch)?)))
    }

    fn size(&self, font: Font) -> f32 {
        // At the default size, 15, these come to whole pixels; Unifont is drawn on a grid of 16.
        let at_default = match font {
            Font::Text { .. } | Font::MonoSymbols | Font::Proportional => {
                return self.metrics.font_size;
            }
            Font::Icons => 14.0,
            Font::Cjk | Font::LastResort | Font::LastResortUpper => 16.0,
            Font::Emoji => 17.0,
        };
        self.metrics.font_size * at_default / 15.0
    }

    fn base(&mut self, ch: char) -> Option<Shape> {
        if is_invisible(ch) {
            return Some(Shape::default());
        }
        if let Some(layer) = drawn::character(ch, self.metrics) {
            return Some(layer.into());
        }
        let (font, id) = self.find(look_alike(ch))?;
        if matches!(font, Font::Emoji | Font::Icons) {
            return self.picture(font, id);
        }
        let (size, width) = (self.size(font), self.width());
        let mut shape = Shape::from(self.outliner.outline(font, id, size));
        let advance = font.advance(id, size);
        let is_text_font = matches!(font, Font::Text { .. });
        if is_text_font || advance <= width + 0.5 {
            let left = (width - advance) / 2.0;
            let left = if font.is_last_resort() { left.floor() } else { left };
            shape.shift(left, self.metrics.baseline);
        } else if ch.is_alphabetic() {
            // Squeezed, not shrunk, so that the letters of a word stay the same height.
            let ink = shape.bounds();
            let squeeze = (width / ink.width()).min(1.0);
            let left = (width - (ink.min.x + ink.max.x) * squeeze) / 2.0;
            shape.transform(Transform::new(squeeze, 0.0, 0.0, 1.0, left, self.metrics.baseline));
        } else {
            let ink = shape.bounds();
            self.fit(&mut shape, self.metrics.baseline + (ink.min.y + ink.max.y) / 2.0);
        }
        if !is_text_font && ch.is_alphanumeric() {
            self.imitate_style(&mut shape);
        }
        Some(shape)
    }

    /// An emoji or an icon, level with the capitals.
    fn picture(&self, font: Font, id: GlyphId) -> Option<Shape> {
        let mut shape = match font {
            Font::Emoji => emoji::outline(id, self.size(font))?,
            _ => font.outline(id, self.size(font)).into(),
        };
        self.fit(&mut shape, self.metrics.baseline - self.metrics.font_size * CAP_HEIGHT / 2.0);
        Some(shape)
    }

    /// Shrinks a symbol into the room it has, and puts its centre at the height `middle`.
    fn fit(&self, shape: &mut Shape, middle: f32) {
        let ink = shape.bounds();
        let scale = (self.cluster.room() * self.metrics.cell_width / ink.width()).min(1.0);
        let left = ((self.width() - ink.width() * scale) / 2.0).max(0.0) - ink.min.x * scale;
        let top = middle - (ink.min.y + ink.max.y) / 2.0 * scale;
        shape.transform(Transform::new(scale, 0.0, 0.0, scale, left, top));
    }

    /// Only the text font has bold and italic faces.
    fn imitate_style(&self, shape: &mut Shape) {
        if self.cluster.italic {
            let left = SLANT * self.metrics.cell_height / 2.0;
            shape.transform(Transform::new(1.0, 0.0, -SLANT, 1.0, left, 0.0));
        }
        if self.cluster.bold {
            let (layers, spread) = (shape.layers.clone(), self.metrics.font_size / 24.0);
            shape.shift(spread, 0.0);
            shape.layers.extend(layers);
            shape.shift(-spread / 2.0, 0.0);
        }
    }

    /// A combining mark, clear of what is `under` it as far as the cell allows.
    fn mark(&mut self, mark: char, under: &Shape) -> Option<Shape> {
        let (font, id) = self.find(mark).filter(|(font, _)| *font != Font::Emoji)?;
        let mut shape = Shape::from(self.outliner.outline(font, id, self.size(font)));
        let &Metrics { baseline, font_size, line, .. } = self.metrics;
        shape.shift(0.0, baseline);
        let ink = shape.bounds();
        if font.is_last_resort() {
            // Unifont's marks are already placed, left of the end of the letter.
            shape.shift(self.width(), 0.0);
            return Some(shape);
        }
        let is_above = ink.max.y < baseline - font_size * CAP_HEIGHT / 2.0;
        let overlap = ink.max.y + line - under.bounds().min.y;
        let lift = if is_above && !under.layers.is_empty() { overlap.min(ink.min.y) } else { 0.0 };
        shape.shift((self.width() - ink.min.x - ink.max.x) / 2.0, -lift.max(0.0));
        Some(shape)
    }
}
