//! A session's state behind its lock, with the signals that wake those who wait for it to change.

use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::watch;

use super::SessionState;
use crate::timeline::Timeline;

/// Holding this does not keep the terminal alive.
pub struct SharedState {
    state: Mutex<SessionState>,
    changed: watch::Sender<()>,
    /// It is apart from `changed`, so that no wait wakes for an action.
    acted: watch::Sender<()>,
    /// Each subscription that wants the keys has a clone.
    key_watchers: Arc<()>,
}

impl SharedState {
    pub fn new(state: SessionState) -> Self {
        Self {
            state: Mutex::new(state),
            changed: <_>::default(),
            acted: <_>::default(),
            key_watchers: <_>::default(),
        }
    }

    pub fn lock(&self) -> MutexGuard<'_, SessionState> {
        self.state.lock()
    }

    /// Is told after output and other events have been taken in, and when the session is closed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    pub fn notify_change(&self) {
        self.changed.send_replace(());
    }

    /// Is told of each input and operation that is put on the timeline.
    pub fn actions(&self) -> watch::Receiver<()> {
        self.acted.subscribe()
    }

    /// Keys are put on the timeline for as long as the result is kept.
    pub fn watch_keys(&self) -> Arc<()> {
        self.key_watchers.clone()
    }

    pub fn are_keys_watched(&self) -> bool {
        Arc::strong_count(&self.key_watchers) > 1
    }

    /// Has `note` put such an action on the timeline.
    pub fn note_action<T>(&self, note: impl FnOnce(&mut Timeline) -> T) -> T {
        let result = note(&mut self.lock().timeline);
        // This fails at once if nobody listens.
        _ = self.acted.send(());
        result
    }
}
