//! When a wait looks again. A look makes the emulator catch up, which a flood could otherwise skip.

use std::time::Duration;

use tokio::sync::watch::Receiver;
use tokio::time::{Instant, sleep_until, timeout_at};

/// Output that pauses this long is worth a cheap look.
pub const LULL: Duration = Duration::from_millis(2);
/// In a flood, looking takes one part of the time in this many.
const SHARE: u32 = 20;
/// How far looks may run ahead of their share, so that a short burst is followed piece by piece.
const CREDIT: Duration = Duration::from_millis(20);

pub struct Looks {
    changes: Receiver<()>,
    begun: Instant,
    /// When the looks so far will have taken no more than their share.
    paid_off: Instant,
}

impl Looks {
    pub fn new(changes: Receiver<()>) -> Self {
        let now = Instant::now();
        Self { changes, begun: now, paid_off: now }
    }

    /// Starts a look, and gives the time.
    pub fn begin(&mut self) -> Instant {
        self.changes.mark_unchanged();
        self.begun = Instant::now();
        self.begun
    }

    /// Ends a look, and waits until the next is due, or else for `until`.
    pub async fn wait_for_next(&mut self, until: Instant) {
        let cost = self.begun.elapsed();
        self.paid_off = self.paid_off.max(self.begun) + cost * SHARE;
        // A flood arrives in batches, and the gap between two is no pause that is worth a costly look.
        let lull = LULL.max(cost / 2);
        tokio::select! {
            _ = self.changes.changed() => {}
            () = sleep_until(until) => return,
        }
        while Instant::now() < until && Instant::now() + CREDIT < self.paid_off {
            if timeout_at(Instant::now() + lull, self.changes.changed()).await.is_err() {
                // A program that pauses is not held up by looks, so none are owed for.
                self.paid_off = Instant::now();
                return;
            }
        }
    }
}
