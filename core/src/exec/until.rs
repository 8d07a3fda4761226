//! Returning from a command once it has printed a text, and waiting for its question.

use std::time::Duration;

use tokio::time::Instant;

use super::Outcome;
use crate::ready::Readiness;
use crate::ready::timing::{LONG_REST, PROBE_INTERVAL};
use crate::session::{OutputWatch, deadline};
use crate::shell::Phase;
use crate::{DecidedBy, Error, ErrorKind, Format, Needle, Result, Session, State, hint};

impl Session {
    /// Waits until the program asks for input, whether or not a caller has been told so before, and
    /// returns the command's outcome so far. A REPL's prompt counts. A shell's fails the wait, since
    /// what is meant as an answer would run there.
    pub async fn wait_input(&self, timeout: Duration) -> Result<Outcome> {
        const GOAL: &str = "a question";
        let given = self.given_output();
        let has_stopped = |it: &Readiness| it.state != State::Running;
        let readiness = self.settle(Duration::ZERO, deadline(timeout), has_stopped).await;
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

    /// Awaits `settled`, unless the line that was just sent makes the program print `until` first.
    pub(super) async fn unless_printed(
        &self,
        until: Option<&Needle>,
        settled: impl Future<Output = Readiness>,
    ) -> Readiness {
        let Some(needle) = until else { return settled.await };
        let mut watch = OutputWatch::new(self, needle, None);
        tokio::pin!(settled);
        tokio::select! {
            readiness = &mut settled => return readiness,
            Ok(_) = self.wait_for(Duration::MAX, String::new, || watch.look(u64::MAX)) => {}
        }
        let mut readiness = self.settle(Duration::ZERO, Instant::now(), |_| true).await;
        let (has_ended, is_marked) = {
            let state = self.state();
            let has_ended = state.exchange().is_some_and(|exchange| exchange.run.is_some());
            (has_ended, *state.shells().phase() == Phase::Running)
        };
        if has_ended {
            return settled.await;
        } else if is_marked && readiness.decided_by == DecidedBy::Unknown {
            readiness.decided_by = DecidedBy::Shell;
        }
        readiness
    }

    /// Goes on waiting for `needle` after a command that has only started a job in the background.
    pub(super) async fn await_job_printing(
        &self,
        needle: &Needle,
        mut outcome: Outcome,
        deadline: Instant,
    ) -> Outcome {
        if outcome.found != Some(false) || outcome.exit_code != Some(0) {
            return outcome;
        }
        let mut watch = OutputWatch::new(self, needle, Some(outcome.next_offset));
        let (mut pause, mut has_jobs) = (PROBE_INTERVAL, true);
        while has_jobs && Instant::now() < deadline {
            // A job's end makes no event, and what it printed last may follow it.
            has_jobs = self.shell_has_jobs(&self.probe()) != Some(false);
            _ = self.sync().await;
            let left = deadline.duration_since(Instant::now()).min(pause);
            if let Ok(text) = self.wait_for(left, String::new, || watch.look(u64::MAX)).await {
                let line = watch.line_of(&text);
                let length = (line.end - line.start) as usize;
                outcome.output += &self.output(line.start, Some(length), Format::Clean).output;
                return Outcome { found: Some(true), next_offset: line.end, ..outcome };
            }
            has_jobs &= !self.has_ended();
            pause = LONG_REST.min(pause * 2);
        }
        outcome
    }

    /// `outcome`, saying whether `until` was printed in it.
    pub(super) fn with_found(&self, until: Option<&Needle>, outcome: Outcome) -> Outcome {
        let is_printed = |needle: &Needle| {
            needle.find_in(&outcome.output).next().is_some()
                || OutputWatch::new(self, needle, None).look(outcome.next_offset).is_some()
        };
        Outcome { found: until.map(is_printed), ..outcome }
    }
}
