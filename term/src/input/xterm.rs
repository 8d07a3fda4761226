//! Keys as xterm writes them, with or without its `modifyOtherKeys`.

use super::layout::Stroke;
use super::{Key, KeyCode, Modes, Modifiers};

pub fn encode(key: Key, modes: Modes) -> String {
    let held = key.held_number();
    let lettered = |letter: char, application: bool| match held {
        1 if application => format!("\x1bO{letter}"),
        1 => format!("\x1b[{letter}"),
        _ => format!("\x1b[1;{held}{letter}"),
    };
    match (key.code, Function::of(key.code)) {
        // A PC keyboard has twelve, and terminfo numbers them on with Shift.
        (KeyCode::Function(number @ 13..), _) => {
            let modifiers = Modifiers { shift: true, ..key.modifiers };
            encode(Key { code: KeyCode::Function((number - 1) % 12 + 1), modifiers, ..key }, modes)
        }
        (KeyCode::Function(_), Some(Function::Lettered(letter))) => lettered(letter, true),
        (_, Some(Function::Lettered(letter))) => lettered(letter, modes.application_cursor),
        (_, Some(Function::Numbered(number))) if held == 1 => format!("\x1b[{number}~"),
        (_, Some(Function::Numbered(number))) => format!("\x1b[{number};{held}~"),
        (KeyCode::Keypad(ch), _) if modes.application_keypad => {
            let letter = if ch == '=' { 'X' } else { char::from(ch as u8 | 0x40) };
            if held == 1 { format!("\x1bO{letter}") } else { format!("\x1bO{held}{letter}") }
        }
        // Shift does not turn the keypad's 1 into `!`.
        (KeyCode::Keypad(ch), _) => character(ch, key, modes),
        (code, _) => {
            let stroke = Stroke::of(code.character().unwrap_or_default(), key);
            if is_spelled_out(stroke, modes.modify_other_keys) {
                let code = if code == KeyCode::Backspace { backspace(modes) } else { stroke.typed };
                return format!("\x1b[27;{};{}~", stroke.key.held_number(), u32::from(code));
            }
            character(stroke.typed, key, modes)
        }
    }
}

/// The sequence of a key that types no character.
#[derive(Clone, Copy)]
pub enum Function {
    /// `CSI letter`
    Lettered(char),
    /// `CSI number ~`
    Numbered(u32),
}

impl Function {
    pub fn of(code: KeyCode) -> Option<Self> {
        Some(match code {
            KeyCode::Up => Self::Lettered('A'),
            KeyCode::Down => Self::Lettered('B'),
            KeyCode::Right => Self::Lettered('C'),
            KeyCode::Left => Self::Lettered('D'),
            KeyCode::Begin => Self::Lettered('E'),
            KeyCode::End => Self::Lettered('F'),
            KeyCode::Home => Self::Lettered('H'),
            KeyCode::Insert => Self::Numbered(2),
            KeyCode::Delete => Self::Numbered(3),
            KeyCode::PageUp => Self::Numbered(5),
            KeyCode::PageDown => Self::Numbered(6),
            KeyCode::Function(number @ ..=4) => Self::Lettered(char::from(b'O' + number)),
            KeyCode::Function(5) => Self::Numbered(15),
            KeyCode::Function(number @ 6..=10) => Self::Numbered(u32::from(number) + 11),
            KeyCode::Function(number @ 11..=12) => Self::Numbered(u32::from(number) + 12),
            _ => return None,
        })
    }
}

/// Whether `modifyOtherKeys` at `level` has the key sent as numbers. Level 1 does that only to the
/// chords that have no well-known character, and level 2 to nearly all.
fn is_spelled_out(Stroke { typed, key, .. }: Stroke, level: u8) -> bool {
    let Modifiers { shift, alt, ctrl } = key.modifiers;
    match level {
        0 => false,
        _ if key.super_key => true,
        // Shift+Tab is a key of its own, BackTab.
        _ if typed == '\t' && shift && (level == 1 || !ctrl && !alt) => false,
        1 => match typed {
            '\r' | '\t' => ctrl || shift,
            _ => ctrl && control_character(typed) == typed && !typed.is_control(),
        },
        _ => ctrl || alt || shift && matches!(typed, '\0'..=' ' | '@'..='\x7f'),
    }
}

fn character(ch: char, key: Key, modes: Modes) -> String {
    let Modifiers { shift, alt, ctrl } = key.modifiers;
    let text = match ch {
        '\t' if shift => "\x1b[Z".to_owned(),
        '\r' if modes.newline => "\r\n".to_owned(),
        '\x7f' if ctrl != modes.backspace_is_ctrl_h => "\x08".to_owned(),
        _ if ctrl => control_character(ch).to_string(),
        _ => ch.to_string(),
    };
    if alt { format!("\x1b{text}") } else { text }
}

fn backspace(modes: Modes) -> char {
    if modes.backspace_is_ctrl_h { '\x08' } else { '\x7f' }
}

fn control_character(ch: char) -> char {
    match ch {
        ' ' | '2' => '\0',
        '3'..='7' => char::from(ch as u8 - b'3' + 0x1b),
        '8' | '?' => '\x7f',
        '/' | '-' => '\x1f',
        '@'..='~' => char::from(ch as u8 & 0x1f),
        _ => ch,
    }
}
