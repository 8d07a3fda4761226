//! The terminal's colours: those it starts with, and those that the program has changed.

use super::Emulator;
use crate::Palette;

impl Emulator {
    /// Sets what a program is told when it asks for a colour that it has not changed.
    pub fn set_base_palette(&mut self, palette: Palette) {
        self.palette = palette;
    }

    /// Takes the OSC with this `number`, which sets, resets or asks for colours. The parser would
    /// lose all but the first seven colours of one.
    pub(super) fn color_command(&mut self, number: u16, text: &str, end: &str) {
        let mut words = text.split(';');
        match number {
            4 => {
                while let (Some(Ok(index)), Some(word)) =
                    (words.next().map(str::parse), words.next())
                {
                    if word == "?" {
                        let changed = self.colors.indexed.get(&index).copied();
                        let rgb = changed.unwrap_or(self.palette.indexed(index));
                        self.answer_color(&format!("4;{index}"), rgb, end);
                    } else if let Some(rgb) = parse_color(word) {
                        self.colors.indexed.insert(index, rgb);
                    }
                }
            }
            104 if text.is_empty() => self.colors.indexed.clear(),
            104 => words.flat_map(str::parse).for_each(|at| _ = self.colors.indexed.remove(&at)),
            110.. => *self.default_color(number - 100).0 = None,
            // Each further word is for the colour with the next number.
            _ => {
                for (number, word) in (number..=12).zip(words) {
                    let (changed, base) = self.default_color(number);
                    *changed = parse_color(word).or(*changed);
                    if let ("?", rgb) = (word, changed.unwrap_or(base)) {
                        self.answer_color(&number.to_string(), rgb, end);
                    }
                }
            }
        }
    }

    /// The program's value and the palette's for the colour of OSC 10, 11 or 12.
    fn default_color(&mut self, number: u16) -> (&mut Option<[u8; 3]>, [u8; 3]) {
        match number {
            10 => (&mut self.colors.foreground, self.palette.foreground),
            11 => (&mut self.colors.background, self.palette.background),
            _ => (&mut self.colors.cursor, self.palette.cursor),
        }
    }

    fn answer_color(&mut self, name: &str, rgb: [u8; 3], end: &str) {
        let [red, green, blue] = rgb.map(|part| u16::from(part) * 0x101);
        self.answer(&format!("\x1b]{name};rgb:{red:04x}/{green:04x}/{blue:04x}{end}"));
    }
}

/// Reads X11's `rgb:R/G/B` and `#RGB`, with one to four hexadecimal digits for each part.
fn parse_color(text: &str) -> Option<[u8; 3]> {
    let (parts, is_scaled): (Vec<&[u8]>, _) = match text.strip_prefix("rgb:") {
        Some(parts) => (parts.split('/').map(str::as_bytes).collect(), true),
        None => {
            let digits = text.strip_prefix('#').filter(|it| it.len() % 3 == 0)?.as_bytes();
            (digits.chunks((digits.len() / 3).max(1)).collect(), false)
        }
    };
    let part = |digits: &[u8]| {
        let digit = |at: usize| char::from(digits[at]).to_digit(16);
        if digits.is_empty() || digits.len() > 4 || !digits.iter().all(u8::is_ascii_hexdigit) {
            return None;
        }
        // A single digit `f` means `ff` in the first form and `f0` in the second.
        let low = if digits.len() > 1 { digit(1)? } else { digit(0)? * u32::from(is_scaled) };
        Some((digit(0)? * 16 + low) as u8)
    };
    let [red, green, blue] = parts[..] else { return None };
    Some([part(red)?, part(green)?, part(blue)?])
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
