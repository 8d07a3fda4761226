//! The options that make a locator of an operation's text.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Locator, Needle, Result, Scope, Step, hint};

/// Which of a text's matches are meant. By default that is all of them.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Narrowing {
    /// Only where it has this style, such as bold or fg=red. With no text: whatever has it
    #[arg(long, value_name = "WORD", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Vec::is_empty", deserialize_with = "super::one_or_many")]
    pub style: Vec<String>,
    /// Only where it links to this target. With no text: whatever does
    #[arg(long, value_name = "URL", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// Only in a region such as 0,2+40x10, or in the box that is drawn around a text
    #[arg(long, value_name = "REGION|TEXT", help_heading = HEADING)]
    #[arg(value_parser = str::parse::<Scope>)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub within: Option<Scope>,
    /// Only after this text, in reading order
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// Only before this text, in reading order
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// Only on a row with this text
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beside: Option<String>,
    /// Only this one of the matches, from 0
    #[arg(long, value_name = "N", help_heading = HEADING)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nth: Option<usize>,
    /// Only the last match
    #[arg(long, help_heading = HEADING)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub last: bool,
    /// In place of the text: a whole locator, which the other options narrow further.
    #[arg(skip)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub locator: Option<Box<Locator>>,
}

const HEADING: &str = "Which match";

impl Narrowing {
    /// Whether none of the options is given.
    pub(crate) fn is_empty(&self) -> bool {
        let Self { style, link, within, after, before, beside, nth, last, locator } = self;
        [link, after, before, beside].iter().all(|text| text.is_none())
            && (style.is_empty() && within.is_none() && nth.is_none() && !last && locator.is_none())
    }

    /// Like [`applied_to`](Self::applied_to), for a text as it was written.
    pub(crate) fn applied_to_written(
        &self,
        text: Option<&str>,
        is_regex: bool,
    ) -> Result<Option<Locator>> {
        self.applied_to(text.map(|text| Needle::new(text, is_regex)).transpose()?)
    }

    /// The checked locator for an operation's own text, if it has either that or an option.
    pub(crate) fn applied_to(&self, text: Option<Needle>) -> Result<Option<Locator>> {
        let either = |one, other| hint!["give ", Step::option(one), " or ", Step::option(other)];
        let mut locator = match (text, &self.locator) {
            (None, None) if self.is_empty() => return Ok(None),
            _ if self.nth.is_some() && self.last => {
                return Err(Error::usage("only one match can be picked", either("nth", "last")));
            }
            (Some(_), Some(_)) => {
                let message = "there is both a text and a locator";
                return Err(Error::usage(message, either("text", "locator")));
            }
            (Some(text), None) => Locator::text(text),
            (None, given) => given.as_deref().cloned().unwrap_or_default(),
        };
        locator = self.style.iter().fold(locator, |it, words| it.style(words));
        locator = self.link.iter().fold(locator, |it, url| it.link(url));
        locator = self.within.iter().cloned().fold(locator, Locator::within);
        locator = self.after.iter().cloned().fold(locator, Locator::after);
        locator = self.before.iter().cloned().fold(locator, Locator::before);
        locator = self.beside.iter().cloned().fold(locator, Locator::beside);
        locator = self.nth.into_iter().fold(locator, Locator::nth);
        locator = if self.last { locator.last() } else { locator };
        locator.check().map(|()| Some(locator))
    }
}

impl From<Locator> for Narrowing {
    fn from(locator: Locator) -> Self {
        Self { locator: Some(Box::new(locator)), ..Self::default() }
    }
}
