//! How many cells a piece of text takes.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_segmentation::GraphemeCursor;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

use crate::{Error, Result};

/// How a terminal measures text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Widths {
    /// Each code point by itself, as `wcwidth` and xterm do: 👩‍💻 takes four cells, and ⚠️ one.
    #[default]
    Codepoint,
    /// Each grapheme cluster as a whole, as under mode 2027: both take two.
    Grapheme,
}

impl FromStr for Widths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().as_str() {
            "codepoint" => Ok(Self::Codepoint),
            "grapheme" => Ok(Self::Grapheme),
            _ => Err(Error::usage(
                format!("{text:?} is not a way to measure text"),
                "write codepoint or grapheme",
            )),
        }
    }
}

/// Whether `next` belongs to the grapheme cluster that `before` ends with.
pub fn continues_cluster(before: &str, next: char) -> bool {
    // ASCII joins nothing but a few rare prefixes, and most text can then skip this question.
    if next.is_ascii() {
        return false;
    }
    let text = format!("{before}{next}");
    GraphemeCursor::new(before.len(), text.len(), true).is_boundary(&text, 0) == Ok(false)
}

/// The cells that one cluster takes. What follows its first character can only widen it.
pub fn cluster_width(cluster: &str) -> usize {
    let first = cluster.chars().next().and_then(UnicodeWidthChar::width).unwrap_or(1);
    cluster.width().max(first).clamp(1, 2)
}
