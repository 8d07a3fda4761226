//! The bundled fonts. They are read in place, so one that is never used is never paged in.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{
    DrawSettings, Engine, HintingInstance, HintingOptions, OutlinePen, SmoothMode, Target,
};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use unicode_normalization::char::is_public_assigned;
use zeno::PathBuilder;

use super::Layer;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Font {
    Text { bold: bool, italic: bool },
    MonoSymbols,
    Proportional,
    Cjk,
    Emoji,
    Icons,
    LastResort,
    LastResortUpper,
}

/// A `static` holds each file once, however often the code that names it is inlined.
macro_rules! bundled {
    ($file:literal) => {{
        const BYTES: &[u8] = include_bytes!(concat!("../../fonts/", $file));
        static FONT: [u8; BYTES.len()] = *include_bytes!(concat!("../../fonts/", $file));
        &FONT
    }};
}

impl Font {
    pub fn tables(self) -> FontRef<'static> {
        let file: &[u8] = match self {
            Self::Text { bold: false, italic: false } => bundled!("JetBrainsMono-Regular.ttf"),
            Self::Text { bold: true, italic: false } => bundled!("JetBrainsMono-Bold.ttf"),
            Self::Text { bold: false, italic: true } => bundled!("JetBrainsMono-Italic.ttf"),
            Self::Text { bold: true, italic: true } => bundled!("JetBrainsMono-BoldItalic.ttf"),
            Self::MonoSymbols => bundled!("DejaVuSansMono.ttf"),
            Self::Proportional => bundled!("DejaVuSans.ttf"),
            Self::Cjk => bundled!("wqy-microhei.ttc"),
            Self::Emoji => bundled!("TwemojiMozilla.ttf"),
            Self::Icons => bundled!("SymbolsNerdFontMono-Regular.ttf"),
            Self::LastResort => bundled!("unifont.otf"),
            Self::LastResortUpper => bundled!("unifont_upper.otf"),
        };
        FontRef::from_index(file, 0).expect("the bundled fonts are well formed")
    }

    pub fn is_last_resort(self) -> bool {
        matches!(self, Self::LastResort | Self::LastResortUpper)
    }

    pub fn glyph(self, ch: char) -> Option<GlyphId> {
        // Unifont has a box of its own for each unassigned character, which would go unreported.
        if self.is_last_resort() && !is_public_assigned(ch) {
            return None;
        }
        self.tables().charmap().map(ch).filter(|id| *id != GlyphId::NOTDEF)
    }

    pub fn advance(self, id: GlyphId, size: f32) -> f32 {
        let metrics = self.tables().glyph_metrics(Size::new(size), LocationRef::default());
        metrics.advance_width(id).unwrap_or_default()
    }

    /// The outline with its origin on the baseline, not fitted to pixels.
    pub fn outline(self, id: GlyphId, size: f32) -> Layer {
        self.draw(id, Size::new(size).into())
    }

    fn draw(self, id: GlyphId, settings: DrawSettings) -> Layer {
        let mut layer = Layer::smooth();
        if let Some(glyph) = self.tables().outline_glyphs().get(id) {
            glyph.draw(settings, &mut layer).expect("the bundled fonts are well formed");
        }
        layer
    }
}

/// Makes outlines of one size, with the text font's horizontal edges fitted to pixels.
#[derive(Default)]
pub struct Outliner {
    hinters: Vec<(Font, HintingInstance)>,
}

impl Outliner {
    pub fn outline(&mut self, font: Font, id: GlyphId, size: f32) -> Layer {
        if !matches!(font, Font::Text { .. }) {
            return font.outline(id, size);
        }
        let index =
            self.hinters.iter().position(|(known, _)| *known == font).unwrap_or_else(|| {
                self.hinters.push((font, hinter(font, size)));
                self.hinters.len() - 1
            });
        font.draw(id, DrawSettings::hinted(&self.hinters[index].1, false))
    }
}

fn hinter(font: Font, size: f32) -> HintingInstance {
    let target = Target::Smooth {
        mode: SmoothMode::Normal,
        symmetric_rendering: true,
        preserve_linear_metrics: true,
    };
    let options = HintingOptions { engine: Engine::Interpreter, target };
    let outlines = font.tables().outline_glyphs();
    HintingInstance::new(&outlines, Size::new(size), LocationRef::default(), options)
        .expect("the bundled fonts are well formed")
}

// A font's y axis points up, a picture's down.
impl OutlinePen for Layer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to([x, -y]);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to([x, -y]);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to([x1, -y1], [x, -y]);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.curve_to([x1, -y1], [x2, -y2], [x, -y]);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
