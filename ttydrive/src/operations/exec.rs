use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::EXEC_TIMEOUT;
use crate::operation::remarks::print_outcome;
use crate::operation::{Awaited, Call, CallSite, Effects, Input, Operation, Period, Printout};
use crate::queue::{Action, Answer, HIDDEN, Question};
use crate::session::Session;
use crate::{Outcome, Result, State};

/// Run one command at a shell's or REPL's prompt, and print its output
///
/// It returns when the prompt is back, the command asks for input, or the time is up. Nothing is
/// typed unless the program is ready.
///
/// The exit code is the command's own; 0 when a REPL is back at its prompt; 122 when a shell
/// command ended with an unknown code, or lines were left untyped; 123 when it needs input; 124 when
/// it is still running; 125 for a refusal or an error of ttydrive's. With --until it is 0 once the text has been printed,
/// which leaves the command running, and 121 if the command ends first.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exec {
    /// How long to wait; the command keeps running afterwards
    #[arg(long)]
    pub timeout: Option<Period>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub awaited: Awaited,
    /// The command, or - to read it from standard input. Several words are joined with spaces
    #[arg(required = true, allow_negative_numbers = true)]
    #[serde(deserialize_with = "crate::operation::values::one_or_many")]
    pub command: Vec<String>,
    /// The command was kept off the command line, so it is kept out of listings too.
    #[arg(skip)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Operation for Exec {
    const NAME: &str = "exec";
    const EXAMPLE: &str =
        "ttydrive exec 'make test' --timeout 5m\nttydrive exec 'npm start' --until listening";
    const EFFECTS: Effects = Effects::sends(Input::Command).and_passes_on_exit_code();
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", EXEC_TIMEOUT)];
    type Output = Outcome;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        if let [only] = &mut self.command[..] {
            self.private |= site.expand(only)?;
        }
        self.awaited.needle().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Outcome> {
        let (command, started) = (self.command.join(" "), Instant::now());
        let timeout = Period::or(self.timeout, EXEC_TIMEOUT);
        let until = self.awaited.needle()?;
        let mut action = call.queue().enter(if self.private { HIDDEN } else { &command });
        let session = match call.session() {
            Err(missing) if call.chosen_name().is_none() => {
                let chosen = tokio::time::timeout(timeout, choose_session(call, &mut action)).await;
                chosen.ok().flatten().ok_or(missing)?
            }
            found => found?,
        };
        let left = timeout.saturating_sub(started.elapsed());
        let outcome = session.exec_action(action, &command, until.as_ref(), left).await;
        // It is called for the exit code, unlike an input that happens to end the program.
        if outcome.as_ref().is_ok_and(|it| it.state == State::Exited) {
            session.foresee_exit();
        }
        session.remember(outcome)
    }

    fn command_words(&self) -> &[String] {
        &self.command
    }

    fn conceal(&mut self) {
        if self.private {
            self.command = vec![HIDDEN.to_owned()];
        }
    }

    fn print(&self, outcome: &Outcome) -> Printout {
        print_outcome(outcome)
    }
}

/// Asks a person who attends the queue which session is meant.
async fn choose_session(call: Call<'_>, action: &mut Action) -> Option<Session> {
    loop {
        let Answer::Session(name) = action.ask(Question::Session).await? else { return None };
        if let Ok(session) = call.driver().ok()?.session(&name) {
            return Some(session);
        }
    }
}

impl Session {
    /// Runs `command` at the prompt of a shell or REPL. It returns when the prompt is back, the
    /// command asks for input, or `timeout` has passed, after which the command keeps running.
    pub async fn exec(&self, command: &str, timeout: Duration) -> Result<Outcome> {
        let (command, timeout) = (vec![command.to_owned()], Some(timeout.into()));
        self.perform(Exec { command, timeout, ..Exec::default() }).await
    }

    /// Like [`exec`](Self::exec), and also returns once the command has printed `until`, leaving it
    /// running. [`Outcome::found`] says whether it has.
    pub async fn exec_until(
        &self,
        command: &str,
        until: impl Into<Awaited>,
        timeout: Duration,
    ) -> Result<Outcome> {
        let (command, timeout) = (vec![command.to_owned()], Some(timeout.into()));
        self.perform(Exec { command, timeout, awaited: until.into(), private: false }).await
    }
}
