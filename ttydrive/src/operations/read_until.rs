use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::ReadTags;

use crate::limits::WAIT_TIMEOUT;
use crate::operation::{Call, CallSite, Effects, Operation, Period, Printout};
use crate::session::Session;
use crate::{Error, Needle, Passage, ReadEnd, Result};

/// Read the output on to the first of several patterns, and print the text before it
///
/// Each session has one reading cursor, which starts at its first output and moves past each match.
/// The text is all that was printed, echo and prompts too, without escape sequences. With no
/// pattern, it reads to the end.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadUntil {
    /// The one that starts first wins, and of two that start together, the first given
    #[arg(value_name = "PATTERN", allow_negative_numbers = true)]
    pub patterns: Vec<Pattern>,
    /// All patterns are regular expressions
    #[arg(long)]
    pub regex: bool,
    /// The end of the program or command ends the read too, and is no failure
    #[arg(long)]
    pub or_end: bool,
    /// So does the timeout
    #[arg(long)]
    pub or_timeout: bool,
    /// How long to wait
    #[arg(long)]
    pub timeout: Option<Period>,
    /// Filled in by a server whose calls can be cancelled after they are answered.
    #[doc(hidden)]
    #[arg(skip)]
    #[schemars(skip)]
    pub tags: ReadTags,
}

/// A text to look for, or a regular expression.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[allow(missing_docs)]
pub enum Pattern {
    Text(String),
    Regex { regex: String },
}

impl From<String> for Pattern {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Pattern {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl ReadUntil {
    fn needles(&self) -> Result<Vec<Needle>> {
        let needle = |pattern: &Pattern| match pattern {
            Pattern::Text(text) | Pattern::Regex { regex: text } if text.is_empty() => {
                Err(Error::usage("a pattern is empty", "give a text, or none to read to the end"))
            }
            Pattern::Text(text) => Needle::new(text, self.regex),
            Pattern::Regex { regex } => Needle::regex(regex),
        };
        self.patterns.iter().map(needle).collect()
    }
}

impl Operation for ReadUntil {
    const NAME: &str = "read-until";
    const EXAMPLE: &str = "ttydrive read-until 'Password:' 'Last login'\nttydrive read-until --regex 'port (\\d+)' --json";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];
    type Output = Passage;

    fn prepare(&mut self, _: &CallSite) -> Result<()> {
        self.needles().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Passage> {
        let ends = [
            (self.or_end || self.patterns.is_empty()).then_some(ReadEnd::End),
            self.or_timeout.then_some(ReadEnd::Timeout),
        ];
        let (accepted, timeout) =
            (Vec::from_iter(ends.into_iter().flatten()), Period::or(self.timeout, WAIT_TIMEOUT));
        call.session()?.core.read_until(&self.needles()?, &accepted, &self.tags, timeout).await
    }

    fn print(&self, passage: &Passage) -> Printout {
        let cut = passage.truncated.then_some("the start of this text is no longer kept");
        Printout::text(&passage.before).notes(cut)
    }
}

impl Session {
    /// Reads the output on from the reading cursor to the first of `patterns`.
    pub async fn read_until(
        &self,
        patterns: impl IntoIterator<Item = impl Into<Pattern>>,
        timeout: Duration,
    ) -> Result<Passage> {
        let patterns = patterns.into_iter().map(Into::into).collect();
        self.perform(ReadUntil { patterns, timeout: Some(timeout.into()), ..<_>::default() }).await
    }
}
