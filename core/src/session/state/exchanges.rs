//! The line whose result a caller may ask for, and the command that is to follow it.

use std::ops::Range;

use super::TypedLine;
use crate::exec::{Exchange, Question, Reported};
use crate::ready::Readiness;
use crate::shell::Run;

/// A typed line is current at once. A marked shell's command is first on offer, and becomes current
/// only when the shell takes it, so that an offer which fails leaves the last result in place.
#[derive(Default)]
pub struct Exchanges {
    current: Option<Exchange>,
    offer: Option<Exchange>,
    /// What was typed by hand since, until a result has told of its end.
    pub(super) typed: Option<TypedLine>,
    /// The offsets of the output that the last result had.
    given: Option<Range<u64>>,
    given_before: Option<Range<u64>>,
}

impl Exchanges {
    pub fn current(&self) -> Option<&Exchange> {
        self.current.as_ref()
    }

    pub fn forget_typed_line(&mut self) {
        self.typed = None;
    }

    pub fn given(&self) -> Option<Range<u64>> {
        self.given.clone()
    }

    pub fn note_given(&mut self, offsets: Option<Range<u64>>) {
        self.given_before = std::mem::replace(&mut self.given, offsets);
    }

    /// Adds `offsets` to what the last result had, if no output lies between.
    pub fn note_given_too(&mut self, offsets: Range<u64>) {
        let given = self.given().filter(|it| offsets.start <= it.end && it.end < offsets.end);
        if let Some(given) = given {
            self.note_given(Some(given.start..offsets.end));
        }
    }

    /// Undoes the last result if it ended within `ends`, so that its output and question are news again.
    pub fn take_back(&mut self, ends: &Range<u64>) {
        if self.given.as_ref().is_none_or(|given| !ends.contains(&given.end)) {
            return;
        }
        self.given = self.given_before.take();
        if let Some(Exchange { reported, .. }) = &mut self.current
            && let Reported::Asking { inputs, .. } = *reported
        {
            *reported = Reported::Running { inputs };
        }
    }

    /// Drops the current one, which has no result to report.
    pub fn forget(&mut self) {
        self.current = None;
    }

    /// Returns whether there was an offer that no shell has taken.
    pub fn withdraw_offer(&mut self) -> bool {
        self.offer.take().is_some()
    }

    /// Notes that nothing read the current one, and that it was thrown away.
    pub fn note_unread(&mut self) {
        self.current.iter_mut().for_each(|exchange| exchange.went_unread = true);
    }

    /// Notes what a caller hears of the current one. See [`Exchange::note_reported`].
    pub fn note_reported(
        &mut self,
        readiness: &Readiness,
        inputs: u64,
        question: Option<Question>,
    ) {
        if let Some(exchange) = &mut self.current {
            exchange.note_reported(readiness, inputs, question);
        }
    }

    /// Notes that a caller knows what the screen shows now, whatever question it was last told of.
    pub fn note_screen_seen(&mut self) {
        if let Some(Exchange { reported: Reported::Asking { question, .. }, .. }) =
            &mut self.current
        {
            *question = None;
        }
    }

    pub(super) fn begin(&mut self, exchange: Exchange) {
        (self.current, self.typed) = (Some(exchange), None);
    }

    pub(super) fn offer(&mut self, exchange: Exchange) {
        self.offer = Some(exchange);
    }

    /// Makes the offer current, as input number `inputs`, and returns it.
    pub(super) fn accept_offer(&mut self, inputs: u64) -> Option<&Exchange> {
        let offer = self.offer.take()?;
        self.typed = None;
        Some(self.current.insert(Exchange { inputs, ..offer }))
    }

    /// Notes that a shell has marked the end of `run`. Only the first after a line is that line's.
    pub(super) fn note_run(&mut self, run: Run) {
        self.typed.iter_mut().for_each(|line| line.note_run(&run));
        if let Some(exchange) = &mut self.current {
            exchange.run.get_or_insert(run);
        }
    }
}
