//! Reading a session's timeline as it grows.

use std::sync::Arc;
use std::time::Instant;

use tokio::sync::watch;

use super::Session;
use super::state::SharedState;
use crate::timeline::{Reader, subject};
use crate::{Replay, Screen, Update};

/// A session's updates, in order.
///
/// It reads from the session's timeline, so a slow subscriber slows nothing and costs no memory.
/// One that falls behind by more than the timeline keeps gets an [`Update::Gap`].
pub struct Subscription {
    shared: Arc<SharedState>,
    changes: watch::Receiver<()>,
    actions: Option<watch::Receiver<()>>,
    keys: Option<Arc<()>>,
    reader: Reader,
    closed: bool,
}

impl Session {
    /// The updates from now on. The subscription does not keep the session alive.
    pub fn subscribe(&self) -> Subscription {
        self.subscribe_with_screen().0
    }

    /// The updates from now on, and the screen that they start from.
    pub fn subscribe_with_screen(&self) -> (Subscription, Screen) {
        let mut state = self.state();
        (self.subscription(Reader::at_end(state.timeline())), state.screen())
    }

    /// Every update since the session was opened.
    pub fn subscribe_from_start(&self) -> Subscription {
        self.subscription(Reader::at_start(self.state().timeline()))
    }

    fn subscription(&self, reader: Reader) -> Subscription {
        let shared = self.0.shared.clone();
        let changes = shared.changes();
        Subscription { shared, changes, actions: None, keys: None, reader, closed: false }
    }
}

impl Subscription {
    /// Has it yield [`Update::Input`], [`Update::Began`] and [`Update::Ended`] too.
    #[must_use]
    pub fn with_actions(mut self) -> Self {
        self.actions = Some(self.shared.actions());
        self.reader.include_actions(self.shared.lock().timeline());
        self
    }

    /// Like [`with_actions`](Self::with_actions), and has it yield [`Update::Pressed`] from now on.
    #[must_use]
    pub fn with_keys(mut self) -> Self {
        self.keys = Some(self.shared.watch_keys());
        self.with_actions()
    }

    /// Waits for the next update. `None` follows [`Update::Closed`]. Safe to cancel.
    pub async fn next(&mut self) -> Option<Update> {
        while !self.closed {
            tokio::task::consume_budget().await;
            self.changes.mark_unchanged();
            self.actions.iter_mut().for_each(watch::Receiver::mark_unchanged);
            if let Some(update) = self.try_next() {
                return Some(update);
            }
            let acted = async { self.actions.as_mut()?.changed().await.ok() };
            tokio::select! {
                changed = self.changes.changed() => changed.ok()?,
                Some(()) = acted => {}
            }
        }
        None
    }

    /// The next update, if there is one already.
    pub fn try_next(&mut self) -> Option<Update> {
        let mut all = std::iter::from_fn(|| self.reader.next(self.shared.lock().timeline()));
        let mut update = all.find(|it| self.keys.is_some() || !matches!(it, Update::Pressed(_)))?;
        if let Update::Began { subject, .. } = &mut update {
            *subject = subject::shown(subject);
        }
        self.closed |= update == Update::Closed;
        Some(update)
    }

    /// When the update that was returned last happened, however late it was read. It never goes
    /// back. Before the first update, it is the time from which the subscription reads.
    ///
    /// For output it is when the bytes were taken in, to within
    /// [`TIMELINE_RESOLUTION`](crate::limits::TIMELINE_RESOLUTION).
    pub fn time(&self) -> Instant {
        self.reader.time()
    }

    /// How much output the session had printed by the end of the update that was returned last.
    pub fn offset(&self) -> u64 {
        self.reader.offset()
    }

    /// A terminal as the session's was at its start, in which its output gives its screens again.
    pub fn blank_terminal(&self) -> Replay {
        let state = self.shared.lock();
        Replay::like(state.emulator(), state.first_size())
    }

    /// The session's screen now, which may be ahead of the updates read so far.
    pub fn screen(&self) -> Screen {
        self.shared.lock().screen()
    }
}
