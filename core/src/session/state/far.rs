//! What a far shell's watcher has said of the running command, and whether that still holds.
//!
//! Reports travel in the output, so their order tells what a look can have seen. One that began
//! after the newest output is of the same moment as the screen. Input is still on its way while
//! earlier looks arrive, so after input only one that began a round trip later counts.

use std::time::{Duration, Instant};

use crate::os::probe::{Activity, FarLook, FarView, KernelView};
use crate::ready::timing::{LONG_REST, OVERDUE, WATCHER_SILENCE};

/// A point in the output.
#[derive(Clone, Copy)]
struct OutputPoint {
    offset: u64,
    at: Instant,
}

pub struct Far {
    /// The look that is being reported, when it began, and its watcher's process id.
    open: Option<(FarLook, OutputPoint, String)>,
    /// The last whole look. It has no moment once the watcher has said that the command is at work.
    last: Option<(FarView, Option<OutputPoint>)>,
    /// When the command started or the watcher last spoke. `None` while nothing is watched.
    heard: Option<Instant>,
    /// When something was last sent that the far side may act on.
    sent: Option<Instant>,
    /// A line was entered, and nothing has been seen to run since.
    is_line_unread: bool,
    offered: Option<Instant>,
    round_trip: Duration,
}

/// What the far kernel shows.
pub struct FarEvidence {
    pub kernel: KernelView,
    /// See [`FarView::shell`].
    pub shell: Option<u64>,
    /// See [`Evidence::is_steady`](crate::ready::Evidence::is_steady).
    pub is_steady: bool,
}

impl Far {
    pub(super) fn new() -> Self {
        let (open, last, heard, sent, is_line_unread, offered) = Default::default();
        Self { open, last, heard, sent, is_line_unread, offered, round_trip: LONG_REST }
    }

    /// Forgets the last command, and with `is_watched` expects reports on a new one.
    pub(super) fn begin(&mut self, is_watched: bool) {
        (self.open, self.last, self.sent) = (None, None, None);
        self.heard = is_watched.then(Instant::now);
    }

    pub(super) fn note_sent(&mut self) {
        self.sent = self.heard.map(|_| Instant::now());
    }

    pub(super) fn note_line(&mut self) {
        self.is_line_unread = true;
    }

    /// The time from an offer to the shell's first receipt is a round trip, or a little more.
    pub(super) fn note_offer(&mut self) {
        self.offered = Some(Instant::now());
    }

    pub(super) fn note_receipt(&mut self) {
        self.round_trip = self.offered.take().map_or(self.round_trip, |at| at.elapsed());
    }

    /// Takes a line that a watcher wrote at `offset`. That of the command before may still be speaking,
    /// and the lines of two must not be joined to one look.
    pub(super) fn take_report(&mut self, line: &str, offset: u64) {
        let (at, (watcher, line)) = (Instant::now(), line.split_once(' ').unwrap_or_default());
        self.heard = Some(at);
        self.is_line_unread &= !matches!(line, "woke" | "busy");
        match (line, &mut self.open) {
            ("look", _) => {
                self.open =
                    Some((FarLook::default(), OutputPoint { offset, at }, watcher.to_owned()))
            }
            ("busy", _) => self.last.iter_mut().for_each(|(_, moment)| *moment = None),
            (_, Some((look, moment, own))) if own == watcher => {
                if let Some(view) = look.take(line) {
                    self.last = Some((view, Some(*moment)));
                }
            }
            _ => {}
        }
    }

    /// The evidence when the output has reached `offset`, the last of it at `printed`. A watcher that
    /// has fallen silent gives none.
    pub fn evidence(&self, offset: u64, printed: Instant) -> Option<FarEvidence> {
        self.heard.filter(|heard| printed.max(*heard).elapsed() < WATCHER_SILENCE)?;
        let Some((view, moment)) = &self.last else {
            let kernel = KernelView { activity: Activity::Working, is_far: true, ..<_>::default() };
            return Some(FarEvidence { kernel, shell: None, is_steady: false });
        };
        // A line wakes its reader, so until then this round trip is only slower than the last.
        let delay = self.round_trip + if self.is_line_unread { OVERDUE } else { Duration::ZERO };
        let is_steady = moment.is_some_and(|began| {
            began.offset == offset && self.sent.is_none_or(|at| at + delay <= began.at)
        });
        let mut kernel = view.kernel.clone();
        if moment.is_none() || !is_steady && kernel.activity == Activity::Elsewhere {
            kernel.activity = Activity::Working;
        }
        Some(FarEvidence { kernel, shell: Some(view.shell), is_steady })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_of_two_watchers_stay_apart() {
        let mut far = Far::new();
        far.begin(true);
        for line in [
            "8 look",
            "9 look",
            "9 process 7 1 ,t0, python3 python3",
            "9 thread 7 S wait_woken 0 0x0 0x1 0x1 0x0 0x0",
            "8 end 5 1",
            "9 end 5 1",
            "8 end 5 1",
        ] {
            far.take_report(line, 0);
        }
        let kernel = far.evidence(0, Instant::now()).unwrap().kernel;
        assert!(kernel.wait().is_some() && kernel.names()[0] == "python3", "{kernel:?}");
    }
}
