//! Turns output into text that can be sent at once, though what is sent cannot be taken back.

use ttydrive_core::{Cleaner, Layout, Screen, Size, common_lines, lines_lacking};

/// How much of a line is kept after it has scrolled off, so that it can be sent again whole.
const KEPT_OF_A_LINE: usize = 4096;

pub struct NewText {
    cleaner: Cleaner,
    /// What has scrolled off of the line at the top of the screen.
    line_start: String,
    /// What subscribers have of the text on the screen, in the form in which it was sent.
    sent: String,
    /// The last text that was handed out did not end its line.
    is_in_line: bool,
    is_holding: bool,
    capped: bool,
}

impl NewText {
    /// What full-screen programs draw is left out. `full_screen` says that one is running.
    pub fn new(cleaner: Cleaner, full_screen: bool) -> Self {
        let (sent, is_in_line, is_holding, capped) = Default::default();
        let cleaner = cleaner.without_full_screen(full_screen);
        Self { cleaner, line_start: String::new(), sent, is_in_line, is_holding, capped }
    }

    /// Goes on from `screen`, within whose last line the cursor may yet move.
    pub fn after(cleaner: Cleaner, screen: &Screen) -> Self {
        let mut text = Self::new(cleaner, screen.alternate);
        text.push(screen.line_before_cursor().as_bytes());
        text.cleaner.lay_out(Layout { size: screen.size, cursor: Some(screen.cursor.position) });
        text
    }

    pub fn resize(&mut self, size: Size) {
        self.cleaner.lay_out(Layout { size, cursor: None });
    }

    /// The text that `raw` adds. Lines that are being redrawn are held.
    pub fn push(&mut self, raw: &[u8]) -> String {
        self.cleaner.push(raw);
        self.capped = self.cleaner.is_capped();
        self.take(true)
    }

    /// Whether the last [`push`](Self::push) [shortened runs](Cleaner::is_capped).
    pub fn was_capped(&self) -> bool {
        self.capped
    }

    pub fn holds_a_line(&self) -> bool {
        self.is_holding
    }

    /// The lines that are being held, which may be a question that awaits its answer.
    pub fn release(&mut self) -> String {
        self.take(false)
    }

    fn take(&mut self, may_hold: bool) -> String {
        let mut now = self.cleaner.take_settled();
        now.insert_str(0, &std::mem::take(&mut self.line_start));
        let whole_lines = now.rfind('\n').map_or(0, |feed| feed + 1);
        let is_cut = now.len() - whole_lines > KEPT_OF_A_LINE;
        let settled = if is_cut { now.len() } else { whole_lines };
        self.line_start += &now[settled..];
        now += &self.cleaner.unsettled().1;
        let sent = std::mem::take(&mut self.sent);
        // A line that was sent, and has since lost the spaces at its end, is no new line.
        let goes_on = |sent: &str| now.strip_prefix(sent).map(|_| sent.len());
        let ended =
            || goes_on(sent.trim_end_matches(' ')).filter(|at| now[*at..].starts_with('\n'));
        let (text, held) = if let Some(known) = goes_on(&sent).or_else(ended) {
            (now[known..].to_owned(), None)
        } else {
            let common = common_lines(&sent, &now);
            let (stale, fresh) = (&sent[common..], &now[common..]);
            // What was redrawn is likely to be redrawn again, so as many last lines are held.
            let feed = fresh.rmatch_indices('\n').nth(stale.matches('\n').count());
            let done = feed.map_or(common, |(at, _)| common + at + 1).max(settled);
            // The rest of a line that is cut must follow its start at once.
            let may_hold = may_hold && !is_cut;
            let done = if may_hold { done } else { now.len() };
            let ended = now[common..done].trim_end_matches(|ch| ch != '\n');
            let (mut lines, open) = (lines_lacking(stale, ended), &now[common + ended.len()..done]);
            // The rest of an unended line will follow by itself, so its start must be what came last.
            if !lines.is_empty() || !self.is_in_line || stale.rsplit('\n').next() != Some(open) {
                lines += open;
            }
            let feed = if self.is_in_line && !lines.is_empty() { "\n" } else { "" };
            let is_open = stale.ends_with(|ch| ch != '\n') && done > common;
            let stale = if is_open { stale.trim_end_matches(|ch| ch != '\n') } else { stale };
            let held = may_hold.then(|| (done, lines_lacking(&now[common..done], stale)));
            (format!("{feed}{lines}"), held)
        };
        self.sent = match held {
            Some((done, stale)) => now[settled..done].to_owned() + &stale,
            None => now[settled..].to_owned(),
        };
        self.is_holding = self.sent != now[settled..];
        self.is_in_line = text.chars().next_back().map_or(self.is_in_line, |last| last != '\n');
        text
    }
}

#[cfg(test)]
mod tests {
    use ttydrive_core::Widths;

    use super::*;

    fn cleaner() -> Cleaner {
        Cleaner::new(Size::new(20, 5), Widths::Codepoint)
    }

    fn pushed(pieces: &[&str]) -> Vec<String> {
        let mut text = NewText::new(cleaner(), false);
        let mut all: Vec<_> = pieces.iter().map(|piece| text.push(piece.as_bytes())).collect();
        all.push(text.release());
        all
    }

    #[test]
    fn text_goes_out_at_once_and_only_once() {
        assert_eq!(pushed(&["$ ", "ls\r", "\nx\r\nx\r\n$ "]), ["$ ", "ls", "\nx\nx\n$ ", ""]);
        assert_eq!(pushed(&["10%\r100%\r\n"]), ["100%\n", ""]);
        assert_eq!(pushed(&["a\r\n\x1b[?1049h~", "~\x1b[?1049lb"]), ["a\n", "b", ""]);
        let long = "x".repeat(70_000);
        assert_eq!(pushed(&[&long, &long, "y\r\n"]).concat(), format!("{long}{long}y\n"));
    }

    #[test]
    fn shortened_text_is_flagged_once() {
        let mut text = NewText::new(cleaner(), false);
        text.push("x\x1b[999b\r\n".repeat(40_000).as_bytes());
        assert!(text.was_capped());
        assert_eq!(text.push(b"\x1b[3Cx\r\n"), "   x\n");
        assert!(!text.was_capped());
    }

    #[test]
    fn fuzz_the_last_form_of_each_line_is_sent() {
        let words =
            ["a", "bc", "é", " ", "\r", "\n", "\r\n", "\x08", "\x1b[A", "\x1b[K", "\x1b[2J"];
        ttydrive_fuzz::check(&[], move |input| {
            let word = |byte: &u8| words[usize::from(*byte) % words.len()];
            let pieces = Vec::from_iter(input.iter().map(word));
            let (sent, mut cleaner) = (pushed(&pieces).concat(), cleaner());
            cleaner.push(pieces.concat().as_bytes());
            for line in cleaner.finish().lines() {
                assert!(sent.contains(line.trim()), "{line:?} is not in {sent:?} of {pieces:?}");
            }
        });
    }

    #[test]
    fn a_rewritten_line_comes_again_when_it_is_done() {
        assert_eq!(pushed(&["10%", "\r50%", "\r99%\r\n"]), ["10%", "", "\n99%\n", ""]);
        assert_eq!(pushed(&["wait", "\r\x1b[K\r\nok"]).concat(), "wait\n\nok");
        let mut text = NewText::new(cleaner(), false);
        assert_eq!(text.push(b"working") + &text.push(b"\r\x1b[KSure? "), "working");
        assert_eq!(text.release() + &text.release() + &text.push(b"y\r\n"), "\nSure? y\n");
    }

    #[test]
    fn a_line_that_grows_past_its_end_comes_again_whole() {
        let row = "x".repeat(20);
        let pieces = ["\r\n\r\n\r\n\r\n.\x1b[A\r", &row, &row, "y\r\n\r\n\r\n", "\r\n\r\n\r\n"];
        assert!(pushed(&pieces).concat().contains(&format!("\n{row}{row}y\n")));
        let pieces = [&["\n\x1b[K\x1b[A"][..], &[&*row; 7]].concat();
        assert!(pushed(&pieces).concat().contains(&row.repeat(7)));
    }

    #[test]
    fn frames_are_held_while_the_lines_above_them_go_out() {
        let frame = |log: &str, step: u8| format!("\x1b[2A\x1b[J{log}a {step}\r\nb ok\r\n");
        let frames = ["a 0\r\nb ok\r\n", &frame("", 1), &frame("log\r\n", 2), &frame("", 3)];
        assert_eq!(pushed(&frames), ["a 0\nb ok\n", "", "log\n", "", "a 3\n"]);
    }
}
