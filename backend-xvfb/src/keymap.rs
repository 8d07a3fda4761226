//! Which keys of the display's keyboard make a character or a named key.

use std::collections::HashMap;

use ttydrive_core::{Key, KeyCode, Modifiers, Result};
use xcb::x::{self, Keycode, Keysym};

use crate::server_failed;

const SHIFT: Keysym = 0xffe1;
const CONTROL: Keysym = 0xffe3;
const ALT: Keysym = 0xffe9;

/// Keys that go down in order and come up in reverse.
pub type Chord = Vec<Keycode>;

/// The key for each symbol, and whether it needs Shift.
pub struct Keymap(HashMap<Keysym, (Keycode, bool)>);

impl Keymap {
    pub fn read(connection: &xcb::Connection) -> Result<Self> {
        let setup = connection.get_setup();
        let (first, last) = (setup.min_keycode(), setup.max_keycode());
        let request = x::GetKeyboardMapping { first_keycode: first, count: last - first + 1 };
        let mapping =
            connection.wait_for_reply(connection.send_request(&request)).map_err(server_failed)?;
        let mut keys = HashMap::new();
        let symbols = mapping.keysyms().chunks(mapping.keysyms_per_keycode().into());
        for (keycode, symbols) in (first..=last).zip(symbols) {
            for (symbol, shifted) in symbols.iter().zip([false, true]) {
                keys.entry(*symbol).or_insert((keycode, shifted));
            }
        }
        Ok(Self(keys))
    }

    /// The keys to hold for `modifiers`.
    pub fn holding(&self, Modifiers { shift, alt, ctrl }: Modifiers) -> Chord {
        let held = [(ctrl, CONTROL), (alt, ALT), (shift, SHIFT)].into_iter();
        held.filter(|(held, _)| *held).filter_map(|(_, key)| Some(self.0.get(&key)?.0)).collect()
    }

    /// The chord for `key`, if the keyboard has it.
    pub fn chord(&self, key: Key) -> Option<Chord> {
        // xterm pays no heed to Super.
        if key.super_key {
            return None;
        }
        // The X server keeps these for itself, to switch consoles.
        if matches!(key.code, KeyCode::Function(_)) && key.modifiers.ctrl && key.modifiers.alt {
            return None;
        }
        let &(keycode, shifted) = self.0.get(&symbol(key.code)?)?;
        let shift = key.modifiers.shift || shifted;
        let mut chord = self.holding(Modifiers { shift, ..key.modifiers });
        chord.push(keycode);
        Some(chord)
    }

    /// The chord that types `ch`, if the keyboard has it.
    pub fn typing(&self, ch: char) -> Option<Chord> {
        self.chord(Key::plain(KeyCode::Char(ch)))
    }
}

fn symbol(code: KeyCode) -> Option<Keysym> {
    Some(match code {
        KeyCode::Char(ch @ ' '..='~') => ch.into(),
        // The keyboard has no F13, and what its keypad sends depends on Num Lock.
        KeyCode::Char(_) | KeyCode::Function(13..) | KeyCode::Keypad(_) | KeyCode::Begin => {
            return None;
        }
        KeyCode::Backspace => 0xff08,
        KeyCode::Tab => 0xff09,
        KeyCode::Enter => 0xff0d,
        KeyCode::Escape => 0xff1b,
        KeyCode::Home => 0xff50,
        KeyCode::Left => 0xff51,
        KeyCode::Up => 0xff52,
        KeyCode::Right => 0xff53,
        KeyCode::Down => 0xff54,
        KeyCode::PageUp => 0xff55,
        KeyCode::PageDown => 0xff56,
        KeyCode::End => 0xff57,
        KeyCode::Insert => 0xff63,
        KeyCode::Function(number) => 0xffbd + Keysym::from(number),
        KeyCode::Delete => 0xffff,
    })
}
