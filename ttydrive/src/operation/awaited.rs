//! The options with which an operation waits for a text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Needle, Result, Step, hint};

/// A text at which a call returns.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Awaited {
    /// Return once the command has printed this text, and leave it running
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// That text is a regular expression
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regex: bool,
}

impl Awaited {
    /// What to look for, if anything.
    pub fn needle(&self) -> Result<Option<Needle>> {
        match self.until.as_deref() {
            None if !self.regex => Ok(None),
            None | Some("") => Err(Error::usage(
                "there is no text to wait for",
                hint!["give one with ", Step::option("until")],
            )),
            Some(text) => Needle::new(text, self.regex).map(Some),
        }
    }
}

/// A literal text.
impl From<&str> for Awaited {
    fn from(text: &str) -> Self {
        Self { until: Some(text.to_owned()), regex: false }
    }
}

/// An expression's own options, other than those written in it, are lost.
impl From<Needle> for Awaited {
    fn from(needle: Needle) -> Self {
        match needle {
            Needle::Text(text) => Self { until: Some(text), regex: false },
            Needle::Regex(regex) => Self { until: Some(regex.as_str().to_owned()), regex: true },
        }
    }
}
