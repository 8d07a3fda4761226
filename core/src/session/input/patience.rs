//! Decides from looks at the kernel when the next input may go out. It does no I/O.
//!
//! A program's turn has come when it has read all input and waits for more. One that is busy gets a
//! short time to come back, and is then typed ahead at with no more waiting until it does.

use std::time::{Duration, Instant};

use crate::os::probe::{Activity, KernelView};
use crate::ready::timing::{Allowance, ONE_KEY, OVERDUE, STARTING};

/// What is known at one moment.
pub struct Observation<'a> {
    pub at: Instant,
    pub kernel: &'a KernelView,
    /// Answers to the program's queries are on their way, and it is about to act on them.
    pub is_answering: bool,
    pub since_input: Duration,
    pub since_output: Duration,
}

/// The last wait that ran out, kept until the program is seen to listen again.
#[derive(Clone, Copy)]
pub struct Overrun {
    process: Option<(u32, u64)>,
    /// It had not even read its input. Otherwise it reads but never waits, as a game may.
    is_stalled: bool,
}

/// One wait for a program.
#[derive(Default)]
pub struct Patience {
    /// The input is a key such as Ctrl+C, which is meant for a busy program.
    is_urgent: bool,
    is_starting: bool,
    /// The time of the first look, and the time and processor time of the last.
    looks: Option<(Instant, Instant, Duration)>,
    worked: Duration,
    slept: Duration,
}

impl Patience {
    pub fn new(is_urgent: bool) -> Self {
        Self { is_urgent, ..Self::default() }
    }

    /// Whether the input is to go out now. `overrun` is the session's, and is brought up to date.
    pub fn is_over(&mut self, look: &Observation<'_>, overrun: &mut Option<Overrun>) -> bool {
        let (kernel, has_input) = (look.kernel, look.kernel.effort.has_input);
        let holds_lines = kernel.modes.is_some_and(|modes| modes.canonical);
        let listens = match kernel.activity {
            // An editor's other process may still be acting on what this one has read.
            Activity::Waiting(wait) => holds_lines || !wait.has_busy_company,
            Activity::Unknown => !has_input,
            Activity::Working | Activity::Elsewhere => false,
        };
        if listens && !look.is_answering {
            *overrun = None;
            return true;
        }
        // A program in line mode may have asked something since, and be about to leave that mode.
        *overrun = overrun.filter(|last| {
            look.since_input < OVERDUE || last.process == kernel.process() && !holds_lines
        });
        self.is_starting |= kernel.effort.started.is_some_and(|at| look.at - at < STARTING);
        let is_hopeless = match overrun {
            Some(last) => last.is_stalled || !has_input,
            None => {
                holds_lines
                    && !self.is_starting
                    && look.since_input.min(look.since_output) > OVERDUE
            }
        };
        let is_over = is_hopeless || self.has_run_out(look);
        if is_over {
            let last = Overrun { process: kernel.process(), is_stalled: has_input };
            *overrun = (!self.is_urgent).then_some(last);
        }
        is_over
    }

    /// Time in which the program waits for a processor does not count, so load changes no outcome.
    fn has_run_out(&mut self, look: &Observation<'_>) -> bool {
        let effort = look.kernel.effort;
        let (first, last, used) = self.looks.unwrap_or((look.at, look.at, effort.processor_time));
        self.looks = Some((first, look.at, effort.processor_time));
        self.worked += effort.processor_time.saturating_sub(used);
        if !effort.is_running {
            self.slept += look.at - last;
        }
        let Allowance { work, sleep } = match (self.is_urgent, self.is_starting) {
            (true, _) => Allowance::URGENT,
            (_, true) => Allowance::STARTING,
            _ => Allowance::USUAL,
        };
        self.worked >= work
            || !effort.is_running && self.slept >= sleep
            || look.at - first > ONE_KEY
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::os::probe::{Effort, Wait};

    const STEP: Duration = Duration::from_millis(10);

    /// How long input waits for a program that stays as `kernel` shows it, and gets `share` of a
    /// processor.
    fn waited(mut kernel: KernelView, share: f64, overrun: &mut Option<Overrun>) -> Duration {
        let (start, mut patience, mut waited) =
            (Instant::now(), Patience::new(false), Duration::ZERO);
        loop {
            kernel.effort.processor_time = waited.mul_f64(share);
            let (at, since_input, since_output) = (start + waited, waited, waited);
            let look =
                Observation { at, kernel: &kernel, is_answering: false, since_input, since_output };
            if patience.is_over(&look, overrun) {
                return waited;
            }
            waited += STEP;
        }
    }

    fn working(has_input: bool) -> KernelView {
        let effort = Effort { has_input, is_running: true, ..Effort::default() };
        KernelView { activity: Activity::Working, effort, ..KernelView::default() }
    }

    #[test]
    fn a_busy_program_is_waited_for_once_until_it_listens_again() {
        let overrun = &mut None;
        assert_eq!(waited(working(true), 1.0, overrun), Allowance::USUAL.work);
        assert_eq!(waited(working(true), 1.0, overrun), Duration::ZERO);
        let activity = Activity::Waiting(Wait::default());
        assert_eq!(waited(KernelView { activity, ..<_>::default() }, 0.0, overrun), Duration::ZERO);
        assert_eq!(waited(working(true), 1.0, overrun), Allowance::USUAL.work);
    }

    #[test]
    fn a_program_that_never_waits_must_still_have_read_its_input() {
        let overrun = &mut None;
        waited(working(false), 1.0, overrun);
        assert_eq!(waited(working(false), 1.0, overrun), Duration::ZERO);
        assert_eq!(waited(working(true), 1.0, overrun), Allowance::USUAL.work);
    }

    #[test]
    fn a_young_or_starved_program_gets_longer() {
        let mut young = working(false);
        young.effort.started = Some(Instant::now());
        assert_eq!(waited(young, 1.0, &mut None), Allowance::STARTING.work);
        assert_eq!(waited(working(false), 0.25, &mut None), Allowance::USUAL.work * 4);
        assert_eq!(waited(working(false), 0.0, &mut None), ONE_KEY + STEP);
    }
}
