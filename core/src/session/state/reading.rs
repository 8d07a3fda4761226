//! What it takes to read the transcript as text from any offset: the terminal's sizes, and screens
//! from which to go on.

use std::collections::VecDeque;

use ttydrive_term::stream::{Cleaner, Layout};

use crate::limits::{REPLAYED_OUTPUT, TIMELINE_CHANGES};
use crate::{Size, Widths};

/// Enough for a few readers who each go through the output in order.
const BOOKMARKS: usize = 6;

pub struct Reading {
    /// The size before the oldest of `layouts`.
    size: Size,
    widths: Widths,
    /// Each holds from its offset on.
    layouts: VecDeque<(u64, Layout)>,
    /// Cleaners that have taken all output before an offset, newest first.
    bookmarks: VecDeque<(u64, Cleaner)>,
}

impl Reading {
    pub(super) fn new(size: Size) -> Self {
        let (widths, layouts, bookmarks) = Default::default();
        Self { size, widths, layouts, bookmarks }
    }

    pub(super) fn set_widths(&mut self, widths: Widths) {
        self.widths = widths;
    }

    pub(super) fn note_layout(&mut self, offset: u64, layout: Layout) {
        if self.layouts.len() == TIMELINE_CHANGES {
            self.size = self.layouts.pop_front().map_or(self.size, |(_, oldest)| oldest.size);
        }
        self.layouts.push_back((offset, layout));
    }

    pub fn keep_bookmark(&mut self, offset: u64, cleaner: Cleaner) {
        self.bookmarks.retain(|(at, _)| *at != offset);
        self.bookmarks.truncate(BOOKMARKS - 1);
        self.bookmarks.push_front((offset, cleaner));
    }

    /// The offset from which to replay output, so as to know the screen at `offset`.
    pub fn replay_start(&self, offset: u64) -> u64 {
        let marked = self.bookmarks.iter().map(|(at, _)| *at).filter(|at| *at <= offset).max();
        marked.unwrap_or(0).max(offset.saturating_sub(REPLAYED_OUTPUT as u64))
    }

    /// A cleaner for the output from `offset` on, with the screen at that time if it is bookmarked.
    pub fn resume(&self, offset: u64) -> Option<Cleaner> {
        let (_, bookmark) = self.bookmarks.iter().find(|(at, _)| *at == offset)?;
        Some(self.planned(bookmark.clone(), offset))
    }

    /// A cleaner for the output from `offset` on, with a blank screen.
    pub fn start_afresh(&self, offset: u64) -> Cleaner {
        let earlier = self.layouts.iter().rfind(|(at, _)| *at < offset);
        let size = earlier.map_or(self.size, |(_, layout)| layout.size);
        self.planned(Cleaner::new(size, self.widths), offset)
    }

    fn planned(&self, mut cleaner: Cleaner, offset: u64) -> Cleaner {
        let later = |&(at, layout): &(u64, Layout)| Some((at.checked_sub(offset)?, layout));
        cleaner.plan(self.layouts.iter().filter_map(later));
        cleaner
    }
}
