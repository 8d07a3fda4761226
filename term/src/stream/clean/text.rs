//! The text that rows have become, and the part of it that a reader has asked for.

use super::row::Row;
use crate::limits::MAX_PADDING;

/// The indices of the two bounds.
pub const START: usize = 0;
pub const END: usize = 1;

/// The length that the text had at some moment. When something before it changes, it moves back to
/// the start of that line. So all that lies before it is as it was then.
#[derive(Clone, Copy, Debug)]
pub struct Bound {
    pub at: usize,
    /// How much had scrolled off the screen, which may be part of a line. It moves no further.
    pub settled: usize,
    pub has_moved: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub string: String,
    pub line_start: usize,
    pub bounds: [Option<Bound>; 2],
    /// The bytes that sequences, and not characters, have added.
    pub padding: usize,
}

impl Text {
    pub fn end_line(&mut self) {
        self.string.push('\n');
        self.line_start = self.string.len();
    }

    /// Adds the first `length` cells of `row`.
    pub fn add(&mut self, row: &Row, length: usize) {
        let start = self.string.len();
        for (index, bound) in self.bounds.iter_mut().enumerate() {
            if let (Some(bound), Some(col)) = (bound, row.first_change(index))
                && start < bound.at
            {
                // Blanks before the change may have been no part of the text at the time.
                let unchanged = row.length_before(col).min(length);
                row.write_to(0..unchanged, &mut self.string);
                if self.string.len() < bound.at {
                    bound.at = self.line_start.max(bound.settled);
                    bound.has_moved = true;
                }
                self.string.truncate(start);
            }
        }
        row.write_to(0..length, &mut self.string);
    }

    /// Adds `row`, and the end of its line if that is there.
    pub fn add_whole(&mut self, row: &Row) {
        let length = row.length();
        self.add(row, length);
        self.padding += row.gaps() + usize::from(length == 0);
        if !row.is_wrapped && !row.is_absent {
            self.end_line();
        }
    }

    /// Whether sequences have added all that they may. Without a bound, a few bytes of output could
    /// ask for gigabytes.
    pub fn is_overspent(&self) -> bool {
        self.padding > MAX_PADDING
    }

    /// Removes and returns the first `length` bytes.
    pub fn take(&mut self, length: usize) -> String {
        if length == 0 {
            return String::new();
        }
        self.padding = 0;
        self.line_start = self.line_start.saturating_sub(length);
        for Bound { at, settled, .. } in self.bounds.iter_mut().flatten() {
            (*at, *settled) = (at.saturating_sub(length), settled.saturating_sub(length));
        }
        let rest = self.string.split_off(length);
        std::mem::replace(&mut self.string, rest)
    }

    pub fn between_bounds(self) -> String {
        let Self { mut string, bounds, .. } = self;
        string.truncate(string.floor_char_boundary(bounds[END].map_or(usize::MAX, |end| end.at)));
        string.drain(..string.floor_char_boundary(bounds[START].map_or(0, |start| start.at)));
        string
    }
}
