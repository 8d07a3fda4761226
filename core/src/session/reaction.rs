//! Waiting for what an input brings about, as opposed to its echo and to what was there before.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_term::stream::moves_up;

use super::{OutputWatch, Session, deadline};
use crate::form::{Form, Readings};
use crate::limits::QUIET;
use crate::ready::timing::{ANIMATION, REACTION};
use crate::{ErrorKind, Needle, Result, State};

/// How things stood before an input, as far as one needle goes.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Before {
    offset: u64,
    full_screen: bool,
    /// The needle's matches on the screen.
    shown: Vec<String>,
    /// Its matches in the text that is typed, which may come back as echo.
    echoed: Vec<String>,
    /// The input is keys with no text.
    is_keys: bool,
}

impl Session {
    /// Notes where `needle` stands already, when `typed` is about to be sent.
    pub async fn before_input(&self, needle: &Needle, typed: &str) -> Result<Before> {
        self.await_last_reaction().await?;
        let echoed = needle.find_in(typed).map(|range| typed[range].to_owned()).collect();
        let mut state = self.state();
        let shown = state.screen().find_all(needle).into_iter().map(|it| it.text).collect();
        Ok(Before {
            offset: state.offset(),
            full_screen: state.is_full_screen(),
            shown,
            echoed,
            is_keys: typed.trim().is_empty(),
        })
    }

    /// Waits until the input that followed `before` has brought about `needle`, and returns the match.
    ///
    /// A program that prints lines must print it. One that draws may repaint old text, and may
    /// change a single cell of a word, so there the screen must have a match more than it had.
    pub async fn wait_brought_about(
        &self,
        needle: &Needle,
        mut before: Before,
        timeout: Duration,
    ) -> Result<String> {
        // Keys such as Up put a line there that nobody has typed, and which is echo all the same.
        let (recalled_until, is_marked) = {
            let state = self.state();
            let (typing, shells) = (state.typing(), state.shells());
            let enter = typing.submitted_at.filter(|_| before.is_keys && typing.echo == "\n");
            (
                enter,
                shells.is_reading_since(before.offset)
                    || shells.last_start() >= Some(before.offset),
            )
        };
        let has_echo = !before.echoed.is_empty() || recalled_until.is_some();
        let was_absent = before.shown.is_empty() && before.echoed.is_empty();
        let since =
            if has_echo { recalled_until.filter(|_| !is_marked) } else { Some(before.offset) };
        let mut watch = OutputWatch::new(self, needle, since);
        let (mut draws, mut read) = (before.full_screen, before.offset);
        let check = || {
            let mut state = self.state();
            // A shell's editor moves about too, and shows suggestions from its history.
            let is_editing = state.typing().submitted_at.is_some()
                && state.shells().is_reading_since(before.offset);
            read = read.max(state.shells().last_start().unwrap_or(0));
            if !draws && !is_editing {
                let (start, raw) = state.transcript().read(read..u64::MAX);
                (draws, read) =
                    (state.is_full_screen() || moves_up(&raw), start + raw.len() as u64);
            }
            let now = state.screen().find_all(needle).into_iter().map(|it| it.text).collect();
            drop(state);
            let on_screen = before.new_among(now).filter(|_| !is_editing && (draws || !has_echo));
            on_screen.or_else(|| (!draws || was_absent).then(|| watch.look(u64::MAX))?)
        };
        let goal = || format!("{needle} to follow the input");
        let found = self.wait_for_command(0, timeout, goal, check).await;
        found.map_err(|mut error| {
            if !was_absent && self.screen().contains(needle) {
                error.message += "; what shows is the input's echo, or was there before";
            }
            error
        })
    }

    /// Waits until the program has finished reacting: a prompt is back, or the screen rests. One
    /// that keeps moving gets a short time, which is longer while it works unless `is_expected`.
    pub async fn await_reaction(&self, is_expected: bool) -> Result<()> {
        let patience = match self.status().await.state {
            State::Ready | State::Exited => return Ok(()),
            State::Running if !is_expected => REACTION,
            State::Running | State::NeedsInput => ANIMATION,
        };
        match self.wait_idle(QUIET, patience).await {
            Err(error) if error.kind != ErrorKind::Timeout => Err(error),
            _ => Ok(()),
        }
    }

    /// The text that an input would answer now: all of a full screen, and otherwise the question or
    /// prompt at the cursor, without the answered ones above it.
    pub async fn question(&self) -> String {
        self.settle(Duration::ZERO, deadline(ANIMATION), |it| !it.tentative).await;
        let mut state = self.state();
        let (screen, line) = (state.screen(), state.cursor_line());
        if state.is_full_screen() {
            return screen.text();
        }
        drop(state);
        let form = Form::read(&screen);
        let likely = || Readings::likely(&screen).map(|(menu, _)| menu);
        let heading = match form.real_menu().cloned().or_else(likely) {
            Some(menu) => menu.question(&screen),
            _ if line.before.trim().is_empty() && form.question.trim().is_empty() => line.above,
            _ => line.before,
        };
        format!("{}\n{heading}", form.question)
    }
}

impl Before {
    /// The match among those on the screen `now` that is neither old nor echo. An old one that has
    /// gone is forgotten, so that it counts when it comes back.
    fn new_among(&mut self, mut now: Vec<String>) -> Option<String> {
        let mut take =
            |text: &String| now.iter().position(|it| it == text).map(|at| now.remove(at)).is_some();
        self.shown.retain(&mut take);
        self.echoed.iter().for_each(|text| _ = take(text));
        now.pop()
    }
}
