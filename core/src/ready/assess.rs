//! Looks at a live session again and again, until the rules give a useful answer.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::decide::{by_marks_alone, decide};
use super::evidence::Evidence;
use super::timing::{PROBE_INTERVAL, SLOWEST_PROBE};
use super::{DecidedBy, Readiness, State};
use crate::Session;
use crate::session::{SessionState, look_by};
use crate::shell::Phase;

impl Session {
    /// Waits for a readiness that `accept` likes, or for the program's end. At `deadline` it gives
    /// the readiness as it is then. For the first `grace` it goes by marks alone, which cost
    /// nothing.
    pub(crate) async fn settle(
        &self,
        grace: Duration,
        deadline: Instant,
        accept: impl Fn(&Readiness) -> bool,
    ) -> Readiness {
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let recorded = by_marks_or_exit(&mut self.state());
            let readiness = recorded.or_else(|| Some(self.judge(evidence?)));
            match readiness {
                Some(readiness) if readiness.state == State::Exited || accept(&readiness) => {
                    Some(readiness)
                }
                _ if is_last => {
                    readiness.or(Some(Readiness::new(State::Running, DecidedBy::Unknown)))
                }
                _ => None,
            }
        };
        self.watch_until(grace, deadline, conclude).await
    }

    /// Asks `conclude` whenever something has changed, until it gives a value. It gets evidence
    /// only when a look at the kernel is due, which none is for `grace`. When it is told that this
    /// is the last time, at `deadline`, it must give a value.
    pub(crate) async fn watch_until<T>(
        &self,
        grace: Duration,
        deadline: Instant,
        mut conclude: impl FnMut(Option<&Evidence>, bool) -> Option<T>,
    ) -> T {
        let started = Instant::now();
        let mut next_probe = deadline.min(started + grace);
        let mut changes = self.0.shared.changes();
        loop {
            changes.mark_unchanged();
            if let Some(value) = conclude(None, false) {
                return value;
            }
            let now = Instant::now();
            if now >= next_probe {
                let (evidence, cost) = look_by(deadline, self.gather()).await.flatten().unzip();
                let is_last = now >= deadline || evidence.is_none() && Instant::now() >= deadline;
                if let Some(value) = conclude(evidence.as_ref(), is_last) {
                    return value;
                }
                let pace = (started.elapsed() / 4).clamp(PROBE_INTERVAL, SLOWEST_PROBE);
                let pace = pace.max((cost.unwrap_or_default() * 8).min(started.elapsed()));
                next_probe = deadline.min(Instant::now() + pace);
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = sleep_until(next_probe) => {}
            }
        }
    }

    /// Applies the rules to `evidence`, and puts a settled state on the timeline. No command is
    /// completed here: only a shell's marks do that.
    pub(crate) fn judge(&self, evidence: &Evidence) -> Readiness {
        let names = evidence.kernel.names();
        let script = evidence.kernel.program.as_ref().and_then(|program| program.script());
        let is_unseen = evidence.kernel.relayed || names.is_empty();
        let rules = self.0.context.patterns.rules_with_script(names, script, is_unseen);
        let readiness = decide(evidence, &rules);
        if !readiness.tentative {
            self.state().announce(readiness.state);
        }
        readiness
    }
}

/// The readiness that the program's end or a marked prompt proves, with no look at the kernel.
fn by_marks_or_exit(state: &mut SessionState) -> Option<Readiness> {
    if state.life().has_ended() {
        return Some(Readiness::new(State::Exited, DecidedBy::Exit));
    } else if !state.typing().is_all_taken() || state.is_answering() {
        return None;
    }
    let shell =
        state.shells().innermost().filter(|it| matches!(it.phase, Phase::Prompt { .. }))?.clone();
    let is_untouched =
        |prompt: &str| !state.others_can_type() || state.cursor_line().before == prompt;
    let readiness = by_marks_alone(&shell, is_untouched)?;
    Some(Readiness { inputs: state.typing().count, ..readiness })
}
