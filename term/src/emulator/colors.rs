//! The terminal's colours: those it starts with, and those that the program has changed.

use alacritty_terminal::vte::ansi::{NamedColor, Rgb};

use super::Emulator;
use crate::{Colors, Palette};

impl Emulator {
    /// Sets what a program is told when it asks for a colour that it has not changed.
    pub fn set_base_palette(&mut self, palette: Palette) {
        self.palette = palette;
    }

    /// The colour at `index` in alacritty's table, which has the default colours after the 256.
    pub(super) fn color(&self, index: usize) -> Rgb {
        let [r, g, b] = match u8::try_from(index) {
            Ok(index) => self.palette.indexed(index),
            Err(_) if index == NamedColor::Background as usize => self.palette.background,
            Err(_) if index == NamedColor::Cursor as usize => self.palette.cursor,
            Err(_) => self.palette.foreground,
        };
        self.term.colors()[index].unwrap_or(Rgb { r, g, b })
    }

    pub(super) fn changed_colors(&self) -> Colors {
        let changed = |index: usize| self.term.colors()[index].map(|Rgb { r, g, b }| [r, g, b]);
        Colors {
            foreground: changed(NamedColor::Foreground as usize),
            background: changed(NamedColor::Background as usize),
            cursor: changed(NamedColor::Cursor as usize),
            indexed: (0..=255).filter_map(|at| Some((at, changed(at.into())?))).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::spool::NO_STORAGE;
    use crate::stream::Filter;
    use crate::{Screen, Size};

    #[test]
    fn a_changed_colour_hides_the_base_palette_until_it_is_reset() {
        let mut emulator = Emulator::new(Size::new(4, 1), true, NO_STORAGE);
        emulator.set_base_palette(Palette { background: [1, 2, 3], ..Palette::default() });
        let mut send = |output: &str| {
            Filter::default().feed(output.as_bytes(), &mut |token| emulator.apply(&token));
            (String::from_utf8(emulator.take_answers()).unwrap(), emulator.screen())
        };
        let (answer, screen) = send("\x1b]11;#ff0000\x07\x1b]4;9;#000080\x07\x1b]11;?\x07");
        assert_eq!(answer, "\x1b]11;rgb:ffff/0000/0000\x07");
        let json = serde_json::to_value(&screen).unwrap();
        let expected = serde_json::json!({ "background": "#ff0000", "bright-red": "#000080" });
        assert_eq!(json["colors"], expected);
        assert_eq!(serde_json::from_value::<Screen>(json).unwrap(), screen);
        let (answer, screen) = send("\x1b]111\x07\x1b]104\x07\x1b]11;?\x07");
        assert_eq!(answer, "\x1b]11;rgb:0101/0202/0303\x07");
        assert!(screen.colors.is_empty());
    }
}
