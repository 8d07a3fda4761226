//! Takes a shell's marks out of output, and rewrites the sequences that the emulator mishandles.

use std::borrow::Cow;

use super::reports::{Lifter, Next};
use super::sequence::{ESC, Extent, parameters, swallows_text};
use super::{Mark, Piece, Splitter, string_parts};
use crate::images::Protocol;
use crate::limits::{MAX_CELLS_PER_SIDE, MAX_SEQUENCE};

/// The emulator stacks up thousands of titles, so each must be short.
const MAX_INTERPRETED: usize = 4096;

/// What stands for a write to the clipboard in the output that is kept, published and recorded. A
/// terminal does nothing with it.
const COPIED: &[u8] = b"\x1b]52;\x07";
/// The same for one that was abandoned.
const HALF_COPIED: &[u8] = b"\x1b]52;\x18";

/// A piece of output. However the output was cut, the pieces join to the same whole.
#[derive(Debug, PartialEq, Eq)]
pub enum Token<'a> {
    /// Text, colours and line erasures: nothing that sets a mode or asks a question.
    Plain(&'a [u8]),
    /// Any other sequence.
    Control {
        /// What was written, but without any text for the clipboard.
        raw: &'a [u8],
        /// What the emulator should get in its place.
        interpreted: Cow<'a, [u8]>,
    },
    /// The mark of the shell at a level, which is neither shown nor kept.
    Mark(u32, Mark),
    /// A sequence that was dropped, being too long or never ended.
    Dropped,
    /// A sequence about images. It may have been abandoned before its end.
    Image(Protocol, &'a [u8]),
    /// One that was dropped for being too long.
    DroppedImage(Protocol),
}

/// Turns output, cut at any byte, into [`Token`]s. The default one believes no marks.
#[derive(Debug)]
pub struct Filter {
    lifter: Lifter,
    splitter: Splitter,
    nonce: String,
}

impl Default for Filter {
    fn default() -> Self {
        Self::new(String::new())
    }
}

impl Filter {
    /// A filter that believes the marks which carry `nonce`.
    pub fn new(nonce: String) -> Self {
        Self { lifter: Lifter::default(), splitter: Splitter::new(MAX_SEQUENCE), nonce }
    }

    /// Emits the tokens that `bytes` complete.
    pub fn feed(&mut self, bytes: &[u8], emit: &mut impl FnMut(Token<'_>)) {
        let mut taken = 0;
        while taken < bytes.len() {
            taken += self.feed_some(&bytes[taken..], usize::MAX, emit);
        }
    }

    /// Like `feed`, but stops after `most` sequences that are not plain, or sooner. Returns how much
    /// it took, and must be given the rest next.
    pub fn feed_some(
        &mut self,
        bytes: &[u8],
        most: usize,
        emit: &mut impl FnMut(Token<'_>),
    ) -> usize {
        match self.lifter.next(bytes) {
            Next::Output(length) => {
                let taken = self.split(&bytes[..length], most, emit);
                self.lifter.passed(taken);
                taken
            }
            Next::Held(taken) => taken,
            Next::Report(taken, raw)
                if let Some((level, mark)) = Mark::parse(&raw[2..raw.len() - 1], &self.nonce) =>
            {
                emit(Token::Mark(level, mark));
                taken
            }
            Next::Report(taken, raw) | Next::Released(taken, raw) => {
                self.split(&raw, usize::MAX, emit);
                taken
            }
        }
    }

    fn split(&mut self, bytes: &[u8], most: usize, emit: &mut impl FnMut(Token<'_>)) -> usize {
        self.splitter.feed(bytes, most, is_plain, |piece| {
            emit(match piece {
                Piece::Text(text) => Token::Plain(text),
                Piece::Sequence(raw) | Piece::Broken(raw)
                    if let Some(protocol) = Protocol::of(raw) =>
                {
                    Token::Image(protocol, raw)
                }
                Piece::Sequence(raw) => sort(raw, &self.nonce),
                Piece::Broken(raw) if is_copy(raw) => withheld(HALF_COPIED),
                Piece::Broken(raw) => withheld(raw),
                Piece::Overlong(image) => image.map_or(Token::Dropped, Token::DroppedImage),
            });
        })
    }

    /// Whether lines of output are going into a sequence that has not ended.
    pub fn is_swallowing(&self) -> bool {
        let held = self.splitter.held();
        self.splitter.is_overlong() || swallows_text(held, Extent::Whole(held.len()))
    }

    /// Gives up on a character or sequence that the end of the output cut off.
    pub fn finish(&mut self, emit: &mut impl FnMut(Token<'_>)) {
        let undecided = self.lifter.release();
        self.split(&undecided, usize::MAX, emit);
        let held = self.splitter.take_held();
        if held.first().is_some_and(|byte| *byte != ESC) {
            emit(Token::Plain(&held));
        } else if swallows_text(&held, Extent::Partial) {
            emit(Token::Dropped);
        }
    }
}

/// Decides what becomes of a whole sequence. A mark must carry `nonce`.
fn sort<'a>(raw: &'a [u8], nonce: &str) -> Token<'a> {
    match raw {
        [ESC, b']', ..] => {
            let (payload, _) = string_parts(raw);
            if let Some((level, mark)) = Mark::parse(payload, nonce) {
                return Token::Mark(level, mark);
            }
            if is_copy(raw) {
                return Token::Control { raw: COPIED, interpreted: raw.into() };
            }
            let may_be_long = payload.starts_with(b"4;") || payload.starts_with(b"8;");
            if raw.len() > MAX_INTERPRETED && !may_be_long {
                return withheld(raw);
            }
        }
        [ESC, b'P', b'$' | b'+', b'q', ..] if raw.len() <= MAX_INTERPRETED => {}
        [ESC, b'k' | b'P' | b'X' | b'^' | b'_', ..] => return withheld(raw),
        [ESC, b'[', .., b'b'] if parameters(raw).any(|n| n > usize::from(MAX_CELLS_PER_SIDE)) => {
            let fewer = format!("\x1b[{MAX_CELLS_PER_SIDE}b");
            return Token::Control { raw, interpreted: fewer.into_bytes().into() };
        }
        _ => {}
    }
    Token::Control { raw, interpreted: raw.into() }
}

fn is_copy(sequence: &[u8]) -> bool {
    sequence.starts_with(b"\x1b]52;") && !string_parts(sequence).0.ends_with(b";?")
}

fn withheld(raw: &[u8]) -> Token<'_> {
    Token::Control { raw, interpreted: Cow::Borrowed(&[]) }
}

#[inline]
fn is_plain(sequence: &[u8]) -> bool {
    let [ESC, b'[', numbers @ .., b'm' | b'K'] = sequence else { return false };
    numbers.len() <= MAX_INTERPRETED && numbers.iter().all(|byte| matches!(byte, b'0'..=b';'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(chunks: &[&[u8]]) -> (String, Vec<Mark>) {
        let (mut filter, mut shown, mut marks) = (Filter::new("n0".into()), Vec::new(), Vec::new());
        for chunk in chunks {
            filter.feed(chunk, &mut |token| match token {
                Token::Plain(bytes) => shown.extend(bytes),
                Token::Control { interpreted, .. } => shown.extend(interpreted.iter()),
                Token::Mark(_, mark) => marks.push(mark),
                Token::Dropped | Token::Image(..) | Token::DroppedImage(_) => {}
            });
        }
        (String::from_utf8(shown).unwrap(), marks)
    }

    #[test]
    fn only_marks_with_the_nonce_count() {
        let (shown, marks) =
            run(&[b"\x1b]133;D;0\x07a\x1b]133;D;ttyd", b"rive=n0;7;/a;b\x1b", b"\\"]);
        assert_eq!(shown, "\x1b]133;D;0\x07a");
        let (code, cwd) = (Some(7), Some("/a;b".into()));
        assert_eq!(marks, [Mark::CommandEnd { code, cwd, is_late: false, is_traced: false }]);
    }

    #[test]
    fn a_mark_survives_an_unfinished_sequence_before_it() {
        let (shown, marks) = run(&[b"\x1b]0;open\x1b]133;C;ttydrive=n0\x07x"]);
        assert_eq!((shown.as_str(), marks), ("x", vec![Mark::CommandStart { is_direct: false }]));
    }

    #[test]
    fn a_report_leaves_the_sequence_or_character_around_it_whole() {
        let (output, report) =
            ("\x1b[31m日\x1b]0;t\x1b\\".as_bytes(), b"\x1b]133;W;ttydrive=n0;busy\x07");
        for at in 0..output.len() {
            let mixed = [&output[..at], report, &output[at..]].concat();
            for cut in 0..mixed.len() {
                let (shown, marks) = run(&[&mixed[..cut], &mixed[cut..]]);
                assert_eq!((shown.as_bytes(), marks), (output, vec![Mark::Report("busy".into())]));
            }
        }
    }

    #[test]
    fn an_endless_sequence_is_dropped_and_not_held() {
        let mut filter = Filter::default();
        filter.feed(b"\x1bP", &mut |token| panic!("{token:?}"));
        for _ in 0..40 {
            filter.feed(&[b'x'; 100_000], &mut |token| panic!("{token:?}"));
            assert!(filter.splitter.held().len() <= MAX_SEQUENCE);
        }
        let mut expected = [Token::Dropped, Token::Plain(b"ok")].into_iter();
        filter.feed(b"\x1b\\ok", &mut |token| assert_eq!(Some(token), expected.next()));
        assert_eq!(expected.next(), None);
    }

    #[test]
    fn what_the_emulator_lacks_is_rewritten() {
        assert_eq!(run(&[b"\x1bktitle\x1b\\x\x1b[60000b"]).0, "x\x1b[1000b");
    }
}
