//! Colours and attributes, and their names.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

const COLOR_NAMES: [&str; 8] =
    ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

/// A colour as the program chose it, written `red`, `bright-red`, `208`, `#ff8700` or `default`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub enum Color {
    /// The theme's foreground or background.
    #[default]
    Default,
    /// One of the 256 palette entries; the first 16 belong to the theme.
    Indexed(u8),
    /// Red, green and blue.
    Rgb(u8, u8, u8),
}

impl Color {
    /// The default theme's foreground, which is also the answer to a program that asks.
    pub const FOREGROUND: [u8; 3] = [0xd8, 0xdc, 0xe4];
    /// The default theme's background, which is also the answer to a program that asks.
    pub const BACKGROUND: [u8; 3] = [0x16, 0x18, 0x1d];

    /// The default theme's value for a palette entry.
    pub const fn palette(index: u8) -> [u8; 3] {
        const THEME: [u32; 16] = [
            0x23262e, 0xe5606b, 0x7fc66f, 0xe3bb62, 0x4a86e0, 0xc57fe0, 0x4fbfcb, 0xc3c8d2,
            0x666d7c, 0xff8089, 0x9fe48f, 0xffd985, 0x85b9ff, 0xe0a3f5, 0x7adde6, 0xffffff,
        ];
        const CUBE: [u8; 6] = [0, 95, 135, 175, 215, 255];
        match index as usize {
            index @ 0..16 => {
                let [_, red, green, blue] = THEME[index].to_be_bytes();
                [red, green, blue]
            }
            index @ 16..232 => {
                let index = index - 16;
                [CUBE[index / 36], CUBE[index / 6 % 6], CUBE[index % 6]]
            }
            _ => [8 + (index - 232) * 10; 3],
        }
    }
}

impl Color {
    /// Appends its name. A screen may have thousands, for which `write!` is too slow.
    fn push_name(self, text: &mut String) {
        match self {
            Self::Default => *text += "default",
            Self::Indexed(index @ 0..16) => {
                *text += if index < 8 { "" } else { "bright-" };
                *text += COLOR_NAMES[usize::from(index % 8)];
            }
            Self::Indexed(index) => push_number(index.into(), text),
            Self::Rgb(red, green, blue) => {
                let digits = [red, green, blue].into_iter().flat_map(|it| [it / 16, it % 16]);
                text.push('#');
                text.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
            }
        }
    }
}

/// Digit by digit, since copying so short a text costs more than making it.
#[inline]
pub(super) fn push_number(number: u16, text: &mut String) {
    for unit in [10_000, 1000, 100, 10, 1] {
        if number >= unit || unit == 1 {
            text.push(char::from(b'0' + (number / unit % 10) as u8));
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut name = String::new();
        self.push_name(&mut name);
        f.write_str(&name)
    }
}

impl FromStr for Color {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.to_ascii_lowercase();
        let (base, first) = match name.strip_prefix("bright") {
            Some(base) => (base.trim_start_matches(['-', '_']), 8),
            None => (name.as_str(), 0),
        };
        let named = COLOR_NAMES.iter().position(|known| *known == base);
        let hex = name.strip_prefix('#').filter(|digits| digits.len() == 6);
        if name == "default" {
            Ok(Self::Default)
        } else if let Some(index) = named.map(|index| first + index as u8).or(name.parse().ok()) {
            Ok(Self::Indexed(index))
        } else if let Some(Ok(rgb)) = hex.map(|digits| u32::from_str_radix(digits, 16)) {
            let [_, red, green, blue] = rgb.to_be_bytes();
            Ok(Self::Rgb(red, green, blue))
        } else {
            Err(Error::usage(
                format!("{text:?} is not a colour"),
                "write a name such as red or bright-red, 0 to 255, #rrggbb or default",
            ))
        }
    }
}

crate::text_form!(Color);

/// The line under a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Underline {
    #[default]
    None,
    Single,
    Double,
    Curly,
    Dotted,
    Dashed,
}

/// A cell's colours and attributes, written like `fg=red bg=blue bold`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[allow(missing_docs)]
pub struct Style {
    #[serde(skip_serializing_if = "is_default")]
    pub fg: Color,
    #[serde(skip_serializing_if = "is_default")]
    pub bg: Color,
    #[serde(skip_serializing_if = "is_default")]
    pub bold: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub dim: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub italic: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub blink: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub inverse: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub strike: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub underline: Underline,
    /// [`Color::Default`] means the text's colour.
    #[serde(skip_serializing_if = "is_default")]
    pub underline_color: Color,
}

pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Style {
    /// The words that describe what differs from plain text, such as `fg=red` and `bold`.
    pub fn words(&self) -> Vec<String> {
        let mut text = String::new();
        self.push_words(&mut text);
        text.split_whitespace().map(str::to_owned).collect()
    }

    /// Appends each of its [`words`](Self::words) after a space.
    pub(super) fn push_words(&self, text: &mut String) {
        let colors =
            [(" fg=", self.fg), (" bg=", self.bg), (" underline-color=", self.underline_color)];
        for (name, color) in colors {
            if color != Color::Default {
                *text += name;
                color.push_name(text);
            }
        }
        let attributes = [
            (" bold", self.bold),
            (" dim", self.dim),
            (" italic", self.italic),
            (" blink", self.blink),
            (" inverse", self.inverse),
            (" hidden", self.hidden),
            (" strike", self.strike),
        ];
        for (name, is_on) in attributes {
            if is_on {
                *text += name;
            }
        }
        *text += match self.underline {
            Underline::None => return,
            Underline::Single => " underline",
            Underline::Double => " underline=double",
            Underline::Curly => " underline=curly",
            Underline::Dotted => " underline=dotted",
            Underline::Dashed => " underline=dashed",
        };
    }

    /// What can be seen of this style on a space: no text colour or weight, unless a line or
    /// inversion shows the colour.
    #[must_use]
    pub fn on_blank(self) -> Self {
        if self.inverse || self.strike || self.underline != Underline::None {
            Self { bold: false, italic: false, ..self }
        } else {
            Self { bg: self.bg, ..Self::default() }
        }
    }
}

impl fmt::Display for Style {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&if is_default(self) { "plain".to_owned() } else { self.words().join(" ") })
    }
}

impl FromStr for Style {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut style = Self::default();
        for word in text.to_ascii_lowercase().split_whitespace() {
            match word.split_once('=').unwrap_or((word, "")) {
                ("plain", "") => {}
                ("fg", color) => style.fg = color.parse()?,
                ("bg", color) => style.bg = color.parse()?,
                ("underline-color", color) => style.underline_color = color.parse()?,
                ("bold", "") => style.bold = true,
                ("dim", "") => style.dim = true,
                ("italic", "") => style.italic = true,
                ("blink", "") => style.blink = true,
                ("inverse", "") => style.inverse = true,
                ("hidden", "") => style.hidden = true,
                ("strike", "") => style.strike = true,
                ("underline", "" | "single") => style.underline = Underline::Single,
                ("underline", "double") => style.underline = Underline::Double,
                ("underline", "curly") => style.underline = Underline::Curly,
                ("underline", "dotted") => style.underline = Underline::Dotted,
                ("underline", "dashed") => style.underline = Underline::Dashed,
                _ => {
                    return Err(Error::usage(
                        format!("{word:?} is not a style"),
                        "use fg=COLOUR, bg=COLOUR, bold, dim, italic, blink, inverse, hidden, \
                         strike, underline or plain",
                    ));
                }
            }
        }
        Ok(style)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_style_reads_back_from_its_words() {
        for words in ["plain", "fg=bright-red bg=208 bold", "fg=#0a0b0c inverse underline=curly"] {
            assert_eq!(words.parse::<Style>().unwrap().to_string(), words);
        }
        assert_eq!("FG=Red".parse::<Style>().unwrap().fg, Color::Indexed(1));
        assert!("fg=reed".parse::<Style>().unwrap_err().message.contains("reed"));
    }
}
