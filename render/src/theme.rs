//! The colour themes.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_term::{Color, Error, Result};

use crate::color::{Rgb, pack};

/// A foreground, a background and the first 16 palette entries, known by a name.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Theme(usize);

struct Colors {
    foreground: Rgb,
    background: Rgb,
    palette: [Rgb; 16],
}

/// In the order of [`Theme::NAMES`].
static THEMES: [Colors; Theme::NAMES.len()] = [
    Colors {
        foreground: pack(Color::FOREGROUND),
        background: pack(Color::BACKGROUND),
        palette: {
            let (mut palette, mut index) = ([0; 16], 0);
            while index < palette.len() {
                palette[index] = pack(Color::palette(index as u8));
                index += 1;
            }
            palette
        },
    },
    Colors {
        foreground: 0x24292f,
        background: 0xfcfcfa,
        palette: [
            0x1b1f24, 0xc93440, 0x2c8a3d, 0xa67405, 0x2a6bd4, 0x9549c2, 0x1a8f9e, 0xc4c9d1,
            0x6e7683, 0xe04b56, 0x37a04b, 0xbd8a0f, 0x4485ea, 0xab62d6, 0x25a4b4, 0xffffff,
        ],
    },
    Colors {
        foreground: 0xf8f8f2,
        background: 0x282a36,
        palette: [
            0x21222c, 0xff5555, 0x50fa7b, 0xf1fa8c, 0xbd93f9, 0xff79c6, 0x8be9fd, 0xf8f8f2,
            0x6272a4, 0xff6e6e, 0x69ff94, 0xffffa5, 0xd6acff, 0xff92df, 0xa4ffff, 0xffffff,
        ],
    },
    Colors {
        foreground: 0xebdbb2,
        background: 0x282828,
        palette: [
            0x282828, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xa89984,
            0x928374, 0xfb4934, 0xb8bb26, 0xfabd2f, 0x83a598, 0xd3869b, 0x8ec07c, 0xebdbb2,
        ],
    },
    Colors {
        foreground: 0xd8dee9,
        background: 0x2e3440,
        palette: [
            0x3b4252, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x88c0d0, 0xe5e9f0,
            0x4c566a, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x8fbcbb, 0xeceff4,
        ],
    },
    Colors {
        foreground: 0xe5e5e5,
        background: 0x000000,
        palette: [
            0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
            0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
        ],
    },
];

impl Theme {
    /// Every theme's name, the default first.
    pub const NAMES: [&str; 6] = ["dark", "light", "dracula", "gruvbox", "nord", "xterm"];

    pub(crate) fn foreground(&self) -> Rgb {
        THEMES[self.0].foreground
    }

    pub(crate) fn background(&self) -> Rgb {
        THEMES[self.0].background
    }

    /// The value of `color`, or `default` if the program chose none.
    pub(crate) fn resolve(&self, color: Color, default: Rgb) -> Rgb {
        match color {
            Color::Default => default,
            Color::Indexed(index @ 0..16) => THEMES[self.0].palette[usize::from(index)],
            Color::Indexed(index) => pack(Color::palette(index)),
            Color::Rgb(red, green, blue) => pack([red, green, blue]),
        }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[self.0])
    }
}

impl fmt::Debug for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Theme({self})")
    }
}

impl FromStr for Theme {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let index = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text));
        index.map(Self).ok_or_else(|| {
            Error::usage(
                format!("{text:?} is not a theme"),
                format!("choose one of {}", Self::NAMES.join(", ")),
            )
        })
    }
}

ttydrive_term::text_form!(Theme);
