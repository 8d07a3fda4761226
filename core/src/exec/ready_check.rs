//! What an `exec` goes through before anything is typed.

use std::time::Duration;

use tokio::sync::MutexGuard;
use tokio::time::{Instant, sleep_until};

use crate::patterns::Dialect;
use crate::queue::{Action, Answer, Question};
use crate::ready::{Prompt, Verdict};
use crate::{DecidedBy, Error, ErrorKind, Result, Session, State};

/// How long a program that was just started may take to show its first prompt, if its prompts are
/// not known. One whose prompts are known may take until the timeout.
const STARTING: Duration = Duration::from_secs(3);
/// How long a prompt is waited for after a key, which may have been the one that brings it back.
const AFTER_INPUT: Duration = Duration::from_millis(500);
/// A shell with no line editor may have read a terminal's answer already, beyond the reach of the
/// kill key. Alone this is a comment, which keeps `$?` as Ctrl+C would not. Joined to an answer it
/// is a syntax error, so none of the line runs.
const DROP_ANSWER: &str = "#) dropping unread input\r";

impl Session {
    /// Waits for this action's turn and for a prompt with nothing typed at it.
    pub(super) async fn ready_check(
        &self,
        action: &mut Action,
        deadline: Instant,
    ) -> Result<(MutexGuard<'_, ()>, Prompt)> {
        let mut vouched = false;
        let turn = self.0.turn.lock();
        tokio::pin!(turn);
        let turn = loop {
            tokio::select! {
                biased;
                turn = &mut turn => break turn,
                () = sleep_until(deadline) => return Err(dropped("it timed out behind another command")),
                answer = action.answer() => match answer {
                    Answer::Ready => vouched = true,
                    _ => return Err(dropped("it was cancelled")),
                },
            }
        };
        let started = Instant::now();
        let verdict = tokio::select! {
            biased;
            verdict = self.settle(Duration::ZERO, deadline, |verdict| !self.prompt_may_come(verdict, started.elapsed())) => verdict,
            answer = action.answer() => self.by_answer(answer)?,
        };
        let verdict = self.clear_unseen_input(verdict, deadline).await?;
        self.record().check_alive()?;
        let is_unknown = verdict.state == State::NeedsInput
            || verdict.state == State::Running && verdict.decided_by == DecidedBy::Unknown;
        let verdict = if verdict.secret {
            action.redact();
            verdict
        } else if is_unknown && vouched {
            self.ready_by_person()
        } else if is_unknown && self.0.context.queue.is_attended() {
            self.ask_person(action, verdict, deadline).await?
        } else {
            verdict
        };
        match verdict.prompt {
            Some(prompt) if verdict.state == State::Ready && !prompt.half_typed => {
                Ok((turn, prompt))
            }
            _ => Err(self.refusal(&verdict)),
        }
    }

    /// Drops input that a prompt holds but does not show.
    async fn clear_unseen_input(&self, verdict: Verdict, deadline: Instant) -> Result<Verdict> {
        let is_ready = verdict.state == State::Ready;
        let Some(prompt) = verdict.prompt.as_ref().filter(|it| is_ready && !it.half_typed) else {
            return Ok(verdict);
        };
        let is_chord_pending = {
            let record = self.record();
            record.typing.after_prefix && record.last_line_start <= record.typing.offset
        };
        let at_shell = prompt.dialect == Dialect::Shell && !prompt.continuation;
        let sent = if is_chord_pending {
            // A spare Escape shows nothing, yet the editor waits for the key after it.
            self.interrupt().await?
        } else if at_shell && let Some(key) = self.key_to_drop_an_answer() {
            self.type_text(&format!("{key}{DROP_ANSWER}")).await?
        } else {
            return Ok(verdict);
        };
        let is_back = |it: &Verdict| {
            it.state != State::Running && self.record().last_line_start > sent.offset
        };
        Ok(self
            .settle(Duration::ZERO, deadline.min(Instant::now() + AFTER_INPUT * 2), is_back)
            .await)
    }

    fn prompt_may_come(&self, verdict: &Verdict, waited: Duration) -> bool {
        let record = self.record();
        let last_command = record.exchange.as_ref().filter(|it| it.inputs == record.typing.count);
        let is_known = verdict.has_patterns && verdict.decided_by != DecidedBy::Unknown;
        verdict.state == State::Running
            && match (record.typing.at, last_command) {
                (None, _) => is_known || record.opened.elapsed() < STARTING,
                // A program that has shown its prompt may still be tidying up.
                (_, Some(command)) if command.collected => waited < STARTING,
                (_, Some(_)) => verdict.tentative && waited < AFTER_INPUT,
                (Some(at), None) => {
                    at.elapsed() < AFTER_INPUT || verdict.tentative && waited < STARTING
                }
            }
    }

    async fn ask_person(
        &self,
        action: &mut Action,
        verdict: Verdict,
        deadline: Instant,
    ) -> Result<Verdict> {
        let line = self.record().emulator.cursor_line().before;
        let question = Question::Ready { process: verdict.foreground.clone(), line };
        let verdict = tokio::select! {
            // A pattern that is taught meanwhile settles the question too.
            now = self.settle(Duration::ZERO, deadline, |now| now.state == State::Ready) => now,
            answer = action.ask(question) => match answer {
                Some(answer) => self.by_answer(answer)?,
                None => verdict,
            },
        };
        self.record().check_alive().map(|()| verdict)
    }

    fn by_answer(&self, answer: Answer) -> Result<Verdict> {
        match answer {
            Answer::Ready => Ok(self.ready_by_person()),
            Answer::Busy => Err(dropped("a person marked the program as busy")),
            _ => Err(dropped("it was cancelled")),
        }
    }

    fn refusal(&self, verdict: &Verdict) -> Error {
        let subject = verdict.subject();
        let (cause, hint) = match verdict.state {
            State::Ready => (
                "there is half-typed text at the prompt".to_owned(),
                "finish it with `press Enter`, or drop it with `interrupt`",
            ),
            State::NeedsInput if verdict.secret => (
                format!("{subject} is asking for a password"),
                "answer with `reply -`, or `interrupt`",
            ),
            State::NeedsInput => (
                format!("{subject} is waiting for input, at no known prompt"),
                "answer with `reply` or `press`, stop it with `interrupt`, or if this is a prompt, \
                 teach it with `patterns learn`",
            ),
            _ if verdict.decided_by == DecidedBy::Unknown => (
                format!("nothing shows that {subject} is at a prompt"),
                "use `wait ready`, `reply`, `press` or `interrupt`, or if this is a prompt, teach it \
                 with `patterns learn`",
            ),
            _ => (
                format!("{subject} is still running"),
                "use `wait ready`, or stop it with `interrupt`",
            ),
        };
        let warning = verdict.warning.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        Error::refused(format!("the command was not typed: {cause}{warning}"), hint)
            .with_screen(self.screen().text())
    }
}

fn dropped(cause: &str) -> Error {
    Error::new(
        ErrorKind::Refused,
        format!("the command was not typed: {cause}"),
        "run it again if it is still wanted",
    )
}
