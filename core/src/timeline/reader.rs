//! One reader's way through a timeline.

use std::time::Instant;

use super::log::Entry;
use super::{Timeline, Update};
use crate::limits::MAX_SEQUENCE;
use ttydrive_term::stream::whole_prefix;

/// The most output in one update. Any sequence that is kept fits, but for an image, which goes whole.
const MAX_OUTPUT: u64 = 2 * MAX_SEQUENCE as u64;

/// A place in a timeline. It holds no updates, so a reader that lags costs nothing.
pub struct Reader {
    offset: u64,
    next_change: u64,
    next_action: u64,
    /// The serial number that follows that of the last entry read.
    next_serial: u64,
    wants_actions: bool,
    time: Instant,
}

impl Reader {
    pub fn at_start(timeline: &Timeline) -> Self {
        let (offset, next_change, next_action, next_serial) = Default::default();
        let time = timeline.opened;
        Self { offset, next_change, next_action, next_serial, wants_actions: false, time }
    }

    /// At the present, except that it still learns of the session's end.
    pub fn at_end(timeline: &Timeline) -> Self {
        let is_ending =
            |it: &&Update| matches!(it, Update::Exited(_) | Update::Lost(_) | Update::Closed);
        let endings = timeline.changes.newest_first().take_while(is_ending).count() as u64;
        Self {
            offset: timeline.transcript.end(),
            next_change: timeline.changes.end() - endings,
            next_action: timeline.actions.end(),
            time: if endings > 0 { timeline.opened } else { Instant::now() },
            ..Self::at_start(timeline)
        }
    }

    /// When the last update that was read happened. It never goes back.
    pub fn time(&self) -> Instant {
        self.time
    }

    /// How much output lies before this place.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Has it read actions too, from the place that it has reached.
    pub fn include_actions(&mut self, timeline: &Timeline) {
        self.wants_actions = true;
        let is_passed = |it: &Entry| it.offset < self.offset || it.serial < self.next_serial;
        let kept = self.next_action.max(timeline.actions.start())..timeline.actions.end();
        let passed = kept.take_while(|index| timeline.actions.get(*index).is_some_and(is_passed));
        self.next_action = passed.last().map_or(self.next_action, |last| last + 1);
    }

    pub fn next(&mut self, timeline: &Timeline) -> Option<Update> {
        let Timeline { changes, actions, .. } = timeline;
        if self.next_change < changes.start()
            || self.wants_actions && self.next_action < actions.start()
        {
            self.next_change = self.next_change.max(changes.start());
            self.next_action = self.next_action.max(actions.start());
            return Some(Update::Gap);
        }
        let change = changes.get(self.next_change);
        let is_first = |it: &&Entry| change.is_none_or(|change| it.serial < change.serial);
        let action = actions.get(self.next_action).filter(|it| self.wants_actions && is_first(it));
        let entry = action.or(change);
        let until = entry.map_or(timeline.transcript.end(), |entry| entry.offset);
        if self.offset < until {
            return Some(self.output(timeline, until));
        }
        let entry = entry?;
        *if action.is_some() { &mut self.next_action } else { &mut self.next_change } += 1;
        (self.next_serial, self.time) = (entry.serial + 1, self.time.max(entry.time));
        Some(entry.update.clone())
    }

    /// The next output that has one time, up to offset `until` at most.
    fn output(&mut self, timeline: &Timeline, until: u64) -> Update {
        let Timeline { transcript, stamps, .. } = timeline;
        let (time, later) = stamps.at(self.offset);
        let is_kept = self.offset >= transcript.start();
        let until = later.filter(|_| is_kept).map_or(until, |later| later.min(until));
        let most = transcript.past_image(self.offset.max(transcript.start()) + MAX_OUTPUT);
        let (start, mut bytes) = transcript.read(self.offset..until.min(most));
        if start > self.offset {
            self.offset = start;
            return Update::Gap;
        }
        if most < until {
            bytes.truncate(whole_prefix(&bytes).max(1));
        }
        self.offset += bytes.len() as u64;
        self.time = time.map_or(self.time, |time| time.max(self.time));
        Update::Output(bytes)
    }
}
