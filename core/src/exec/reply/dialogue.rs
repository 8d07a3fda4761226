//! One answer, given in steps. After each, the question is looked at again.

use std::time::Duration;

use tokio::time::Instant;

use crate::exec::command_line::KILL_LINE;
use crate::exec::{Exchange, ExchangeKind};
use crate::form::Form;
use crate::os::probe::Activity;
use crate::ready::Evidence;
use crate::ready::timing::{FRAME, LONG_REST, ONE_KEY, OVERDUE, SHORT_REST};
use crate::session::deadline;
use crate::{Error, Hint, Result, Sent, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The answer was confirmed with Enter.
    Entered,
    /// No Enter was sent, nor `unsent` characters of the text.
    Stopped { unsent: usize, is_still_asking: bool },
}

/// What a step is expected to do to the screen.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Visible,
    /// It may well change nothing, which is not worth a long wait.
    Doubtful,
}

pub struct Dialogue<'a> {
    pub session: &'a Session,
    pub exchange: Exchange,
    /// How things stood before anything was sent.
    pub asked: Evidence,
    /// The question as it was last seen, or `None` once it is gone.
    pub form: Option<Form>,
    /// The key that is sent in place of the label that was given.
    pub key: Option<String>,
    pub pace: Duration,
    pub until: Instant,
    /// The receipt for the first key.
    first: Option<Sent>,
    /// The longest that the program has taken to react to a key.
    latency: Duration,
    /// How many commands had ended when it began. One more means that the question's command is
    /// over.
    ends: u64,
}

impl<'a> Dialogue<'a> {
    pub fn new(
        session: &'a Session,
        exchange: Exchange,
        asked: Evidence,
        pace: Duration,
        until: Instant,
    ) -> Self {
        Self {
            session,
            exchange,
            form: Some(asked.form.clone()),
            asked,
            pace,
            until: until.max(deadline(ONE_KEY)),
            key: None,
            first: None,
            latency: Duration::ZERO,
            ends: session.state().shells().ends(),
        }
    }

    /// Sends the Enter, if the screen `shows_answer` still. `echo` is the line that the program may
    /// draw again for it.
    pub async fn confirm(
        &mut self,
        echo: String,
        shows_answer: impl Fn(&Form) -> bool,
    ) -> Result<Ending> {
        if !self.pace.is_zero() {
            self.session.pause(self.pace).await?;
            self.step("", Effect::Doubtful, &shows_answer).await?;
        }
        if !self.form.as_ref().is_some_and(shows_answer) {
            return Ok(Ending::Stopped { unsent: 0, is_still_asking: true });
        }
        // All that was printed up to here is the drawing of the answer, and no output.
        let secret = self.first.is_some_and(|first| first.secret);
        let sent = Sent { offset: self.session.offset(), secret };
        let exchange = Exchange { typed: echo, ..self.exchange.clone() };
        self.session.enter(exchange, "\r".to_owned(), Some(sent)).await.map(|_| Ending::Entered)
    }

    /// Puts the keys that were sent on the timeline, which otherwise the Enter does.
    pub fn note_unconfirmed(&self) {
        if let Some(first) = self.first {
            // A password is sometimes recognised only by how the screen takes its first keys.
            let is_secret = first.secret || self.asked.form.asks_password;
            self.session.note_on_timeline(self.exchange.summary(is_secret));
        }
    }

    /// From here on, what was typed counts as a password.
    pub fn keep_secret(&mut self) {
        self.first.iter_mut().for_each(|first| first.secret = true);
    }

    pub fn has_command_ended(&self) -> bool {
        self.session.state().shells().ends() != self.ends
    }

    /// Sends nothing once the question's command has ended, whose result must then stay the current
    /// one.
    pub async fn send(&mut self, keys: &str) -> Result<()> {
        if self.has_command_ended() {
            return Ok(());
        }
        let mut exchange = Exchange { kind: ExchangeKind::Keys, ..self.exchange.clone() };
        // Only its first key can have been echoed when a program acts on that alone.
        if self.first.is_none() {
            exchange.typed = keys.trim_start_matches(KILL_LINE).to_owned();
        }
        self.first = Some(self.session.enter(exchange, keys.to_owned(), self.first).await?);
        Ok(())
    }

    /// Sends `keys`, and waits until the program has dealt with them. Returns whether the question
    /// is still there and is as `expected`.
    pub async fn step(
        &mut self,
        keys: &str,
        effect: Effect,
        expected: impl Fn(&Form) -> bool,
    ) -> Result<bool> {
        let (session, offset, started) = (self.session, self.session.offset(), Instant::now());
        let question = self.form.as_ref().map(|form| form.question.clone());
        if question.is_none() {
            return Ok(false);
        } else if !keys.is_empty() {
            self.send(keys).await?;
        }
        let mut reacted_after = None;
        let conclude = |evidence: Option<&Evidence>, is_last: bool| {
            let (waited, has_reacted) = (started.elapsed(), session.offset() > offset);
            reacted_after = reacted_after.or(has_reacted.then_some(waited));
            let has_ended = session.has_ended() || self.has_command_ended();
            if has_ended || is_last {
                return Some(None);
            }
            let Evidence { kernel, form, rest, is_steady, is_in_flight, .. } = evidence?;
            if kernel.activity == Activity::Elsewhere && waited > LONG_REST {
                return Some(None);
            } else if !is_steady || *is_in_flight {
                return None;
            }
            // When a far shell's reports stall or catch up, another kernel is looked at.
            let asked = &self.asked.kernel;
            if kernel.is_far == asked.is_far
                && (kernel.process(), kernel.modes) != (asked.process(), asked.modes)
            {
                return Some(None);
            }
            // Behind a relay a redraw arrives in parts, so the screen must rest for longer.
            let wait = kernel.wait();
            let has_rested = *rest >= if wait.is_some() { FRAME } else { FRAME * 3 };
            let is_done = wait.is_some_and(|wait| wait.is_idle());
            let is_over = match expected(form) {
                true => wait.is_some() || has_rested || waited > LONG_REST,
                false
                    if has_reacted
                        && has_rested
                        && (is_done || question.as_ref() != Some(&form.question)) =>
                {
                    true
                }
                false if is_done && effect == Effect::Doubtful => true,
                false => {
                    // A far program may be waiting for a key that is still on its way.
                    let has_key = !kernel.is_far || has_reacted || effect == Effect::Doubtful;
                    waited >= self.patience(effect, wait.is_some() && has_key)
                }
            };
            is_over.then(|| Some(form.clone()))
        };
        self.form = session.watch_until(Duration::ZERO, deadline(ONE_KEY), conclude).await;
        self.latency = self.latency.max(reacted_after.unwrap_or_default());
        Ok(self.form.as_ref().is_some_and(expected))
    }

    /// How long an idle program may still take to show an `effect`.
    fn patience(&self, effect: Effect, is_in_sight: bool) -> Duration {
        match (effect, is_in_sight) {
            (Effect::Visible, true) => LONG_REST,
            (Effect::Visible, false) => OVERDUE.max(self.latency * 3),
            (Effect::Doubtful, true) => FRAME.max(self.latency * 2),
            (Effect::Doubtful, false) => SHORT_REST.max(self.latency * 3),
        }
    }

    pub fn refusal(&self, cause: &str, hint: impl Into<Hint>) -> Error {
        Error::refused(format!("nothing was confirmed: {cause}"), hint)
            .with_screen(self.session.screen().text())
    }
}
