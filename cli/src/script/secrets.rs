//! Keeps what a script typed at a password prompt, or named as a secret, out of all that is reported.

use std::collections::HashSet;
use std::ops::Range;

use serde::Deserialize;
use serde_json::Value;
use ttydrive::{Format, Key, KeyCode, Needle, Session, secrets};

use super::{Line, types_text};

/// A shorter text is a key that was pressed with echo off, and would blot out parts of most words.
const SHORTEST: usize = 3;
/// So many bytes of a secret in a row are taken for a part of it.
const TELLING_PART: usize = 8;
/// What may split a text in a report: the end of a row, and the next row's number in a diff.
const WRAP: &str = r"(?:\n(?:[ +\-0-9]*\| )?)?";

/// The secrets of the lines that a script has run so far.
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
    /// It went to a password prompt, so not even the script's own output may show it.
    was_typed: bool,
}

impl Secret {
    fn new(text: &str, line: &Line, typed_at: Option<u64>) -> Option<Self> {
        let chars: Vec<_> = text.split_inclusive(|_| true).map(regex::escape).collect();
        (text.chars().count() >= SHORTEST).then(|| Self {
            // Only a text far longer than any password is too long for an expression.
            needle: Needle::regex(&chars.join(WRAP)).unwrap_or_else(|_| text.into()),
            text: text.to_owned(),
            session: line.session_name().to_owned(),
            offset: typed_at.unwrap_or_default(),
            was_typed: typed_at.is_some(),
        })
    }

    fn hide(&self, text: &mut String) {
        *text = secrets::hide(text, self.needle.find_in(text));
    }

    /// Hides what is left of it where the rest has scrolled away, or a report has cut it off.
    fn hide_parts(&self, text: &mut String) {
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
        *text = secrets::hide(text, places);
    }
}

impl Secrets {
    /// Takes note of the secrets that `line` gives away by their names.
    pub(super) fn learn_named(&mut self, line: &Line) {
        self.known.extend(line.named_secrets.iter().filter_map(|it| Secret::new(it, line, None)));
    }

    /// Takes note of the text of `line`, if `result` says that it went to a password prompt.
    pub(super) fn learn(&mut self, line: &Line, result: &Value) {
        let verb = line.request.verb();
        if !types_text(verb) && verb != "press" {
            return;
        }
        let earlier = self.unfinished.take();
        if result[if verb == "reply" { "sent_secret" } else { "secret" }] != true {
            return;
        }
        let (mut entered, offset) = earlier
            .unwrap_or_else(|| (String::new(), result["offset"].as_u64().unwrap_or_default()));
        let text = text_of(&line.request.params().unwrap_or_default());
        entered += &text;
        if verb != "reply" && !entered.ends_with(['\r', '\n']) {
            self.unfinished = Some((entered.clone(), offset));
        }
        let pieces = [&text, &entered].map(|text| text.split(['\r', '\n'])).into_iter().flatten();
        for secret in pieces.filter_map(|text| Secret::new(text, line, Some(offset))) {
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

    pub(super) fn hide(&self, text: &mut String) {
        self.known.iter().for_each(|secret| secret.hide(text));
        self.known.iter().for_each(|secret| secret.hide_parts(text));
    }

    /// Hides the typed ones in the fields of `result` that hold what a program printed.
    pub(super) fn hide_in_result(&self, result: &mut Value) {
        for field in ["output", "screen", "text", "title"] {
            if let Some(Value::String(text)) = result.get_mut(field) {
                self.known.iter().filter(|it| it.was_typed).for_each(|secret| secret.hide(text));
            }
        }
    }
}

/// What a line with these parameters enters.
fn text_of(params: &Value) -> String {
    let keys = Vec::<Key>::deserialize(&params["keys"]).unwrap_or_default();
    let pressed = keys.into_iter().map(|key| match key.code {
        KeyCode::Char(ch) if key == Key::plain(key.code) => ch,
        _ => '\n',
    });
    let enter = (params["enter"] == true).then_some('\n');
    params["text"].as_str().unwrap_or_default().chars().chain(pressed).chain(enter).collect()
}
