//! What typing, pasting, keys and the mouse can wait for afterwards.

use std::ops::Deref;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::{Before, Session};

use super::{Awaited, Period, Printout};
use crate::limits::WAIT_TIMEOUT;
use crate::{Needle, Result, Sent};

/// What to wait for after an input. By default that is nothing.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Reaction {
    /// Wait for the program's reaction, and print the screen. --until does so too
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub screen: bool,
    /// Wait until the input has brought about this text. Its echo and older text do not count
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// That text is a regular expression
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub regex: bool,
    /// How long to wait for a text
    #[arg(long)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<Period>,
}

/// The receipt for an input, and the reaction if that was waited for.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Reacted {
    #[allow(missing_docs)]
    #[serde(flatten)]
    pub sent: Sent,
    /// The text that matched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub found: Option<String>,
    /// The screen's text afterwards.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
}

impl Reaction {
    pub(crate) const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];

    /// A wait for the screen to settle.
    pub fn screen() -> Self {
        Self { screen: true, ..Self::default() }
    }

    /// A wait for a text that the input brings about.
    pub fn until(text: impl Into<Awaited>) -> Self {
        let Awaited { until, regex } = text.into();
        Self { until, regex, ..Self::default() }
    }

    /// The same wait, for at most `timeout`.
    #[must_use]
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout.into()), ..self }
    }

    // serde cannot flatten an `Awaited` into what is itself flattened into a strict request.
    pub(crate) fn needle(&self) -> Result<Option<Needle>> {
        Awaited { until: self.until.clone(), regex: self.regex }.needle()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.needle().map(drop)
    }

    /// Has `send` send its input, which enters `typed`, and then waits.
    pub(crate) async fn to(
        &self,
        session: &Session,
        typed: impl FnOnce() -> String,
        send: impl Future<Output = Result<Sent>>,
    ) -> Result<Reacted> {
        let before = match self.needle()? {
            Some(needle) => Some(session.before_input(&needle, &typed()).await?),
            None => None,
        };
        let sent = send.await?;
        if before.is_none() && !self.screen {
            return Ok(Reacted { sent, found: None, screen: None });
        }
        // A caller who took the whole call for failed would send its input twice.
        let found = self
            .after(session, before)
            .await
            .map_err(|error| error.prefixed("the input was sent, but then: "))?;
        Ok(Reacted { sent, found, screen: Some(session.screen().text()) })
    }

    /// Waits for the reaction to what was sent since `before`. Returns the text that matched.
    pub(crate) async fn after(
        &self,
        session: &Session,
        before: Option<Before>,
    ) -> Result<Option<String>> {
        let timeout = Period::or(self.timeout, WAIT_TIMEOUT);
        let found = match self.needle()?.zip(before) {
            Some((needle, before)) => {
                Some(session.wait_brought_about(&needle, before, timeout).await?)
            }
            None => None,
        };
        session.await_reaction(found.is_some()).await.map(|()| found)
    }
}

impl Reacted {
    pub(crate) fn print(&self) -> Printout {
        Printout::lines(self.screen.clone().unwrap_or_default())
    }
}

impl Deref for Reacted {
    type Target = Sent;

    fn deref(&self) -> &Sent {
        &self.sent
    }
}
