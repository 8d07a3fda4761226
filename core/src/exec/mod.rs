//! Running one command at a prompt, and reporting how it went.
//!
//! An `exec` waits for its turn and for a prompt (`ready_check`), delivers the command, waits until
//! the program stops running, and cuts the output from the transcript (`outcome`). A *marked*
//! shell, which reports its prompts and exit codes to us, gets the command through `handover`. Any
//! other program has it typed, by `repl`.

mod blocks;
mod clutter;
mod command_line;
mod cut;
mod echo;
mod exchange;
mod handover;
mod integrate;
mod new_shells;
mod outcome;
mod pieces;
mod question;
mod ready_check;
mod repl;
mod reply;
mod showing;
mod unmarked;
mod until;
mod waits;

use std::time::Duration;

use exchange::ExchangeKind;
pub(crate) use exchange::{Exchange, Reported};
pub(crate) use new_shells::Integration;
pub use outcome::Outcome;
pub(crate) use question::Question;
use tokio::time::Instant;

use crate::profile::OTHER;
use crate::queue::{Action, Answer, Stage};
use crate::ready::timing::PROBE_INTERVAL;
use crate::ready::{Prompt, Readiness};
use crate::session::{SessionState, deadline};
use crate::shell::Phase;
use crate::{DecidedBy, Error, ErrorKind, Needle, Result, Sent, Session, State, hint, limits};

/// The code that shells give to what Ctrl+C has ended.
const INTERRUPTED: i32 = 130;

impl Session {
    /// Runs `command` at the prompt of a shell or REPL, and waits until the prompt is back, the
    /// program asks for input or ends, or `timeout` passes.
    ///
    /// Calls on one session take turns. An error means that the command was not typed, or that
    /// the shell could not take it; it never runs later.
    pub async fn exec(&self, command: &str, timeout: Duration) -> Result<Outcome> {
        self.exec_action(self.0.context.queue.enter(command), command, None, timeout).await
    }

    /// Like [`exec`](Self::exec), for an action that is listed already. It also returns once the
    /// command has printed `until`.
    pub async fn exec_action(
        &self,
        mut action: Action,
        command: &str,
        until: Option<&Needle>,
        timeout: Duration,
    ) -> Result<Outcome> {
        action.advance(Stage::ReadyCheck, self.name());
        let (deadline, command) = (deadline(timeout), checked(command)?);
        let (turn, vouched) = self.take_turn(&mut action, deadline).await?;
        let ready = self.ready_check(&mut action, vouched, deadline).await?;
        let ready = self.mark_before_command(ready, &mut action, deadline).await?;
        action.advance(Stage::Watching, self.name());
        if ready.shell.is_none() {
            let outcome =
                self.exec_at_unmarked_prompt(ready, &command, until, &mut action, deadline).await?;
            return Ok(self.with_found(until, outcome));
        }
        let job_wait = until.and_then(|needle| self.job_wait(&command, needle));
        // The shell is back at once from a command that has nothing for the foreground at its end.
        let until_running =
            until.filter(|_| job_wait.is_none() || !command.trim_end().ends_with('&'));
        self.hand_over(ready, command, deadline).await?;
        let mut readiness =
            self.unless_printed(until_running, self.watch(&mut action, deadline)).await;
        // An interrupt can cut short the hooks that mark the command's end.
        if readiness.may_be_unmarked_prompt && !self.state().typing().is_all_taken() {
            let keyboard = self.0.keyboard.lock().await;
            self.mend_marks().await?;
            drop(keyboard);
            readiness = self.watch(&mut action, deadline).await;
        }
        if *self.state().shells().phase() == Phase::Continuation {
            return Err(self.abandon_incomplete(deadline).await);
        } else if was_stopped_before_start(&self.state()) {
            self.state().exchanges_mut().forget();
            return Err(not_run("it was interrupted before it started"));
        }
        let outcome = self.with_found(until, self.outcome(readiness).await?);
        drop(turn);
        Ok(match job_wait {
            Some(wait) => self.await_job_printing(wait, outcome, (timeout, deadline)).await?,
            None => outcome,
        })
    }

    /// Sends `keys`, and makes `exchange` the current one. If earlier keys have `begun` it, its
    /// output counts from those. The caller holds the keyboard.
    async fn enter(&self, exchange: Exchange, keys: String, begun: Option<Sent>) -> Result<Sent> {
        self.pause(Duration::ZERO).await?;
        let echoed = match exchange.is_command() {
            true if keys.ends_with('\r') => &format!("{}\n", exchange.typed),
            true => &exchange.typed,
            false => &keys,
        };
        let (sent, modes) = self.note_input(keys.as_bytes(), echoed)?;
        // A line counts as one input, however many steps it took to type.
        if keys.ends_with(['\r', '\x04']) {
            let is_secret = sent.secret || begun.is_some_and(|begun| begun.secret);
            self.note_on_timeline(exchange.summary(is_secret));
        }
        let sent = begun.unwrap_or(sent);
        self.state().begin_exchange(exchange, sent, modes);
        self.send_whole(keys).await.map(|()| sent)
    }

    /// Waits until the command that was just typed stops running, or a person says that it has.
    async fn watch(&self, action: &mut Action, deadline: Instant) -> Readiness {
        tokio::select! {
            readiness = self.settle(PROBE_INTERVAL, deadline, |it| it.state != State::Running) => readiness,
            answer = action.answer() => match answer {
                Answer::Ready => self.ready_by_person(),
                _ => Readiness::new(State::Running, DecidedBy::Person),
            },
        }
    }

    fn ready_by_person(&self) -> Readiness {
        let (kernel, mut state) = (self.probe(), self.state());
        let line = state.cursor_line().before;
        Readiness {
            prompt: Some(Prompt { process: kernel.process(), ..Prompt::new(line, &OTHER) }),
            foreground: kernel.names().first().cloned(),
            inputs: state.typing().count,
            kernel,
            ..Readiness::new(State::Ready, DecidedBy::Person)
        }
    }

    /// Takes the shell back to its prompt after a command that it could not finish reading.
    async fn abandon_incomplete(&self, deadline: Instant) -> Error {
        // A signal that comes before the shell is reading again may be lost.
        self.settle(Duration::ZERO, deadline, |readiness| readiness.state != State::Running).await;
        let error = incomplete().with_screen(self.screen().text());
        // If that fails, the session has ended, and the next call says so.
        _ = self.cancel_line().await;
        self.state().exchanges_mut().forget();
        error
    }
}

fn was_stopped_before_start(state: &SessionState) -> bool {
    let Some(exchange) = state.exchange().filter(|it| it.is_command()) else {
        return false;
    };
    let kind = exchange.prompt.as_ref().and_then(|prompt| prompt.marked);
    let run = exchange.run.as_ref().filter(|run| run.started_at.is_none());
    // In other shells a hook marks the start, and the mark is missing also when a hook of the
    // user's fails.
    kind.is_some_and(|kind| kind.profile().is_start_mark_certain)
        && exchange.kind == ExchangeKind::Command
        && run.is_some_and(|run| run.code == Some(INTERRUPTED))
}

fn not_run(cause: &str) -> Error {
    Error::refused(
        format!("the command was not run: {cause}"),
        "run it again if it is still wanted",
    )
}

fn incomplete() -> Error {
    Error::new(
        ErrorKind::Incomplete,
        "the shell finds the command incomplete or malformed; it was not run",
        "look for an unclosed quote, bracket, block or here-document",
    )
}

/// `command` with plain line ends and none at its end, unless a terminal would act on part of it.
fn checked(command: &str) -> Result<String> {
    limits::check_input("the command", command.len())?;
    let command = command.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let is_control = |byte: &u8| byte.is_ascii_control() && !matches!(byte, b'\n' | b'\t');
    if let Some(control) = command.bytes().find(is_control).map(char::from) {
        return Err(Error::usage(
            format!(
                "the command holds the control character {control:?}, which would act as a key"
            ),
            hint![r"write it as an escape such as printf '\033', or send keys with ", Press],
        ));
    }
    Ok(command.trim_end_matches('\n').to_owned())
}
