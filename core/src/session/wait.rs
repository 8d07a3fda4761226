//! Waiting for the screen to show something, to rest, or for the program to exit.

use std::time::Duration;

use tokio::time::{Instant, timeout_at};

use super::looks::{LULL, Looks};
use super::{End, Session};
use crate::backend::Exit;
use crate::ready::timing::{PROBE_INTERVAL, SLOW_LOOK};
use crate::{Error, ErrorKind, Result, Screen, Step, hint};

/// The moment `timeout` from now, for any `timeout`.
pub fn deadline(timeout: Duration) -> Instant {
    Instant::now() + timeout.min(Duration::from_secs(1 << 30))
}

/// Awaits a `look` that syncs with the backend. `None` if a stopped server or a backlog keeps it
/// past both `deadline` and [`SLOW_LOOK`].
pub async fn look_by<T>(deadline: Instant, look: impl Future<Output = T>) -> Option<T> {
    timeout_at(deadline.max(Instant::now() + SLOW_LOOK), look).await.ok()
}

impl Session {
    /// Waits until `accept` likes the screen, and returns that screen. `goal` names what is waited
    /// for, in the error.
    pub async fn wait_screen(
        &self,
        goal: &str,
        timeout: Duration,
        mut accept: impl FnMut(&Screen) -> bool,
    ) -> Result<Screen> {
        let check = || Some(self.screen()).filter(&mut accept);
        self.wait_for_command(0, timeout, || goal.to_owned(), check).await
    }

    /// For a viewer: like [`wait_screen`](Self::wait_screen), for as long as the session lives.
    pub async fn watch_screen(&self, mut accept: impl FnMut(&Screen) -> bool) -> Result<Screen> {
        let check = || Some(self.screen()).filter(&mut accept);
        self.wait_for(Duration::MAX, || "a change".to_owned(), check).await
    }

    /// Waits until the program has ended and all its output is in.
    pub async fn wait_exit(&self, timeout: Duration) -> Result<Exit> {
        let exit = || match self.state().life().end() {
            Some(End::Exited(exit)) => Some(*exit),
            _ => None,
        };
        self.wait_for(timeout, || "the program to exit".to_owned(), exit).await
    }

    /// Waits until nothing visible has changed for `quiet`, counted from the last input at the
    /// earliest. A program that has drawn nothing yet is not idle.
    pub async fn wait_idle(&self, quiet: Duration, timeout: Duration) -> Result<Screen> {
        self.wait_idle_as(quiet, timeout, |screen| screen).await
    }

    /// Like [`wait_idle`](Self::wait_idle), but looks at each screen through `view`, which can
    /// blank out what never rests, such as a clock. Returns the last view.
    pub async fn wait_idle_as(
        &self,
        quiet: Duration,
        timeout: Duration,
        view: impl Fn(Screen) -> Screen,
    ) -> Result<Screen> {
        let (deadline, quiet) = (deadline(timeout), deadline(quiet) - Instant::now());
        let mut looks = Looks::new(self.0.shared.changes());
        let mut since = Instant::from_std(self.state().last_activity());
        let mut shown = view(self.screen());
        let never_rested = || self.timed_out("the screen to rest", timeout);
        loop {
            let due = Instant::now() >= since + quiet;
            // A server that has been stopped may go on in time.
            while due && !matches!(look_by(deadline, self.sync()).await, Some(Ok(()))) {
                if Instant::now() >= deadline {
                    return Err(never_rested());
                }
                tokio::time::sleep(LULL).await;
            }
            let looked = looks.begin();
            let (ended, painting, has_text) = {
                let state = self.state();
                since = state.typing().at.map_or(since, |at| since.max(at.into()));
                (
                    state.life().has_ended(),
                    state.emulator().frame_deadline().is_some(),
                    state.printing().has_drawn(),
                )
            };
            let screen = view(self.screen());
            if screen != shown {
                (shown, since) = (screen, looked);
            }
            let mut wake = since + quiet;
            if ended {
                return self.failure_at_end().map_or(Ok(shown), Err);
            } else if painting || !has_text && shown.spans().is_empty() {
                wake = deadline;
            } else if due && looked >= wake {
                // On a busy machine, a program may not yet have had its turn to react.
                if looked >= since + quiet * 10 || !self.probe().activity.is_working() {
                    return Ok(shown);
                }
                wake = looked + PROBE_INTERVAL;
            }
            if looked >= deadline {
                return Err(never_rested());
            }
            looks.wait_for_next(wake.min(deadline)).await;
        }
    }

    /// Runs `check` now and after output, until it gives a value or never can.
    pub(crate) async fn wait_for<T>(
        &self,
        timeout: Duration,
        goal: impl Fn() -> String,
        mut check: impl FnMut() -> Option<T>,
    ) -> Result<T> {
        let deadline = deadline(timeout);
        let mut looks = Looks::new(self.0.shared.changes());
        loop {
            let (looked, has_ended) = (looks.begin(), self.has_ended());
            if let Some(value) = check() {
                self.state().exchanges_mut().note_screen_seen();
                return Ok(value);
            }
            if has_ended {
                return Err(self.exited_first(&goal()));
            }
            if looked >= deadline {
                return Err(self.timed_out(&goal(), timeout));
            }
            looks.wait_for_next(deadline).await;
        }
    }

    /// The error for a wait for `goal` in a session that has ended.
    pub(crate) fn exited_first(&self, goal: &str) -> Error {
        let ended = self.state().life().check_alive().expect_err("the caller has seen it end");
        if ended.kind != ErrorKind::Exited {
            return ended;
        }
        let message = format!("{} while waiting for {goal}", ended.message);
        Error::new(ErrorKind::Unmet, message, ended.hint).with_screen(self.screen().text())
    }

    /// The error for a session that ended other than by its program's exit.
    pub(crate) fn failure_at_end(&self) -> Option<Error> {
        self.state().life().check_alive().err().filter(|error| error.kind != ErrorKind::Exited)
    }

    pub(crate) fn timed_out(&self, goal: &str, timeout: Duration) -> Error {
        let timeout = Duration::new(timeout.as_secs(), timeout.subsec_millis() * 1_000_000);
        Error::new(
            ErrorKind::Timeout,
            format!("timed out after {} waiting for {goal}", humantime::format_duration(timeout)),
            hint!["compare with the screen, or allow more time with ", Step::option("timeout")],
        )
        .with_screen(self.screen().text())
    }
}
