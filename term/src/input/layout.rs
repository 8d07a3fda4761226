//! Which characters share a key. The keyboard is taken to have the US layout.

use super::{Key, KeyCode, Modifiers};

const UNSHIFTED: &str = "`1234567890-=[]\\;',./";
const SHIFTED: &str = "~!@#$%^&*()_+{}|:\"<>?";

/// A character's key, as a keyboard would report it.
#[derive(Clone, Copy)]
pub struct Stroke {
    /// The character that the key gives without Shift.
    pub base: char,
    /// The character that it gives now.
    pub typed: char,
    /// The key with every modifier that this takes: `!` is Shift and `1`.
    pub key: Key,
}

impl Stroke {
    pub fn of(ch: char, key: Key) -> Self {
        let base = other_on_key(ch, SHIFTED, UNSHIFTED, ch.to_lowercase());
        let shift = key.modifiers.shift || base != ch;
        let typed = match shift && base == ch {
            true => other_on_key(ch, UNSHIFTED, SHIFTED, ch.to_uppercase()),
            false => ch,
        };
        let modifiers = Modifiers { shift, ..key.modifiers };
        Self { base, typed, key: Key { code: KeyCode::Char(base), modifiers, ..key } }
    }
}

/// The character in `to` that shares a key with `ch` in `from`, or else its other `case`, if that
/// is one character.
fn other_on_key(
    ch: char,
    from: &str,
    to: &str,
    mut case: impl ExactSizeIterator<Item = char>,
) -> char {
    let symbol = from.find(ch).and_then(|index| to.chars().nth(index));
    symbol.or_else(|| if case.len() == 1 { case.next() } else { None }).unwrap_or(ch)
}
