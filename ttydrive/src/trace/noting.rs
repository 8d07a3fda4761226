//! Follows one step, for the traces that are under way and for those that may come.

use std::sync::Arc;

use parking_lot::Mutex;
use ttydrive_core::{Moment, TimedInput};

use super::journal::{Cue, Cut, Journal, Step, clip};
use super::title::Title;
use crate::operation::{Call, Findings, Operation, SessionUse};
use crate::operations::{Snapshot, Trace};
use crate::session::Session;
use crate::snapshot::Pictures;
use crate::{Error, ErrorKind, InputSummary, Result};

/// A step that has begun. Dropping it ends the step, as cancelled unless it was told otherwise.
#[derive(Default)]
pub struct StepInProgress {
    /// Its session, and how far that had come.
    began: Option<(Session, Moment)>,
    /// What it enters, if that can be a password.
    entered: Option<String>,
    /// Each journal that has it, and its number there.
    entries: Vec<(Arc<Mutex<Journal>>, usize)>,
    returns_early: bool,
    has_opened: bool,
    has_ended: bool,
    findings: Findings,
    error: Option<Error>,
    mismatch: Option<Pictures>,
}

impl StepInProgress {
    /// Carries out `request`. `session` is the one that it uses.
    pub async fn run<O: Operation>(
        request: O,
        call: Call<'_>,
        session: Option<&Session>,
    ) -> Result<O::Output> {
        if O::IS_INTERNAL {
            return request.run(call).await;
        }
        let own = session.filter(|_| O::NAME != Trace::NAME).and_then(|it| it.kept.trace.journal());
        let (drivers, cue) = call.driver().map_or((None, None), |it| it.trace.journal_and_cue());
        let journals = Vec::from_iter(own.into_iter().chain(drivers));
        let is_closing = O::EFFECTS.session == SessionUse::Closes && !journals.is_empty();
        let closing = is_closing.then(|| call.session().ok()).flatten();
        let mut noting = Self::default();
        if let Some(session) = session.or(closing.as_ref()) {
            noting.entered = O::EFFECTS.can_enter_password().then(|| request.entered());
            session.kept.secrets.lock().note_line(&request.command_words().join(" "));
            if noting.entered.is_some() || !journals.is_empty() {
                noting.began = Some((session.clone(), session.moment()));
            }
        }
        if journals.is_empty() {
            return request.run(call).await;
        }
        noting.returns_early = !O::EFFECTS.passes_on_exit_code;
        noting.begin(journals, &Title::of(request.clone()), cue);
        let result = request.clone().run(call).await;
        if O::EFFECTS.session == SessionUse::Opens && result.is_ok() {
            noting.began = call.session().ok().map(|it| (it.clone(), it.moment()));
            noting.has_opened = true;
        }
        if O::NAME == Snapshot::NAME && result.is_err() {
            noting.mismatch = session.and_then(Session::last_mismatch);
        }
        noting.findings = result.as_ref().map(|it| request.findings(it)).unwrap_or_default();
        if (result.is_err() || noting.findings.printout.code != 0)
            && let Some((session, locator)) = session.zip(request.looks_for())
        {
            noting.findings.explain(&locator, &session.screen());
        }
        (noting.has_ended, noting.error) = (true, result.as_ref().err().cloned());
        result
    }

    /// Begins a comparison with the baseline `name` that is no operation.
    pub fn comparison(session: &Session, name: &str) -> Self {
        let mut noting = Self::default();
        noting.began = Some((session.clone(), session.moment()));
        let title = Title::Plain(format!("{} {name}", Snapshot::NAME));
        noting.begin(Vec::from_iter(session.kept.trace.journal()), &title, None);
        noting
    }

    /// Ends such a comparison, with its failure if it has one.
    pub fn end(mut self, failure: Option<Error>, mismatch: Option<Pictures>) {
        (self.has_ended, self.error, self.mismatch) = (true, failure, mismatch);
    }

    fn begin(&mut self, journals: Vec<Arc<Mutex<Journal>>>, title: &Title, cue: Option<Cue>) {
        for shared in journals {
            let mut journal = shared.lock();
            let (terminal, began) = self.place_in(&mut journal, false);
            let number = journal.push(Step::new(title.clone(), cue.clone(), terminal, began));
            drop(journal);
            self.entries.push((shared, number));
        }
    }

    fn place_in(&self, journal: &mut Journal, needs_screen: bool) -> (Option<usize>, Cut) {
        let Some((session, _)) = &self.began else { return (None, Cut::now(0)) };
        let terminal = journal.terminal(session);
        (Some(terminal), journal.terminals[terminal].cut(session, needs_screen))
    }

    fn finish_in(&self, journal: &mut Journal, number: usize, inputs: &[TimedInput]) {
        let (terminal, ended) = self.place_in(journal, self.error.is_some());
        let Some(step) = journal.step(number) else { return };
        (step.terminal, step.ended) = (terminal, Some(ended));
        step.acted =
            inputs.first().map(|it| Cut { time: it.time, offset: it.offset, screen: None });
        step.returns_early = self.has_opened || self.returns_early && step.acted.is_some();
        step.pointer.extend(inputs.iter().filter_map(|it| match it.input {
            InputSummary::Mouse(event) => Some(event),
            _ => None,
        }));
        if self.entered.is_some() && has_password(inputs) {
            // Its keys spell the password.
            step.title.keep_only_verb();
            step.cue.iter_mut().for_each(|cue| cue.text.clear());
        }
        step.mismatch = self.mismatch.clone().map(Box::new);
        (step.findings, step.error) = (self.findings.clone(), self.error.clone());
    }
}

fn has_password(inputs: &[TimedInput]) -> bool {
    inputs.iter().any(|it| it.input == InputSummary::Text { chars: None })
}

impl Drop for StepInProgress {
    fn drop(&mut self) {
        let inputs = self.began.as_ref().map(|(session, began)| session.inputs_since(*began));
        let inputs = inputs.unwrap_or_default();
        if let (Some((session, _)), Some(entered)) = (&self.began, &self.entered) {
            session.kept.secrets.lock().note_entered(entered, has_password(&inputs));
        }
        if !self.has_ended && !self.entries.is_empty() {
            let message = "the call was cancelled, or cut short by a panic";
            self.error = Some(Error::new(ErrorKind::Cancelled, message, ""));
        }
        // A trace has the screen anyway.
        self.error.iter_mut().for_each(|error| error.screen = None);
        clip(&mut self.findings.printout.stdout);
        clip(&mut self.findings.printout.stderr);
        for (journal, number) in &self.entries {
            self.finish_in(&mut journal.lock(), *number, &inputs);
        }
    }
}
