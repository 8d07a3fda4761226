//! One answer, given in steps. After each, the question is looked at again.

use std::time::Duration;

use tokio::time::Instant;

use super::super::{Exchange, Kind};
use crate::form::{Form, Legend, asks, asks_for_a_key, lists_single_keys, yes_or_no};
use crate::ready::timing::{FRAME, LONG_REST, ONE_KEY, OVERDUE, SHORT_REST};
use crate::ready::{Activity, Evidence};
use crate::session::deadline;
use crate::{Error, Result, Row, Screen, Sent, Session};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Entered,
    /// No Enter was sent, nor `unsent` characters of the text.
    Stopped {
        unsent: usize,
        is_still_asking: bool,
    },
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
    /// Whether the last step made the program print anything.
    pub has_reacted: bool,
    pub pace: Duration,
    pub until: Instant,
    /// The receipt for the first key.
    first: Option<Sent>,
    /// The longest that the program has taken to react to a key.
    latency: Duration,
    /// How many commands had ended in the session's shells.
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
            has_reacted: false,
            pace,
            until: until.max(deadline(ONE_KEY)),
            first: None,
            latency: Duration::ZERO,
            ends: session.record().shells.ends,
        }
    }

    pub async fn answer(&mut self, text: &str) -> Result<Ending> {
        let screen = self.session.screen();
        let question = Form::read_field(&screen).question;
        let legend = Legend::read(&screen).filter(|_| self.asked.form.real_menu().is_none());
        let key =
            legend.as_ref().and_then(|it| it.key_for(text)).filter(|_| asks_for_a_key(&question));
        let text = key.unwrap_or(text);
        (self.exchange.typed, self.exchange.length) = (text.to_owned(), text.chars().count());
        if self.asked.sight.modes.is_some_and(|modes| modes.canonical) {
            return self.answer_in_line_mode(text).await;
        }
        let is_one_key = self.exchange.length == 1 || text.starts_with(char::is_control);
        if !is_one_key
            && !self.asked.form.is_drawn()
            && self.asked.form.field.is_none()
            && self.asked.full_screen
        {
            self.await_caret().await?;
        }
        let form = self.asked.form.clone();
        let names_a_button = form.buttons.as_ref().is_some_and(|it| !it.find(text).is_empty());
        // A line with a bullet is a menu of one only where there is nowhere to type.
        let lone =
            form.menu.as_ref().filter(|it| form.field.is_none() && !it.find(text).is_empty());
        let has_place = form.field.as_ref().is_some_and(|it| it.is_drawn || !it.before.is_empty());
        match form.real_menu().or(lone) {
            Some(menu) if !is_one_key || !menu.find(text).is_empty() => self.pick_item(text).await,
            _ if !has_place && (names_a_button || form.buttons.is_some() && !is_one_key) => {
                self.pick_button(text).await
            }
            _ => match self.objection(text, &screen, legend.as_ref()).filter(|_| !is_one_key) {
                Some(cause) => {
                    Err(self.refusal(cause, "give the key itself, or use `press` or `type`"))
                }
                None => self.type_answer(text).await,
            },
        }
    }

    /// A caret that a program draws by itself may be blinking.
    async fn await_caret(&mut self) -> Result<()> {
        let has_caret = |form: &Form| form.field.is_some();
        for _ in 0..2 {
            if self.step("", Effect::Visible, has_caret).await? {
                self.asked.form = self.form.clone().unwrap_or_default();
                break;
            }
        }
        Ok(())
    }

    /// Why the first letter of the word `text` must not be tried: it may be a command, or pick
    /// something that the word does not mean.
    fn objection(
        &self,
        text: &str,
        screen: &Screen,
        legend: Option<&Legend>,
    ) -> Option<&'static str> {
        let Form { question, field, .. } = &self.asked.form;
        let first = String::from_iter(text.chars().next());
        let is_spelt_out = || {
            let bare = question.replace(['[', ']', '(', ')'], "").to_lowercase();
            let mut words = bare.split(|ch: char| !ch.is_alphanumeric());
            words.any(|word| word == text.to_lowercase())
                && ["[", "("].iter().any(|it| {
                    question.to_lowercase().contains(&format!("{it}{first}").to_lowercase())
                })
        };
        let is_item = |row: &Row| {
            let row = row.text();
            let label = row.rsplit_once([']', ')']).map_or(&*row, |(_, label)| label);
            label.trim_matches(|ch: char| !ch.is_alphanumeric()).eq_ignore_ascii_case(text)
        };
        let is_in_a_list = field.as_ref().is_none_or(|it| {
            it.before.ends_with(['(', '['])
                || !it.is_drawn && it.before.is_empty() && !asks(&it.label)
        });
        if yes_or_no(text).is_some() && legend.is_none() {
            None
        } else if legend
            .is_some_and(|it| it.has_key(&first) && !it.has_key(text) && yes_or_no(text).is_none())
        {
            Some("its first character is the key of an item that it does not name")
        } else if lists_single_keys(question) && yes_or_no(text).is_none() && !is_spelt_out() {
            Some("the question takes a single key, and does not say which one stands for that")
        } else if field.is_none() && !asks(question)
            || is_in_a_list && screen.rows.iter().any(is_item)
        {
            Some("the screen shows neither a field to type in nor a selection to move")
        } else {
            None
        }
    }

    /// The kernel holds the text until the Enter, so it can be taken back.
    async fn answer_in_line_mode(&mut self, text: &str) -> Result<Ending> {
        let kill = String::from_iter(self.asked.sight.modes.and_then(|modes| modes.kill_key));
        self.step(&format!("{kill}{text}"), Effect::Doubtful, |_| true).await?;
        let line = self.session.record().emulator.cursor_line().before;
        let end = text.split_whitespace().last().unwrap_or_default();
        let is_other_question =
            line != self.asked.line.before && !line.trim_end().ends_with(end) && asks(&line);
        if self.form.is_some() && !is_other_question {
            return self.confirm(self.exchange.typed.clone(), |_| true).await;
        } else if self.session.line_modes().is_some_and(|modes| modes.canonical) {
            self.send(&kill).await?;
        }
        Ok(Ending::Stopped { unsent: self.exchange.length, is_still_asking: false })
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
            return Ok(Ending::Stopped { unsent: 0, is_still_asking: self.form.is_some() });
        }
        // All that was printed up to here is the drawing of the answer, and no output.
        let secret = self.first.is_some_and(|first| first.secret);
        let sent = Sent { offset: self.session.offset(), secret };
        let exchange = Exchange { typed: echo, ..self.exchange.clone() };
        self.session.enter(exchange, "\r".to_owned(), Some(sent)).await.map(|_| Ending::Entered)
    }

    /// From here on, what was typed counts as a password.
    pub fn keep_secret(&mut self) {
        self.first.iter_mut().for_each(|first| first.secret = true);
    }

    async fn send(&mut self, keys: &str) -> Result<()> {
        let mut exchange = Exchange { kind: Kind::Keys, ..self.exchange.clone() };
        // Only its first key can have been echoed when a program acts on that alone.
        exchange.typed = if self.first.is_none() { keys.to_owned() } else { exchange.typed };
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
            let has_ended = session.has_ended() || session.record().shells.ends != self.ends;
            if has_ended || is_last {
                return Some(None);
            }
            let Evidence { sight, form, rest, is_steady, is_in_flight, .. } = evidence?;
            if sight.activity == Activity::Elsewhere && waited > LONG_REST {
                return Some(None);
            } else if !is_steady || *is_in_flight {
                return None;
            } else if (sight.process(), sight.modes)
                != (self.asked.sight.process(), self.asked.sight.modes)
            {
                return Some(None);
            }
            // Behind a relay, what follows a reaction comes a moment after it.
            let wait = sight.wait();
            let has_rested = *rest >= if wait.is_some() { FRAME } else { FRAME * 3 };
            let is_done = wait.is_some_and(|wait| wait.sole && !wait.timed);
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
                false => waited >= self.patience(effect, wait.is_some()),
            };
            is_over.then(|| Some(form.clone()))
        };
        self.form = session.watch_until(Duration::ZERO, deadline(ONE_KEY), conclude).await;
        self.has_reacted = reacted_after.is_some();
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

    pub fn refusal(&self, cause: &str, hint: &str) -> Error {
        Error::refused(format!("nothing was confirmed: {cause}"), hint)
            .with_screen(self.session.screen().text())
    }
}
