//! A bounded list of updates, each with its place in the output and its time.

use std::collections::VecDeque;
use std::time::Instant;

use super::Update;

pub struct Entry {
    /// Orders it among the entries of all logs of a timeline.
    pub serial: u64,
    /// How much output came before it.
    pub offset: u64,
    pub time: Instant,
    pub update: Update,
}

/// The newest `KEPT` entries, addressed by indices that count from the first there ever was.
#[derive(Default)]
pub struct Log<const KEPT: usize> {
    entries: VecDeque<Entry>,
    start: u64,
}

impl<const KEPT: usize> Log<KEPT> {
    /// The index of the oldest entry that is kept.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The index that the next entry will have.
    pub fn end(&self) -> u64 {
        self.start + self.entries.len() as u64
    }

    pub fn get(&self, index: u64) -> Option<&Entry> {
        self.entries.get(index.checked_sub(self.start)? as usize)
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Update> {
        self.entries.iter().rev().map(|entry| &entry.update)
    }

    pub fn push(&mut self, entry: Entry) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
            self.start += 1;
        }
        self.entries.push_back(entry);
    }
}
