//! Bytes that are kept for later: in memory while the budget lasts, and then in a [`Storage`].

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use crate::budget::Share;

const BLOCK: usize = 64 << 10;

/// A place outside memory, such as a file, for the bytes of one [`Spool`].
pub trait Storage: std::fmt::Debug + Send + Sync {
    /// Writes all of `bytes` at `place`.
    fn write_at(&mut self, bytes: &[u8], place: u64) -> io::Result<()>;

    /// Fills `buffer` with what was written at `place`.
    fn read_at(&self, buffer: &mut [u8], place: u64) -> io::Result<()>;
}

/// Makes a [`Storage`] when one is first needed. Whenever that fails, the bytes stay in memory.
pub type OpenStorage = fn() -> io::Result<Box<dyn Storage>>;

/// Keeps everything in memory, even past the budget.
pub const NO_STORAGE: OpenStorage = || Err(io::ErrorKind::Unsupported.into());

/// A stream of bytes, addressed by offsets that count from its first. Its start can be let go.
#[derive(Debug)]
pub struct Spool {
    /// The full blocks that are kept. The first holds the byte at `start`.
    blocks: VecDeque<Block>,
    /// What follows them.
    tail: Vec<u8>,
    start: u64,
    end: u64,
    disk: Disk,
}

#[derive(Debug)]
enum Block {
    /// It has no share of the budget if the budget was spent and the storage failed too.
    InMemory { bytes: Vec<u8>, _share: Option<Share> },
    /// At this place in the storage.
    OnDisk(u64),
}

/// The storage, and which places in it are in use.
#[derive(Debug)]
struct Disk {
    open: OpenStorage,
    storage: Option<Box<dyn Storage>>,
    length: u64,
    /// The places of blocks that have been let go.
    free: Vec<u64>,
}

impl Spool {
    /// An empty spool, which turns to `open` once the memory budget is spent.
    pub fn new(open: OpenStorage) -> Self {
        let disk = Disk { open, storage: None, length: 0, free: Vec::new() };
        Self { blocks: VecDeque::new(), tail: Vec::new(), start: 0, end: 0, disk }
    }

    /// The offset of the oldest byte that is kept.
    pub fn start(&self) -> u64 {
        self.start
    }

    /// The offset that the next byte will have.
    pub fn end(&self) -> u64 {
        self.end
    }

    /// Appends `bytes`.
    pub fn push(&mut self, mut bytes: &[u8]) {
        self.end += bytes.len() as u64;
        while let Some((last, rest)) = bytes.split_at_checked(BLOCK - self.tail.len()) {
            self.tail.reserve_exact(last.len());
            self.tail.extend_from_slice(last);
            let share = Share::take(BLOCK);
            let place = if share.is_none() { self.disk.write(&self.tail).ok() } else { None };
            self.blocks.push_back(place.map(Block::OnDisk).unwrap_or_else(|| Block::InMemory {
                bytes: std::mem::replace(&mut self.tail, Vec::with_capacity(BLOCK)),
                _share: share,
            }));
            self.tail.clear();
            bytes = rest;
        }
        self.tail.extend_from_slice(bytes);
    }

    /// Lets go of the bytes before `offset`.
    pub fn drop_before(&mut self, offset: u64) {
        let start = offset.clamp(self.start, self.end);
        let passed = (start / BLOCK as u64 - self.start / BLOCK as u64) as usize;
        for block in self.blocks.drain(..passed) {
            if let Block::OnDisk(place) = block {
                self.disk.free.push(place);
            }
        }
        self.start = start;
    }

    /// The part of `range` that is kept, and the offset at which that part starts. What a failing
    /// disk does not give back counts as not kept, with all before it.
    pub fn read(&self, range: Range<u64>) -> (u64, Vec<u8>) {
        let kept = |offset: u64| offset.clamp(self.start, self.end);
        let (mut from, to) = (kept(range.start), kept(range.end.max(range.start)));
        let (mut at, mut read) = (from, Vec::with_capacity((to - from) as usize));
        while at < to {
            let index = (at / BLOCK as u64 - self.start / BLOCK as u64) as usize;
            let skipped = (at % BLOCK as u64) as usize;
            let length = (BLOCK - skipped).min((to - at) as usize);
            at += length as u64;
            match self.blocks.get(index) {
                None => read.extend_from_slice(&self.tail[skipped..][..length]),
                Some(Block::InMemory { bytes, .. }) => {
                    read.extend_from_slice(&bytes[skipped..][..length]);
                }
                Some(Block::OnDisk(place)) => {
                    if self.disk.read(place + skipped as u64, length, &mut read).is_err() {
                        (from, read) = (at, Vec::new());
                    }
                }
            }
        }
        (from, read)
    }
}

impl Disk {
    /// Returns the place of the `block`.
    fn write(&mut self, block: &[u8]) -> io::Result<u64> {
        let place = self.free.last().copied().unwrap_or(self.length);
        let storage = match &mut self.storage {
            Some(storage) => storage,
            none => none.insert((self.open)()?),
        };
        storage.write_at(block, place)?;
        if self.free.pop().is_none() {
            self.length += BLOCK as u64;
        }
        Ok(place)
    }

    fn read(&self, place: u64, length: usize, onto: &mut Vec<u8>) -> io::Result<()> {
        let known = onto.len();
        onto.resize(known + length, 0);
        self.storage.as_ref().ok_or(io::ErrorKind::NotFound)?.read_at(&mut onto[known..], place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::SHARED_MEMORY;

    impl Storage for Vec<u8> {
        fn write_at(&mut self, bytes: &[u8], place: u64) -> io::Result<()> {
            self.resize(self.len().max(place as usize + bytes.len()), 0);
            self[place as usize..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        }

        fn read_at(&self, buffer: &mut [u8], place: u64) -> io::Result<()> {
            buffer.copy_from_slice(&self[place as usize..][..buffer.len()]);
            Ok(())
        }
    }

    #[test]
    fn past_the_budget_bytes_go_to_a_file_that_does_not_grow() {
        const KEPT: u64 = 300_000;
        let _all: Vec<_> = std::iter::from_fn(|| Share::take(SHARED_MEMORY / 4096)).collect();
        let byte_at = |offset: u64| (offset % 251) as u8;
        let mut spool = Spool::new(|| Ok(Box::new(Vec::new())));
        for length in [1, 70_000, 65_535, 0, 200_000, 9].repeat(8) {
            spool.push(&Vec::from_iter((spool.end()..spool.end() + length).map(byte_at)));
            spool.drop_before(spool.end().saturating_sub(KEPT));
            let (start, all) = spool.read(0..u64::MAX);
            assert_eq!(start, spool.end().saturating_sub(KEPT));
            assert!(all.into_iter().eq((start..spool.end()).map(byte_at)));
        }
        assert!((1..2 * KEPT).contains(&spool.disk.length), "{}", spool.disk.length);
    }
}
