//! Keys and their names.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, hint};

/// A key with its modifiers, written `Ctrl+C`, `ctrl-c` or `C-c`.
///
/// ```
/// # use ttydrive_term::Key;
/// assert_eq!("C-c".parse::<Key>()?, "Ctrl+C".parse()?);
/// assert!("Entr".parse::<Key>().unwrap_err().hint.contains("Enter"));
/// # Ok::<(), ttydrive_term::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Key {
    /// The key.
    pub code: KeyCode,
    /// What is held with it. A capital letter without Ctrl is its own character, with no Shift.
    pub modifiers: Modifiers,
    /// Super (Command, or the Windows key) is held too. It is not among the [`Modifiers`], since no
    /// mouse report can carry it.
    pub super_key: bool,
}

/// A key on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum KeyCode {
    Char(char),
    Enter,
    Tab,
    Backspace,
    Escape,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Insert,
    Delete,
    /// The middle of the keypad, with Num Lock off.
    Begin,
    /// F1 to F24.
    Function(u8),
    /// The keypad's key for a digit or one of `+-*/.,=`, or its Enter for `'\r'`.
    Keypad(char),
}

impl KeyCode {
    /// The character that the key sends by itself, if it sends one.
    pub fn character(self) -> Option<char> {
        match self {
            Self::Char(ch) | Self::Keypad(ch) => Some(ch),
            Self::Enter => Some('\r'),
            Self::Tab => Some('\t'),
            Self::Backspace => Some('\x7f'),
            Self::Escape => Some('\x1b'),
            _ => None,
        }
    }
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub struct Modifiers {
    pub shift: bool,
    pub alt: bool,
    pub ctrl: bool,
}

/// The first name of each key is the one that is printed.
const NAMES: &[(&str, KeyCode)] = &[
    ("Enter", KeyCode::Enter),
    ("Return", KeyCode::Enter),
    ("Tab", KeyCode::Tab),
    ("Backspace", KeyCode::Backspace),
    ("BSpace", KeyCode::Backspace),
    ("Escape", KeyCode::Escape),
    ("Esc", KeyCode::Escape),
    ("Space", KeyCode::Char(' ')),
    ("Up", KeyCode::Up),
    ("ArrowUp", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("ArrowDown", KeyCode::Down),
    ("Left", KeyCode::Left),
    ("ArrowLeft", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("ArrowRight", KeyCode::Right),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PageUp", KeyCode::PageUp),
    ("PgUp", KeyCode::PageUp),
    ("PPage", KeyCode::PageUp),
    ("PageDown", KeyCode::PageDown),
    ("PgDn", KeyCode::PageDown),
    ("NPage", KeyCode::PageDown),
    ("Insert", KeyCode::Insert),
    ("IC", KeyCode::Insert),
    ("Delete", KeyCode::Delete),
    ("Del", KeyCode::Delete),
    ("DC", KeyCode::Delete),
    ("Begin", KeyCode::Begin),
    ("KPBegin", KeyCode::Begin),
    ("KPEnter", KeyCode::Keypad('\r')),
    ("KPAdd", KeyCode::Keypad('+')),
    ("KPSubtract", KeyCode::Keypad('-')),
    ("KPMultiply", KeyCode::Keypad('*')),
    ("KPDivide", KeyCode::Keypad('/')),
    ("KPDecimal", KeyCode::Keypad('.')),
    ("KPSeparator", KeyCode::Keypad(',')),
    ("KPEqual", KeyCode::Keypad('=')),
];

impl Key {
    /// The Enter key.
    pub const ENTER: Self = Self::plain(KeyCode::Enter);
    /// The Escape key.
    pub const ESCAPE: Self = Self::plain(KeyCode::Escape);
    /// Ctrl+C.
    pub const INTERRUPT: Self =
        Self::new(KeyCode::Char('c'), Modifiers { shift: false, alt: false, ctrl: true });

    /// A key with no modifier.
    pub const fn plain(code: KeyCode) -> Self {
        Self::new(code, Modifiers { shift: false, alt: false, ctrl: false })
    }

    /// A key with `modifiers`, and without Super.
    pub const fn new(code: KeyCode, modifiers: Modifiers) -> Self {
        Self { code, modifiers, super_key: false }
    }

    /// Whether Ctrl, Alt or Super is held, so that it types no text.
    pub fn is_chord(self) -> bool {
        self.modifiers.ctrl || self.modifiers.alt || self.super_key
    }

    /// The character that it adds to a text, if any.
    pub fn text(self) -> Option<char> {
        let ch = self.code.character().filter(|ch| !ch.is_control());
        ch.filter(|_| self == Self::plain(self.code))
    }

    /// The number by which escape sequences say what is held.
    pub(super) fn held_number(self) -> u8 {
        let Modifiers { shift, alt, ctrl } = self.modifiers;
        1 + u8::from(shift) + 2 * u8::from(alt) + 4 * u8::from(ctrl) + 8 * u8::from(self.super_key)
    }
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (mut modifiers, mut super_key) = (Modifiers::default(), false);
        let mut name = text;
        if let Some(rest) = name.strip_prefix('^').filter(|rest| rest.len() == 1) {
            (modifiers.ctrl, name) = (true, rest);
        }
        while let Some((held, rest)) = name.split_once(['+', '-']).filter(|(_, r)| !r.is_empty()) {
            match held.to_ascii_lowercase().as_str() {
                "c" | "ctrl" | "control" => modifiers.ctrl = true,
                "m" | "a" | "alt" | "meta" | "option" => modifiers.alt = true,
                "s" | "shift" => modifiers.shift = true,
                "super" | "cmd" | "command" | "win" => super_key = true,
                _ => break,
            }
            name = rest;
        }
        let code = match code_named(name) {
            // Ctrl+C is written with a capital, yet nobody means Shift by it.
            Some(KeyCode::Char(ch)) if modifiers.ctrl || super_key => {
                KeyCode::Char(ch.to_ascii_lowercase())
            }
            Some(KeyCode::Char(ch)) if modifiers.shift && ch.is_ascii_alphabetic() => {
                modifiers.shift = false;
                KeyCode::Char(ch.to_ascii_uppercase())
            }
            Some(code) => code,
            None if name.eq_ignore_ascii_case("BTab") || name.eq_ignore_ascii_case("BackTab") => {
                modifiers.shift = true;
                KeyCode::Tab
            }
            None => return Err(unknown_key(text, name)),
        };
        Ok(Self { code, modifiers, super_key })
    }
}

fn code_named(name: &str) -> Option<KeyCode> {
    if let Ok(ch) = name.parse::<char>() {
        return (!ch.is_control()).then_some(KeyCode::Char(ch));
    }
    if let Some(Ok(number @ 1..=24)) = name.strip_prefix(['F', 'f']).map(str::parse) {
        return Some(KeyCode::Function(number));
    }
    let name = name.to_ascii_lowercase().replace("numpad", "kp").replace("keypad", "kp");
    let on_keypad = name.strip_prefix("kp").map(|rest| rest.trim_start_matches('_').parse());
    if let Some(Ok(ch @ ('*'..='9' | '='))) = on_keypad {
        return Some(KeyCode::Keypad(ch));
    }
    let name = name.replace(['_', '-'], "");
    NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|(_, code)| *code)
}

fn unknown_key(text: &str, name: &str) -> Error {
    let wanted: String = name.chars().take(32).collect::<String>().to_lowercase();
    let nearest = NAMES
        .iter()
        .map(|(known, _)| (strsim::osa_distance(&known.to_lowercase(), &wanted), known))
        .filter(|(distance, known)| *distance <= known.len().div_ceil(3))
        .min();
    let hint = match nearest {
        Some((_, known)) => {
            format!("did you mean {}{known}?", &text[..text.len() - name.len()]).into()
        }
        None => hint!["keys read like Enter, Up, F3, Ctrl+C or M-x; send text with ", Type],
    };
    Error::usage(format!("unknown key {text:?}"), hint)
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { shift, alt, ctrl } = self.modifiers;
        for (held, name) in
            [(ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+"), (self.super_key, "Super+")]
        {
            f.write_str(if held { name } else { "" })?;
        }
        match (self.code, NAMES.iter().find(|(_, code)| *code == self.code)) {
            (_, Some((name, _))) => f.write_str(name),
            (KeyCode::Char(ch), _) => write!(f, "{ch}"),
            (KeyCode::Function(number), _) => write!(f, "F{number}"),
            (KeyCode::Keypad(digit), _) => write!(f, "KP{digit}"),
            (code, _) => write!(f, "{code:?}"),
        }
    }
}

crate::text_form!(Key);

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::{Modes, encode_key};

    #[test]
    fn fuzz_any_key_name_is_refused_or_reads_back() {
        let words = [
            "^", "c-", "M-", "S+", "Ctrl+", "alt-", "SHIFT+", "F", "12", "-", "+", "btab", "Up",
            "a", "é", "Entr", " ", "super+", "KP", "2", "ß", "!",
        ];
        ttydrive_fuzz::check(&words, |name| match String::from_utf8_lossy(name).parse::<Key>() {
            Ok(key) => {
                assert_eq!(key.to_string().parse(), Ok(key));
                for kitty_flags in [0, 1, 2, 8, 31] {
                    assert_ne!(encode_key(key, Modes { kitty_flags, ..Modes::default() }), "");
                }
            }
            Err(error) => assert_ne!(error.hint, ""),
        });
    }
}
