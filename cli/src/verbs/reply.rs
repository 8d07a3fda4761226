use serde::{Deserialize, Serialize};
use ttydrive::{Outcome, Result, limits};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::outcome::{LastOutcomes, print_outcome};
use crate::report::Printed;
use crate::values::Span;

/// Answer a program that needs input with one line, and wait like exec
///
/// In a field, the text replaces what is there. At a menu or buttons, it is the whole label of the
/// item to confirm. Enter is sent only once the screen shows that answer; '' sends Enter alone.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// How long to wait [default: 30s]
    #[arg(long)]
    pub timeout: Option<Span>,
    /// Pause this long between the text and Enter
    #[arg(long)]
    pub pace: Option<Span>,
    /// The line, or - to read it from standard input, which keeps a password out of `ps`
    #[arg(allow_negative_numbers = true)]
    pub text: String,
}

impl Operation for Reply {
    const NAME: &str = "reply";
    const EXAMPLE: &str = "ttydrive reply yes\npass show deploy | ttydrive reply -";
    type Output = Outcome;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        caller.expand_line(&mut self.text)
    }

    async fn run(self, call: Call) -> Result<Outcome> {
        let (session, timeout) = (call.session()?, Span::or(self.timeout, limits::EXEC_TIMEOUT));
        let outcome =
            session.reply_paced(&self.text, Span::or(self.pace, <_>::default()), timeout).await;
        LastOutcomes::remember(&call, &session, outcome)
    }

    fn print(&self, outcome: Outcome) -> Printed {
        print_outcome(outcome)
    }
}
