use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::EXEC_TIMEOUT;
use crate::operation::remarks::print_outcome;
use crate::operation::{
    Awaited, Call, CallSite, Effects, Input, Operation, Period, Printout, one_or_many,
};
use crate::session::Session;
use crate::{Error, Outcome, Result, Step, hint};

/// Pick a menu's item by its label, or tick a checklist, and wait like exec
///
/// The selection moves to the item, scrolling if need be, and is confirmed once the screen shows it
/// there. In a checklist, exactly the items named end up ticked. If the selection cannot be seen,
/// or a label fits no item or several, nothing is confirmed.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Choose {
    /// How long to wait
    #[arg(long)]
    pub timeout: Option<Period>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub awaited: Awaited,
    /// The whole label of each item
    #[arg(value_name = "LABEL", allow_negative_numbers = true)]
    #[serde(default, deserialize_with = "one_or_many")]
    pub labels: Vec<String>,
    /// Untick every item of a checklist, and confirm
    #[arg(long)]
    #[serde(default)]
    pub none: bool,
}

impl Operation for Choose {
    const NAME: &str = "choose";
    const EXAMPLE: &str = "ttydrive choose React\nttydrive choose ESLint Prettier";
    const EFFECTS: Effects = Effects::sends(Input::Event).and_passes_on_exit_code();
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", EXEC_TIMEOUT)];
    type Output = Outcome;

    fn prepare(&mut self, _: &CallSite) -> Result<()> {
        if self.none != self.labels.is_empty() {
            return Err(Error::usage(
                "choose takes either labels or none",
                hint!["give an item's label, or to clear a checklist, ", Step::option("none")],
            ));
        }
        self.awaited.needle().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Outcome> {
        let (session, timeout) = (call.session()?, Period::or(self.timeout, EXEC_TIMEOUT));
        let labels: Vec<_> = self.labels.iter().map(String::as_str).collect();
        let until = self.awaited.needle()?;
        session.remember(session.core.choose(&labels, until.as_ref(), timeout).await)
    }

    fn print(&self, outcome: &Outcome) -> Printout {
        print_outcome(outcome)
    }
}

impl Session {
    /// Confirms the menu's item with this label, or ticks exactly these items of a checklist, and
    /// waits like [`exec`](Self::exec).
    pub async fn choose(&self, labels: &[&str], timeout: Duration) -> Result<Outcome> {
        let (none, labels) = (labels.is_empty(), labels.iter().map(ToString::to_string).collect());
        self.perform(Choose { labels, none, timeout: Some(timeout.into()), ..Choose::default() })
            .await
    }
}
