//! Finds that a wait can no longer be met, because the command that it was for has ended.
//!
//! A wait is for the command that the last input led to. It is not for one whose success the caller
//! knew of already, nor for one that a later caller starts. A background job may meet it too.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Session, SessionState, deadline};
use crate::os::probe::KernelView;
use crate::os::process::ending_in_words;
use crate::os::process::jobs;
use crate::ready::Readiness;
use crate::ready::timing::{Backoff, STATUS_WAIT};
use crate::shell::{Phase, Run};
use crate::{DecidedBy, Error, ErrorKind, Result, State, hint};

/// Where a session stood when a wait began.
struct WaitStart {
    inputs: u64,
    /// The count of ended commands that the one under way will bring about.
    next_end: Option<u64>,
    /// A caller had been told that the last command went well.
    had_succeeded: bool,
    /// The wait is for output from this offset on.
    since: u64,
}

impl WaitStart {
    fn of(state: &SessionState, since: u64) -> Self {
        let shells = state.shells();
        let told = state.exchange().filter(|it| it.is_collected()).and_then(|it| it.run.as_ref());
        let told = told.filter(|run| Some(*run) == shells.last_run());
        Self {
            inputs: state.typing().count,
            next_end: shells.phase().is_under_way().then(|| shells.ends() + 1),
            had_succeeded: state.typing().at.is_none()
                || told.is_some_and(|run| {
                    !has_failed(run) && run.ended_at >= Some(state.typing().offset)
                }),
            since,
        }
    }

    /// The wait's command, if it has ended and nothing has been sent since.
    fn ended(&self, state: &SessionState) -> Option<Run> {
        let (shells, typing) = (state.shells(), state.typing());
        let run = shells.last_run().filter(|_| matches!(shells.phase(), Phase::Prompt { .. }))?;
        let is_its_own = self.next_end == Some(shells.ends())
            || typing.count == self.inputs && !self.had_succeeded;
        // An empty line runs nothing, and the shell repeats an older code.
        let has_run =
            run.started_at.is_some() || self.next_end.is_some() || !typing.echo.trim().is_empty();
        (is_its_own && has_run && run.ended_at >= Some(typing.offset.max(self.since)))
            .then(|| run.clone())
    }
}

fn has_failed(run: &Run) -> bool {
    run.code.is_some_and(|code| code != 0)
}

impl Session {
    /// Like [`wait_for`](Self::wait_for), and fails once the command that could have met `check` has
    /// ended. One that ended before the offset `since` does not count.
    pub(crate) async fn wait_for_command<T>(
        &self,
        since: u64,
        timeout: Duration,
        goal: impl Fn() -> String,
        mut check: impl FnMut() -> Option<T>,
    ) -> Result<T> {
        let start = WaitStart::of(&self.state(), since);
        let run = tokio::select! {
            biased;
            waited = self.wait_for(timeout, &goal, &mut check) => return waited,
            run = self.end_of_command(&start) => run,
        };
        check().ok_or_else(|| self.ended_first(run.code, &goal()))
    }

    /// The error for a wait for `goal` whose command has ended with `code`.
    pub(crate) fn ended_first(&self, code: Option<i32>, goal: &str) -> Error {
        let how = ending_in_words(code);
        Error::new(
            ErrorKind::Unmet,
            format!("the command has {how}, so there is no use in waiting for {goal}"),
            hint!["see what it printed with ", WaitReady],
        )
        .with_screen(self.screen().text())
    }

    async fn end_of_command(&self, start: &WaitStart) -> Run {
        let (mut changes, mut backoff) = (self.0.shared.changes(), Backoff::START);
        loop {
            changes.mark_unchanged();
            let ended = start.ended(&self.state());
            let Some(run) = ended else {
                if changes.changed().await.is_err() {
                    return std::future::pending().await;
                }
                continue;
            };
            if self.is_all_over(&run).await && start.ended(&self.state()).as_ref() == Some(&run) {
                return run;
            }
            tokio::time::sleep(backoff.next_pause()).await;
        }
    }

    /// The jobs of the shell that `kernel` shows at its prompt, if they can be seen.
    pub(crate) fn shell_jobs(&self, kernel: &KernelView) -> Option<BTreeSet<u32>> {
        let is_far = self.state().shells().innermost().is_some_and(|shell| shell.traits.is_far);
        let shell = kernel.program.as_ref().filter(|_| !kernel.relayed && !is_far)?;
        jobs(&self.0.control.process()?, shell.pid)
    }

    /// Whether the shell has nothing more to run after `run`, and nothing else can print.
    async fn is_all_over(&self, run: &Run) -> bool {
        let is_at_prompt =
            |it: &Readiness| (it.state, it.decided_by) == (State::Ready, DecidedBy::Shell);
        let readiness = self.settle(Duration::ZERO, deadline(STATUS_WAIT), is_at_prompt).await;
        if !is_at_prompt(&readiness) || self.0.turn.try_lock().is_err() {
            return false;
        }
        let kernel = self.probe();
        let is_over =
            self.shell_jobs(&kernel).map(|jobs| jobs.is_empty() && kernel.wait().is_some());
        let is_over = is_over.unwrap_or_else(|| {
            // Jobs and lines typed ahead cannot be seen, so only the last line's failure counts.
            let state = self.state();
            let typing = state.typing();
            let is_last_line =
                run.started_at >= Some(typing.offset) && !typing.echo.trim_end().contains('\n');
            has_failed(run) && (is_last_line || state.undisturbed_exchange().is_some())
        });
        // What a job printed just before its end may still be on its way.
        is_over && self.sync().await.is_ok()
    }
}
