//! What colours look like: the terminal's own palette, and the program's changes to it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Color;

/// The colours that a terminal starts with, each as red, green and blue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Palette {
    /// Text that has no colour of its own.
    pub foreground: [u8; 3],
    /// What lies behind such text.
    pub background: [u8; 3],
    /// The cursor.
    pub cursor: [u8; 3],
    /// Black, red, green, yellow, blue, magenta, cyan and white, and then their bright forms.
    pub ansi: [[u8; 3]; 16],
}

impl Default for Palette {
    fn default() -> Self {
        Self {
            foreground: Color::FOREGROUND,
            background: Color::BACKGROUND,
            cursor: Color::FOREGROUND,
            ansi: std::array::from_fn(|index| Color::palette(index as u8)),
        }
    }
}

impl Palette {
    /// One of the 256 indexed colours. Those from 16 up are the same in every palette.
    pub fn indexed(&self, index: u8) -> [u8; 3] {
        self.ansi.get(usize::from(index)).copied().unwrap_or(Color::palette(index))
    }
}

/// The colours that the program has changed. As a rule there are none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "ColorsJson", try_from = "ColorsJson")]
pub struct Colors {
    /// The default foreground (OSC 10).
    pub foreground: Option<[u8; 3]>,
    /// The default background (OSC 11).
    pub background: Option<[u8; 3]>,
    /// The cursor (OSC 12).
    pub cursor: Option<[u8; 3]>,
    /// The indexed colours (OSC 4).
    pub indexed: BTreeMap<u8, [u8; 3]>,
}

impl Colors {
    /// Whether the program has changed none.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Each changed colour's name, such as `background`, `red` or `208`, with its value.
    pub fn named(&self) -> impl Iterator<Item = (String, Color)> {
        let defaults = [
            ("foreground", self.foreground),
            ("background", self.background),
            ("cursor", self.cursor),
        ];
        let defaults = defaults.into_iter().filter_map(|(name, rgb)| Some((name.to_owned(), rgb?)));
        let indexed = self.indexed.iter().map(|(at, rgb)| (Color::Indexed(*at).to_string(), *rgb));
        defaults
            .chain(indexed)
            .map(|(name, [red, green, blue])| (name, Color::Rgb(red, green, blue)))
    }
}

/// The colours that the program has changed, as `#rrggbb`. A key is `foreground`, `background`,
/// `cursor`, or an indexed colour such as `red` or `208`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct ColorsJson(BTreeMap<String, Color>);

impl From<Colors> for ColorsJson {
    fn from(colors: Colors) -> Self {
        Self(colors.named().collect())
    }
}

impl TryFrom<ColorsJson> for Colors {
    type Error = String;

    fn try_from(json: ColorsJson) -> Result<Self, String> {
        let mut colors = Self::default();
        for (name, value) in json.0 {
            let Color::Rgb(red, green, blue) = value else {
                return Err(format!("the value of the colour {name:?} is not #rrggbb"));
            };
            let rgb = [red, green, blue];
            match (name.as_str(), name.parse()) {
                ("foreground", _) => colors.foreground = Some(rgb),
                ("background", _) => colors.background = Some(rgb),
                ("cursor", _) => colors.cursor = Some(rgb),
                (_, Ok(Color::Indexed(index))) => _ = colors.indexed.insert(index, rgb),
                _ => return Err(format!("{name:?} is no colour that a program can change")),
            }
        }
        Ok(colors)
    }
}

impl JsonSchema for Colors {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Colors".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ColorsJson::json_schema(generator)
    }
}
