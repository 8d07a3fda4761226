//! Cuts output into whole characters and whole escape sequences, wherever it was cut before.

use super::sequence::{ESC, Extent, measure, whole_characters};
use crate::images::Protocol;
use crate::limits::MAX_IMAGE_SEQUENCE;

/// A piece of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    /// Text that ends between characters, with the sequences that count as text.
    Text(&'a [u8]),
    /// One escape sequence.
    Sequence(&'a [u8]),
    /// A sequence that was abandoned, and does nothing.
    Broken(&'a [u8]),
    /// A sequence that was too long to keep, and its protocol if it held an image.
    Overlong(Option<Protocol>),
}

/// Holds back the start of a character or sequence until its end arrives.
#[derive(Debug)]
pub struct Splitter {
    max_sequence: usize,
    knows_titles: bool,
    held: Vec<u8>,
    /// The held sequence passed the limit, so only its first and last bytes are here.
    is_overlong: bool,
    /// The protocol of that sequence, if it holds an image.
    overlong_image: Option<Protocol>,
}

impl Splitter {
    /// A splitter that keeps sequences of at most `max_sequence` bytes. Images have their own limit.
    pub fn new(max_sequence: usize) -> Self {
        Self {
            max_sequence,
            knows_titles: true,
            held: Vec::new(),
            is_overlong: false,
            overlong_image: None,
        }
    }

    /// Takes `ESC k` for a whole sequence, as xterm does. In tmux it starts a window's title.
    #[must_use]
    pub fn without_titles(self) -> Self {
        Self { knows_titles: false, ..self }
    }

    /// What is held back.
    pub fn held(&self) -> &[u8] {
        &self.held
    }

    /// Whether the sequence that has not ended is too long already.
    pub fn is_overlong(&self) -> bool {
        self.is_overlong
    }

    /// Removes and returns what is held back.
    pub fn take_held(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.held)
    }

    /// Emits the pieces that `bytes` complete, and returns how many of the bytes it took.
    ///
    /// A sequence that `is_text` stays within the text around it. It stops after `most` others.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        most: usize,
        is_text: impl Fn(&[u8]) -> bool,
        emit: impl FnMut(Piece<'_>),
    ) -> usize {
        let mut held = self.take_held();
        let known = held.len();
        if known > 0 {
            held.extend_from_slice(bytes);
        }
        let joined = if known > 0 { &held } else { bytes };
        let (used, stopped) = self.split(joined, known, most, is_text, emit);
        let taken = if stopped { used.saturating_sub(known) } else { bytes.len() };
        if known == 0 {
            held.extend_from_slice(&bytes[used..taken]);
        } else if used > 0 {
            held = held[used..known + taken].to_vec();
        }
        if self.is_too_long(&held) {
            if !std::mem::replace(&mut self.is_overlong, true) {
                self.overlong_image = Protocol::of(&held);
            }
            held = vec![held[0], held[1], held[held.len() - 1]];
        }
        self.held = held;
        taken
    }

    fn is_too_long(&self, sequence: &[u8]) -> bool {
        sequence.len() > self.max_sequence
            && (sequence.len() > MAX_IMAGE_SEQUENCE || Protocol::of(sequence).is_none())
    }

    /// Emits what is whole in `bytes`, of which the first `known` were held. Returns its length, and
    /// whether `most` was the reason to stop.
    fn split(
        &mut self,
        bytes: &[u8],
        known: usize,
        mut most: usize,
        is_text: impl Fn(&[u8]) -> bool,
        mut emit: impl FnMut(Piece<'_>),
    ) -> (usize, bool) {
        let (mut text_start, mut at) = (0, 0);
        let end = loop {
            let Some(start) = memchr::memchr(ESC, &bytes[at..]).map(|found| at + found) else {
                break at + whole_characters(&bytes[at..]);
            };
            let extent = match &bytes[start..] {
                [_, b'k', ..] if !self.knows_titles => Extent::Whole(2),
                rest => measure(rest, if start == 0 { known } else { 0 }),
            };
            let (Extent::Whole(length) | Extent::Broken(length)) = extent else { break start };
            at = start + length;
            let raw = &bytes[start..at];
            let is_whole = extent == Extent::Whole(length);
            if is_whole && !self.is_overlong && is_text(raw) {
                continue;
            }
            if text_start < start {
                emit(Piece::Text(&bytes[text_start..start]));
            }
            text_start = at;
            if std::mem::take(&mut self.is_overlong) {
                emit(Piece::Overlong(self.overlong_image));
            } else if self.is_too_long(raw) {
                emit(Piece::Overlong(Protocol::of(raw)));
            } else {
                emit(if is_whole { Piece::Sequence(raw) } else { Piece::Broken(raw) });
            }
            most -= 1;
            if most == 0 {
                return (at, true);
            }
        };
        if text_start < end {
            emit(Piece::Text(&bytes[text_start..end]));
        }
        (end, false)
    }
}
