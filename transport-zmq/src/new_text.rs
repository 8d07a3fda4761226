//! Turns output into text that can be sent at once, though what is sent cannot be taken back.

use ttydrive_core::{Cleaner, Screen};

/// A line longer than this can no longer be rewritten, which bounds memory and comparisons.
const LONGEST_LINE: usize = 64 << 10;

pub struct NewText {
    cleaner: Cleaner,
    /// What has been handed out of the line that has not ended.
    sent: String,
    capped: bool,
}

impl NewText {
    /// What full-screen programs draw is left out. `full_screen` says that one is running.
    pub fn new(full_screen: bool) -> Self {
        let cleaner = Cleaner::without_full_screen(full_screen);
        Self { cleaner, sent: String::new(), capped: false }
    }

    /// Goes on from `screen`, within whose last line the cursor may yet move.
    pub fn after(screen: &Screen) -> Self {
        let mut text = Self::new(screen.alternate);
        text.push(screen.line_before_cursor().as_bytes());
        text
    }

    /// The text that `raw` adds. A line that is being rewritten is held until it ends.
    pub fn push(&mut self, raw: &[u8]) -> String {
        self.cleaner.push(raw);
        self.capped = self.cleaner.is_capped();
        let mut text = self.cleaner.take_lines();
        if !text.is_empty() {
            text = self.beyond_sent(&text);
            self.sent.clear();
        }
        if self.cleaner.open_line().len() > LONGEST_LINE {
            text += &self.finish();
        } else if let Some(added) = self.cleaner.open_line().strip_prefix(&self.sent) {
            text += added;
            self.sent += added;
        }
        text
    }

    /// Whether the last [`push`](Self::push) [shortened runs](Cleaner::is_capped).
    pub fn was_capped(&self) -> bool {
        self.capped
    }

    pub fn holds_a_line(&self) -> bool {
        !self.sent.starts_with(self.cleaner.open_line())
    }

    /// The line that is being held, which may be a question that awaits its answer.
    pub fn release(&mut self) -> String {
        if !self.holds_a_line() {
            return String::new();
        }
        let text = self.beyond_sent(self.cleaner.open_line());
        self.sent = self.cleaner.open_line().to_owned();
        text
    }

    /// All that is left. What comes later starts afresh.
    pub fn finish(&mut self) -> String {
        let rest =
            std::mem::replace(&mut self.cleaner, Cleaner::without_full_screen(false)).finish();
        let text =
            if self.sent.starts_with(&rest) { String::new() } else { self.beyond_sent(&rest) };
        self.sent.clear();
        text
    }

    /// A line that no longer starts with what was sent of it is sent again, as a new line.
    fn beyond_sent(&self, text: &str) -> String {
        match text.strip_prefix(&self.sent) {
            Some(added) => added.to_owned(),
            None => match text.split_once('\n') {
                Some((line, rest)) if self.sent.starts_with(line) => format!("\n{rest}"),
                _ => format!("\n{text}"),
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pushed(pieces: &[&str]) -> Vec<String> {
        let mut text = NewText::new(false);
        let mut all: Vec<_> = pieces.iter().map(|piece| text.push(piece.as_bytes())).collect();
        all.push(text.finish());
        all
    }

    #[test]
    fn text_goes_out_at_once_and_only_once() {
        assert_eq!(pushed(&["$ ", "ls\r", "\nx\r\nx\r\n$ "]), ["$ ", "ls", "\nx\nx\n$ ", ""]);
        assert_eq!(pushed(&["10%\r100%\r\n"]), ["100%\n", ""]);
        assert_eq!(pushed(&["a\r\n\x1b[?1049h~", "~\x1b[?1049lb"]), ["a\n", "b", ""]);
        let long = "x".repeat(LONGEST_LINE - 1);
        assert_eq!(pushed(&[&long, &long, "y\r\n"]).concat(), format!("{long}{long}y\n"));
    }

    #[test]
    fn shortened_text_is_flagged_once() {
        let mut text = NewText::new(false);
        text.push("\x1b[999Cx\r\n".repeat(40_000).as_bytes());
        assert!(text.was_capped());
        assert_eq!(text.push(b"\x1b[3Cx\r\n"), "   x\n");
        assert!(!text.was_capped());
    }

    #[test]
    fn fuzz_the_last_form_of_each_line_is_sent() {
        ttydrive_fuzz::check(&["a", "bc", "é", " ", "\r", "\n", "\r\n", "\x08"], |raw| {
            let raw = String::from_utf8_lossy(raw).replace('\x1b', "") + "\n";
            let sent = pushed(&Vec::from_iter(raw.split_inclusive(|_| true))).concat();
            let mut cleaner = Cleaner::default();
            cleaner.push(raw.as_bytes());
            let mut sent = sent.lines();
            assert!(cleaner.finish().lines().all(|line| sent.any(|it| it.starts_with(line))));
        });
    }

    #[test]
    fn a_rewritten_line_comes_again_when_it_is_done() {
        assert_eq!(pushed(&["10%", "\r50%", "\r99%\r\n"]), ["10%", "", "\n99%\n", ""]);
        assert_eq!(pushed(&["wait", "\r\x1b[K\r\nok"]), ["wait", "\nok", ""]);
        let mut text = NewText::new(false);
        assert_eq!(text.push(b"working") + &text.push(b"\r\x1b[KSure? "), "working");
        assert_eq!(text.release() + &text.release() + &text.push(b"y\r\n"), "\nSure? y\n");
    }
}
