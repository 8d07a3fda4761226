//! Argument types that read the same on the command line and in JSON.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::theme_choice::ThemeChoice;
use crate::backend::Environment;
use crate::render::{RenderOptions, Theme};
use crate::{Error, Result};

/// A length of time, written `500ms`, `30s` or `2m`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Period(pub Duration);

impl Period {
    /// The time that was given, or else `default`.
    pub fn or(period: Option<Self>, default: Duration) -> Duration {
        period.map_or(default, |period| period.0)
    }
}

impl From<Duration> for Period {
    fn from(time: Duration) -> Self {
        Self(time)
    }
}

impl FromStr for Period {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A capital M would be months.
        humantime::parse_duration(&text.to_lowercase()).map(Self).map_err(|_| {
            Error::usage(
                format!("{text:?} is not a duration"),
                "give a unit, as in 500ms, 30s or 2m",
            )
        })
    }
}

impl std::fmt::Display for Period {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        humantime::format_duration(self.0).fmt(f)
    }
}

ttydrive_core::text_form!(Period);

/// An argument or environment value: in JSON a string, or a list of bytes if it is not UTF-8.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "Encoded", from = "Encoded")]
pub struct OsText(pub OsString);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Encoded {
    Text(String),
    Bytes(Vec<u8>),
}

impl From<OsString> for OsText {
    fn from(text: OsString) -> Self {
        Self(text)
    }
}

impl From<&str> for OsText {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<OsText> for Encoded {
    fn from(text: OsText) -> Self {
        text.0.into_string().map_or_else(|raw| Self::Bytes(raw.into_vec()), Self::Text)
    }
}

impl From<Encoded> for OsText {
    fn from(encoded: Encoded) -> Self {
        Self(match encoded {
            Encoded::Text(text) => text.into(),
            Encoded::Bytes(bytes) => OsString::from_vec(bytes),
        })
    }
}

/// Parses a font size. JSON has no infinity, so one would reach the daemon as no size at all.
pub fn font_size(text: &str) -> Result<f32> {
    let size = text.parse().ok().filter(|size: &f32| size.is_finite());
    size.ok_or_else(|| Error::usage(format!("{text:?} is not a font size"), "give a number"))
}

/// The options that draw a picture of a session with the theme `own`, from those that were given.
pub fn render_options(
    theme: Option<&ThemeChoice>,
    own: &Theme,
    font_size: Option<f32>,
) -> Result<RenderOptions> {
    let font_size = font_size.unwrap_or(RenderOptions::default().font_size);
    Ok(RenderOptions { theme: ThemeChoice::or(theme, own)?, font_size })
}

/// A caller's environment. It is shared, since each line of a script may hold it.
pub type Inherited = Arc<[(OsText, OsText)]>;

/// `variables` as a request carries them.
pub fn inherited(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Inherited {
    variables.into_iter().map(|(name, value)| (OsText(name), OsText(value))).collect()
}

/// An environment as the library takes it.
pub fn environment(pairs: Inherited) -> Environment {
    pairs.iter().map(|(name, value)| (name.0.clone(), value.0.clone())).collect()
}

/// Reads a string as a list of one.
pub fn one_or_many<'de, D: serde::Deserializer<'de>>(
    from: D,
) -> std::result::Result<Vec<String>, D::Error> {
    match serde_json::Value::deserialize(from)? {
        serde_json::Value::String(one) => Ok(vec![one]),
        many => serde_json::from_value(many).map_err(serde::de::Error::custom),
    }
}
