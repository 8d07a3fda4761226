use std::collections::HashMap;
use std::time::Instant;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use ttydrive::queue::{Action, Answer, Question};
use ttydrive::{DecidedBy, Outcome, Result, Session, State, limits};

use crate::caller::Caller;
use crate::host::{Call, Host};
use crate::operation::Operation;
use crate::report::{self, Printed};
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
}

impl Operation for Exec {
    const NAME: &str = "exec";
    const EXAMPLE: &str = "ttydrive exec 'make test' --timeout 5m";
    type Output = Outcome;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        if let [only] = &mut self.command[..] {
            caller.expand(only)?;
        }
        Ok(())
    }

    async fn run(self, call: Call) -> Result<Outcome> {
        let (command, started) = (self.command.join(" "), Instant::now());
        let timeout = Span::or(self.timeout, limits::EXEC_TIMEOUT);
        let mut action = call.host.driver.queue().enter(&command);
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

/// The result of each session's last command, for `expect`, by the session's name and id.
#[derive(Default)]
pub struct LastOutcomes(Mutex<HashMap<String, (u64, Outcome)>>);

impl LastOutcomes {
    /// A failed command leaves no result, so that an older one is not taken for it.
    pub fn remember(call: &Call, session: &Session, outcome: Result<Outcome>) -> Result<Outcome> {
        let all = call.host.shared::<Self>();
        match &outcome {
            Ok(outcome) => {
                all.0.lock().insert(session.name().to_owned(), (session.id(), outcome.clone()))
            }
            Err(_) => all.0.lock().remove(session.name()),
        };
        outcome
    }

    pub fn of(call: &Call, session: &Session) -> Option<Outcome> {
        let (id, outcome) = call.host.shared::<Self>().0.lock().get(session.name()).cloned()?;
        (id == session.id()).then_some(outcome)
    }

    pub fn forget(host: &Host, name: &str) {
        host.shared::<Self>().0.lock().remove(name);
    }
}

/// What a person should know of an outcome besides its output, and the next step.
pub fn remarks(outcome: &Outcome) -> Vec<String> {
    let subject = outcome.foreground.as_deref().unwrap_or("the program");
    let state = match outcome.state {
        State::NeedsInput if outcome.secret => {
            Some(format!("{subject} asks for a password; answer with `reply -`"))
        }
        State::NeedsInput => {
            Some(format!("{subject} needs input; use `reply`, `press` or `interrupt`"))
        }
        State::Running if outcome.decided_by == DecidedBy::Unknown => Some(format!(
            "cannot tell whether {subject} is working or waiting; use `wait ready`, `reply` or `interrupt`"
        )),
        State::Running => {
            Some(format!("{subject} is still running; use `wait ready` or `interrupt`"))
        }
        State::Exited => Some("the session's program has exited".to_owned()),
        State::Ready if outcome.code_unknown => Some(
            "the command ended, but its exit code is unknown; `integrate` makes codes exact"
                .to_owned(),
        ),
        State::Ready => None,
    };
    let cut = outcome.truncated.then(|| match outcome.dropped {
        0 if outcome.capped => super::output::CAPPED.to_owned(),
        0 => "some of the output went unseen".to_owned(),
        dropped => format!("the first {dropped} bytes of output are no longer kept"),
    });
    let unsent = (outcome.unsent_lines > 0)
        .then(|| format!("the last {} lines were not typed", outcome.unsent_lines));
    [cut, unsent, outcome.warning.clone(), state].into_iter().flatten().collect()
}

pub fn print_outcome(outcome: Outcome) -> Printed {
    let code = match (outcome.state, outcome.exit_code) {
        (State::NeedsInput, _) => report::NEEDS_INPUT,
        (State::Running, _) => report::STILL_RUNNING,
        (_, Some(code)) => u8::try_from(code).unwrap_or(u8::MAX),
        _ if outcome.code_unknown => report::CODE_UNKNOWN,
        _ => 0,
    };
    let remarks = remarks(&outcome);
    let mut printed = Printed::text(outcome.output).code(code);
    printed.stderr = outcome.screen.map(|screen| screen + "\n").unwrap_or_default();
    remarks.iter().fold(printed, |printed, remark| printed.note(report::printable(remark)))
}
