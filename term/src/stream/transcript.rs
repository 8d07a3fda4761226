//! The output of a session, as it was written.

use std::collections::VecDeque;
use std::ops::Range;

use crate::limits::TRANSCRIPT_BYTES;
use crate::spool::{OpenStorage, Spool};

/// Shorter images are not remembered, or a flood of them would cost more memory than its bytes.
const SHORTEST_IMAGE: usize = 64;

/// The newest output of a session, addressed by offsets that count from its first byte.
#[derive(Debug)]
pub struct Transcript {
    bytes: Spool,
    /// Where the sequences that hold images are, oldest first. From its middle on, one would read
    /// as text.
    images: VecDeque<Range<u64>>,
}

impl Transcript {
    /// An empty transcript, which turns to `storage` once the memory budget is spent.
    pub fn new(storage: OpenStorage) -> Self {
        Self { bytes: Spool::new(storage), images: VecDeque::new() }
    }

    /// The offset of the oldest byte that is kept.
    pub fn start(&self) -> u64 {
        self.bytes.start()
    }

    /// The offset that the next byte will have.
    pub fn end(&self) -> u64 {
        self.bytes.end()
    }

    /// Appends `bytes`, and lets go of what is then too old.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.push(bytes);
        self.bytes.drop_before(self.end().saturating_sub(TRANSCRIPT_BYTES as u64));
    }

    /// Appends a sequence that holds an image.
    pub fn push_image(&mut self, sequence: &[u8]) {
        let start = self.end();
        self.push(sequence);
        self.images.drain(..self.images.partition_point(|image| image.end <= self.bytes.start()));
        if sequence.len() >= SHORTEST_IMAGE {
            self.images.push_back(start..self.end());
        }
    }

    /// `offset`, or the end of the image that it lies within.
    pub fn past_image(&self, offset: u64) -> u64 {
        let next = self.images.get(self.images.partition_point(|image| image.end <= offset));
        next.filter(|image| image.start < offset).map_or(offset, |image| image.end)
    }

    /// The part of `range` that is kept, and the offset at which that part starts. It never starts
    /// within an image.
    pub fn read(&self, mut range: Range<u64>) -> (u64, Vec<u8>) {
        if range.start < self.start() {
            // The oldest byte may be in mid-sequence, so start at a line if one is near.
            let (start, head) = self.bytes.read(0..range.end.min(self.start() + 4096));
            range.start = start + memchr::memchr(b'\n', &head).map_or(0, |at| at as u64 + 1);
        }
        self.bytes.read(self.past_image(range.start)..range.end)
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
