//! The bytes that a program reads for a key or a paste.

use super::{Key, KeyCode, Modes, Modifiers};

const KITTY_DISAMBIGUATE: u8 = 1;
const KITTY_ALL_KEYS: u8 = 8;
const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";

/// What a program reads when `key` is pressed, following xterm or the kitty keyboard protocol.
pub fn encode_key(key: Key, modes: Modes) -> String {
    let Modifiers { shift, alt, ctrl } = key.modifiers;
    let held = 1 + u8::from(shift) + 2 * u8::from(alt) + 4 * u8::from(ctrl);
    let kitty = modes.kitty_flags & (KITTY_DISAMBIGUATE | KITTY_ALL_KEYS) != 0;
    let lettered = |letter: char, application: bool| match held {
        1 if application && !kitty => format!("\x1bO{letter}"),
        1 => format!("\x1b[{letter}"),
        _ => format!("\x1b[1;{held}{letter}"),
    };
    let numbered = |number: u32, held: u8, last: char| match held {
        1 => format!("\x1b[{number}{last}"),
        _ => format!("\x1b[{number};{held}{last}"),
    };
    let ch = match key.code {
        KeyCode::Up => return lettered('A', modes.application_cursor),
        KeyCode::Down => return lettered('B', modes.application_cursor),
        KeyCode::Right => return lettered('C', modes.application_cursor),
        KeyCode::Left => return lettered('D', modes.application_cursor),
        KeyCode::End => return lettered('F', modes.application_cursor),
        KeyCode::Home => return lettered('H', modes.application_cursor),
        KeyCode::Insert => return numbered(2, held, '~'),
        KeyCode::Delete => return numbered(3, held, '~'),
        KeyCode::PageUp => return numbered(5, held, '~'),
        KeyCode::PageDown => return numbered(6, held, '~'),
        // `CSI R` would read as a cursor position report.
        KeyCode::Function(3) if kitty => return numbered(13, held, '~'),
        KeyCode::Function(number @ ..=4) => return lettered(char::from(b'O' + number), true),
        KeyCode::Function(5) => return numbered(15, held, '~'),
        KeyCode::Function(number @ 6..=10) => return numbered(u32::from(number) + 11, held, '~'),
        KeyCode::Function(number) => return numbered(u32::from(number) + 12, held, '~'),
        KeyCode::Enter => '\r',
        KeyCode::Tab => '\t',
        KeyCode::Backspace => '\x7f',
        KeyCode::Escape => '\x1b',
        KeyCode::Char(ch) => ch,
    };
    let ambiguous = ctrl || alt || ch == '\x1b' || (shift && ch.is_control());
    if modes.kitty_flags & KITTY_ALL_KEYS != 0 || (kitty && ambiguous) {
        let held = held + u8::from(ch.is_ascii_uppercase() && !shift);
        return numbered(ch.to_ascii_lowercase().into(), held, 'u');
    }
    let text = match ch {
        '\t' if shift => "\x1b[Z".to_owned(),
        '\r' if modes.newline => "\r\n".to_owned(),
        _ if ctrl => control_character(ch).to_string(),
        _ => ch.to_string(),
    };
    if alt { format!("\x1b{text}") } else { text }
}

fn control_character(ch: char) -> char {
    match ch {
        ' ' | '2' => '\0',
        '3'..='7' => char::from(ch as u8 - b'3' + 0x1b),
        '8' | '?' => '\x7f',
        '/' | '-' => '\x1f',
        '\x7f' => '\x08',
        '@'..='~' => char::from(ch as u8 & 0x1f),
        _ => ch,
    }
}

/// What a program reads when `text` is pasted. End markers inside it are removed, so that it
/// cannot break out of its brackets.
pub fn encode_paste(text: &str, bracketed: bool) -> String {
    if !bracketed {
        return text.to_owned();
    }
    let mut paste = String::with_capacity(text.len() + 12) + PASTE_START;
    // Removing one marker can join its neighbours into another, so look again at each `~`.
    for piece in text.split_inclusive('~') {
        paste += piece;
        if paste.ends_with(PASTE_END) {
            paste.truncate(paste.len() - PASTE_END.len());
        }
    }
    paste + PASTE_END
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(modes: Modes, cases: &[(&str, &str)]) {
        for (name, bytes) in cases {
            let key: Key = name.parse().unwrap();
            assert_eq!(encode_key(key, modes), *bytes, "{name}");
            assert_eq!(key.to_string().parse::<Key>().unwrap(), key);
        }
    }

    #[test]
    fn keys_follow_xterm() {
        let cases = [
            ("Up", "\x1b[A"),
            ("C-Up", "\x1b[1;5A"),
            ("F1", "\x1bOP"),
            ("f5", "\x1b[15~"),
            ("F10", "\x1b[21~"),
            ("Shift+F12", "\x1b[24;2~"),
            ("PPage", "\x1b[5~"),
            ("page-down", "\x1b[6~"),
            ("BTab", "\x1b[Z"),
            ("BSpace", "\x7f"),
            ("Ctrl+C", "\x03"),
            ("^D", "\x04"),
            ("C-Space", "\0"),
            ("C-\\", "\x1c"),
            ("M-x", "\x1bx"),
            ("M--", "\x1b-"),
            ("Shift+a", "A"),
            ("+", "+"),
        ];
        check(Modes::default(), &cases);
        let application = Modes { application_cursor: true, ..Modes::default() };
        check(application, &[("Up", "\x1bOA"), ("S-Up", "\x1b[1;2A")]);
    }

    #[test]
    fn keys_follow_kitty_when_asked() {
        let cases = [
            ("Shift+Enter", "\x1b[13;2u"),
            ("Enter", "\r"),
            ("Esc", "\x1b[27u"),
            ("C-c", "\x1b[99;5u"),
            ("A", "A"),
        ];
        check(Modes { kitty_flags: 1, ..Modes::default() }, &cases);
        check(Modes { kitty_flags: 8, ..Modes::default() }, &[("A", "\x1b[97;2u")]);
    }

    #[test]
    fn a_paste_cannot_end_itself() {
        assert_eq!(encode_paste("a\x1b[20\x1b[201~1~b~", true), "\x1b[200~ab~\x1b[201~");
    }
}
