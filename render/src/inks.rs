//! The colours in which one screen is drawn: a theme's, and those that its program has changed.

use ttydrive_term::{Color, Screen, Style, Theme};

use crate::color::{OPAQUE, Rgb, blend, channels, pack};

const DIM: u8 = OPAQUE * 5 / 8;
/// The ratio of luminances that the Web Content Accessibility Guidelines ask of text.
const READABLE: f32 = 4.5;
/// Programs such as mc and dialog put light text on blue, and their errors on red. The shades that
/// can be read on a dark screen are too light for that, so areas get darker ones.
const RED_AND_BLUE: [Color; 2] = [Color::Indexed(1), Color::Indexed(4)];
const DARKER_AREAS: u8 = OPAQUE / 2;

#[derive(Clone, PartialEq)]
pub struct Inks {
    foreground: Rgb,
    pub background: Rgb,
    /// Without one, the cursor has the colour of the text under it.
    pub cursor: Option<Rgb>,
    indexed: [Rgb; 256],
    pub adjusts_contrast: bool,
}

impl Inks {
    pub fn new(theme: &Theme, screen: &Screen) -> Self {
        let (base, own) = (theme.palette(), &screen.colors);
        let mut indexed = std::array::from_fn(|index| pack(base.indexed(index as u8)));
        for (index, color) in &own.indexed {
            indexed[usize::from(*index)] = pack(*color);
        }
        Self {
            foreground: pack(own.foreground.unwrap_or(base.foreground)),
            background: pack(own.background.unwrap_or(base.background)),
            cursor: own
                .cursor
                .or((base.cursor != base.foreground).then_some(base.cursor))
                .map(pack),
            indexed,
            // A program that sets the palette has chosen its own contrasts.
            adjusts_contrast: theme.adjusts_contrast() && own.indexed.is_empty(),
        }
    }

    /// The value of `color`, or `default` if the program chose none.
    pub fn resolve(&self, color: Color, default: Rgb) -> Rgb {
        match color {
            Color::Default => default,
            Color::Indexed(index) => self.indexed[usize::from(index)],
            Color::Rgb(red, green, blue) => pack([red, green, blue]),
        }
    }

    /// The colours of a cell's glyph and of what lies behind it. A glyph that `is_area`, such as a
    /// block, must match the backgrounds beside it, and is not there to be read.
    pub fn of_cell(&self, style: &Style, is_area: bool) -> (Rgb, Rgb) {
        let (fg, bg) = ((style.fg, self.foreground), (style.bg, self.background));
        let (ink, paper) = if style.inverse { (bg, fg) } else { (fg, bg) };
        let is_ours = |color| matches!(color, Color::Default | Color::Indexed(0..16));
        // Text in the very colour of its background is meant not to show.
        let is_area = is_area || style.fg == style.bg && style.fg != Color::Default;
        let is_adjusted = self.adjusts_contrast && is_ours(ink.0) && is_ours(paper.0);
        let paper = self.of_area(paper);
        let ink = match self.resolve(ink.0, ink.1) {
            _ if is_area => self.of_area(ink),
            ink if is_adjusted => readable(ink, paper),
            ink => ink,
        };
        (if style.dim { blend(paper, ink, DIM) } else { ink }, paper)
    }

    fn of_area(&self, (color, default): (Color, Rgb)) -> Rgb {
        let rgb = self.resolve(color, default);
        if self.adjusts_contrast && RED_AND_BLUE.contains(&color) {
            blend(0, rgb, DARKER_AREAS)
        } else {
            rgb
        }
    }
}

/// `ink`, made just so much lighter or darker that it can be read on `paper`.
fn readable(ink: Rgb, paper: Rgb) -> Rgb {
    let behind = luminance(paper);
    let contrast = |color| luminance(color).max(behind) / luminance(color).min(behind);
    if contrast(ink) >= READABLE {
        return ink;
    }
    let end = if contrast(0xffffff) > contrast(0) { 0xffffff } else { 0 };
    let mut shades = (1..OPAQUE).map(|share| blend(ink, end, share));
    shades.find(|shade| contrast(*shade) >= READABLE).unwrap_or(end)
}

/// With the 0.05 that contrast ratios add for stray light. A polynomial stands in for sRGB's curve,
/// since `powf` may round differently from one machine to the next.
fn luminance(color: Rgb) -> f32 {
    let [red, green, blue] = channels(color).map(|value| {
        let value = f32::from(value) / 255.0;
        value * (0.0125 + value * (0.682 + value * 0.3055))
    });
    0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
}

#[cfg(test)]
mod tests {
    use ttydrive_term::Size;

    use super::*;

    #[test]
    fn any_of_our_colours_can_be_read_on_any_other() {
        let colors = || (0..16).map(Color::Indexed).chain([Color::Default]);
        for name in ["dark", "light"] {
            let inks = Inks::new(&name.parse().unwrap(), &Screen::blank(Size::new(2, 1)));
            for (fg, bg) in colors().flat_map(|fg| colors().map(move |bg| (fg, bg))) {
                let (ink, paper) = inks.of_cell(&Style { fg, bg, ..Style::default() }, false);
                let ratio = luminance(ink) / luminance(paper);
                let is_hidden = fg == bg && fg != Color::Default;
                assert!(
                    if is_hidden { ink == paper } else { ratio.max(1.0 / ratio) >= READABLE },
                    "{fg} on {bg}"
                );
            }
        }
    }
}
