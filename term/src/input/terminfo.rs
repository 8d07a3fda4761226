//! The keys of a compiled terminfo entry, which is where curses programs learn what a key sends.

use super::{Key, KeyCode, Modes, Modifiers, kitty, xterm};

/// Where a key's string stands in an entry, alone and with Shift. The order is fixed by the format.
const PLACES: &[(KeyCode, Option<usize>, Option<usize>)] = &[
    (KeyCode::Tab, None, Some(148)),
    (KeyCode::Up, Some(87), Some(85)),
    (KeyCode::Down, Some(61), Some(84)),
    (KeyCode::Left, Some(79), Some(201)),
    (KeyCode::Right, Some(83), Some(210)),
    (KeyCode::Home, Some(76), Some(199)),
    (KeyCode::End, Some(164), Some(194)),
    (KeyCode::PageUp, Some(82), Some(206)),
    (KeyCode::PageDown, Some(81), Some(204)),
    (KeyCode::Insert, Some(77), Some(200)),
    (KeyCode::Delete, Some(59), Some(191)),
];

/// A terminal's description. Backspace is not taken from it: that key must send the tty's erase
/// character, whatever the entry says.
#[derive(Debug)]
pub struct Terminfo<'a> {
    offsets: &'a [[u8; 2]],
    strings: &'a [u8],
}

impl<'a> Terminfo<'a> {
    /// Reads the content of an entry's file, as described in term(5).
    pub fn parse(file: &'a [u8]) -> Option<Self> {
        let (header, _) = file.as_chunks().0.split_first_chunk()?;
        let [magic, names, flags, numbers, offsets, length] =
            header.map(|pair| usize::from(u16::from_le_bytes(pair)));
        let number_size = match magic {
            0o432 => 2,
            0o1036 => 4,
            _ => return None,
        };
        let start = (12 + names + flags).next_multiple_of(2) + numbers * number_size;
        let (offsets, rest) = file.get(start..)?.split_at_checked(offsets * 2)?;
        Some(Self { offsets: offsets.as_chunks().0, strings: rest.get(..length)? })
    }

    /// Whether some entry may give `key` other bytes than [`encode_key`](super::encode_key) does.
    pub fn bears_on(key: Key, modes: Modes) -> bool {
        place(key).is_some() && !kitty::is_on(modes)
    }

    /// What this terminal sends for `key`, if that is not what xterm sends.
    pub fn own_key(&self, key: Key) -> Option<&'a [u8]> {
        let offset = i16::from_le_bytes(*self.offsets.get(place(key)?)?);
        let rest = self.strings.get(usize::try_from(offset).ok()?..)?;
        let bytes = &rest[..memchr::memchr(0, rest)?];
        // An entry lists the keys as they are in application mode. Where it agrees with xterm
        // there, the key also follows xterm out of that mode.
        let usual = xterm::encode(key, Modes { application_cursor: true, ..Modes::default() });
        (!bytes.is_empty() && bytes != usual.as_bytes()).then_some(bytes)
    }
}

fn place(key: Key) -> Option<usize> {
    let Modifiers { shift, .. } = key.modifiers;
    match key.code {
        _ if key.is_chord() => None,
        KeyCode::Function(_) if shift => None,
        // The first ten are in the alphabet's order: kf1, kf10, kf2.
        KeyCode::Function(1) => Some(66),
        KeyCode::Function(10) => Some(67),
        KeyCode::Function(number @ ..10) => Some(66 + usize::from(number)),
        KeyCode::Function(number) => Some(205 + usize::from(number)),
        code => {
            let (_, alone, shifted) = PLACES.iter().find(|(known, ..)| *known == code)?;
            if shift { *shifted } else { *alone }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_any_entry_is_refused_or_gives_whole_strings() {
        ttydrive_fuzz::check(&["\0", "\0\0", "\x01\0", "\x1bOA", "\x7f"], |rest| {
            // No names, flags or numbers; 62 strings, the last of which is Down; 4 bytes of them.
            let header = [&[0x1a, 1, 0, 0, 0, 0, 0, 0, 62, 0, 4, 0][..], &[0xff; 122]].concat();
            for file in [rest.to_vec(), [&header, rest].concat()] {
                let down =
                    Terminfo::parse(&file).and_then(|it| it.own_key(Key::plain(KeyCode::Down)));
                assert!(down.is_none_or(|bytes| !bytes.is_empty() && !bytes.contains(&0)));
            }
        });
    }
}
