//! tmux's names for keys.

use ttydrive_core::{Key, KeyCode};

/// What `send-keys` calls `key`. It would type any name that it does not know as text.
pub(super) fn key_name(Key { code, mut modifiers }: Key) -> String {
    let name = match code {
        KeyCode::Tab if std::mem::take(&mut modifiers.shift) => "BTab".to_owned(),
        KeyCode::Char(' ') => "Space".to_owned(),
        KeyCode::Char(ch) => ch.to_string(),
        KeyCode::Function(number) => format!("F{number}"),
        KeyCode::Backspace => "BSpace".to_owned(),
        KeyCode::Insert => "IC".to_owned(),
        KeyCode::Delete => "DC".to_owned(),
        // The rest have the same names here and there.
        named => format!("{named:?}"),
    };
    let held = [(modifiers.ctrl, "C-"), (modifiers.alt, "M-"), (modifiers.shift, "S-")];
    held.iter().filter(|(is_held, _)| *is_held).map(|(_, prefix)| *prefix).chain([&*name]).collect()
}
