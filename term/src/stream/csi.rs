//! A control sequence, taken apart.

use super::sequence::{ESC, parameters};

/// A sequence such as `ESC [ ? 69 $ p`.
#[derive(Clone, Copy)]
pub struct Csi<'a> {
    /// The `<`, `=`, `>` or `?` before the numbers.
    pub marker: Option<u8>,
    /// What follows the numbers, such as `$p`.
    pub function: &'a [u8],
    sequence: &'a [u8],
}

impl<'a> Csi<'a> {
    /// `None` if the whole `sequence` is of another kind.
    pub fn parse(sequence: &'a [u8]) -> Option<Self> {
        let [ESC, b'[', body @ ..] = sequence else { return None };
        let marker = body.first().copied().filter(|byte| matches!(byte, b'<'..=b'?'));
        let body = &body[usize::from(marker.is_some())..];
        let numbers = body.iter().position(|byte| !matches!(byte, b'0'..=b';'))?;
        Some(Self { marker, function: &body[numbers..], sequence })
    }

    /// Its numbers. There is at least one, and a missing one is 0.
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        parameters(self.sequence)
    }

    /// The number at `index`, or `default` if that is missing or 0.
    pub fn number_or(self, index: usize, default: usize) -> usize {
        self.numbers().nth(index).filter(|number| *number > 0).unwrap_or(default)
    }
}

/// What the whole OSC or DCS `sequence` holds, and the BEL or `ESC \` that ends it.
pub fn string_parts(sequence: &[u8]) -> (&[u8], &'static str) {
    let end = if sequence.ends_with(b"\x07") { "\x07" } else { "\x1b\\" };
    (sequence.get(2..sequence.len() - end.len()).unwrap_or_default(), end)
}
