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
    /// How often a client has said that it dropped a result, and how often when the last line was sent.
    take_backs: u64,
    take_backs_at_line: u64,
}

/// What had been handed out when a call began.
#[derive(Clone)]
pub struct Given {
    /// The offsets of the output that the call leaves out.
    pub offsets: Option<Range<u64>>,
    take_backs: u64,
}

impl Exchanges {
    pub fn current(&self) -> Option<&Exchange> {
        self.current.as_ref()
    }

    pub fn forget_typed_line(&mut self) {
        self.typed = None;
    }

    /// For a call that begins now, and goes on from the last result.
    pub fn given(&self) -> Given {
        Given { offsets: self.given.clone(), take_backs: self.take_backs }
    }

    /// For the call that sent the last line, whose result has all of its output.
    pub fn given_at_line(&self) -> Given {
        Given { offsets: None, take_backs: self.take_backs_at_line }
    }

    /// Notes that the call which began at `start` hands out `offsets`, and returns whether that
    /// counts. It does not if a result was taken back meanwhile: a cancelled call may still be
    /// finishing on another thread, and that may be this one.
    pub fn note_result(&mut self, start: &Given, offsets: Range<u64>) -> bool {
        let counts = start.take_backs == self.take_backs;
        if counts {
            self.note_given(Some(offsets))
        } else {
            self.forget_question()
        }
        counts
    }

    pub fn note_given(&mut self, offsets: Option<Range<u64>>) {
        self.given_before = std::mem::replace(&mut self.given, offsets);
    }

    /// Adds `offsets` to what the last result had, if no output lies between.
    pub fn note_given_too(&mut self, offsets: Range<u64>) {
        let given = self.given.clone().filter(|it| offsets.start <= it.end && it.end < offsets.end);
        if let Some(given) = given {
            self.note_given(Some(given.start..offsets.end));
        }
    }

    /// Undoes the last result if it ended within `ends`, so that its output and question are news
    /// again.
    pub fn take_back(&mut self, ends: &Range<u64>) {
        self.take_backs += 1;
        if self.given.as_ref().is_some_and(|given| ends.contains(&given.end)) {
            self.given = self.given_before.take();
            self.forget_question();
        }
    }

    fn forget_question(&mut self) {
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
        self.take_backs_at_line = self.take_backs;
    }

    pub(super) fn offer(&mut self, exchange: Exchange) {
        self.offer = Some(exchange);
        self.take_backs_at_line = self.take_backs;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_that_is_taken_back_before_it_is_made_does_not_count() {
        let mut exchanges = Exchanges::default();
        exchanges.begin(Exchange::default());
        exchanges.take_back(&(0..u64::MAX));
        let wait = exchanges.given();
        assert!(!exchanges.note_result(&exchanges.given_at_line(), 3..9));
        assert_eq!(exchanges.given().offsets, None);
        assert!(exchanges.note_result(&wait, 3..9));

        exchanges.begin(Exchange::default());
        assert!(exchanges.note_result(&exchanges.given_at_line(), 9..12));
        assert_eq!(exchanges.given().offsets, Some(9..12));
    }
}
