//! Whether a program that accepts input is asking for it.

use std::time::Duration;

use super::signs::is_unmistakable;
use crate::form::{asks, lists_single_keys};
use crate::os::probe::Wait;
use crate::os::tty::LineModes;
use crate::ready::evidence::Evidence;
use crate::ready::timing::{FRAME, LONG_REST, OVERDUE, SHORT_REST};
use crate::ready::{DecidedBy, Readiness, State};

/// The last resort: whether a program at no known prompt looks as if it is asking.
pub fn by_the_screen(evidence: &Evidence) -> Readiness {
    let Evidence { kernel, line, rest, .. } = evidence;
    let asking = Readiness::new(State::NeedsInput, DecidedBy::Kernel);
    let is_at_an_editor = evidence.bracketed && asks(&line.before) && !evidence.is_in_a_repl();
    let is_plain_to_see = evidence.form.is_drawn() || is_at_an_editor;
    // A wrapper such as rlwrap draws its prompt a moment after its program has begun to read.
    let least =
        if kernel.has_timed_host && !asks(&line.before) { LONG_REST } else { Duration::ZERO };
    match kernel.wait().map(|wait| (wait, rest_before_asking(evidence, wait))) {
        Some((wait, _)) if wait.has_busy_company && !wait.sole && !is_plain_to_see => {
            Readiness::too_early(DecidedBy::Kernel)
        }
        Some((_, Some(needed))) if *rest >= needed.max(least) => asking,
        Some((_, Some(_))) => Readiness::too_early(DecidedBy::Unknown),
        None if hides_a_line(evidence) => asking,
        None => match rest_before_asking_unseen(evidence) {
            Some(needed) if *rest >= needed => Readiness::new(State::NeedsInput, DecidedBy::Screen),
            Some(_) => Readiness::too_early(DecidedBy::Unknown),
            None => Readiness::new(State::Running, DecidedBy::Unknown),
        },
        _ => Readiness::new(State::Running, DecidedBy::Unknown),
    }
}

/// Whether a program that is not seen to wait has turned echo off to read a password. A script may
/// do that only to keep keys off the screen, so where a reader would show, words must agree.
fn hides_a_line(Evidence { kernel, line, form, .. }: &Evidence) -> bool {
    let would_show = kernel.is_far || kernel.names().is_empty();
    kernel.modes.is_some_and(|it| it.canonical && !it.echo)
        && asks(&line.before)
        && (form.asks_password || !would_show)
}

/// Like [`rest_before_asking`], for a program that the kernel does not show waiting.
fn rest_before_asking_unseen(evidence: &Evidence) -> Option<Duration> {
    let kernel = &evidence.kernel;
    // A program that takes keys accepts them at any time, as an event loop does.
    let event_loop = Wait { timed: true, ..Wait::default() };
    let by_modes =
        evidence.takes_keys().then(|| rest_before_asking(evidence, event_loop)).flatten();
    let (line, is_hidden) = (&evidence.line.before, kernel.modes.is_some_and(|it| !it.echo));
    // A shell that sleeps with no child is in `read`. Another program may wait for the network.
    let is_stuck_at_a_question = kernel.is_childless
        && !kernel.relayed
        && if kernel.is_shell() { asks(line) || is_hidden } else { line.ends_with("? ") };
    by_modes.or_else(|| (is_stuck_at_a_question || is_unmistakable(evidence)).then_some(LONG_REST))
}

/// How long the screen must rest before a program that accepts input counts as asking for it, or
/// `None` if nothing suggests that it does. Event loops accept input all the time.
fn rest_before_asking(evidence: &Evidence, wait: Wait) -> Option<Duration> {
    let Evidence { line, form, .. } = evidence;
    let takes_keys = evidence.kernel.modes.is_some_and(|modes| !modes.canonical);
    let on_question = asks(&line.before) || takes_keys && asks(&form.question);
    let last_prompt = evidence.last_unmarked_prompt().map_or("", |it| it.text.trim_end());
    let is_below_command = !last_prompt.is_empty() && line.above.starts_with(last_prompt);
    let below_question = line.before.trim().is_empty() && asks(&line.above) && !is_below_command;
    let has_hidden_cursor = takes_keys && !line.visible;
    let signs = [wait.sole, !wait.timed, on_question].into_iter().filter(|sign| *sign).count();
    // An editor gives the terminal its usual modes back, and then pauses before it leaves the screen.
    let is_in_use = evidence.full_screen && (takes_keys || !wait.timed);
    let ends_like_a_choice = line.before.trim_end().ends_with(['?', ']', ')']);
    let is_in_an_editor =
        evidence.bracketed && line.visible && (below_question || !line.before.trim().is_empty());
    let is_answered_below =
        below_question && (!line.before.is_empty() || lists_single_keys(&line.above));
    let is_plain_question = on_question && (takes_keys || evidence.bracketed || ends_like_a_choice);
    if evidence.full_screen && evidence.is_blank && !wait.is_idle() {
        Some(OVERDUE)
    } else if signs >= 2 || wait.sole && has_hidden_cursor || is_in_use {
        Some(Duration::ZERO)
    } else if form.is_drawn() {
        Some(FRAME)
    } else if is_plain_question {
        // A REPL keeps its editor's modes while a statement prints what it likes.
        let is_sure = evidence.bracketed || ends_like_a_choice;
        if evidence.is_in_a_repl() { is_sure.then_some(LONG_REST) } else { Some(FRAME) }
    } else if takes_keys && !evidence.is_in_a_repl() && (form.is_filled_in() || is_in_an_editor) {
        // Without an editor's paste mode, this may be a line of progress.
        Some(if evidence.bracketed { FRAME } else { LONG_REST })
    } else if takes_keys && !evidence.is_in_a_repl() && is_answered_below {
        Some(FRAME)
    } else if takes_keys && evidence.bracketed && !evidence.is_in_a_repl() {
        Some(LONG_REST)
    } else if has_hidden_cursor && !evidence.is_in_a_repl()
        || !wait.timed && below_question
        || evidence.full_screen
    {
        Some(if wait.timed { LONG_REST } else { SHORT_REST })
    } else {
        None
    }
}

/// Whether what is typed now is a password: the kernel hides it, or the program does its own echo
/// and `asks_password`.
pub fn looks_secret(modes: Option<LineModes>, asks_password: impl FnOnce() -> bool) -> bool {
    match modes {
        Some(LineModes { echo: true, .. }) => false,
        Some(LineModes { canonical: true, .. }) => true,
        _ => asks_password(),
    }
}
