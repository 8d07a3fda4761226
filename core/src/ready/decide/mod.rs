//! The rules that turn evidence into a state. Nothing here touches a process, or names a program.
//!
//! Stronger evidence comes first, and weaker never overrules it: the kernel, then marks, then
//! patterns, then the look of the screen.

mod marks;
mod prompts;
mod questions;
#[cfg(test)]
mod tests;

pub use marks::by_marks_alone;
pub use prompts::is_terminals_answer;
pub use questions::looks_secret;

use super::evidence::Evidence;
use super::timing::{OVERDUE, SHORT_REST};
use super::{DecidedBy, State, Verdict};
use crate::os::probe::Activity;
use crate::patterns::Rules;
use crate::shell::Phase;

pub fn decide(evidence: &Evidence, rules: &Rules) -> Verdict {
    let mut verdict = weigh(evidence, rules);
    if verdict.state != State::Running && !is_current(evidence, verdict.state) {
        verdict = Verdict::too_early(DecidedBy::Kernel);
    }
    let name = evidence.sight.program.as_ref().map(|program| program.names[0].clone());
    Verdict {
        secret: verdict.state == State::NeedsInput
            && looks_secret(evidence.sight.modes, || evidence.form.asks_password),
        foreground: verdict.foreground.or(name),
        sight: evidence.sight.clone(),
        inputs: evidence.input.count,
        has_patterns: !rules.is_empty(),
        warning: rules.warning.clone(),
        ..verdict
    }
}

/// Whether the screen and the kernel's word describe the same moment.
fn is_current(evidence: &Evidence, state: State) -> bool {
    // A full-screen program that never rests is still there to be used.
    let is_animated = evidence.full_screen
        && state == State::NeedsInput
        && evidence.sight.activity != Activity::Unknown
        && evidence.input.age.is_none_or(|age| age > SHORT_REST);
    !evidence.is_in_flight && (evidence.is_steady || is_animated)
}

fn weigh(evidence: &Evidence, rules: &Rules) -> Verdict {
    let Evidence { sight, line, rest, input, .. } = evidence;
    let wait = sight.wait();
    match sight.activity {
        Activity::Working => return Verdict::too_early(DecidedBy::Kernel),
        Activity::Elsewhere => return Verdict::new(State::Running, DecidedBy::Kernel),
        _ if wait.is_none() && *rest < SHORT_REST => return Verdict::too_early(DecidedBy::Unknown),
        _ => {}
    }
    let last_text = if line.before.trim().is_empty() { &line.above } else { &line.before };
    if rules.is_busy(&format!("{last_text}{}", line.after)) {
        return Verdict::new(State::Running, DecidedBy::Pattern);
    }
    let surely_asks = wait.is_some_and(|wait| wait.is_idle());
    if input.unanswered && !surely_asks && *rest < OVERDUE {
        // An editor on an event loop takes its input first and redraws a moment later.
        let editing = evidence.is_in_a_repl() && !evidence.full_screen;
        if input.unechoed || editing || matches!(evidence.phase(), Phase::Prompt { .. }) {
            return Verdict::too_early(DecidedBy::Kernel);
        }
    }
    marks::by_marks(evidence, rules)
        .or_else(|| prompts::by_patterns(evidence, rules))
        .unwrap_or_else(|| Verdict {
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
        (prompt.marked.is_none() && prompt.process == self.sight.process()).then_some(prompt)
    }

    fn is_in_a_repl(&self) -> bool {
        self.last_unmarked_prompt().is_some()
    }
}
