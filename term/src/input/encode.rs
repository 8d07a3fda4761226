//! The bytes that a program reads for a key.

use super::{Key, KeyCode, Modes, kitty, xterm};

/// What a program reads when `key` is pressed and let go, following xterm or the kitty keyboard
/// protocol.
pub fn encode_key(key: Key, modes: Modes) -> String {
    if kitty::is_on(modes) { kitty::encode(key, modes) } else { xterm::encode(key, modes) }
}

/// Whether a program in `modes` could tell that Super is held with `key`, if it is.
pub fn can_express(key: Key, modes: Modes) -> bool {
    match key.code {
        _ if !key.super_key || kitty::is_on(modes) => true,
        KeyCode::Keypad(_) => modes.application_keypad,
        code => code.character().is_none() || modes.modify_other_keys > 0,
    }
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
    fn kitty_reports_releases_shifted_keys_and_text() {
        let flags = |kitty_flags| Modes { kitty_flags, ..Modes::default() };
        let all = [
            ("a", "\x1b[97;;97u\x1b[97;1:3u"),
            ("É", "\x1b[233:201;2;201u\x1b[233:201;2:3u"),
            ("!", "\x1b[49:33;2;33u\x1b[49:33;2:3u"),
            ("Ctrl+Shift+a", "\x1b[97:65;6u\x1b[97:65;6:3u"),
            ("Super+S", "\x1b[115;9u\x1b[115;9:3u"),
            ("Enter", "\x1b[13u\x1b[13;1:3u"),
            ("Up", "\x1b[A\x1b[1;1:3A"),
            ("F3", "\x1b[13~\x1b[13;1:3~"),
            ("F24", "\x1b[57387u\x1b[57387;1:3u"),
            ("KP7", "\x1b[57406;;55u\x1b[57406;1:3u"),
        ];
        check(flags(31), &all);
        check(flags(3), &[("a", "a\x1b[97;1:3u"), ("Tab", "\t"), ("Esc", "\x1b[27u\x1b[27;1:3u")]);
        check(flags(2), &[("C-a", "\x01\x1b[97;5:3u")]);
        check(flags(5), &[("!", "!"), ("M-!", "\x1b[49:33;4u"), ("KPEnter", "\x1b[57414u")]);
        check(flags(20), &[("A", "A"), ("C-a", "\x01")]);
    }

    #[test]
    fn the_keypad_follows_its_mode() {
        check(Modes::default(), &[("KP1", "1"), ("KP-", "-"), ("Numpad+", "+"), ("KPEnter", "\r")]);
        let application = Modes { application_keypad: true, ..Modes::default() };
        check(application, &[("KP1", "\x1bOq"), ("KP_Add", "\x1bOk"), ("KPEnter", "\x1bOM")]);
    }
}
