//! The rules that turn evidence into a state. Nothing here touches a process, or names a program.
//!
//! Stronger evidence comes first, and weaker never overrules it: the kernel, then marks, then
//! patterns, then the look of the screen.

mod marks;
mod prompts;
mod questions;
mod signs;
#[cfg(test)]
mod tests;

pub use marks::by_marks_alone;
pub use prompts::is_terminals_answer;
pub use questions::looks_secret;

use super::evidence::Evidence;
use super::timing::{OVERDUE, SHORT_REST};
use super::{DecidedBy, Readiness, State};
use crate::os::probe::Activity;
use crate::patterns::Rules;
use crate::shell::Phase;

/// What `evidence` shows the program to be doing, given the prompt patterns that apply to it.
pub fn decide(evidence: &Evidence, rules: &Rules) -> Readiness {
    let mut readiness = weigh(evidence, rules);
    if readiness.state != State::Running && !is_current(evidence, readiness.state) {
        readiness = Readiness::too_early(DecidedBy::Kernel);
    }
    Readiness {
        secret: readiness.state == State::NeedsInput
            && looks_secret(evidence.kernel.modes, || evidence.form.asks_password),
        foreground: readiness.foreground.or_else(|| evidence.kernel.names().first().cloned()),
        kernel: evidence.kernel.clone(),
        inputs: evidence.input.count,
        full_screen: evidence.full_screen,
        has_patterns: !rules.is_empty(),
        warning: rules.warning.clone(),
        ..readiness
    }
}

/// Whether the screen and the kernel's word describe the same moment.
fn is_current(evidence: &Evidence, state: State) -> bool {
    // An animated full-screen program never sleeps through a sync, and yet it takes input.
    let is_animated = evidence.full_screen
        && state == State::NeedsInput
        && evidence.kernel.activity != Activity::Unknown
        && evidence.input.age.is_none_or(|age| age > SHORT_REST);
    !evidence.is_in_flight && (evidence.is_steady || is_animated)
}

fn weigh(evidence: &Evidence, rules: &Rules) -> Readiness {
    let Evidence { kernel, line, rest, input, .. } = evidence;
    let wait = kernel.wait();
    match kernel.activity {
        Activity::Working => return Readiness::too_early(DecidedBy::Kernel),
        Activity::Elsewhere => return Readiness::new(State::Running, DecidedBy::Kernel),
        _ if wait.is_none() && (*rest < SHORT_REST || kernel.is_far && !evidence.is_steady) => {
            return Readiness::too_early(DecidedBy::Unknown);
        }
        _ => {}
    }
    let last_text = if line.before.trim().is_empty() { &line.above } else { &line.before };
    if rules.is_busy(&format!("{last_text}{}", line.after)) {
        return Readiness::new(State::Running, DecidedBy::Pattern);
    }
    let surely_asks = wait.is_some_and(|wait| wait.is_idle());
    if input.unanswered && !surely_asks && *rest < OVERDUE {
        // An editor on an event loop takes its input first and redraws a moment later.
        let editing = evidence.is_in_a_repl() && !evidence.full_screen;
        if input.unechoed || editing || matches!(evidence.phase(), Phase::Prompt { .. }) {
            return Readiness::too_early(DecidedBy::Kernel);
        }
    }
    marks::by_marks(evidence, rules)
        .or_else(|| prompts::by_patterns(evidence, rules))
        .unwrap_or_else(|| Readiness {
            may_be_unmarked_prompt: marks::may_be_unmarked_prompt(evidence),
            ..questions::by_the_screen(evidence)
        })
}

impl Evidence {
    fn phase(&self) -> &Phase {
        self.shell.as_ref().map_or(&Phase::Unknown, |shell| &shell.phase)
    }

    /// The prompt that the foreground process showed for the last command, if it has no marks.
    fn last_unmarked_prompt(&self) -> Option<&super::Prompt> {
        let prompt = self.last_prompt.as_ref()?;
        (prompt.marked.is_none() && prompt.process == self.kernel.process()).then_some(prompt)
    }

    /// Whether the program has turned line mode off for itself, and not as a relay.
    fn takes_keys(&self) -> bool {
        !self.kernel.relayed && self.kernel.modes.is_some_and(|modes| !modes.canonical)
    }

    fn is_in_a_repl(&self) -> bool {
        self.last_unmarked_prompt().is_some()
    }
}
