//! Gathers evidence from a live session until it supports a verdict.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::decide::{Evidence, decide};
use super::probe::{Activity, Sight, probe};
use super::{DecidedBy, PROBE_INTERVAL, State, Verdict};
use crate::Session;
use crate::exec::Exchange;
use crate::session::{Record, look_by};
use crate::shell::Phase;

/// The longest time between two looks at the kernel while a caller waits.
const SLOWEST_PROBE: Duration = Duration::from_millis(4);

impl Session {
    /// The evidence about the session's state, laid out for a person who is debugging it.
    pub fn evidence(&self) -> String {
        let Evidence { sight, phase, shell, line, full_screen, bracketed, rest, .. } =
            self.evidence_with(self.probe());
        let Sight { activity, program, modes, relayed, .. } = sight;
        format!(
            "marks    {phase:?}, from {shell:?}\n\
             kernel   {activity:?}\n\
             process  {program:?}, relayed: {relayed}\n\
             tty      {modes:?}\n\
             cursor   after {:?}, full screen: {full_screen}, bracketed paste: {bracketed}\n\
             at rest  {rest:.1?}",
            line.before
        )
    }

    pub(crate) fn probe(&self) -> Sight {
        let full_screen = self.record().is_full_screen();
        self.0.control.process().map(|process| probe(&process, full_screen)).unwrap_or_default()
    }

    /// Waits for a verdict that `accept` likes or for the program's end, or else gives the verdict
    /// at `deadline`. For `grace`, only marks are listened to, which costs nothing.
    pub(crate) async fn settle(
        &self,
        grace: Duration,
        deadline: Instant,
        accept: impl Fn(&Verdict) -> bool,
    ) -> Verdict {
        let started = Instant::now();
        let mut next_probe = deadline.min(started + grace);
        let mut changes = self.0.observed.changed.subscribe();
        loop {
            changes.mark_unchanged();
            let now = Instant::now();
            let mut verdict = certain(&mut self.record());
            if verdict.is_some() {
                next_probe = deadline.min(now + SLOWEST_PROBE);
            } else if now >= next_probe {
                let Some((assessed, cost)) = look_by(deadline, self.assess()).await else {
                    let unknown = Verdict::new(State::Running, DecidedBy::Unknown);
                    return certain(&mut self.record()).unwrap_or(unknown);
                };
                let pace = (started.elapsed() / 4).clamp(PROBE_INTERVAL, SLOWEST_PROBE);
                next_probe = deadline.min(Instant::now() + pace.max(cost * 8));
                verdict = Some(assessed);
            }
            let is_final =
                |it: &Verdict| it.state == State::Exited || accept(it) || now >= deadline;
            if let Some(verdict) = verdict.filter(is_final) {
                return verdict;
            }
            tokio::select! {
                _ = changes.changed() => {}
                () = sleep_until(next_probe) => {}
            }
        }
    }

    /// Weighs the evidence now. Also returns what looking at the kernel cost.
    async fn assess(&self) -> (Verdict, Duration) {
        let inputs = self.record().typing.count;
        let sending = self.0.keyboard.try_lock().is_err();
        let started = Instant::now();
        let mut sight = self.probe();
        let cost = started.elapsed();
        let mut steady = true;
        if matches!(sight.activity, Activity::Waiting(_) | Activity::Unknown) {
            // Only a thread that sleeps from before the exchange of pending input and output until
            // after it has taken all that we sent, and had all that it printed seen. A backend that
            // cannot sync is failing, and says so through the session's end.
            steady = self.sync().await.is_ok();
            steady &= self.probe() == sight;
            steady &= self.sync().await.is_ok();
            steady &= std::mem::replace(&mut sight, self.probe()) == sight;
        }
        let evidence = self.evidence_with(sight);
        let names = evidence.sight.program.as_ref().map_or(&[][..], |program| &program.names);
        let rules =
            self.0.context.patterns.rules(names, evidence.sight.relayed || names.is_empty());
        let mut verdict = decide(&evidence, &rules);

        let mut record = self.record();
        if let Some(verdict) = certain(&mut record) {
            return (verdict, cost);
        }
        let moved_on = record.typing.count != inputs || record.shell.phase != evidence.phase;
        let in_flight = sending || record.answering || record.emulator.frame_deadline().is_some();
        // A full-screen program that never rests is still there to be used.
        let animated = evidence.full_screen
            && verdict.state == State::NeedsInput
            && evidence.sight.activity != Activity::Unknown
            && record.typing.at.is_none_or(|at| at.elapsed() > Duration::from_millis(100));
        if verdict.state != State::Running && (moved_on || in_flight || !(steady || animated)) {
            let Verdict { program, foreground, has_patterns, .. } = verdict;
            verdict = Verdict {
                program,
                foreground,
                has_patterns,
                ..Verdict::too_early(DecidedBy::Kernel)
            };
        }
        if let Some(prompt) =
            verdict.prompt.as_ref().filter(|it| it.marked.is_some() && !it.half_typed)
        {
            record.typing.dirty = false;
            record.shell.is_muted |= record.shell.phase == Phase::Ended;
            record.shell.reach_prompt(prompt.text.clone());
            record.shell_moved();
        }
        if !verdict.tentative {
            record.announce(verdict.state);
        }
        (verdict, cost)
    }

    fn evidence_with(&self, sight: Sight) -> Evidence {
        let root = self.0.control.process().map(|process| process.pid);
        let mut record = self.record();
        let submitted = record.typing.submitted_at;
        Evidence {
            is_root: sight.program.as_ref().map(|program| program.pid) == root,
            sight,
            phase: record.shell.phase.clone(),
            shell: record.shell.kind,
            line: record.emulator.cursor_line(),
            full_screen: record.is_full_screen(),
            bracketed: record.emulator.modes().bracketed_paste,
            rest: record.last_activity().elapsed(),
            unechoed: submitted.is_some_and(|offset| record.transcript.end() == offset),
            unanswered: submitted.is_some_and(|offset| record.last_line_start <= offset),
            open_text: record.typing.echo.rsplit('\n').next().unwrap_or_default().to_owned(),
            still_at: (record.exchange.as_ref())
                .filter(|exchange| exchange.inputs == record.typing.count)
                .and_then(|exchange| exchange.ended_at_prompt.clone()),
            typed: record.typing.dirty,
            is_between_commands: record.exchange.as_ref().is_none_or(|it| it.collected),
            partial_line: record.typing.held_by_kernel > 0,
            last_prompt: record.exchange.as_ref().and_then(Exchange::prompt_to_expect),
        }
    }
}

/// The verdict that needs no look at the kernel, if there is one.
fn certain(record: &mut Record) -> Option<Verdict> {
    match (&record.shell.phase, record.shell.kind) {
        _ if record.end.is_some() => Some(Verdict::new(State::Exited, DecidedBy::Exit)),
        _ if record.typing.dirty => None,
        (Phase::Prompt { text }, Some(shell)) => {
            let is_untouched =
                !record.others_can_type || record.emulator.cursor_line().before == *text;
            is_untouched.then(|| Verdict::at_marked_prompt(shell, text.clone(), false))
        }
        _ => None,
    }
}
