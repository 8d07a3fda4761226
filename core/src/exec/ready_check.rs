//! What an `exec` goes through before anything is typed.

use std::time::Duration;

use tokio::sync::{MutexGuard, OwnedMutexGuard};
use tokio::time::{Instant, sleep_until};

use crate::queue::{Action, Answer, Question};
use crate::ready::timing::{AFTER_INPUT, STARTING};
use crate::ready::{Prompt, Readiness};
use crate::shell::{Phase, Shell};
use crate::{DecidedBy, Error, ErrorKind, Result, Session, State, hint};

/// A prompt that nothing has been sent to since it was seen, and that no other caller can send to
/// while this lasts.
pub struct HeldPrompt {
    pub prompt: Prompt,
    /// The shell that marked it.
    pub shell: Option<Shell>,
    _locks: [OwnedMutexGuard<()>; 2],
}

impl Session {
    /// Waits for this action's turn. Also says whether a person has vouched for the prompt.
    pub(super) async fn take_turn(
        &self,
        action: &mut Action,
        deadline: Instant,
    ) -> Result<(MutexGuard<'_, ()>, bool)> {
        let mut vouched = false;
        let turn = self.0.turn.lock();
        tokio::pin!(turn);
        loop {
            tokio::select! {
                biased;
                turn = &mut turn => return Ok((turn, vouched)),
                () = sleep_until(deadline) => return Err(not_typed("it timed out behind another command")),
                answer = action.answer() => match answer {
                    Answer::Ready => vouched = true,
                    _ => return Err(not_typed("it was cancelled")),
                },
            }
        }
    }

    /// Waits for a prompt, and keeps it.
    pub(super) async fn ready_check(
        &self,
        action: &mut Action,
        vouched: bool,
        deadline: Instant,
    ) -> Result<HeldPrompt> {
        loop {
            let readiness = self.await_prompt(action, vouched, deadline).await?;
            let Some(prompt) = readiness.prompt.clone().filter(|_| readiness.state == State::Ready)
            else {
                return Err(self.refusal(&readiness));
            };
            if let Some(ready) = self.hold_prompt(prompt, readiness.inputs).await {
                return Ok(ready);
            } else if Instant::now() >= deadline {
                return Err(not_typed("other input kept coming"));
            }
        }
    }

    /// Takes the locks that hold `prompt`, unless the session has had more than `inputs` inputs by
    /// then.
    pub(super) async fn hold_prompt(&self, prompt: Prompt, inputs: u64) -> Option<HeldPrompt> {
        let keyboard = self.0.keyboard.clone().lock_owned().await;
        let _locks = [keyboard, self.0.handover.clone().lock_owned().await];
        let state = self.state();
        let shell = prompt.marked.and(state.shells().innermost()).cloned();
        (state.typing().count == inputs).then_some(HeldPrompt { prompt, shell, _locks })
    }

    async fn await_prompt(
        &self,
        action: &mut Action,
        vouched: bool,
        deadline: Instant,
    ) -> Result<Readiness> {
        let started = Instant::now();
        let settled = || {
            let is_settled =
                move |readiness: &Readiness| !self.prompt_may_come(readiness, started.elapsed());
            // However short the timeout, a prompt that is about to be seen is waited for.
            self.settle(Duration::ZERO, deadline.max(started + AFTER_INPUT), is_settled)
        };
        let mut readiness = tokio::select! {
            biased;
            readiness = settled() => readiness,
            answer = action.answer() => self.by_answer(answer)?,
        };
        if readiness.may_be_unmarked_prompt {
            let _keyboard = self.0.keyboard.lock().await;
            self.mend_marks().await?;
            readiness = settled().await;
        }
        self.state().life().check_alive()?;
        let is_unknown = readiness.state == State::NeedsInput
            || readiness.state == State::Running && readiness.decided_by == DecidedBy::Unknown;
        if readiness.secret {
            action.redact();
        } else if is_unknown && vouched {
            return Ok(self.ready_by_person());
        } else if is_unknown && self.0.context.queue.is_attended() {
            return self.ask_person(action, readiness, deadline).await;
        }
        Ok(readiness)
    }

    /// Whether a running program is likely to show a prompt soon, so that waiting beats refusing.
    fn prompt_may_come(&self, readiness: &Readiness, waited: Duration) -> bool {
        let state = self.state();
        let last_command = state.undisturbed_exchange();
        let is_known = readiness.has_patterns && readiness.decided_by != DecidedBy::Unknown;
        readiness.state == State::Running
            && match (state.typing().at, last_command) {
                // The last command has ended and no other has started, so the shell is building its
                // prompt.
                _ if *state.shells().phase() == Phase::Ended => true,
                // Another caller's keys or resizes may keep the shell redrawing its prompt. Only a
                // program that a key has started there need not end.
                (at, _) if matches!(state.shells().phase(), Phase::Prompt { .. }) => {
                    let shell = state.shells().innermost().and_then(|shell| shell.process);
                    readiness.tentative && shell == readiness.kernel.process()
                        || waited < STARTING
                        || at.is_some_and(|at| at.elapsed() < STARTING)
                }
                (None, _) => is_known || state.timeline().opened().elapsed() < STARTING,
                // A program that has shown its prompt may still be tidying up.
                (_, Some(command)) if command.is_collected() => waited < STARTING,
                (_, Some(_)) => readiness.tentative && waited < AFTER_INPUT,
                (Some(at), None) => {
                    at.elapsed() < AFTER_INPUT || readiness.tentative && waited < STARTING
                }
            }
    }

    async fn ask_person(
        &self,
        action: &mut Action,
        readiness: Readiness,
        deadline: Instant,
    ) -> Result<Readiness> {
        let line = self.state().cursor_line().before;
        let script = readiness.kernel.program.as_ref().and_then(|it| it.script()).map(Into::into);
        let question = Question::Ready { process: script.or(readiness.foreground.clone()), line };
        let readiness = tokio::select! {
            // A pattern that is taught meanwhile settles the question too.
            now = self.settle(Duration::ZERO, deadline, |now| now.state == State::Ready) => now,
            answer = action.ask(question) => match answer {
                Some(answer) => self.by_answer(answer)?,
                None => readiness,
            },
        };
        self.state().life().check_alive().map(|()| readiness)
    }

    fn by_answer(&self, answer: Answer) -> Result<Readiness> {
        match answer {
            Answer::Ready => Ok(self.ready_by_person()),
            Answer::Busy => Err(not_typed("a person marked the program as busy")),
            _ => Err(not_typed("it was cancelled")),
        }
    }

    fn refusal(&self, readiness: &Readiness) -> Error {
        let subject = readiness.subject();
        let (cause, hint) = match readiness.state {
            State::NeedsInput if readiness.secret => (
                format!("{subject} is asking for a password"),
                hint!["answer with ", ReplyWithSecret, ", or ", Interrupt],
            ),
            State::NeedsInput if readiness.prompt.as_ref().is_some_and(|it| it.continuation) => (
                format!("{subject} is waiting for the rest of an earlier command"),
                hint!["give that with ", Reply, " or ", Type, ", or drop it with ", Interrupt],
            ),
            State::NeedsInput => (
                format!("{subject} is waiting for input, at no known prompt"),
                hint![
                    "answer with ",
                    Reply,
                    " or ",
                    Press,
                    ", stop it with ",
                    Interrupt,
                    ", or if this is a prompt, teach it with ",
                    LearnPrompt
                ],
            ),
            _ if readiness.decided_by == DecidedBy::Unknown => (
                format!("nothing shows that {subject} is at a prompt"),
                hint![
                    "use ",
                    WaitReady,
                    ", ",
                    AnyAnswer,
                    ", or if this is a prompt, teach it with ",
                    LearnPrompt
                ],
            ),
            _ => (
                format!("{subject} is still running"),
                hint!["use ", WaitReady, ", or stop it with ", Interrupt],
            ),
        };
        let warning = readiness.warning.as_ref().map(|it| format!(" ({it})")).unwrap_or_default();
        Error::refused(format!("the command was not typed: {cause}{warning}"), hint)
            .with_screen(self.screen().text())
    }
}

fn not_typed(cause: &str) -> Error {
    Error::new(
        ErrorKind::Refused,
        format!("the command was not typed: {cause}"),
        "run it again if it is still wanted",
    )
}
