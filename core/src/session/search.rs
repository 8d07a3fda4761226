//! Searching output for a needle as it arrives, without taking an echo for a match.

use std::collections::{HashSet, VecDeque};

use ttydrive_term::stream::{Cleaner, overwrites};

use crate::Needle;
use crate::shell::find_printed;

/// How far back into output already searched a regular expression's match may reach.
const LOOK_BACK: usize = 4096;

/// Looks for a needle in output as it arrives, in time proportional to the new part.
pub struct Search {
    cleaner: Cleaner,
    /// The typed lines whose echo has not been seen.
    echo: VecDeque<String>,
    is_first_line: bool,
    /// The end of the finished lines that were searched before.
    behind: String,
    /// How much of the open line was searched before.
    searched: usize,
}

impl Search {
    pub fn new(echo: &str) -> Self {
        Self {
            cleaner: Cleaner::default(),
            echo: echo.lines().map(|line| line.trim().to_owned()).collect(),
            is_first_line: true,
            behind: String::new(),
            searched: 0,
        }
    }

    pub fn push(&mut self, raw: &[u8], needle: &Needle) -> Option<String> {
        // Text that is overwritten was printed too, so look each time before that can happen.
        let mut start = 0;
        overwrites(raw).chain([raw.len()]).find_map(|end| {
            self.cleaner.push(&raw[std::mem::replace(&mut start, end)..end]);
            let found = self.look(needle);
            if end < raw.len() {
                self.searched = self.searched.saturating_sub(LOOK_BACK);
            }
            found
        })
    }

    fn look(&mut self, needle: &Needle) -> Option<String> {
        let reach = match needle {
            Needle::Text(text) => text.len(),
            Needle::Regex(_) => LOOK_BACK,
        };
        let lines = self.cleaner.take_lines();
        let mut lines = lines.as_str();
        while let (Some(typed), Some((line, rest))) = (self.echo.front(), lines.split_once('\n')) {
            // An editor redraws a long line in pieces, which no longer read as what was typed.
            let is_garbled =
                std::mem::take(&mut self.is_first_line) && is_made_of_pieces(line, typed);
            let before_echo = line.trim_end().strip_suffix(typed.as_str());
            if let Some(printed) = before_echo.or(is_garbled.then_some("")) {
                self.behind += printed;
                self.echo.pop_front();
            } else {
                self.behind += line;
            }
            self.behind.push('\n');
            (lines, self.searched) = (rest, 0);
        }
        if !lines.is_empty() {
            self.behind += lines;
            self.searched = 0;
        }
        let mut open = self.cleaner.open_line();
        if let Some(typed) = self.echo.front() {
            let starts = open.char_indices().map(|(at, _)| at);
            let is_echo = |at: &usize| typed.starts_with(open[*at..].trim());
            open = &open[..starts.into_iter().find(is_echo).unwrap_or(open.len())];
        }
        let searched = std::mem::replace(&mut self.searched, open.len());
        let skipped = if searched <= open.len() { searched.saturating_sub(reach) } else { 0 };
        let finished = self.behind.len();
        // When the start of a long line is skipped, a NUL in its place keeps `^` from matching
        // there.
        let from = if skipped == 0 { 0 } else { finished + 1 };
        self.behind += if skipped == 0 { "" } else { "\0" };
        self.behind += &open[open.floor_char_boundary(skipped)..];
        let text = &self.behind[from.saturating_sub(1)..];
        let found = find_printed(needle, text).map(|range| text[range].to_owned());
        self.behind.truncate(finished);
        let cut = self.behind.floor_char_boundary(finished.saturating_sub(reach));
        if cut > 0 {
            self.behind
                .replace_range(..cut, if self.behind[..cut].ends_with('\n') { "\n" } else { "\0" });
        }
        found
    }
}

/// Whether `line` is mostly stretches of the long text `typed`, as an editor's redrawing of it is.
fn is_made_of_pieces(line: &str, typed: &str) -> bool {
    const PIECE: usize = 4;
    let pieces: HashSet<_> = typed.as_bytes().windows(PIECE).take(LOOK_BACK).collect();
    let own = line.as_bytes().windows(PIECE).take(LOOK_BACK);
    let known = own.clone().filter(|piece| pieces.contains(piece)).count();
    typed.len() > 40 && known > 20 && known * 4 > own.count() * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found_at(echo: &str, needle: Needle, pieces: &[&str]) -> Option<usize> {
        let mut search = Search::new(echo);
        pieces.iter().position(|piece| search.push(piece.as_bytes(), &needle).is_some())
    }

    #[test]
    fn an_echo_does_not_count() {
        let pieces = ["echo DONE", "; x\r", "\n", "DO", "NE"];
        assert_eq!(found_at("echo DONE; x\n", "DONE".into(), &pieces), Some(4));
        let pieces = ["echo A\r\nA\r\n$ echo B", "\r\n", "B\r\n"];
        assert_eq!(found_at("echo A\necho B\n", "B".into(), &pieces), Some(2));
    }

    #[test]
    fn fuzz_a_search_finds_only_its_needle() {
        ttydrive_fuzz::check(ttydrive_fuzz::output::WORDS, |raw| {
            for (echo, needle) in
                [("", "本text".into()), ("text €\n", Needle::regex("本text").unwrap())]
            {
                let mut search = Search::new(echo);
                let mut found =
                    ttydrive_fuzz::pieces(raw).filter_map(|it| search.push(it, &needle));
                assert!(found.all(|text| text == "本text"));
            }
        });
    }

    #[test]
    fn wiped_text_and_long_lines_are_searched() {
        assert_eq!(found_at("", "50%".into(), &["10%\r50%\r99%\r\n"]), Some(0));
        for back in ["\r", "\x1b[2K\x1b[G", "\x1b[99D", "\x1b8", "\r\n\x1b[A"] {
            let frames = ["10%", "50%", "99%"].map(|it| format!("{it} of the work")).join(back);
            assert_eq!(found_at("", "50%".into(), &[&frames]), Some(0), "{back:?}");
        }
        let long = "x".repeat(9000);
        let pieces = [&long, &long, "nee", "dle"];
        assert_eq!(found_at("", Needle::regex("^xxneedle").unwrap(), &pieces), None);
        assert_eq!(found_at("", Needle::regex("xxneedle").unwrap(), &pieces), Some(3));
        assert_eq!(found_at("", "a\nb".into(), &["zzzzz a\r\n", "b"]), Some(1));
    }
}
