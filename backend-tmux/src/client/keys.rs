//! tmux's names for keys.

use ttydrive_core::{Key, KeyCode};

use super::{TmuxError, TmuxResult};

/// What `send-keys` calls `key`. It would type any name that it does not know as text.
pub(super) fn key_name(key: Key) -> TmuxResult<String> {
    let (mut modifiers, unnamed) = (key.modifiers, || format!("tmux has no name for {key}"));
    let name = match key.code {
        _ if key.super_key => return Err(TmuxError::Invalid(unnamed())),
        KeyCode::Begin | KeyCode::Keypad(',' | '=') => return Err(TmuxError::Invalid(unnamed())),
        KeyCode::Keypad('\r') => "KPEnter".to_owned(),
        KeyCode::Keypad(ch) => format!("KP{ch}"),
        KeyCode::Function(number @ 13..) => {
            modifiers.shift = true;
            format!("F{}", number - 12)
        }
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
    Ok(held
        .iter()
        .filter(|(is_held, _)| *is_held)
        .map(|(_, prefix)| *prefix)
        .chain([&*name])
        .collect())
}
