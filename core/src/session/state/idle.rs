//! The times in which a session's own shell was at its prompt with no input to act on.
//!
//! When the session is closed, they show which detached processes no command of ours can have
//! started.

use std::collections::VecDeque;
use std::ops::Range;
use std::time::{Duration, Instant};

/// How many are kept, of those that last at least `NOTABLE`.
const KEPT: usize = 1024;
const NOTABLE: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct IdleTimes {
    past: VecDeque<Range<Instant>>,
    since: Option<Instant>,
}

impl IdleTimes {
    pub fn note(&mut self, is_idle: bool) {
        if is_idle {
            self.since.get_or_insert_with(Instant::now);
        } else if let Some(since) = self.since.take().filter(|since| since.elapsed() >= NOTABLE) {
            self.past.truncate(KEPT);
            self.past.push_front(since..Instant::now());
        }
    }

    /// All of them, up to now.
    pub fn take(&mut self) -> Vec<Range<Instant>> {
        self.note(false);
        std::mem::take(&mut self.past).into()
    }
}
