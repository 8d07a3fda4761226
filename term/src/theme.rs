//! The colours that a terminal starts with.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Palette, Result};

/// A palette with a name.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "Written", try_from = "Written")]
pub struct Theme {
    name: String,
    palette: Palette,
    adjusts_contrast: bool,
}

/// A built-in theme's name, or a theme of your own.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Written {
    BuiltIn(String),
    Custom { name: String, palette: Palette },
}

/// Those with a palette of their own: name, foreground, background and the first 16 colours.
const PALETTES: [(&str, u32, u32, [u32; 16]); 5] = [
    (
        "light",
        0x24292f,
        0xfcfcfa,
        [
            0x1b1f24, 0xc93440, 0x2c8a3d, 0xa67405, 0x2a6bd4, 0x9549c2, 0x1a8f9e, 0xc4c9d1,
            0x6e7683, 0xe04b56, 0x37a04b, 0xbd8a0f, 0x4485ea, 0xab62d6, 0x25a4b4, 0xffffff,
        ],
    ),
    (
        "dracula",
        0xf8f8f2,
        0x282a36,
        [
            0x21222c, 0xff5555, 0x50fa7b, 0xf1fa8c, 0xbd93f9, 0xff79c6, 0x8be9fd, 0xf8f8f2,
            0x6272a4, 0xff6e6e, 0x69ff94, 0xffffa5, 0xd6acff, 0xff92df, 0xa4ffff, 0xffffff,
        ],
    ),
    (
        "gruvbox",
        0xebdbb2,
        0x282828,
        [
            0x282828, 0xcc241d, 0x98971a, 0xd79921, 0x458588, 0xb16286, 0x689d6a, 0xa89984,
            0x928374, 0xfb4934, 0xb8bb26, 0xfabd2f, 0x83a598, 0xd3869b, 0x8ec07c, 0xebdbb2,
        ],
    ),
    (
        "nord",
        0xd8dee9,
        0x2e3440,
        [
            0x3b4252, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x88c0d0, 0xe5e9f0,
            0x4c566a, 0xbf616a, 0xa3be8c, 0xebcb8b, 0x81a1c1, 0xb48ead, 0x8fbcbb, 0xeceff4,
        ],
    ),
    (
        "xterm",
        0xe5e5e5,
        0x000000,
        [
            0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
            0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
        ],
    ),
];

impl Theme {
    /// Every built-in theme's name, the default first.
    pub const NAMES: [&str; 7] =
        ["dark", "light", "classic", "dracula", "gruvbox", "nord", "xterm"];

    /// A theme of your own, which is drawn exactly as it is.
    pub fn custom(name: impl Into<String>, palette: Palette) -> Self {
        Self { name: name.into(), palette, adjusts_contrast: false }
    }

    /// The default palette, drawn exactly as it is.
    pub fn classic() -> Self {
        Self::custom("classic", Palette::default())
    }

    /// Its colours.
    pub fn palette(&self) -> &Palette {
        &self.palette
    }

    /// Whether a picture may shade its colours, so that text in any of them can be read on any other.
    pub fn adjusts_contrast(&self) -> bool {
        self.adjusts_contrast
    }
}

impl Default for Theme {
    fn default() -> Self {
        Self { adjusts_contrast: true, ..Self::custom("dark", Palette::default()) }
    }
}

impl fmt::Display for Theme {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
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
        let rgb = |color: u32| [16, 8, 0].map(|shift| (color >> shift) as u8);
        let listed = PALETTES.into_iter().map(|(name, foreground, background, ansi)| {
            let (foreground, background) = (rgb(foreground), rgb(background));
            let palette =
                Palette { foreground, background, cursor: foreground, ansi: ansi.map(rgb) };
            Self { adjusts_contrast: name == "light", ..Self::custom(name, palette) }
        });
        let mut all = [Self::default(), Self::classic()].into_iter().chain(listed);
        all.find(|theme| theme.name.eq_ignore_ascii_case(text)).ok_or_else(|| {
            Error::usage(
                format!("{text:?} is not a theme"),
                format!("choose one of {}", Self::NAMES.join(", ")),
            )
        })
    }
}

impl From<Theme> for Written {
    fn from(theme: Theme) -> Self {
        match theme.name.parse() {
            Ok(built_in) if theme == built_in => Self::BuiltIn(theme.name),
            _ => Self::Custom { name: theme.name, palette: theme.palette },
        }
    }
}

impl TryFrom<Written> for Theme {
    type Error = Error;

    fn try_from(written: Written) -> Result<Self> {
        match written {
            Written::BuiltIn(name) => name.parse(),
            Written::Custom { name, palette } => Ok(Self::custom(name, palette)),
        }
    }
}
