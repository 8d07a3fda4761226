//! The text that a reading cursor has before it, and the search for what ends the next read.

use super::sequence::{ESC, Extent, measure};
use crate::Needle;

/// How far back into text already searched a regular expression is tried again as more arrives.
const LOOK_BACK: usize = 4096;
/// With more unread text than this, the older half is dropped.
const MAX_UNREAD: usize = 64 << 20;

/// Output in the order in which it was printed, without escape sequences, and with LF for CR LF.
/// Nothing in it is ever redrawn, so it does not depend on when it is read.
#[derive(Default)]
pub struct Unread {
    text: String,
    /// Where the unread part of `text` starts.
    start: usize,
    /// How much of `text` was last taken, until more is added.
    last_taken: usize,
    /// Carriage returns that a line feed may yet follow.
    returns: usize,
    /// The last line has text, so that a carriage return means something.
    is_in_a_line: bool,
    /// Where the last search of new text ended, and the last of all text.
    searched: usize,
    searched_whole: usize,
    /// Some of it is missing.
    pub is_cut: bool,
}

/// The earliest match of several needles, and what it has taken off an [`Unread`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Taken {
    /// Which needle it was.
    pub index: usize,
    /// The text before it.
    pub before: String,
    /// The text that matched.
    pub text: String,
    /// A regular expression's groups, from the first.
    pub groups: Vec<Option<String>>,
}

impl Unread {
    /// Adds `raw`, which ends between characters and sequences.
    pub fn push(&mut self, mut raw: &[u8]) {
        self.last_taken = 0;
        let unread = self.text.len() - self.start;
        if unread > MAX_UNREAD {
            (self.start, self.is_cut) =
                (self.text.ceil_char_boundary(self.start + unread / 2), true);
        }
        if self.start > self.text.len() / 2 {
            self.text.drain(..self.start);
            self.searched = self.searched.saturating_sub(self.start);
            (self.start, self.searched_whole) = (0, 0);
        }
        while !raw.is_empty() {
            let plain = memchr::memchr2(ESC, b'\r', raw).unwrap_or(raw.len());
            if plain > 0 {
                let returns = std::mem::take(&mut self.returns);
                self.text
                    .extend(std::iter::repeat_n('\r', if raw[0] == b'\n' { 0 } else { returns }));
                self.text += &String::from_utf8_lossy(&raw[..plain]);
                self.is_in_a_line = raw[plain - 1] != b'\n';
            }
            raw = &raw[plain..];
            let skipped = match raw.first() {
                None => 0,
                Some(b'\r') => {
                    self.returns += usize::from(self.is_in_a_line);
                    1
                }
                Some(_) => match measure(raw, 0) {
                    Extent::Whole(length) | Extent::Broken(length) => length,
                    Extent::Partial => raw.len(),
                },
            };
            raw = &raw[skipped..];
        }
    }

    /// Has the next search start at the beginning, as one for other needles must.
    pub fn forget_searches(&mut self) {
        (self.searched, self.searched_whole) = (0, 0);
    }

    /// Looks at what has come since the last search, in time proportional to that. It can miss a
    /// regular expression's match that began long before.
    pub fn take_new_match(&mut self, needles: &[Needle]) -> Option<Taken> {
        let searched = std::mem::replace(&mut self.searched, self.text.len()).max(self.start);
        let unread = &self.text[self.start..];
        let from =
            |reach| unread.floor_char_boundary((searched - self.start).saturating_sub(reach));
        let has_match = |needle: &Needle| match needle {
            Needle::Text(text) => unread[from(text.len())..].contains(text.as_str()),
            Needle::Regex(regex) => regex.is_match_at(unread, from(LOOK_BACK)),
        };
        needles.iter().any(has_match).then(|| self.take_earliest(needles)).flatten()
    }

    /// Looks at all of the text, unless it has done so already.
    pub fn take_any_match(&mut self, needles: &[Needle]) -> Option<Taken> {
        let is_new = std::mem::replace(&mut self.searched_whole, self.text.len()) < self.text.len();
        is_new.then(|| self.take_earliest(needles)).flatten()
    }

    fn take_earliest(&mut self, needles: &[Needle]) -> Option<Taken> {
        let unread = self.text();
        let firsts = needles.iter().enumerate();
        let firsts = firsts.filter_map(|(index, it)| Some((index, it.find_in(unread).next()?)));
        let (index, place) = firsts.min_by_key(|(_, place)| place.start)?;
        let captures = match &needles[index] {
            Needle::Regex(regex) => regex.captures_at(unread, place.start),
            Needle::Text(_) => None,
        };
        let groups = captures.iter().flat_map(|it| it.iter().skip(1));
        let taken = Taken {
            index,
            before: unread[..place.start].to_owned(),
            text: unread[place.clone()].to_owned(),
            groups: groups.map(|group| group.map(|it| it.as_str().to_owned())).collect(),
        };
        (self.start, self.last_taken) = (self.start + place.end, place.end);
        Some(taken)
    }

    /// All that is unread.
    pub fn text(&self) -> &str {
        &self.text[self.start..]
    }

    /// Takes all that is unread.
    pub fn take_all(&mut self) -> String {
        let all = self.text().to_owned();
        (self.start, self.last_taken, self.returns) = (self.text.len(), all.len(), 0);
        all
    }

    /// Makes what was last taken unread again, unless text has been added since.
    pub fn put_back(&mut self) {
        self.start -= std::mem::take(&mut self.last_taken);
    }
}

#[cfg(test)]
mod tests {
    use super::super::whole_prefix;
    use super::*;

    #[test]
    fn the_earliest_match_is_taken_however_the_output_arrives() {
        let raw = "a\x1b[1mb\x1b[m\r\r\n\r1%\r9%\r\npört 80 done".as_bytes();
        let needles = ["done".into(), Needle::regex(r"pört (\d+) (x)?").unwrap()];
        for cut in 0..raw.len() {
            let (mut unread, cut) = (Unread::default(), whole_prefix(&raw[..cut]));
            let mut pieces = [&raw[..cut], &raw[cut..]].into_iter();
            let taken = pieces.find_map(|piece| {
                unread.push(piece);
                unread.take_new_match(&needles)
            });
            let Taken { index, before, groups, .. } = taken.unwrap();
            assert_eq!((index, &*before), (1, "ab\n1%\r9%\n"));
            assert_eq!(groups, [Some("80".to_owned()), None]);
            pieces.for_each(|piece| unread.push(piece));
            assert_eq!(unread.take_all(), "done");
        }
    }

    #[test]
    fn a_long_match_is_found_by_the_whole_search() {
        let (mut unread, needles) = (Unread::default(), [Needle::regex("(?s)<.*>").unwrap()]);
        for piece in ["<", &"x".repeat(2 * LOOK_BACK), ">"] {
            unread.push(piece.as_bytes());
            assert_eq!(unread.take_new_match(&needles), None);
        }
        assert_eq!(unread.take_any_match(&needles).unwrap().text.len(), 2 * LOOK_BACK + 2);
    }
}
