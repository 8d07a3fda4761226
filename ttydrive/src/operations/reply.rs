use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::EXEC_TIMEOUT;
use crate::operation::remarks::print_outcome;
use crate::operation::{Awaited, Call, CallSite, Effects, Input, Operation, Period, Printout};
use crate::session::Session;
use crate::{Outcome, Result};

/// Answer a program that needs input with one line, and wait like exec
///
/// In a field, the text replaces what is there. At a menu or buttons, it is the whole label of the
/// item to confirm. Enter is sent only once the screen shows that answer; '' sends Enter alone.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// How long to wait
    #[arg(long)]
    pub timeout: Option<Period>,
    /// Pause this long between the text and Enter
    #[arg(long)]
    pub pace: Option<Period>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub awaited: Awaited,
    /// The line, or - to read it from standard input, which keeps a password out of `ps`
    #[arg(allow_negative_numbers = true)]
    pub text: String,
    /// The reply is given for another caller, whose next wait gets the output too.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_proxy: bool,
}

impl Operation for Reply {
    const NAME: &str = "reply";
    const EXAMPLE: &str = "ttydrive reply yes\npass show deploy | ttydrive reply -";
    const EFFECTS: Effects = Effects::sends(Input::Text).and_passes_on_exit_code();
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", EXEC_TIMEOUT)];
    type Output = Outcome;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.awaited.needle()?;
        site.expand_line(&mut self.text)
    }

    async fn run(self, call: Call<'_>) -> Result<Outcome> {
        let (session, timeout) = (call.session()?, Period::or(self.timeout, EXEC_TIMEOUT));
        let (pace, until) = (Period::or(self.pace, <_>::default()), self.awaited.needle()?);
        let outcome = session.core.reply_awaiting(&self.text, pace, until.as_ref(), timeout).await;
        if self.by_proxy {
            session.core.leave_output_for_others();
        }
        session.remember(outcome)
    }

    fn print(&self, outcome: &Outcome) -> Printout {
        print_outcome(outcome)
    }

    fn text_mut(&mut self) -> Option<&mut String> {
        Some(&mut self.text)
    }

    fn entered(&self) -> String {
        format!("{}\n", self.text)
    }
}

impl Session {
    /// Answers a program that needs input with one line, and waits like [`exec`](Self::exec).
    pub async fn reply(&self, text: &str, timeout: Duration) -> Result<Outcome> {
        self.reply_until(text, Awaited::default(), timeout).await
    }

    /// Like [`reply`](Self::reply), and waits like [`exec_until`](Self::exec_until).
    pub async fn reply_until(
        &self,
        text: &str,
        until: impl Into<Awaited>,
        timeout: Duration,
    ) -> Result<Outcome> {
        let (text, timeout) = (text.to_owned(), Some(timeout.into()));
        self.perform(Reply { text, timeout, awaited: until.into(), ..Reply::default() }).await
    }

    /// Like [`reply`](Self::reply), with a pause of `pace` before the Enter.
    pub async fn reply_paced(
        &self,
        text: &str,
        pace: Duration,
        timeout: Duration,
    ) -> Result<Outcome> {
        let (timeout, pace) = (Some(timeout.into()), Some(pace.into()));
        self.perform(Reply { text: text.to_owned(), timeout, pace, ..Reply::default() }).await
    }
}
