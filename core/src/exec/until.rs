//! Returning from a command once it has printed a text.

use std::collections::BTreeSet;
use std::time::Duration;

use regex::regex;
use tokio::time::Instant;

use super::Outcome;
use crate::ready::Readiness;
use crate::ready::timing::Backoff;
use crate::session::OutputWatch;
use crate::shell::{Phase, find_printed};
use crate::{DecidedBy, Error, Format, Needle, Result, Session, hint};

/// Whether `command` has an `&` that puts something in the background.
fn starts_a_job(command: &str) -> bool {
    let unquoted = regex!(r#"(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"|&&|[<>|]&|&>|(&)"#);
    command.contains('&') && unquoted.captures_iter(command).any(|it| it.get(1).is_some())
}

/// A wait for what the background job of a command prints.
pub(super) struct JobWait<'a> {
    needle: &'a Needle,
    /// Those that were there before the command.
    older_jobs: BTreeSet<u32>,
}

impl Session {
    /// The wait for `needle` that must follow `command`, if that is about to start a job.
    pub(super) fn job_wait<'a>(&self, command: &str, needle: &'a Needle) -> Option<JobWait<'a>> {
        let older_jobs = || self.shell_jobs(&self.probe()).unwrap_or_default();
        starts_a_job(command).then(|| JobWait { needle, older_jobs: older_jobs() })
    }

    /// Awaits `settled`, unless the line that was just sent makes the program print `until` first.
    pub(super) async fn unless_printed(
        &self,
        until: Option<&Needle>,
        settled: impl Future<Output = Readiness>,
    ) -> Readiness {
        let Some(needle) = until else { return settled.await };
        let mut watch = OutputWatch::new(self, needle, None);
        tokio::pin!(settled);
        tokio::select! {
            readiness = &mut settled => return readiness,
            Ok(_) = self.wait_for(Duration::MAX, String::new, || watch.look(u64::MAX)) => {}
        }
        let mut readiness = self.settle(Duration::ZERO, Instant::now(), |_| true).await;
        let (has_ended, is_marked) = {
            let state = self.state();
            let has_ended = state.exchange().is_some_and(|exchange| exchange.run.is_some());
            (has_ended, *state.shells().phase() == Phase::Running)
        };
        if has_ended {
            return settled.await;
        } else if is_marked && readiness.decided_by == DecidedBy::Unknown {
            readiness.decided_by = DecidedBy::Shell;
        }
        readiness
    }

    /// Goes on waiting for `needle` after a command that has started a job in the background, for what
    /// is left of `timeout` at `deadline`.
    pub(super) async fn await_job_printing(
        &self,
        JobWait { needle, older_jobs }: JobWait<'_>,
        outcome: Outcome,
        (timeout, deadline): (Duration, Instant),
    ) -> Result<Outcome> {
        if outcome.found != Some(false) || outcome.exit_code != Some(0) {
            return Ok(outcome);
        }
        let mut watch = OutputWatch::new(self, needle, Some(outcome.next_offset));
        let (mut backoff, mut has_jobs) = (Backoff::START, true);
        while has_jobs && Instant::now() < deadline {
            // What a job printed last may come after its end is seen.
            has_jobs = self.shell_jobs(&self.probe()).is_none_or(|it| !it.is_subset(&older_jobs));
            _ = self.sync().await;
            let left = deadline.duration_since(Instant::now()).min(backoff.next_pause());
            if let Ok(text) = self.wait_for(left, String::new, || watch.look(u64::MAX)).await {
                let outcome = self.with_jobs_output(outcome, watch.line_of(&text).end);
                return Ok(Outcome { found: Some(true), ..outcome });
            }
            has_jobs &= !self.has_ended();
        }
        if !has_jobs {
            // The shell's code says only that the job was started.
            let outcome = self.with_jobs_output(outcome, self.offset());
            return Ok(Outcome { exit_code: None, code_unknown: true, ..outcome });
        }
        let error =
            self.timed_out(&format!("the job in the background to print {needle}"), timeout);
        Err(Error { hint: hint!["it has not been stopped; go on with ", FollowOutput], ..error })
    }

    /// `outcome` with what has been printed behind the next prompt, up to the offset `end`.
    fn with_jobs_output(&self, mut outcome: Outcome, end: u64) -> Outcome {
        let length = end.saturating_sub(outcome.next_offset) as usize;
        let page = self.output(outcome.next_offset, Some(length), Format::Clean);
        let mut printed = page.output.as_str();
        if let Phase::Prompt { text: prompt } = self.state().shells().phase()
            && let Some((_, behind)) = printed.split_once(prompt.trim_end())
        {
            // Some shells draw it again after their notice of a job's end.
            printed =
                behind.strip_suffix(prompt.as_str()).unwrap_or(behind).trim_start_matches(' ');
        }
        outcome.output += printed;
        Outcome { next_offset: end, truncated: outcome.truncated || page.truncated, ..outcome }
    }

    /// `outcome`, saying whether `until` was printed in it.
    pub(super) fn with_found(&self, until: Option<&Needle>, outcome: Outcome) -> Outcome {
        let is_printed = |needle: &Needle| {
            find_printed(needle, &outcome.output).is_some()
                || OutputWatch::new(self, needle, None).look(outcome.next_offset).is_some()
        };
        Outcome { found: until.map(is_printed), ..outcome }
    }
}
