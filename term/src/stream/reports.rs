//! Lifts a far watcher's reports out of the output.
//!
//! The watcher writes to the terminal while a program does. So unlike other marks, a report may
//! land in the middle of that program's character or escape sequence, which must stay whole.

use memchr::memmem;

use super::sequence::ESC;

const OPENING: &[u8] = b"\x1b]133;W;ttydrive=";
const BEL: u8 = 7;
/// No report is longer.
const MAX_REPORT: usize = 2048;

/// What comes next in the output.
pub enum Next {
    /// This many bytes, which hold no report. Say how many were [`passed`](Lifter::passed).
    Output(usize),
    /// This many bytes were taken, which may be part of a report.
    Held(usize),
    /// This many were taken, and complete what looks like a report.
    Report(usize, Vec<u8>),
    /// This many were taken, and all that was held has turned out to be output.
    Released(usize, Vec<u8>),
}

#[derive(Debug, Default)]
pub struct Lifter {
    held: Vec<u8>,
    /// How many of the next bytes have been searched already.
    searched: usize,
}

impl Lifter {
    pub fn next(&mut self, bytes: &[u8]) -> Next {
        if self.held.is_empty() {
            if self.searched == 0 {
                self.searched = first_opening(bytes);
            }
            if self.searched > 0 {
                return Next::Output(self.searched.min(bytes.len()));
            }
        }
        for (at, &byte) in bytes.iter().enumerate() {
            let fits = match OPENING.get(self.held.len()) {
                Some(&expected) => byte == expected,
                None => self.held.len() < MAX_REPORT && matches!(byte, BEL | b' '..=b'~'),
            };
            if !fits {
                return Next::Released(at, self.release());
            }
            self.held.push(byte);
            if byte == BEL {
                return Next::Report(at + 1, self.release());
            }
        }
        Next::Held(bytes.len())
    }

    pub fn passed(&mut self, count: usize) {
        self.searched -= count;
    }

    /// Removes and returns what is held back.
    pub fn release(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }
}

/// Where the first opening starts, even if the end of `bytes` cuts it off.
fn first_opening(bytes: &[u8]) -> usize {
    let cut_off = || {
        let tail = bytes.len().saturating_sub(OPENING.len());
        let start = tail + memchr::memrchr(ESC, &bytes[tail..])?;
        OPENING.starts_with(&bytes[start..]).then_some(start)
    };
    memmem::find(bytes, OPENING).or_else(cut_off).unwrap_or(bytes.len())
}
