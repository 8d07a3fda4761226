//! Keeps what was typed at a password prompt, or named as a secret, out of all that is reported.

use std::collections::HashSet;
use std::ops::Range;

use ttydrive_core::secrets;

use crate::operation::{Request, Response};
use crate::session::Session;
use crate::{Format, Needle, Position, Row, Screen};

/// A shorter text is a key that was pressed with echo off, and would blot out parts of most words.
const SHORTEST: usize = 3;
/// So many bytes of a secret in a row are taken for a part of it.
const TELLING_PART: usize = 8;
/// Within so many bytes a wrapped secret goes on.
const NEXT_ROW: usize = 512;
/// What may split a text in a report: the end of a row, and the next row's number in a diff.
const WRAP: &str = r"(?:\n(?:[ +\-0-9]*\| )?)?";

/// The secrets among the requests that were made so far.
#[derive(Default)]
pub struct Secrets {
    known: Vec<Secret>,
    /// A password may be entered in pieces, such as a key a line. These are its start, and where.
    unfinished: Option<(String, u64)>,
}

struct Secret {
    text: String,
    needle: Needle,
    session: String,
    /// The output offset at which it was typed.
    offset: u64,
    /// It went to a password prompt, so not even a result may show it.
    was_typed: bool,
}

impl Secret {
    fn new(text: &str, session: &str, typed_at: Option<u64>) -> Option<Self> {
        let chars: Vec<_> = text.split_inclusive(|_| true).map(regex::escape).collect();
        (text.chars().count() >= SHORTEST).then(|| Self {
            // Only a text far longer than any password is too long for an expression.
            needle: Needle::regex(&chars.join(WRAP)).unwrap_or_else(|_| text.into()),
            text: text.to_owned(),
            session: session.to_owned(),
            offset: typed_at.unwrap_or_default(),
            was_typed: typed_at.is_some(),
        })
    }

    fn hide(&self, text: &mut String) {
        *text = secrets::hide(text, self.needle.find_in(text));
    }

    /// Hides what is left of it where the rest has scrolled away, or a report has cut it off.
    fn hide_parts(&self, text: &mut String) {
        *text = secrets::hide(text, self.parts_in(text));
    }

    /// Its pieces where a program has wrapped it by itself, as inside a box.
    fn pieces_in(&self, text: &str) -> Vec<Range<usize>> {
        let start_of =
            |rest: &str| rest.char_indices().map(|(at, ch)| at + ch.len_utf8()).nth(SHORTEST - 1);
        let from = |mut at: usize| {
            let (mut rest, mut pieces) = (&*self.text, Vec::new());
            loop {
                let shared = rest.bytes().zip(text[at..].bytes()).take_while(|(a, b)| a == b);
                let length = rest.floor_char_boundary(shared.count());
                pieces.push(at..at + length);
                rest = rest[length..].trim_start();
                if rest.is_empty() {
                    return Some(pieces);
                }
                let near = &text[at + length..text.floor_char_boundary(at + length + NEXT_ROW)];
                at += length + near.find(&rest[..start_of(rest)?])?;
            }
        };
        let first = &self.text[..start_of(&self.text).unwrap_or(self.text.len())];
        let mut places = Vec::<Range<usize>>::new();
        for (at, _) in text.match_indices(first) {
            if places.last().is_none_or(|last| last.end <= at) {
                places.extend(from(at).into_iter().flatten());
            }
        }
        places
    }

    fn parts_in(&self, text: &str) -> Vec<Range<usize>> {
        let parts: HashSet<_> = self.text.as_bytes().windows(TELLING_PART).collect();
        let mut places = Vec::<Range<usize>>::new();
        for (at, _) in
            text.as_bytes().windows(TELLING_PART).enumerate().filter(|it| parts.contains(it.1))
        {
            let place = text.floor_char_boundary(at)..text.ceil_char_boundary(at + TELLING_PART);
            match places.last_mut().filter(|last| last.end >= place.start) {
                Some(last) => last.end = place.end,
                None => places.push(place),
            }
        }
        places
    }

    /// Its places in the `text` of a screen. Its start may have scrolled off the top, and its end
    /// may be yet to come at the `cursor`.
    fn places_on(&self, text: &str, cursor: Option<usize>) -> Vec<Range<usize>> {
        let secret = &*self.text;
        let cuts = || secret.char_indices().map(|(at, _)| secret.split_at(at));
        let tail = cuts().find(|(_, tail)| tail.len() >= SHORTEST && text.starts_with(tail));
        let head = cursor.and_then(|cursor| {
            let is_there = |head: &str| head.len() >= SHORTEST && text[..cursor].ends_with(head);
            Some(cursor - cuts().rfind(|(head, _)| is_there(head))?.0.len()..cursor)
        });
        let whole = text.match_indices(secret).map(|(at, _)| at..at + secret.len());
        let whole = whole.chain(self.pieces_in(text));
        whole.chain(self.parts_in(text)).chain(tail.map(|it| 0..it.1.len())).chain(head).collect()
    }
}

impl Secrets {
    /// Takes note of a secret that was given away by its name, as in `--env TOKEN=…`.
    pub fn learn_named(&mut self, text: &str, session: &str) {
        if !self.known.iter().any(|it| it.text == text && it.session == session && !it.was_typed) {
            self.known.extend(Secret::new(text, session, None));
        }
    }

    /// Takes note of what `request` entered in `session`, if that went to a password prompt.
    pub fn learn(
        &mut self,
        request: &dyn Request,
        response: &(dyn Response + 'static),
        session: &str,
    ) {
        if !request.effects().can_enter_password() {
            return;
        }
        let earlier = self.unfinished.take();
        let Some(offset) = response.password_offset() else { return };
        let (mut entered, offset) = earlier.unwrap_or((String::new(), offset));
        let text = request.entered();
        entered += &text;
        if !entered.ends_with(['\r', '\n']) {
            self.unfinished = Some((entered.clone(), offset));
        }
        let pieces = [&text, &entered].map(|text| text.split(['\r', '\n'])).into_iter().flatten();
        for secret in pieces.filter_map(|text| Secret::new(text, session, Some(offset))) {
            // The longest form is hidden first, or a piece would leave the rest to be read.
            self.known.insert(0, secret);
        }
    }

    /// Whether the program in `session` has printed one, so that a picture could show it.
    pub fn were_printed_in(&self, session: &Session) -> bool {
        self.known.iter().any(|secret| {
            // Before it was typed, a password such as "password" is only a word in the prompt.
            let since = if secret.session == session.name() { secret.offset } else { 0 };
            [Format::Clean, Format::Raw].into_iter().any(|format| {
                secret.needle.find_in(&session.output(since, None, format).output).next().is_some()
            })
        })
    }

    /// Hides all of them in `text`, also where only a part of one is left.
    pub fn hide(&self, text: &mut String) {
        self.known.iter().for_each(|secret| secret.hide(text));
        self.known.iter().for_each(|secret| *text = secrets::hide(text, secret.pieces_in(text)));
        self.known.iter().for_each(|secret| secret.hide_parts(text));
    }

    /// Blots all of them out of `screen`. Returns whether its cells had any.
    pub(crate) fn hide_on(&self, screen: &mut Screen) -> bool {
        self.hide(&mut screen.title);
        self.hide_in_rows(&mut screen.rows, Some(screen.cursor.position))
    }

    /// Blots all of them out of `rows`, also where one goes on in the next row. Returns whether
    /// their cells had any.
    pub(crate) fn hide_in_rows(&self, rows: &mut [Row], cursor: Option<Position>) -> bool {
        if self.known.is_empty() {
            return false;
        }
        let (mut text, mut cells, mut at_cursor) = (String::new(), Vec::new(), None);
        for (index, row) in rows.iter_mut().enumerate() {
            self.hide_in_links(row);
            let last = row.cells.iter().rposition(|cell| row.wrapped || !cell.is_space());
            let cursor =
                cursor.filter(|it| usize::from(it.row) == index).map(|it| usize::from(it.col));
            for (col, cell) in row.cells.iter_mut().take(last.map_or(0, |it| it + 1)).enumerate() {
                let start = text.len();
                cell.push_text(&mut text);
                cells.push((start, cell));
                // In the last column, the cursor stays on the character that was written.
                if cursor.is_some_and(|it| col < it || Some(col) == last && col == it) {
                    at_cursor = Some(text.len());
                }
            }
        }
        let mut places =
            Vec::from_iter(self.known.iter().flat_map(|it| it.places_on(&text, at_cursor)));
        // The longest is blotted last, so that it reads as one.
        places.sort_by_key(Range::len);
        for place in &places {
            let [start, end] =
                [place.start, place.end].map(|at| cells.partition_point(|it| it.0 < at));
            let label = if end - start >= secrets::STAND_IN.len() { secrets::STAND_IN } else { "" };
            let blots = label.chars().chain(std::iter::repeat('•'));
            for ((_, cell), ch) in cells[start..end].iter_mut().zip(blots) {
                (cell.ch, cell.marks, cell.width) = (ch, None, 1);
            }
        }
        !places.is_empty()
    }

    fn hide_in_links(&self, row: &mut Row) {
        for run in row.cells.chunk_by_mut(|left, right| left.link == right.link) {
            if let Some(mut url) = run[0].link.as_deref().map(str::to_owned) {
                self.hide(&mut url);
                let url = Some(url.into());
                run.iter_mut().for_each(|cell| cell.link.clone_from(&url));
            }
        }
    }

    /// Hides the typed ones in a result. A named one may be there on purpose, as a command's output.
    pub fn hide_in(&self, response: &mut dyn Response) {
        let typed = || self.known.iter().filter(|secret| secret.was_typed);
        if typed().next().is_some() {
            response.edit_texts(&|text| typed().for_each(|secret| secret.hide(text)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_that_a_box_has_wrapped_is_hidden_whole() {
        let mut secrets = Secrets::default();
        secrets.learn_named("grün hunter-4711", "");
        let mut text = "│ grüße │\n│ x grün │\n│ hunter- │\n│ 4711 ok │".to_owned();
        secrets.hide(&mut text);
        assert!(["grün", "hunter", "4711"].iter().all(|it| !text.contains(it)), "{text}");
        assert!(text.ends_with("[secret] ok │"), "{text}");
    }

    #[test]
    fn fuzz_any_text_is_searched() {
        ttydrive_fuzz::check(&["abc", " é", "ébc", "│\n"], |text| {
            let (mut secrets, mut text) =
                (Secrets::default(), String::from_utf8_lossy(text).into());
            secrets.learn_named("abc ébc", "");
            secrets.hide(&mut text);
            assert!(!text.contains("abc ébc"));
        });
    }
}
