//! What becomes of the bytes that a person's terminal sends.

use std::str::FromStr;

use ttydrive::{Error, Key, KeyCode, Modifiers, Position, Result, Size};

use crate::people::terminal::{PASTE_END, PASTE_START};

const MOUSE_START: &[u8] = b"\x1b[<";

/// Ctrl and a character: the keys that every terminal sends as one byte.
#[derive(Clone, Copy)]
pub struct DetachKey(u8);

impl Default for DetachKey {
    fn default() -> Self {
        Self(b']' & 0x1f)
    }
}

impl FromStr for DetachKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let ctrl = Modifiers { ctrl: true, ..Modifiers::default() };
        match text.parse()? {
            Key {
                code: KeyCode::Char(ch @ ('a'..='z' | '\\'..='_')),
                modifiers,
                super_key: false,
            } if modifiers == ctrl => Ok(Self(ch as u8 & 0x1f)),
            _ => Err(Error::usage(
                format!("{text} cannot be the detach key"),
                r"choose Ctrl with a letter or one of \ ] ^ _, such as Ctrl+Q",
            )),
        }
    }
}

impl std::fmt::Display for DetachKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Ctrl+{}", char::from(self.0 | 0x40))
    }
}

#[derive(Default)]
pub struct Input {
    detach: DetachKey,
    /// The newest bytes, in which a paste's markers are seen however they are cut.
    recent: [u8; PASTE_START.len()],
    pasting: bool,
}

impl Input {
    pub fn new(detach: DetachKey) -> Self {
        Self { detach, ..Self::default() }
    }

    /// The bytes for a session of `size` that is shown from `origin`, and whether to detach then.
    pub fn take(&mut self, mut bytes: &[u8], origin: Position, size: Size) -> (Vec<u8>, bool) {
        let mut passed = Vec::new();
        while let [byte, rest @ ..] = bytes {
            if !self.pasting && *byte == self.detach.0 {
                return (passed, true);
            }
            if let Some((report, rest)) = MouseReport::at_start_of(bytes).filter(|_| !self.pasting)
            {
                passed.extend(report.moved(origin, size).unwrap_or_default().bytes());
                bytes = rest;
                continue;
            }
            self.recent.rotate_left(1);
            self.recent[PASTE_START.len() - 1] = *byte;
            self.pasting = self.recent == PASTE_START || self.pasting && self.recent != PASTE_END;
            passed.push(*byte);
            bytes = rest;
        }
        (passed, false)
    }
}

/// A mouse event in the SGR encoding, with its cell counted from 1.
struct MouseReport {
    numbers: [u16; 3],
    is_release: bool,
}

impl MouseReport {
    fn at_start_of(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let bytes = bytes.strip_prefix(MOUSE_START)?;
        let length = bytes.iter().position(|byte| !matches!(byte, b'0'..=b'9' | b';'))?;
        let (numbers, [end @ (b'M' | b'm'), rest @ ..]) = bytes.split_at(length) else {
            return None;
        };
        let numbers = std::str::from_utf8(numbers).ok()?.split(';').map(|it| it.parse().ok());
        let numbers = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
        Some((Self { numbers, is_release: *end == b'm' }, rest))
    }

    /// Beside the session only a release counts, so that no button stays down.
    fn moved(self, origin: Position, size: Size) -> Option<String> {
        let [code, col, row] = self.numbers;
        let (col, row) = (col.saturating_add(origin.col), row.saturating_add(origin.row));
        let end = if self.is_release { 'm' } else { 'M' };
        (self.is_release || col <= size.cols && row <= size.rows)
            .then(|| format!("\x1b[<{code};{};{}{end}", col.min(size.cols), row.min(size.rows)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_detach_key_is_text_and_the_mouse_lands_on_the_sessions_cell() {
        let mut input = Input::default();
        let mut take = |bytes: &str| {
            let (passed, detach) =
                input.take(bytes.as_bytes(), Position::new(0, 5), Size::new(20, 9));
            (String::from_utf8(passed).unwrap(), detach)
        };
        assert_eq!(take("\x1b[20"), ("\x1b[20".into(), false));
        assert_eq!(take("0~\x1d\x1b[201~a\x1db"), ("0~\x1d\x1b[201~a".into(), true));
        assert_eq!(take("\x1b[<0;3;2M\x1b[<0;30;2M\x1b[<0;30;2m").0, "\x1b[<0;3;7M\x1b[<0;20;7m");
    }
}
