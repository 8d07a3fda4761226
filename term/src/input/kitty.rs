//! Keys in the kitty keyboard protocol.

use super::layout::Stroke;
use super::xterm::{self, Function};
use super::{Key, KeyCode, Modes};

const DISAMBIGUATE: u8 = 1;
const EVENT_TYPES: u8 = 2;
const ALTERNATE_KEYS: u8 = 4;
pub const ALL_KEYS: u8 = 8;
const ASSOCIATED_TEXT: u8 = 16;

/// The protocol numbers the keys that have no character from these, in Unicode's private area.
const F13: u32 = 57376;
const KEYPAD_0: u32 = 57399;
/// The keypad's keys, in the order of their numbers.
const KEYPAD: &str = "0123456789./*-+\r=,";

/// Whether the protocol is on. The other two flags only add to what these send.
pub fn is_on(modes: Modes) -> bool {
    modes.kitty_flags & (DISAMBIGUATE | EVENT_TYPES | ALL_KEYS) != 0
}

/// The press of `key`, and its release if the program has asked for releases.
pub fn encode(key: Key, modes: Modes) -> String {
    let has = |flag: u8| modes.kitty_flags & flag != 0;
    let report = Report::of(key);
    // These three stay as they were, so that `reset` can be typed after a program has crashed.
    let is_spared = matches!(key.code, KeyCode::Enter | KeyCode::Tab | KeyCode::Backspace)
        && key.held_number() == 1;
    let is_old_chord = matches!(key.code, KeyCode::Char(_)) && !has(DISAMBIGUATE) && !key.super_key;
    let press = match has(ALL_KEYS) || !(is_spared || is_old_chord || report.text.is_some()) {
        true => report.write(modes.kitty_flags, false),
        false => {
            xterm::encode(key, Modes { modify_other_keys: 0, application_keypad: false, ..modes })
        }
    };
    match has(EVENT_TYPES) && (has(ALL_KEYS) || !is_spared) {
        true => press + &report.write(modes.kitty_flags, true),
        false => press,
    }
}

/// All that the protocol can say of a key: `CSI number:shifted ; held:event ; text last`.
struct Report {
    number: u32,
    shifted: Option<char>,
    held: u8,
    text: Option<char>,
    last: char,
}

impl Report {
    fn of(key: Key) -> Self {
        let named = |number, last| Self {
            number,
            shifted: None,
            held: key.held_number(),
            text: None,
            last,
        };
        let text = |ch: char| Some(ch).filter(|ch| !ch.is_control() && !key.is_chord());
        match (key.code, Function::of(key.code)) {
            // `CSI R` would read as a cursor position report.
            (KeyCode::Function(3), _) => named(13, '~'),
            (_, Some(Function::Lettered(letter))) => named(1, letter),
            (_, Some(Function::Numbered(number))) => named(number, '~'),
            (KeyCode::Function(number), _) => named(F13 + u32::from(number) - 13, 'u'),
            (KeyCode::Keypad(ch), _) => {
                let number = KEYPAD_0 + KEYPAD.find(ch).unwrap_or(0) as u32;
                Self { text: text(ch), ..named(number, 'u') }
            }
            (code, _) => {
                let Stroke { base, typed, key } =
                    Stroke::of(code.character().unwrap_or_default(), key);
                let shifted = (typed != base).then_some(typed);
                Self {
                    shifted,
                    held: key.held_number(),
                    text: text(typed),
                    ..named(base.into(), 'u')
                }
            }
        }
    }

    fn write(&self, flags: u8, is_release: bool) -> String {
        let mut number = self.number.to_string();
        if let Some(shifted) = self.shifted.filter(|_| flags & ALTERNATE_KEYS != 0) {
            number += &format!(":{}", u32::from(shifted));
        }
        let held = match (is_release, self.held) {
            (true, held) => format!("{held}:3"),
            (false, 1) => String::new(),
            (false, held) => held.to_string(),
        };
        let text = self.text.filter(|_| flags & ASSOCIATED_TEXT != 0 && !is_release);
        let text = text.map(|ch| u32::from(ch).to_string()).unwrap_or_default();
        match format!("{number};{held};{text}").trim_end_matches(';') {
            "1" => format!("\x1b[{}", self.last),
            fields => format!("\x1b[{fields}{}", self.last),
        }
    }
}
