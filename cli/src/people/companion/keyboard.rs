//! The keys and pastes in what a terminal sends.
//!
//! The terminal library's reader is not used: it would keep bytes that belong to an attached
//! session, and it spins when the terminal hangs up.

use ttydrive::KeyCode;

use crate::people::terminal::{PASTE_END, PASTE_START};

const ESC: u8 = 0x1b;

#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Key(KeyCode),
    /// Ctrl with this letter.
    Ctrl(char),
    BackTab,
    Paste(String),
}

#[derive(Default)]
pub struct Keyboard {
    /// The start of a stroke whose rest is still to come.
    held: Vec<u8>,
}

impl Keyboard {
    pub fn strokes(&mut self, bytes: &[u8]) -> Vec<Stroke> {
        self.held.extend(bytes);
        let (mut rest, mut strokes) = (&self.held[..], Vec::new());
        while let Some((stroke, length)) = first(rest) {
            strokes.extend(stroke);
            rest = &rest[length..];
        }
        self.held = rest.to_vec();
        strokes
    }
}

/// The first stroke, if it means anything, and its length. `None` until it is whole.
fn first(bytes: &[u8]) -> Option<(Option<Stroke>, usize)> {
    if let Some(text) = bytes.strip_prefix(PASTE_START) {
        let length = text.windows(PASTE_END.len()).position(|it| it == PASTE_END)?;
        let pasted = Stroke::Paste(String::from_utf8_lossy(&text[..length]).into());
        return Some((Some(pasted), PASTE_START.len() + length + PASTE_END.len()));
    }
    let code = match bytes {
        [ESC, b'[' | b'O', rest @ ..] => {
            let last = rest.iter().position(|byte| !(b' '..b'@').contains(byte))?;
            return Some((named(&rest[..=last]), last + 3));
        }
        [ESC, ..] => KeyCode::Escape,
        [b'\r' | b'\n', ..] => KeyCode::Enter,
        [b'\t', ..] => KeyCode::Tab,
        [0x7f | 0x08, ..] => KeyCode::Backspace,
        [byte @ ..b' ', ..] => return Some((Some(Stroke::Ctrl((byte | 0x60).into())), 1)),
        _ => {
            let chunk = bytes[..bytes.len().min(4)].utf8_chunks().next()?;
            return match chunk.valid().chars().next() {
                Some(ch) => Some((Some(Stroke::Key(KeyCode::Char(ch))), ch.len_utf8())),
                None => (chunk.invalid().len() < bytes.len()).then_some((None, 1)),
            };
        }
    };
    Some((Some(Stroke::Key(code)), 1))
}

fn named(sequence: &[u8]) -> Option<Stroke> {
    Some(Stroke::Key(match sequence {
        b"A" => KeyCode::Up,
        b"B" => KeyCode::Down,
        b"C" => KeyCode::Right,
        b"D" => KeyCode::Left,
        b"H" | b"1~" | b"7~" => KeyCode::Home,
        b"F" | b"4~" | b"8~" => KeyCode::End,
        b"3~" => KeyCode::Delete,
        b"5~" => KeyCode::PageUp,
        b"6~" => KeyCode::PageDown,
        b"Z" => return Some(Stroke::BackTab),
        _ => return None,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strokes_survive_being_cut() {
        let bytes = "é\x1b[A\x1b[15~\x1b[200~q\r\x1b[201~\x15".as_bytes();
        let expected = [
            Stroke::Key(KeyCode::Char('é')),
            Stroke::Key(KeyCode::Up),
            Stroke::Paste("q\r".into()),
            Stroke::Ctrl('u'),
        ];
        // An Escape with nothing after it is the key.
        for cut in (1..bytes.len()).filter(|cut| bytes[cut - 1] != ESC) {
            let mut keyboard = Keyboard::default();
            let strokes = [keyboard.strokes(&bytes[..cut]), keyboard.strokes(&bytes[cut..])];
            assert_eq!(strokes.concat(), expected, "cut at {cut}");
        }
    }
}
