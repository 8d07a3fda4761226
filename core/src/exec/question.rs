//! Telling whether a question is still the one that a caller was told of. One with a timeout gives
//! way to the next by itself, and an answer that comes late must not go to that.

use regex::regex;

use super::Reported;
use crate::form::{Form, asks};
use crate::ready::Readiness;
use crate::session::SessionState;
use crate::{Row, Screen};

/// How many rows with text above a question may say what it is about.
const CONTEXT_ROWS: usize = 3;

/// What a question is known by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    process: Option<(u32, u64)>,
    /// Those of a plain question or a dialog. Any other screen may change and still ask the same.
    words: Option<String>,
    /// How often its reader has woken, if nothing else in that process could ask another.
    wakeups: Option<u64>,
}

impl Question {
    /// The one that is asked now, by the program that `readiness` shows.
    pub fn now(state: &mut SessionState, readiness: &Readiness) -> Self {
        let words = match state.is_full_screen() {
            true => words_of_dialog(&state.screen()),
            false => asks(&state.cursor_line().before).then(|| words_at_cursor(state)),
        };
        let kernel = &readiness.kernel;
        Self {
            process: kernel.process(),
            words,
            wakeups: kernel.is_at_rest().then_some(kernel.wakeups),
        }
    }
}

/// Whether the question that was last reported has given way to another, with no input between.
pub fn has_changed(state: &mut SessionState, readiness: &Readiness) -> bool {
    let reported = state.exchange().map(|exchange| exchange.reported.clone());
    let Some(Reported::Asking { inputs, question: Some(asked), .. }) = reported else {
        return false;
    };
    if inputs != state.typing().count {
        return false;
    }
    let now = Question::now(state, readiness);
    // What a background job prints moves the cursor, but does not end a read.
    let is_same_read = asked.wakeups.is_some() && asked.wakeups == now.wakeups;
    asked.process.zip(now.process).is_some_and(|(then, now)| then != now)
        || asked.words.is_some() && asked.words != now.words && !is_same_read
}

fn words_at_cursor(state: &mut SessionState) -> String {
    // A hint such as `[y/N]` may be drawn a moment after its question.
    let line = state.cursor_line().before;
    let line = regex!(r"([(\[][^(\[]*[\])][ :?>]*)+$").replace(&line, "");
    // A number by itself may be counting down, unlike that of `sda1`.
    let words = line.split(|ch: char| !ch.is_alphanumeric());
    let words = String::from_iter(words.filter(|word| word.starts_with(char::is_alphabetic)));
    let screen = state.screen();
    words + &words_above(&screen, screen.cursor.position.row.into())
}

fn words_of_dialog(screen: &Screen) -> Option<String> {
    let form = Form::read(screen);
    // A list in a dialog may go on filling, and `choose` goes by its labels anyway.
    let buttons = form.buttons.as_ref().filter(|_| form.real_menu().is_none())?;
    Some(words_above(screen, buttons.row))
}

fn words_above(screen: &Screen, row: usize) -> String {
    let words = |row: &Row| row.text().replace(|ch: char| !ch.is_alphanumeric(), "");
    screen.rows[..row]
        .iter()
        .rev()
        .map(words)
        .filter(|words| !words.is_empty())
        .take(CONTEXT_ROWS)
        .collect()
}
