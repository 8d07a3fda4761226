use std::time::Instant;

use serde::{Deserialize, Serialize};
use ttydrive::queue::{Action, Answer, HIDDEN, Question};
use ttydrive::{Outcome, Result, Session, limits};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::outcome::{LastOutcomes, print_outcome};
use crate::report::Printed;
use crate::values::Span;

/// Run one command at a shell's or REPL's prompt, and print its output
///
/// It returns when the prompt is back, the command asks for input, or the time is up. Nothing is
/// typed unless the program is ready.
///
/// The exit code is the command's own; 0 when a REPL is back at its prompt; 122 when a shell
/// command ended with an unknown code; 123 when it needs input; 124 when it is still running; 125
/// for a refusal or an error of ttydrive's.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Exec {
    /// How long to wait; the command keeps running afterwards [default: 30s]
    #[arg(long)]
    pub timeout: Option<Span>,
    /// The command, or - to read it from standard input. Several words are joined with spaces
    #[arg(required = true, allow_negative_numbers = true)]
    #[serde(deserialize_with = "crate::values::one_or_many")]
    pub command: Vec<String>,
    /// The command was kept off the command line, so it is kept out of listings too.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Operation for Exec {
    const NAME: &str = "exec";
    const EXAMPLE: &str = "ttydrive exec 'make test' --timeout 5m";
    type Output = Outcome;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        if let [only] = &mut self.command[..] {
            self.private |= caller.expand(only)?;
        }
        Ok(())
    }

    async fn run(self, call: Call) -> Result<Outcome> {
        let (command, started) = (self.command.join(" "), Instant::now());
        let timeout = Span::or(self.timeout, limits::EXEC_TIMEOUT);
        let mut action =
            call.host.driver.queue().enter(if self.private { HIDDEN } else { &command });
        let session = match call.session() {
            Err(missing) if call.session.is_none() => {
                let chosen =
                    tokio::time::timeout(timeout, choose_session(&call, &mut action)).await;
                chosen.ok().flatten().ok_or(missing)?
            }
            found => found?,
        };
        let outcome =
            session.exec_action(action, &command, timeout.saturating_sub(started.elapsed())).await;
        LastOutcomes::remember(&call, &session, outcome)
    }

    fn print(&self, outcome: Outcome) -> Printed {
        print_outcome(outcome)
    }
}

async fn choose_session(call: &Call, action: &mut Action) -> Option<Session> {
    loop {
        let Answer::Session(name) = action.ask(Question::Session).await? else { return None };
        if let Ok(session) = call.host.driver.session(&name) {
            return Some(session);
        }
    }
}
