//! Running one command at a prompt, and telling the truth about how it went.

mod cut;
mod exchange;
mod integrate;
mod outcome;
mod reaction;
mod ready_check;
mod repl;
mod reply;

use std::time::Duration;

pub(crate) use exchange::Exchange;
pub use outcome::Outcome;
use tokio::time::Instant;

use crate::backend::{Input, Origin};
use crate::patterns::Dialect;
use crate::queue::{Action, Answer, Stage};
use crate::ready::{PROBE_INTERVAL, Prompt, Verdict};
use crate::session::deadline;
use crate::shell::{Phase, marked_submission};
use crate::{DecidedBy, Error, ErrorKind, Result, Session, State, limits};

/// fish now and then misses a Ctrl+C that comes as it redraws, so it is pressed again.
const INTERRUPTS: usize = 10;
const INTERRUPT_PATIENCE: Duration = Duration::from_secs(1);

impl Session {
    /// Runs `command` at the prompt of a shell or REPL, and waits until the prompt is back, the
    /// program asks for input or ends, or `timeout` passes.
    ///
    /// Calls on one session take turns. An error means that the command was not typed, or that
    /// the shell could not take it; it never runs later.
    pub async fn exec(&self, command: &str, timeout: Duration) -> Result<Outcome> {
        self.exec_action(self.0.context.queue.enter(command), command, timeout).await
    }

    /// Like [`exec`](Self::exec), for an action that is listed already.
    pub async fn exec_action(
        &self,
        mut action: Action,
        command: &str,
        timeout: Duration,
    ) -> Result<Outcome> {
        action.advance(Stage::ReadyCheck, self.name());
        let (deadline, command) = (deadline(timeout), checked(command)?);
        let (_turn, prompt) = self.ready_check(&mut action, deadline).await?;
        action.advance(Stage::Watching, self.name());
        let Some(shell) = prompt.marked else {
            return self.converse(prompt, &command, &mut action, deadline).await;
        };
        // fish runs no hook for an empty line.
        let command = if command.trim().is_empty() { "#".to_owned() } else { command };
        let bracketed = self.modes().bracketed_paste;
        let submission = marked_submission(shell, &command, bracketed, &self.record().shell);
        let is_comment =
            command.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with('#'));
        let exchange = Exchange { is_comment, ..Exchange::at(Some(prompt), &command) };
        self.enter(exchange, submission.keys, Some(submission.continues)).await?;
        let verdict = self.watch(&mut action, deadline).await;
        if self.record().shell.phase == Phase::Continuation {
            return Err(self.abandon_incomplete(deadline).await);
        }
        self.outcome(verdict).await
    }

    /// Waits until a prompt is back, and collects the result of the last `exec` or `reply`.
    ///
    /// If a command that was left running asks for input, that ends the wait too, with the state
    /// [`State::NeedsInput`].
    pub async fn wait_ready(&self, timeout: Duration) -> Result<Outcome> {
        let left_running = {
            let record = self.record();
            record
                .exchange
                .as_ref()
                .is_some_and(|it| it.left_running_at == Some(record.typing.count))
        };
        let accept = |it: &Verdict| {
            it.state == State::Ready || left_running && it.state == State::NeedsInput
        };
        let verdict = self.settle(Duration::ZERO, deadline(timeout), accept).await;
        if accept(&verdict) {
            return self.outcome(verdict).await;
        }
        if let Err(ended) = { self.record().check_alive() } {
            let unmet =
                || Error { kind: ErrorKind::Unmet, ..ended }.with_screen(self.screen().text());
            return Err(self.failure_at_end().unwrap_or_else(unmet));
        }
        Err(self
            .timed_out(&format!("a prompt; {} is {}", verdict.subject(), verdict.state), timeout))
    }

    /// Sends `keys` as the start of `exchange`. `marked` is `Some` for a command at a marked prompt,
    /// and says whether it spans lines.
    async fn enter(
        &self,
        mut exchange: Exchange,
        mut keys: String,
        marked: Option<bool>,
    ) -> Result<()> {
        // A long text goes out in pieces, and must not be left half typed if the caller goes away.
        let is_long = keys.len() > 1024;
        let session = self.clone();
        let send = async move {
            let _keyboard = session.0.keyboard.lock().await;
            session.pause(Duration::ZERO).await?;
            if !exchange.is_reply
                && let Some(key) = session.key_to_drop_an_answer()
            {
                keys.insert(0, key);
            }
            let echoed = if exchange.is_reply { &keys } else { &format!("{}\n", exchange.typed) };
            let (sent, modes) = session.note_input(keys.as_bytes(), echoed)?;
            {
                let mut record = session.record();
                record.full_screen_left_on |=
                    !exchange.is_reply && record.emulator.is_full_screen();
                exchange.begin(sent, modes, &record);
                record.exchange = Some(exchange);
                if let Some(continues) = marked {
                    record.shell.command_entered(continues);
                    record.typing.dirty = false;
                }
            }
            session.0.control.send(Input { bytes: keys.as_bytes(), origin: Origin::Raw }).await
        };
        if is_long { tokio::spawn(send).await.unwrap_or(Ok(())) } else { send.await }
    }

    /// With no line editor, an answer that came before the prompt stays in the kernel, unseen.
    fn key_to_drop_an_answer(&self) -> Option<char> {
        if !self.record().typing.after_query {
            return None;
        }
        self.line_modes()?.kill_key
    }

    /// Waits until the command that was just typed stops running, or a person says that it has.
    async fn watch(&self, action: &mut Action, deadline: Instant) -> Verdict {
        tokio::select! {
            verdict = self.settle(PROBE_INTERVAL, deadline, |it| it.state != State::Running) => verdict,
            answer = action.answer() => match answer {
                Answer::Ready => self.ready_by_person(),
                _ => Verdict::new(State::Running, DecidedBy::Person),
            },
        }
    }

    fn ready_by_person(&self) -> Verdict {
        let program = self.probe().program;
        let line = self.record().emulator.cursor_line().before;
        let prompt =
            Prompt { pid: program.as_ref().map(|it| it.pid), ..Prompt::new(line, Dialect::Lines) };
        Verdict {
            prompt: Some(prompt),
            foreground: program.map(|mut program| program.names.remove(0)),
            ..Verdict::new(State::Ready, DecidedBy::Person)
        }
    }

    /// Takes the shell back to its prompt after a command that it could not finish reading.
    async fn abandon_incomplete(&self, deadline: Instant) -> Error {
        // A signal that comes before the shell is reading again may be lost.
        self.settle(Duration::ZERO, deadline, |verdict| verdict.state != State::Running).await;
        let screen = self.screen().text();
        let ran = self.record().shell.run.started_at.is_some();
        self.record().shell.abandon();
        let is_clear = |it: &Verdict| {
            it.prompt.as_ref().is_some_and(|it| it.marked.is_some() && !it.half_typed)
        };
        for _ in 0..INTERRUPTS {
            let again = self::deadline(INTERRUPT_PATIENCE);
            if self.interrupt().await.is_err()
                || is_clear(&self.settle(Duration::ZERO, again, is_clear).await)
            {
                break;
            }
        }
        self.record().exchange = None;
        let effect =
            if ran { "its first lines ran, and the rest was dropped" } else { "it was not run" };
        Error::new(
            ErrorKind::Incomplete,
            format!("the shell finds the command incomplete or malformed; {effect}"),
            "look for an unclosed quote, bracket, block or here-document",
        )
        .with_screen(screen)
    }
}

impl Verdict {
    /// The foreground process, as the subject of a sentence.
    fn subject(&self) -> &str {
        self.foreground.as_deref().unwrap_or("the program")
    }
}

/// `command` with plain line ends and none at its end, unless a terminal would act on part of it.
fn checked(command: &str) -> Result<String> {
    limits::check_input("the command", command.len())?;
    let command = command.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    if let Some(control) =
        command.chars().find(|ch| ch.is_ascii_control() && !matches!(ch, '\n' | '\t'))
    {
        return Err(Error::usage(
            format!(
                "the command holds the control character {control:?}, which would act as a key"
            ),
            r"write it as an escape such as printf '\033', or send keys with `press`",
        ));
    }
    Ok(command.trim_end_matches('\n').to_owned())
}
