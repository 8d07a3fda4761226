//! Turns raw output into the text that was printed: unwrapped, and free of escape sequences.

use unicode_width::UnicodeWidthChar;

use super::sequence::{ESC, Extent, measure, parameters, swallows_text, switches_screen};
use crate::limits::{MAX_CELLS_PER_SIDE, MAX_PADDING};

/// What the characters from `_` to `~` show in the line-drawing set.
const LINE_DRAWING: &str = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/// The text of `raw` output, as a [`Cleaner`] gives it.
pub fn clean(raw: &[u8]) -> String {
    let mut cleaner = Cleaner::default();
    cleaner.push(raw);
    cleaner.finish()
}

/// The text that `raw` adds to a line that `earlier` began. If it rewrites that line, all of it.
/// Also says whether it [is capped](Cleaner::is_capped).
pub fn clean_after(earlier: &[u8], raw: &[u8]) -> (String, bool) {
    let mut cleaner = Cleaner::default();
    cleaner.push(earlier);
    cleaner.take_lines();
    let known = cleaner.open_line().to_owned();
    cleaner.push(raw);
    let (capped, mut text) = (cleaner.is_capped(), cleaner.finish());
    text.drain(..if text.starts_with(&known) { known.len() } else { 0 });
    (text, capped)
}

/// Turns raw output into text, piece by piece.
///
/// Carriage returns, backspaces and erasures act within their line. Lines end in `\n` and are
/// never wrapped. Tabs stay; no other control character does.
#[derive(Debug, Default)]
pub struct Cleaner {
    /// Finished lines, then the open line up to the cursor.
    text: String,
    line_start: usize,
    /// The open line from the cursor on, last character first.
    ahead: Vec<char>,
    /// A carriage return not yet applied, since most are followed by a line feed.
    returned: bool,
    /// Columns that the cursor has moved past the line's end.
    overshoot: usize,
    /// Columns by which the last move left overshot, to get past a whole wide character.
    owed: usize,
    row: usize,
    /// The bytes that sequences have asked to add since lines were last taken.
    padding: usize,
    /// Since lines were last taken, a sequence has swallowed text or had its repeats cut short.
    has_cut: bool,
    drawing_sets: [bool; 2],
    active_set: usize,
    skips_full_screen: bool,
    skipping: bool,
}

impl Cleaner {
    /// A cleaner that leaves out what is drawn on the alternate screen, where output starts if
    /// `full_screen` is true.
    pub fn without_full_screen(full_screen: bool) -> Self {
        Self { skips_full_screen: true, skipping: full_screen, ..Self::default() }
    }

    /// Takes more output, cut between characters and sequences as a session hands it out.
    pub fn push(&mut self, mut raw: &[u8]) {
        self.text.reserve(raw.len());
        while let Some(start) = memchr::memchr(ESC, raw) {
            self.push_text(&raw[..start]);
            raw = &raw[start..];
            let extent = measure(raw, 0);
            let length = match extent {
                Extent::Whole(length) => {
                    self.apply(&raw[..length]);
                    length
                }
                Extent::Broken(length) => length,
                Extent::Partial => raw.len(),
            };
            self.has_cut |= swallows_text(&raw[..length], extent);
            raw = &raw[length..];
        }
        self.push_text(raw);
    }

    /// Removes and returns the lines that have ended.
    pub fn take_lines(&mut self) -> String {
        self.has_cut = false;
        if self.line_start == 0 {
            return String::new();
        }
        self.padding = 0;
        let open = self.text.split_off(std::mem::take(&mut self.line_start));
        std::mem::replace(&mut self.text, open)
    }

    /// The line that has not ended, up to the cursor or the carriage return before it.
    pub fn open_line(&self) -> &str {
        &self.text[self.line_start..]
    }

    /// Whether escape sequences have cost some of the text since lines were last taken: one was left
    /// open and swallowed it, or repeats and cursor moves asked for more than their limits.
    pub fn is_capped(&self) -> bool {
        self.has_cut || self.is_overspent()
    }

    fn is_overspent(&self) -> bool {
        self.padding > MAX_PADDING
    }

    /// All the text that was not taken.
    pub fn finish(mut self) -> String {
        self.settle();
        self.close_line();
        self.text
    }

    fn push_text(&mut self, raw: &[u8]) {
        if self.skipping {
            return;
        }
        for chunk in raw.utf8_chunks() {
            let mut text = chunk.valid();
            // 0xc2 leads the C1 controls, which some terminals would obey if we passed them on.
            while let Some(at) = text.bytes().position(|byte| matches!(byte, ..0x20 | 0x7f | 0xc2))
            {
                self.write(&text[..at]);
                let length = 1 + usize::from(text.as_bytes()[at] == 0xc2);
                match &text.as_bytes()[at..at + length] {
                    b"\n" | b"\x0b" | b"\x0c" => self.end_line(),
                    b"\r" => self.returned = true,
                    b"\x08" => self.move_left(1),
                    b"\x0e" => self.active_set = 1,
                    b"\x0f" => self.active_set = 0,
                    b"\t" | [0xc2, 0xa0..=0xff] => self.write(&text[at..at + length]),
                    _ => {}
                }
                text = &text[at + length..];
            }
            self.write(text);
            if !chunk.invalid().is_empty() {
                self.write("\u{fffd}");
            }
        }
    }

    fn apply(&mut self, sequence: &[u8]) {
        let number = |index| parameters(sequence).nth(index).unwrap_or(0);
        let count = |index| number(index).clamp(1, MAX_CELLS_PER_SIDE.into());
        match sequence[1..] {
            [b'[', .., b'm'] => {}
            [.., last] if switches_screen(sequence) => {
                self.skipping = self.skips_full_screen && last == b'h'
            }
            _ if self.skipping => {}
            [b'[', b'<'..=b'?', ..] => {}
            [set @ (b'(' | b')'), name] => {
                self.drawing_sets[usize::from(set - b'(')] = name == b'0'
            }
            [b'[', .., b'K' | b'J'] => self.erase(number(0)),
            [b'[', .., b'C'] => self.move_right(count(0)),
            [b'[', .., b'D'] => self.move_left(count(0)),
            [b'[', .., b'G' | b'`'] => self.move_to(count(0) - 1),
            [b'[', .., b'P'] => {
                self.settle();
                self.ahead.truncate(self.ahead.len().saturating_sub(count(0)));
            }
            [b'[', .., b'@'] => {
                self.settle();
                if !self.ahead.is_empty() {
                    let spaces = self.afford(count(0), size_of::<char>());
                    self.ahead.extend(std::iter::repeat_n(' ', spaces));
                }
            }
            [b'[', .., b'b'] => {
                let last = String::from_iter(self.open_line().chars().next_back());
                self.has_cut |= number(0) > count(0);
                let times = self.afford(count(0), last.len());
                self.write(&last.repeat(times));
            }
            [b'[', .., b'H' | b'f' | b'd'] => {
                if std::mem::replace(&mut self.row, count(0)) != count(0) {
                    self.leave_line();
                }
                self.move_to(count(1) - 1);
            }
            [b'[', .., b'A' | b'B' | b'E' | b'F' | b'S'] | [b'D' | b'E' | b'M'] => {
                self.leave_line()
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        if text.is_empty() {
            return;
        }
        self.settle();
        self.owed = 0;
        if self.overshoot > 0 {
            let spaces = self.afford(self.overshoot, 1);
            self.text.extend(std::iter::repeat_n(' ', spaces));
            self.overshoot = 0;
        }
        let drawing = self.drawing_sets[self.active_set];
        if self.ahead.is_empty() && !drawing {
            return self.text.push_str(text);
        }
        for ch in text.chars() {
            let mut covered = 0;
            while covered < width(ch) {
                covered += self.ahead.pop().map_or(width(ch), width);
            }
            let index = (ch as usize).checked_sub('_' as usize).filter(|_| drawing);
            self.text.push(index.and_then(|index| LINE_DRAWING.chars().nth(index)).unwrap_or(ch));
        }
    }

    /// How many of `count` items of `size` bytes may be added: all, or one once [`MAX_PADDING`] is
    /// spent. Without a bound, a few bytes of output could ask for gigabytes.
    fn afford(&mut self, count: usize, size: usize) -> usize {
        self.padding = self.padding.saturating_add(count * size);
        if self.is_overspent() { 1 } else { count }
    }

    /// The columns that a move past `ch` takes. Combining marks take none, so they are charged as
    /// padding, or one move could walk over millions of them.
    fn step_over(&mut self, ch: char) -> usize {
        if width(ch) > 0 {
            return width(ch);
        }
        self.afford(1, ch.len_utf8());
        usize::from(self.is_overspent())
    }

    /// Applies a pending carriage return.
    fn settle(&mut self) {
        if std::mem::take(&mut self.returned) {
            self.overshoot = 0;
            self.ahead.extend(self.text.drain(self.line_start..).rev());
        }
    }

    fn move_left(&mut self, columns: usize) {
        self.settle();
        let mut moved = columns.min(self.overshoot);
        self.overshoot -= moved;
        moved += self.owed;
        while moved < columns && self.text.len() > self.line_start {
            let ch = self.text.pop().unwrap_or_default();
            moved += self.step_over(ch);
            self.ahead.push(ch);
        }
        self.owed = moved.saturating_sub(columns);
    }

    fn move_right(&mut self, columns: usize) {
        self.settle();
        let mut moved = 0;
        while moved < columns {
            let Some(ch) = self.ahead.pop() else { break };
            moved += self.step_over(ch);
            self.text.push(ch);
        }
        let overshoot = self.overshoot + columns.saturating_sub(moved);
        self.overshoot = overshoot.min(MAX_CELLS_PER_SIDE.into());
    }

    fn move_to(&mut self, column: usize) {
        self.returned = true;
        self.move_right(column);
    }

    fn erase(&mut self, part: usize) {
        self.settle();
        if part != 1 {
            self.ahead.clear();
        }
        if part != 0 && self.ahead.is_empty() {
            self.text.truncate(self.line_start);
            self.overshoot = 0;
        }
    }

    fn close_line(&mut self) {
        // Spaces left beyond the cursor were only written to wipe something out.
        let wiped = self.ahead.iter().take_while(|ch| **ch == ' ').count();
        if wiped > 0 && wiped == self.ahead.len() {
            self.text.truncate(self.line_start + self.open_line().trim_end_matches(' ').len());
        }
        self.text.extend(self.ahead.drain(..).skip(wiped).rev());
        (self.returned, self.overshoot) = (false, 0);
    }

    fn end_line(&mut self) {
        self.close_line();
        self.text.push('\n');
        self.line_start = self.text.len();
        self.row += 1;
    }

    /// The cursor jumps to another row: text written there belongs on another line.
    fn leave_line(&mut self) {
        if self.text.len() > self.line_start || !self.ahead.is_empty() {
            let row = self.row;
            self.end_line();
            self.row = row;
        }
    }
}

fn width(ch: char) -> usize {
    ch.width().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stream::whole_prefix;
    use ttydrive_fuzz::output::{WORDS, assert_printable};

    #[test]
    fn output_becomes_the_text_that_was_printed() {
        for (raw, text) in [
            ("a\tb\r\n10%\r100%\r\n", "a\tb\n100%\n"),
            ("x\r\nx\r\n\r\n  y \r\n", "x\nx\n\n  y \n"),
            ("\x1b[1;31mred\x1b[0m\x1b]0;title\x07 £", "red £"),
            ("abcdef\rXY", "XYcdef"),
            ("long line\r\x1b[Kok", "ok"),
            ("long line\x1b[2K\x1b[1Gok", "ok"),
            ("ab\x08 \x08c", "ac"),
            ("wiped\r     \rok\r\n", "ok\n"),
            ("日本\x08\x08ab", "日ab"),
            ("\x1b(0lqk\x1b(Bq", "┌─┐q"),
            ("-\x1b[3b", "----"),
            ("\x1b[2;1Hone\x1b[2;6Htwo\x1b[3;1Hthree", "one  two\nthree"),
            ("a\u{9b}\x07\x00b", "ab"),
        ] {
            assert_eq!(clean(raw.as_bytes()), text, "{raw:?}");
        }
    }

    #[test]
    fn fuzz_cleaned_text_is_printable_and_the_same_in_pages() {
        ttydrive_fuzz::check(WORDS, |raw| {
            let (mut cleaner, mut text, mut held) = (Cleaner::default(), String::new(), Vec::new());
            for piece in ttydrive_fuzz::pieces(raw) {
                held.extend(piece);
                cleaner.push(held.drain(..whole_prefix(&held)).as_slice());
                text += &cleaner.take_lines();
            }
            cleaner.push(&held);
            text += &cleaner.finish();
            assert_printable(&text);
            assert_eq!(text, clean(raw));
        });
    }

    #[test]
    fn a_full_screen_can_be_left_out() {
        let mut cleaner = Cleaner::without_full_screen(false);
        cleaner.push(b"a\r\n\x1b[?1049h~\r\n~\x1b[?1049lb");
        assert_eq!(cleaner.finish(), "a\nb");
    }

    #[test]
    fn a_few_bytes_cannot_ask_for_endless_text_or_time() {
        let marks = format!("e{}", "\u{301}".repeat(20_000));
        for (start, run) in
            [("😀", "\x1b[999b"), ("a\r", "\x1b[999@"), ("", "\x1b[999Cx"), (&marks, "\r\x1b[2C")]
        {
            let mut cleaner = Cleaner::default();
            cleaner.push(format!("{start}{}\r\nend", run.repeat(50_000)).as_bytes());
            assert!(cleaner.is_capped(), "{run:?}");
            let text = cleaner.finish();
            assert!(text.len() < MAX_PADDING + 300_000 && text.ends_with("\nend"), "{run:?}");
        }
    }
}
