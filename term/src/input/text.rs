//! The bytes that a program reads for a text.

use super::{Key, KeyCode, Modes, encode_key, kitty};

const PASTE_START: &str = "\x1b[200~";
const PASTE_END: &str = "\x1b[201~";

/// `text` with `end` in place of each LF and each CR LF. No keyboard sends LF for a new line, and
/// editors take it for Ctrl+J.
pub fn with_line_ends(text: &str, end: &str) -> String {
    text.replace("\r\n", "\n").replace('\n', end)
}

/// What a program reads when `text` is typed, with Enter for each LF.
pub fn encode_text(text: &str, modes: Modes) -> String {
    if modes.kitty_flags & kitty::ALL_KEYS == 0 {
        return text.replace('\n', &encode_key(Key::ENTER, modes));
    }
    let encode = |ch: char| match ch {
        '\n' => encode_key(Key::ENTER, modes),
        '\t' => encode_key(Key::plain(KeyCode::Tab), modes),
        _ if ch.is_control() => ch.to_string(),
        _ => encode_key(Key::plain(KeyCode::Char(ch)), modes),
    };
    text.chars().map(encode).collect()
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

    #[test]
    fn text_is_typed_as_keys_where_all_keys_are_to_be_reported() {
        let with = |kitty_flags| encode_text("aB\n", Modes { kitty_flags, ..Modes::default() });
        assert_eq!([with(1), with(8)], ["aB\r", "\x1b[97u\x1b[98;2u\x1b[13u"]);
    }

    #[test]
    fn a_paste_cannot_end_itself() {
        assert_eq!(encode_paste("a\x1b[20\x1b[201~1~b~", true), "\x1b[200~ab~\x1b[201~");
    }
}
