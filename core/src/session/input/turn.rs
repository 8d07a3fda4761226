//! Waits until the program is ready for the next input.

use std::time::{Duration, Instant};

use super::patience::{Observation, Patience};
use crate::os::probe::{Activity, KernelView, Wait};
use crate::ready::timing::{
    Allowance, CLICK_GAP, ESCAPE_GAP, ESCAPE_REACTION, FRAME, LONG_ESCAPE_GAP, ONE_KEY, OVERDUE,
    PROBE_INTERVAL, SLOW_FRAME, SLOWEST_PROBE, SPIN, STARTING,
};
use crate::{Error, Modes, Result, Session, hint};

/// The input that waits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    /// Text or Enter, which every program understands in whatever modes it has just set.
    Plain,
    /// Something that must be encoded for the newest modes.
    Encoded,
    /// A key such as Ctrl+C, which is meant for a busy program too.
    Urgent,
}

/// Whether the program has taken all input, as far as the kernel shows.
fn has_taken_all(kernel: &KernelView) -> bool {
    let takes_keys = kernel.modes.is_some_and(|modes| !modes.canonical);
    !kernel.effort.has_input && (takes_keys || !is_busy(kernel))
}

pub fn is_busy(kernel: &KernelView) -> bool {
    matches!(kernel.activity, Activity::Working | Activity::Elsewhere)
}

/// Whether the program may have a timer running, to see what follows its last input.
fn may_be_timing(kernel: &KernelView) -> bool {
    kernel.relayed
        || matches!(
            kernel.activity,
            Activity::Working | Activity::Waiting(Wait { timed: true, .. })
        )
}

impl Session {
    /// Waits until the program has taken all input and waits for more, and then for `pace`. Gives
    /// the last look at the kernel.
    pub(super) async fn await_turn(&self, next: Next, pace: Duration) -> Result<KernelView> {
        if !self.0.control.delivers_at_once() && self.state().typing().at.is_some() {
            // Input that is still on its way would leave the program in its old wait.
            self.sync().await?;
        }
        let was_held_up = next != Next::Urgent
            && (self.await_escape_taken().await? || self.await_clipboard_query_timeout().await);
        let (mut kernel, mut has_waited) = self.await_listening(next).await;
        has_waited |= was_held_up;
        if self.await_escape(&kernel, has_waited).await || self.await_click(&kernel).await {
            (kernel, has_waited) = (self.await_listening(next).await.0, true);
        }
        if !pace.is_zero() {
            tokio::time::sleep(pace).await;
        }
        // With a timer, it may be waiting for an answer to a query that has yet to reach us.
        let may_have_asked =
            !self.0.control.delivers_at_once() && kernel.wait().is_some_and(|wait| wait.timed);
        if has_waited || may_have_asked || !pace.is_zero() || next != Next::Plain {
            let seen = self.offset();
            self.sync().await?;
            // That output may hold a query, and the wait may have been for its answer.
            let has_given_up = next != Next::Urgent && self.await_clipboard_query_timeout().await;
            let is_answering = self.state().is_answering();
            if has_given_up || is_answering || self.offset() != seen {
                kernel = self.await_listening(next).await.0;
                self.sync().await?;
            }
        }
        Ok(kernel)
    }

    /// Waits until the program has dealt with earlier input, and all that it printed is in.
    pub(crate) async fn await_last_reaction(&self) -> Result<()> {
        self.state().life().check_alive()?;
        self.await_turn(Next::Encoded, Duration::ZERO).await.map(drop)
    }

    /// Waits until a program that takes keys, or has begun a question, is at its wait. ncurses and
    /// Python miss a signal that comes between their drawing and that wait.
    pub(crate) async fn await_reader(&self) {
        let is_in_a_line = !self.state().cursor_line().before.is_empty();
        if is_in_a_line || self.line_modes().is_some_and(|modes| !modes.canonical) {
            self.await_listening(Next::Urgent).await;
        }
    }

    /// For a look at the screen: waits until the program has dealt with earlier input and, unless it
    /// is known to rest, has had the time for one more frame.
    pub(crate) async fn await_frame(&self) -> Result<()> {
        if !self.0.control.delivers_at_once() {
            self.sync().await?;
        }
        let (mut kernel, _) = self.await_listening(Next::Encoded).await;
        while may_be_timing(&kernel) && self.is_escape_unanswered() {
            tokio::time::sleep(SLOWEST_PROBE).await;
            kernel = self.await_listening(Next::Encoded).await.0;
        }
        if !kernel.is_at_rest() && !self.has_ended() {
            let since_input = self.state().typing().at.map_or(Duration::MAX, |at| at.elapsed());
            tokio::time::sleep(FRAME.max(SLOW_FRAME.saturating_sub(since_input))).await;
            self.await_listening(Next::Encoded).await;
        }
        self.sync().await
    }

    /// Whether the last input was an Escape to which the program may yet react.
    fn is_escape_unanswered(&self) -> bool {
        let state = self.state();
        let sent = state.typing().at.filter(|_| state.typing().after_escape);
        sent.is_some_and(|at| at.elapsed() < ESCAPE_REACTION && state.printing().at() <= at)
            && !state.life().has_ended()
    }

    /// For input that checks by its own means whether the program is ready: waits out `pace`, and
    /// keeps that input from joining an Escape that was just sent.
    pub(crate) async fn pause(&self, pace: Duration) -> Result<()> {
        if !pace.is_zero() || self.state().typing().after_escape {
            self.await_turn(Next::Encoded, pace).await?;
        }
        Ok(())
    }

    /// Waits like [`await_turn`](Self::await_turn) for input that the program must have asked for.
    /// One that is starting gets a moment to ask: neovim turns on focus reports from a timer.
    pub(super) async fn await_turn_in(
        &self,
        is_asked_for: impl Fn(Modes) -> bool,
    ) -> Result<KernelView> {
        let kernel = self.await_turn(Next::Encoded, Duration::ZERO).await?;
        let is_starting = kernel.effort.started.is_some_and(|at| at.elapsed() < STARTING);
        let has_timer = kernel.wait().is_some_and(|wait| wait.timed || !wait.sole);
        if is_asked_for(self.modes()) || !(is_starting || has_timer) {
            return Ok(kernel);
        }
        let asks = || is_asked_for(self.modes()).then_some(());
        // If it does not ask, the caller refuses the input and says why.
        _ = self.wait_for(Allowance::STARTING.sleep, String::new, asks).await;
        self.await_turn(Next::Encoded, Duration::ZERO).await
    }

    /// Also says whether it took more than one look.
    async fn await_listening(&self, next: Next) -> (KernelView, bool) {
        let (started, mut patience) = (Instant::now(), Patience::new(next == Next::Urgent));
        let mut has_waited = false;
        loop {
            let at = Instant::now();
            let kernel = self.probe();
            let cost = at.elapsed();
            let is_over = {
                let state = self.state();
                let look = Observation {
                    at,
                    kernel: &kernel,
                    is_answering: state.is_answering(),
                    since_input: state.typing().at.map_or(Duration::MAX, |at| at.elapsed()),
                    since_output: state.printing().at().elapsed(),
                };
                state.life().has_ended()
                    || patience.is_over(&look, &mut self.0.hands.lock().overrun)
            };
            if is_over {
                return (kernel, has_waited);
            }
            has_waited = true;
            if started.elapsed() < SPIN {
                // The program may only need the processor that we are on.
                std::thread::yield_now();
                tokio::task::yield_now().await;
            } else {
                let pace = (started.elapsed() / 4).clamp(PROBE_INTERVAL, SLOWEST_PROBE);
                tokio::time::sleep(pace.max((cost * 4).min(started.elapsed() / 4))).await;
            }
        }
    }

    /// Waits until an Escape that was typed ahead has been read, since any key behind it would be
    /// taken for a chord. Returns whether there was one.
    async fn await_escape_taken(&self) -> Result<bool> {
        let is_ahead = std::mem::take(&mut self.0.hands.lock().is_escape_ahead);
        if !is_ahead || !self.state().typing().after_escape {
            return Ok(false);
        }
        let started = Instant::now();
        while !has_taken_all(&self.probe()) && !self.has_ended() {
            if started.elapsed() > ONE_KEY {
                return Err(Error::refused(
                    "the program has not read the Escape yet, and would join the next key to it; the rest was not sent",
                    hint!["send it when the program takes input again; see ", Screen],
                ));
            }
            tokio::time::sleep(SLOWEST_PROBE).await;
        }
        Ok(true)
    }

    /// Waits for a program that has just asked for a clipboard which its terminal does not give. Until
    /// it gives up and prints again, it may take keys for the answer. Returns whether it had asked.
    async fn await_clipboard_query_timeout(&self) -> bool {
        let Some(left) =
            self.state().unanswered_clipboard_query_age().and_then(|age| OVERDUE.checked_sub(age))
        else {
            return false;
        };
        let has_printed = || self.state().unanswered_clipboard_query_age().is_none().then_some(());
        _ = self.wait_for(left, String::new, has_printed).await;
        true
    }

    /// If the last input was a click, gives the program the time to find that it is no double click.
    /// Returns whether it waited.
    async fn await_click(&self, kernel: &KernelView) -> bool {
        let gesture_end = self.0.hands.lock().gesture_end.take();
        let sent = {
            let state = self.state();
            let is_last = gesture_end == Some(state.typing().count);
            state.typing().at.filter(|at| is_last && at.elapsed() < OVERDUE)
        };
        let (Some(sent), taken) = (sent, Instant::now()) else { return false };
        let mut is_timing = may_be_timing(kernel);
        let is_open = || self.state().printing().at() <= sent && taken.elapsed() < CLICK_GAP;
        if !is_timing || !is_open() {
            return false;
        }
        while is_timing && is_open() && !self.has_ended() {
            tokio::time::sleep(PROBE_INTERVAL).await;
            is_timing = may_be_timing(&self.probe());
        }
        true
    }

    /// If the last input was Escape, gives the program the time to find that no chord follows. That
    /// time starts now, when `kernel` shows the Escape taken. Returns whether it waited.
    async fn await_escape(&self, kernel: &KernelView, was_busy: bool) -> bool {
        let sent = {
            let state = self.state();
            state.typing().at.filter(|_| state.typing().after_escape)
        };
        let Some(sent) = sent.filter(|sent| was_busy || sent.elapsed() < OVERDUE) else {
            return false;
        };
        // While the Escape lies unread, no gap can part it from what follows.
        if kernel.effort.has_input || kernel.modes.is_some_and(|modes| modes.canonical) {
            return false;
        }
        let (taken, mut kernel) = (Instant::now(), kernel.clone());
        loop {
            let has_reacted = self.state().printing().at() > sent;
            let gap =
                if may_be_timing(&kernel) && !has_reacted { LONG_ESCAPE_GAP } else { ESCAPE_GAP };
            if kernel.is_at_rest() || taken.elapsed() >= gap || self.has_ended() {
                return true;
            }
            tokio::time::sleep(SLOWEST_PROBE).await;
            kernel = self.probe();
        }
    }
}
