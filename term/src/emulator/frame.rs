//! Synchronized frames (mode 2026): output that is held back until the program has finished it.
//!
//! The parser can hold a frame too, but the sequences that we carry out ourselves would then
//! overtake it.

use std::ops::Range;
use std::time::{Duration, Instant};

use alacritty_terminal::vte::ansi::Timeout;

use super::Emulator;
use crate::Size;
use crate::images::Protocol;
use crate::limits::{FRAME_BYTES, FRAME_CELLS, FRAME_TIMEOUT, MAX_CELLS_PER_SIDE};
use crate::stream::{Csi, Token};

const SYNCHRONIZED: usize = 2026;
/// What decoding one image counts as, in cells. A few bytes can make millions of pixels.
const IMAGE_CELLS: usize = FRAME_CELLS / 32;

pub struct Frame {
    deadline: Instant,
    bytes: Vec<u8>,
    tokens: Vec<Held>,
    /// At most how many cells its sequences write.
    cells: usize,
}

/// A [`Token`] whose bytes are in its frame.
enum Held {
    Plain(Range<usize>),
    Control { raw: Range<usize>, interpreted: Range<usize> },
    Image(Protocol, Range<usize>),
    DroppedImage(Protocol),
    Other,
}

impl Emulator {
    /// When a half-painted synchronized frame is due to be shown as it is.
    pub fn frame_deadline(&self) -> Option<Instant> {
        self.frame.as_ref().map(|frame| frame.deadline)
    }

    /// Stops waiting for the end of a synchronized frame.
    pub fn show_frame(&mut self) {
        let Some(Frame { bytes, tokens, .. }) = self.frame.take() else { return };
        for token in tokens {
            self.perform(&match token {
                Held::Plain(text) => Token::Plain(&bytes[text]),
                Held::Control { raw, interpreted } => {
                    Token::Control { raw: &bytes[raw], interpreted: bytes[interpreted].into() }
                }
                Held::Image(protocol, raw) => Token::Image(protocol, &bytes[raw]),
                Held::DroppedImage(protocol) => Token::DroppedImage(protocol),
                Held::Other => Token::Dropped,
            });
        }
    }

    /// Performs `token` now, or when the frame that it belongs to is shown.
    pub(super) fn perform_in_turn(&mut self, token: &Token<'_>) {
        let (starts_frame, size) = (starts_frame(token), self.size());
        match &mut self.frame {
            Some(frame) => frame.hold(token, size),
            None => self.perform(token),
        }
        if starts_frame == Some(true) {
            let deadline = Instant::now() + FRAME_TIMEOUT;
            self.frame.get_or_insert_with(|| Frame::new(deadline)).deadline = deadline;
        }
        if starts_frame == Some(false) || self.frame.as_ref().is_some_and(Frame::is_full) {
            self.show_frame();
        }
    }
}

impl Frame {
    fn new(deadline: Instant) -> Self {
        Self { deadline, bytes: Vec::with_capacity(1024), tokens: Vec::with_capacity(32), cells: 0 }
    }

    fn hold(&mut self, token: &Token<'_>, size: Size) {
        let mut keep = |bytes: &[u8]| {
            self.bytes.extend_from_slice(bytes);
            self.bytes.len() - bytes.len()..self.bytes.len()
        };
        match (token, self.tokens.last_mut()) {
            (Token::Plain(text), Some(Held::Plain(before))) => before.end = keep(text).end,
            (Token::Plain(text), _) => self.tokens.push(Held::Plain(keep(text))),
            (Token::Control { raw, interpreted }, _) => {
                let kept = keep(raw);
                let same = (**interpreted == **raw).then(|| kept.clone());
                let held = same.unwrap_or_else(|| keep(interpreted));
                self.tokens.push(Held::Control { raw: kept, interpreted: held });
                self.cells += cells_touched(interpreted, size);
            }
            (Token::Image(protocol, raw), _) => {
                self.tokens.push(Held::Image(*protocol, keep(raw)));
                self.cells += if protocol.is_part(raw) { 0 } else { IMAGE_CELLS };
            }
            (Token::DroppedImage(protocol), _) => self.tokens.push(Held::DroppedImage(*protocol)),
            _ => self.tokens.push(Held::Other),
        }
    }

    /// A frame is drawn in one go, so its cost in time is bounded along with its memory.
    fn is_full(&self) -> bool {
        let bookkeeping = self.tokens.len() * size_of::<Held>();
        self.bytes.len() > FRAME_BYTES || bookkeeping > 2 * FRAME_BYTES || self.cells > FRAME_CELLS
    }
}

/// Whether `token` starts a frame or ends one, if it does either.
fn starts_frame(token: &Token<'_>) -> Option<bool> {
    let Token::Control { raw: raw @ [.., last @ (b'h' | b'l')], .. } = token else { return None };
    let csi = Csi::parse(raw).filter(|csi| csi.marker == Some(b'?'))?;
    csi.numbers().any(|mode| mode == SYNCHRONIZED).then_some(*last == b'h')
}

/// At most how many cells `sequence` writes.
fn cells_touched(sequence: &[u8], size: Size) -> usize {
    let (cols, rows) = (usize::from(size.cols), usize::from(size.rows));
    match sequence {
        [] | [_, b'[', .., b'A'..=b'H' | b'd' | b'f'] => 0,
        [_, b'[', b'?', b'2', b'5', _] | [_, b']' | b'(' | b')', ..] | [_, b'7' | b'8'] => 0,
        [_, b'[', .., b'@' | b'P' | b'X'] if sequence[sequence.len() - 2] != b' ' => cols,
        [_, b'[', .., b'b'] => MAX_CELLS_PER_SIDE.into(),
        _ => cols * rows,
    }
}

/// Tells the parser that no frame is ever pending, so that it holds nothing back.
#[derive(Default)]
pub struct NoFrames;

impl Timeout for NoFrames {
    fn set_timeout(&mut self, _: Duration) {}

    fn clear_timeout(&mut self) {}

    fn pending_timeout(&self) -> bool {
        false
    }
}
