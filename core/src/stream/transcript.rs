use std::collections::VecDeque;
use std::ops::Range;

use crate::limits::TRANSCRIPT_BYTES;

/// The newest output of a session, addressed by offsets that count from its first byte.
#[derive(Debug, Default)]
pub struct Transcript {
    kept: VecDeque<u8>,
    start: u64,
}

impl Transcript {
    /// The offset of the oldest byte that is kept.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The offset that the next byte will have.
    pub fn end(&self) -> u64 {
        self.start + self.kept.len() as u64
    }

    pub fn push(&mut self, bytes: &[u8]) {
        for piece in bytes.chunks(TRANSCRIPT_BYTES) {
            let excess = (self.kept.len() + piece.len()).saturating_sub(TRANSCRIPT_BYTES);
            self.kept.drain(..excess);
            self.start += excess as u64;
            // Powers of two end exactly at the limit, where plain doubling could pass it.
            let needed = self.kept.len() + piece.len();
            self.kept.reserve_exact(needed.next_power_of_two() - self.kept.len());
            self.kept.extend(piece);
        }
    }

    /// The part of `range` that is kept, and the offset at which that part starts.
    pub fn read(&self, range: Range<u64>) -> (u64, Vec<u8>) {
        let index = |offset: u64| (offset.clamp(self.start, self.end()) - self.start) as usize;
        let (mut from, to) = (index(range.start), index(range.end.max(range.start)));
        if range.start < self.start {
            // The oldest byte may be in mid-sequence, so start at a line if one is near.
            let line_end = self.kept.range(..to).take(4096).position(|byte| *byte == b'\n');
            from = line_end.map_or(0, |at| at + 1);
        }
        let (older, newer) = self.kept.as_slices();
        let split = older.len();
        let older = &older[from.min(split)..to.min(split)];
        let newer = &newer[from.max(split) - split..to.max(split) - split];
        (self.start + from as u64, [older, newer].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_hold_after_the_oldest_output_is_dropped() {
        let mut transcript = Transcript::default();
        let lines = b"123456\n".repeat(100_000);
        (0..50).for_each(|_| transcript.push(&lines));
        assert_eq!(transcript.end(), 35_000_000);
        assert_eq!(transcript.kept.capacity(), TRANSCRIPT_BYTES);
        assert_eq!(transcript.read(34_999_993..u64::MAX), (34_999_993, b"123456\n".to_vec()));
        let (start, all) = transcript.read(0..u64::MAX);
        assert_eq!((start % 7, start + all.len() as u64), (0, 35_000_000));
        assert!(all.chunks(7).all(|line| line == b"123456\n"));
    }
}
