//! Pictures of terminal screens: PNG, SVG and animated GIF, and comparison of pixels.
//!
//! The fonts are bundled and the rasteriser is pinned, so a screen gives the same pixels on every
//! machine.
//!
//! ```
//! use ttydrive_term::{Screen, Size};
//! use ttydrive_render::{RenderOptions, compare, decode_png, encode_png, render};
//!
//! let screen = Screen::blank(Size::new(20, 2));
//! let pixels = render(&screen, &RenderOptions::default())?.pixels;
//! let baseline = decode_png(&encode_png(&pixels))?;
//! assert!(compare(&baseline, &pixels, 0, &[]).is_none());
//! # Ok::<(), ttydrive_term::Error>(())
//! ```

mod color;
mod compare;
mod gif;
mod glyph;
mod images;
mod inks;
mod layout;
mod metrics;
mod palette;
mod png;
mod raster;
mod sketch;
mod stage;
mod strips;
mod svg;

pub use self::compare::{Difference, PixelRect, compare};
pub use self::gif::GifWriter;
pub use self::metrics::{FONT_SIZES, MAX_PIXELS};
pub use self::png::{decode_noted_png, decode_png, encode_noted_png, encode_png};
pub use self::raster::{Rendered, render, render_png};
pub use self::sketch::{Sketch, Sketchbook};
pub use self::stage::{Scene, Stage, Trimmings};
pub use self::svg::svg;
pub use ttydrive_term::Theme;

/// How a screen is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderOptions {
    /// The default colours and the first 16 of the palette.
    pub theme: Theme,
    /// The font's size in pixels, within [`FONT_SIZES`]. The default, 15, makes a cell 9 by 20.
    pub font_size: f32,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { theme: Theme::default(), font_size: 15.0 }
    }
}
