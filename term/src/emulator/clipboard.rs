//! The session's own clipboard (OSC 52), which has nothing to do with the host's.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};

use super::Emulator;

impl Emulator {
    /// Takes `SELECTIONS;DATA`. Every selection that a program can name is this one clipboard.
    pub(super) fn clipboard_command(&mut self, text: &str, end: &str) {
        let Some((selections, data)) = text.split_once(';') else { return };
        if data != "?" {
            // `base64` wraps its lines. As in xterm, what is not base64 empties the clipboard.
            let digits: Vec<u8> = data.bytes().filter(|byte| !b"\r\n=".contains(byte)).collect();
            let copied = STANDARD_NO_PAD.decode(digits).ok().filter(|bytes| !bytes.is_empty());
            self.clipboard = copied.map(|bytes| String::from_utf8_lossy(&bytes).into());
        } else if self.has_room_for_answers() {
            let names: String = selections.matches(|ch| "cpqs01234567".contains(ch)).collect();
            let data = STANDARD.encode(self.clipboard.as_deref().unwrap_or_default());
            self.answer(&format!("\x1b]52;{names};{data}{end}"));
        }
    }
}
