//! The output of a session, as it was written.

use std::ops::Range;

use crate::limits::TRANSCRIPT_BYTES;
use crate::spool::{OpenStorage, Spool};

/// The newest output of a session, addressed by offsets that count from its first byte.
#[derive(Debug)]
pub struct Transcript(Spool);

impl Transcript {
    /// An empty transcript, which turns to `storage` once the memory budget is spent.
    pub fn new(storage: OpenStorage) -> Self {
        Self(Spool::new(storage))
    }

    /// The offset of the oldest byte that is kept.
    pub fn start(&self) -> u64 {
        self.0.start()
    }

    /// The offset that the next byte will have.
    pub fn end(&self) -> u64 {
        self.0.end()
    }

    /// Appends `bytes`, and lets go of what is then too old.
    pub fn push(&mut self, bytes: &[u8]) {
        self.0.push(bytes);
        self.0.drop_before(self.end().saturating_sub(TRANSCRIPT_BYTES as u64));
    }

    /// The part of `range` that is kept, and the offset at which that part starts.
    pub fn read(&self, mut range: Range<u64>) -> (u64, Vec<u8>) {
        if range.start < self.start() {
            // The oldest byte may be in mid-sequence, so start at a line if one is near.
            let (start, head) = self.0.read(0..range.end.min(self.start() + 4096));
            range.start = start + memchr::memchr(b'\n', &head).map_or(0, |at| at as u64 + 1);
        }
        self.0.read(range)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_hold_after_the_oldest_output_is_dropped() {
        let mut transcript = Transcript::new(crate::spool::NO_STORAGE);
        let lines = b"123456\n".repeat(100_000);
        (0..50).for_each(|_| transcript.push(&lines));
        assert_eq!(transcript.end(), 35_000_000);
        assert_eq!(transcript.end() - transcript.start(), TRANSCRIPT_BYTES as u64);
        assert_eq!(transcript.read(34_999_993..u64::MAX), (34_999_993, b"123456\n".to_vec()));
        let (start, all) = transcript.read(0..u64::MAX);
        assert_eq!((start % 7, start + all.len() as u64), (0, 35_000_000));
        assert!(all.chunks(7).all(|line| line == b"123456\n"));
    }
}
