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

/// No prompt takes more output than this to draw.
const PROMPT_BYTES: u64 = 8 << 10;

/// Whether `command` has an `&` that puts something in the background.
fn starts_a_job(command: &str) -> bool {
    let unquoted = regex!(r#"(?s)\\.|'[^']*'|"(?:\\.|[^"\\])*"|&&|[<>|]&|&>|(&)"#);
    command.contains('&') && unquoted.captures_iter(command).any(|it| it.get(1).is_some())
}

/// `printed` without the prompt whose last line is `line`. Only the prompt before it, `last_prompt`,
/// tells its upper lines from what a job printed just earlier.
fn without_prompt(printed: &str, line: &str, last_prompt: &str) -> String {
    let (upper, last_line) = last_prompt.rsplit_once('\n').unwrap_or(("", last_prompt));
    // The job has printed between the prompt and its mark.
    let line = if line.is_empty() { last_line } else { line };
    let Some((before, behind)) = printed.split_once(line.trim_end()) else { return printed.into() };
    let pairs = before.lines().rev().zip(upper.split('\n').rev());
    let own_lines = before.lines().count() - pairs.take_while(|(now, then)| now == then).count();
    // Some shells draw it again after their notice of a job's end.
    let behind = behind.strip_suffix(line).unwrap_or(behind).trim_start_matches(' ');
    before.split_inclusive('\n').take(own_lines).chain([behind]).collect()
}

/// A wait for what the background job of a command prints.
pub(super) struct JobWait<'a> {
    needle: &'a Needle,
    /// Those that were there before the command.
    older_jobs: BTreeSet<u32>,
    last_prompt: String,
}

impl Session {
    /// The wait for `needle` that must follow `command`, if that is about to start a job.
    pub(super) fn job_wait<'a>(&self, command: &str, needle: &'a Needle) -> Option<JobWait<'a>> {
        let older_jobs = || self.shell_jobs(&self.probe()).unwrap_or_default();
        starts_a_job(command).then(|| JobWait {
            needle,
            older_jobs: older_jobs(),
            last_prompt: self.last_prompt(),
        })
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
        JobWait { needle, older_jobs, last_prompt }: JobWait<'_>,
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
                let outcome =
                    self.with_jobs_output(outcome, watch.line_of(&text).end, &last_prompt);
                return Ok(Outcome { found: Some(true), ..outcome });
            }
            has_jobs &= !self.has_ended();
        }
        if !has_jobs {
            // The shell's code says only that the job was started.
            let outcome = self.with_jobs_output(outcome, self.offset(), &last_prompt);
            return Ok(Outcome { exit_code: None, code_unknown: true, ..outcome });
        }
        let error =
            self.timed_out(&format!("the job in the background to print {needle}"), timeout);
        Err(Error { hint: hint!["it has not been stopped; go on with ", FollowOutput], ..error })
    }

    /// `outcome` with what has been printed around the next prompt, up to the offset `end`.
    fn with_jobs_output(&self, mut outcome: Outcome, end: u64, last_prompt: &str) -> Outcome {
        let length = end.saturating_sub(outcome.next_offset) as usize;
        let page = self.output(outcome.next_offset, Some(length), Format::Clean);
        outcome.output += &match self.state().shells().phase() {
            Phase::Prompt { text } => without_prompt(&page.output, text, last_prompt),
            _ => page.output,
        };
        Outcome { next_offset: end, truncated: outcome.truncated || page.truncated, ..outcome }
    }

    /// What has been printed since the last command's end, which includes all lines of the prompt.
    fn last_prompt(&self) -> String {
        let ended_at = self.state().shells().last_run().and_then(|run| run.ended_at);
        let since = ended_at.unwrap_or_default().max(self.offset().saturating_sub(PROMPT_BYTES));
        self.output(since, None, Format::Clean).output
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

#[cfg(test)]
mod tests {
    use super::without_prompt;

    #[test]
    fn a_job_loses_nothing_to_the_prompt() {
        assert_eq!(without_prompt("a\n~/src\n$ b\n", "$ ", "~/src\n$ "), "a\nb\n");
        assert_eq!(without_prompt("a\n\n~/src\n$ b\n$ ", "$ ", "\n~/src\n$ "), "a\nb\n");
        assert_eq!(without_prompt("$ a\nb\n", "", "$ "), "a\nb\n");
        assert_eq!(without_prompt("a\n", "$ ", "$ "), "a\n");
    }
}
