//! Keeps what a script typed at a password prompt out of all that is reported.

use serde_json::Value;
use ttydrive::{Format, Needle, Session};

use super::{Line, types_text};

const STAND_IN: &str = "[secret]";
/// A shorter text is a key that was pressed with echo off, and would blot out parts of most words.
const SHORTEST: usize = 3;
/// What may split a text in a report: the end of a row, and the next row's number in a diff.
const WRAP: &str = r"(?:\n(?:[ +\-0-9]*\| )?)?";

/// The passwords that a script has typed so far.
#[derive(Default)]
pub struct Secrets(Vec<Secret>);

struct Secret {
    needle: Needle,
    session: String,
    /// The output offset at which it was typed.
    offset: u64,
}

impl Secrets {
    /// Takes note of the text of `line`, if `result` says that it went to a password prompt.
    pub(super) fn learn(&mut self, line: &Line, result: &Value) {
        let flag = if line.request.verb() == "reply" { "sent_secret" } else { "secret" };
        if !types_text(line.request.verb()) || result[flag] != true {
            return;
        }
        let params = line.request.params().unwrap_or_default();
        let pieces = params["text"].as_str().unwrap_or_default().split(['\r', '\n']);
        for text in pieces.filter(|text| text.chars().count() >= SHORTEST) {
            let chars: Vec<_> = text.split_inclusive(|_| true).map(regex::escape).collect();
            self.0.push(Secret {
                // Only a text far longer than any password is too long for an expression.
                needle: Needle::regex(&chars.join(WRAP)).unwrap_or_else(|_| text.into()),
                session: line.session_name().to_owned(),
                offset: result["offset"].as_u64().unwrap_or_default(),
            });
        }
    }

    /// Whether the program in `session` has printed one, so that a picture could show it.
    pub fn were_printed_in(&self, session: &Session) -> bool {
        self.0.iter().any(|secret| {
            // Before it was typed, a password such as "password" is only a word in the prompt.
            let since = if secret.session == session.name() { secret.offset } else { 0 };
            [Format::Clean, Format::Raw].into_iter().any(|format| {
                secret.needle.find_in(&session.output(since, None, format).output).next().is_some()
            })
        })
    }

    pub(super) fn hide(&self, text: &mut String) {
        for Secret { needle, .. } in &self.0 {
            let (mut hidden, mut end) = (String::new(), 0);
            for found in needle.find_in(text) {
                hidden.extend([&text[end..found.start], STAND_IN]);
                end = found.end;
            }
            *text = hidden + &text[end..];
        }
    }

    /// Hides them in the fields of `result` that hold what a program printed.
    pub(super) fn hide_in_result(&self, result: &mut Value) {
        for field in ["output", "screen", "text", "title"] {
            if let Some(Value::String(text)) = result.get_mut(field) {
                self.hide(text);
            }
        }
    }
}
