//! Waiting for the result of a command that was sent by an earlier call.

use std::time::Duration;

use super::Outcome;
use super::exchange::Reported;
use crate::ready::Readiness;
use crate::session::{SessionState, deadline};
use crate::{DecidedBy, Error, ErrorKind, Result, Session, State, hint};

impl Session {
    /// Waits until a prompt is back, and collects the result of the last `exec` or `reply`. Output
    /// that an earlier result had is left out; [`Outcome::whole`] has it.
    ///
    /// A question that the caller has not been told of ends the wait too, with the state
    /// [`State::NeedsInput`].
    pub async fn wait_ready(&self, timeout: Duration) -> Result<Outcome> {
        self.wait_for_state(&[State::Ready], timeout).await
    }

    /// Like [`wait_ready`](Self::wait_ready), but the end of the session's program is a result too.
    pub async fn wait_ready_or_exit(&self, timeout: Duration) -> Result<Outcome> {
        self.wait_for_state(&[State::Ready, State::Exited], timeout).await
    }

    async fn wait_for_state(&self, states: &[State], timeout: Duration) -> Result<Outcome> {
        let (given, until) = (self.given_output(), deadline(timeout));
        self.await_delivery(until).await;
        let accept = |it: &Readiness| {
            states.contains(&it.state)
                || it.state == State::NeedsInput && is_a_new_question(&mut self.state(), it)
        };
        let readiness = self.settle(Duration::ZERO, until, accept).await;
        if accept(&readiness) {
            return self.outcome_beyond(given, readiness).await;
        }
        if let Err(ended) = { self.state().life().check_alive() } {
            let unmet =
                || Error { kind: ErrorKind::Unmet, ..ended }.with_screen(self.screen().text());
            return Err(self.failure_at_end().unwrap_or_else(unmet));
        }
        let (subject, doing) = (readiness.subject(), readiness.state.in_words());
        let error = self.timed_out(&format!("a prompt; {subject} {doing}"), timeout);
        Err(match readiness.state {
            State::NeedsInput => Error { hint: hint!["use ", AnyAnswer], ..error },
            _ => error,
        })
    }

    /// Waits until the program asks for input, whether or not a caller has been told so before, and
    /// returns the command's outcome so far. A REPL's prompt counts. A shell's fails the wait, since
    /// what is meant as an answer would run there.
    pub async fn wait_input(&self, timeout: Duration) -> Result<Outcome> {
        const GOAL: &str = "a question";
        let (given, until) = (self.given_output(), deadline(timeout));
        self.await_delivery(until).await;
        let has_stopped = |it: &Readiness| it.state != State::Running;
        let readiness = self.settle(Duration::ZERO, until, has_stopped).await;
        let is_at_shell = readiness.prompt.as_ref().is_some_and(|it| it.profile.is_shell());
        match readiness.state {
            State::Running => Err(self.timed_out(GOAL, timeout)),
            State::Exited => Err(self.exited_first(GOAL)),
            State::Ready if is_at_shell => {
                let (had_input, last) = {
                    let state = self.state();
                    let last = state.shells().last_run().map(|run| run.code);
                    (state.typing().at.is_some(), last)
                };
                Err(match last.filter(|_| had_input && readiness.decided_by == DecidedBy::Shell) {
                    Some(code) => self.ended_first(code, GOAL),
                    None => Error::new(
                        ErrorKind::Unmet,
                        "no command is running that could ask: the shell is at its prompt",
                        hint!["start one with ", Exec],
                    ),
                })
            }
            _ => self.outcome_beyond(given, readiness).await,
        }
    }
}

/// Whether the question that `readiness` shows is other than the one last reported to a caller.
fn is_a_new_question(state: &mut SessionState, readiness: &Readiness) -> bool {
    if super::question::has_changed(state, readiness) {
        return true;
    }
    let is_first_result = state.exchanges_mut().given().offsets.is_none();
    let typing = state.typing();
    let has_gone_on =
        typing.submitted_at.is_some() || state.printing().last_line_start() > typing.offset;
    // Keys change a full screen without its being a new question. It may have gone since the look.
    let is_full_screen = readiness.full_screen || state.is_full_screen();
    let is_next_line = typing.at.is_some() && has_gone_on && !is_full_screen;
    match state.exchange().map(|exchange| &exchange.reported) {
        Some(Reported::Running { inputs }) if *inputs == typing.count => true,
        Some(Reported::Running { .. }) if typing.after_interrupt && !is_full_screen => true,
        Some(Reported::Asking { inputs, process, .. }) => {
            *process != readiness.kernel.process() || *inputs != typing.count && is_next_line
        }
        None if typing.at.is_none() => is_first_result,
        _ => {
            is_next_line
                || typing.at.is_some() && state.shells().last_start() >= Some(typing.offset)
        }
    }
}
