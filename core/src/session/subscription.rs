use std::sync::Arc;

use tokio::sync::watch;

use super::Session;
use super::record::Observed;
use crate::backend::Exit;
use crate::stream::whole_prefix;
use crate::{Error, Screen, Size, State, limits};

/// Something that happened in a session.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// The program wrote these bytes. They are cut between characters and escape sequences.
    Output(Vec<u8>),
    /// Some output or updates are missing here.
    Gap,
    /// The screen changed in a way that the output does not show.
    Redrawn,
    /// The size changed.
    Resized(Size),
    /// The state changed, as far as a shell's marks or a caller's wait have shown.
    State(State),
    /// The program ended.
    Exited(Exit),
    /// The terminal is gone.
    Lost(Error),
    /// The session was closed. This is the last update.
    Closed,
}

/// A session's updates, in order.
///
/// It reads from the session's transcript, so a slow subscriber slows nothing and costs no memory.
/// One that falls behind by more than the transcript keeps gets an [`Update::Gap`].
pub struct Subscription {
    observed: Arc<Observed>,
    changes: watch::Receiver<()>,
    offset: u64,
    next_note: u64,
    closed: bool,
}

impl Session {
    /// The updates from now on. The subscription does not keep the session alive.
    pub fn subscribe(&self) -> Subscription {
        self.subscribe_with_screen().0
    }

    /// The updates from now on, and the screen that they start from.
    pub fn subscribe_with_screen(&self) -> (Subscription, Screen) {
        let mut record = self.record();
        // One who comes after the end still learns of it.
        let is_ending = |(_, note): &&(_, _)| {
            matches!(note, Update::Exited(_) | Update::Lost(_) | Update::Closed)
        };
        let past = record.notes.len() - record.notes.iter().rev().take_while(is_ending).count();
        let mut subscription = self.subscribe_from_start();
        subscription.offset = record.transcript.end();
        subscription.next_note = record.dropped_notes + past as u64;
        (subscription, record.emulator.screen())
    }

    /// Every update since the session was opened.
    pub fn subscribe_from_start(&self) -> Subscription {
        let observed = self.0.observed.clone();
        let changes = observed.changed.subscribe();
        Subscription { observed, changes, offset: 0, next_note: 0, closed: false }
    }
}

impl Subscription {
    /// Waits for the next update. `None` follows [`Update::Closed`]. Safe to cancel.
    pub async fn next(&mut self) -> Option<Update> {
        while !self.closed {
            tokio::task::consume_budget().await;
            self.changes.mark_unchanged();
            if let Some(update) = self.try_next() {
                return Some(update);
            }
            self.changes.changed().await.ok()?;
        }
        None
    }

    /// The next update, if there is one already.
    pub fn try_next(&mut self) -> Option<Update> {
        let record = self.observed.record.lock();
        if self.next_note < record.dropped_notes {
            self.next_note = record.dropped_notes;
            return Some(Update::Gap);
        }
        let note = record.notes.get((self.next_note - record.dropped_notes) as usize);
        let until = note.map_or(record.transcript.end(), |(offset, _)| *offset);
        if self.offset >= until {
            let (_, update) = note?;
            self.next_note += 1;
            self.closed = *update == Update::Closed;
            return Some(update.clone());
        }
        let most = self.offset.max(record.transcript.start()) + 2 * limits::MAX_SEQUENCE as u64;
        let (start, mut bytes) = record.transcript.read(self.offset..until.min(most));
        if start > self.offset {
            self.offset = start;
            return Some(Update::Gap);
        }
        if most < until {
            bytes.truncate(whole_prefix(&bytes).max(1));
        }
        self.offset += bytes.len() as u64;
        Some(Update::Output(bytes))
    }

    /// The session's screen now, which may be ahead of the updates read so far.
    pub fn screen(&self) -> Screen {
        self.observed.record.lock().emulator.screen()
    }
}
