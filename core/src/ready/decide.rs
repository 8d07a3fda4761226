//! The rules that turn evidence into a state. Nothing here touches a process.

use std::time::Duration;

use super::probe::{Activity, Sight, Wait};
use super::question::{asks, looks_secret};
use super::{DecidedBy, LineModes, Prompt, State, Verdict};
use crate::emulator::CursorLine;
use crate::patterns::{Dialect, Recognised, Rules};
use crate::shell::{Phase, ShellKind};

/// How long output must have rested before it is believed without the kernel's word.
const SHORT_REST: Duration = Duration::from_millis(100);
/// Longer than the step of any spinner.
const LONG_REST: Duration = Duration::from_millis(300);
/// How long a reaction that should come at once is waited for.
const OVERDUE: Duration = Duration::from_secs(1);
/// How far into a line the end of a prompt is looked for.
const PROMPT_WORDS: usize = 16;

/// Everything known about one moment.
#[derive(Debug, Default)]
pub struct Evidence {
    pub sight: Sight,
    pub phase: Phase,
    pub shell: Option<ShellKind>,
    /// The foreground process is the one that the session was opened with.
    pub is_root: bool,
    pub line: CursorLine,
    pub full_screen: bool,
    /// The program has asked for bracketed pastes, as line editors do while they read.
    pub bracketed: bool,
    /// The time since the last output or input.
    pub rest: Duration,
    /// A line was entered, and the program has printed nothing since.
    pub unechoed: bool,
    /// A line was entered, and the program has not started a new line since.
    pub unanswered: bool,
    /// We have sent input that may be lying on the shell's command line.
    pub typed: bool,
    /// The text that was typed last, if no Enter followed it.
    pub open_text: String,
    /// The prompt that was last seen ready, if there has been no input since.
    pub still_at: Option<Prompt>,
    /// Nothing that we entered is under way, so there is no command of ours to ask a question.
    pub is_between_commands: bool,
    /// The kernel holds part of a line.
    pub partial_line: bool,
    /// The prompt at which the last command was typed.
    pub last_prompt: Option<Prompt>,
}

pub fn decide(evidence: &Evidence, rules: &Rules) -> Verdict {
    let mut verdict = weigh(evidence, rules);
    verdict.program = evidence.sight.program.clone();
    let name = verdict.program.as_ref().map(|program| program.names[0].clone());
    verdict.foreground = verdict.foreground.or(name);
    verdict.secret = verdict.state == State::NeedsInput
        && looks_secret(evidence.sight.modes, || evidence.line.clone());
    verdict.has_patterns = !rules.is_empty();
    verdict.warning = rules.warning.clone();
    verdict
}

fn weigh(evidence: &Evidence, rules: &Rules) -> Verdict {
    let Evidence { sight, line, rest, .. } = evidence;
    let wait = match sight.activity {
        Activity::Working => return Verdict::too_early(DecidedBy::Kernel),
        Activity::Elsewhere => return Verdict::new(State::Running, DecidedBy::Kernel),
        Activity::Waiting(wait) if !sight.relayed => Some(wait),
        _ if *rest < SHORT_REST => return Verdict::too_early(DecidedBy::Unknown),
        _ => None,
    };
    let last_text = if line.before.trim().is_empty() { &line.above } else { &line.before };
    if rules.is_busy(&format!("{last_text}{}", line.after)) {
        return Verdict::new(State::Running, DecidedBy::Pattern);
    }
    let surely_asks = wait.is_some_and(|wait| wait.sole && !wait.timed);
    if evidence.unanswered && !surely_asks && *rest < OVERDUE {
        // An editor on an event loop takes its input first and redraws a moment later.
        let editing = evidence.last_prompt.as_ref().is_some_and(|prompt| prompt.marked.is_none());
        if evidence.unechoed
            || (editing && !evidence.full_screen)
            || matches!(evidence.phase, Phase::Prompt { .. })
        {
            return Verdict::too_early(DecidedBy::Kernel);
        }
    }
    if let Some(verdict) = by_marks(evidence, rules, wait)
        .or_else(|| by_patterns(evidence, rules, wait))
        .or_else(|| half_typed(evidence, rules, wait?))
    {
        return verdict;
    }
    match wait.map(|wait| rest_before_asking(evidence, wait, !rules.is_empty())) {
        Some(Some(needed)) if *rest >= needed => Verdict::new(State::NeedsInput, DecidedBy::Kernel),
        Some(Some(_)) => Verdict::too_early(DecidedBy::Unknown),
        // No program turns echo off in line mode for long, except to read a password.
        None if sight.modes.is_some_and(|modes| modes.canonical && !modes.echo)
            && asks(&line.before) =>
        {
            Verdict::new(State::NeedsInput, DecidedBy::Kernel)
        }
        _ => Verdict::new(State::Running, DecidedBy::Unknown),
    }
}

fn by_marks(evidence: &Evidence, rules: &Rules, wait: Option<Wait>) -> Option<Verdict> {
    let (shell, line) = (evidence.shell?, &evidence.line);
    let is_editing = reads_a_command(evidence, wait);
    let at_this_line = || Verdict::at_marked_prompt(shell, line.before.clone(), false);
    match &evidence.phase {
        Phase::Prompt { text } => {
            // A background job may also have written over the prompt, and then ended its line.
            let differs = line.before != *text || !line.is_at_end();
            let may_be_typing = evidence.typed || line.before.starts_with(text);
            let half_typed = match shell {
                ShellKind::Dash => {
                    evidence.partial_line || differs && line.before.starts_with(text)
                }
                _ => differs && may_be_typing,
            };
            Some(Verdict::at_marked_prompt(shell, text.clone(), half_typed))
        }
        Phase::Continuation => Some(Verdict::new(State::NeedsInput, DecidedBy::Shell)),
        Phase::Entered if shell != ShellKind::Dash && evidence.rest < OVERDUE => {
            Some(Verdict::too_early(DecidedBy::Shell))
        }
        // The prompt has lost its mark, or is not being shown.
        Phase::Ended if is_editing && evidence.is_root && evidence.open_text.is_empty() => {
            Some(if evidence.rest < SHORT_REST {
                Verdict::too_early(DecidedBy::Shell)
            } else {
                at_this_line()
            })
        }
        // It was drawn before this process was watching, and may have been typed at since.
        Phase::Unknown if is_editing && evidence.is_root => rules
            .recognise(&line.before)
            .filter(|found| found.ready && line.is_at_end())
            .map(|_| at_this_line()),
        _ => None,
    }
}

fn by_patterns(evidence: &Evidence, rules: &Rules, wait: Option<Wait>) -> Option<Verdict> {
    let line = &evidence.line;
    if !line.is_at_end() || evidence.unanswered && evidence.rest < OVERDUE {
        return None;
    }
    let pid = evidence.sight.program.as_ref().map(|program| program.pid);
    // Output from another thread pushes the cursor off the prompt, which is as ready as before.
    let still_at = evidence
        .still_at
        .as_ref()
        .filter(|it| it.pid == pid && wait.is_some() && line.before.is_empty());
    if let Some(prompt) = still_at {
        return Some(Verdict {
            prompt: Some(prompt.clone()),
            ..Verdict::new(State::Ready, DecidedBy::Pattern)
        });
    }
    let last =
        evidence.last_prompt.as_ref().filter(|last| last.marked.is_none() && last.pid == pid);
    let found = rules.recognise(&line.before).or_else(|| {
        // Output that does not end its line pushes the prompt along.
        let last = last.filter(|last| !last.continuation && last.text.trim().len() > 1)?;
        let again = Recognised { dialect: last.dialect, ready: true, continuation: false };
        line.before.ends_with(&last.text).then_some(again)
    })?;
    if found.dialect == Dialect::Shell && !reads_a_command(evidence, wait) {
        return None;
    }
    // Beyond the kernel's sight, the editor's return to its paste mode is the best second witness.
    let same_editor = last.is_some_and(|last| last.bracketed && last.dialect == found.dialect);
    if wait.is_none() && same_editor && !evidence.bracketed {
        return None;
    }
    let prompt = Prompt {
        pid,
        continuation: found.continuation,
        bracketed: evidence.bracketed,
        half_typed: evidence.partial_line
            || !evidence.open_text.is_empty() && line.before.ends_with(&evidence.open_text),
        ..Prompt::new(line.before.clone(), found.dialect)
    };
    let state = if found.ready { State::Ready } else { State::NeedsInput };
    Some(Verdict { prompt: Some(prompt), ..Verdict::new(state, DecidedBy::Pattern) })
}

/// An unmarked shell's prompt with text after it, which anyone may have typed.
fn half_typed(evidence: &Evidence, rules: &Rules, wait: Wait) -> Option<Verdict> {
    let is_editing = evidence.sight.modes?.is_raw() && reads_a_command(evidence, Some(wait));
    if !evidence.is_between_commands || !is_editing {
        return None;
    }
    let before = &evidence.line.before;
    let mut starts = before.match_indices(' ').take(PROMPT_WORDS).map(|(at, _)| &before[..=at]);
    let text = starts.find(|start| {
        rules.recognise(start).is_some_and(|it| it.ready && it.dialect == Dialect::Shell)
    })?;
    let prompt = Prompt { half_typed: true, ..Prompt::new(text.to_owned(), Dialect::Shell) };
    Some(Verdict { prompt: Some(prompt), ..Verdict::new(State::Ready, DecidedBy::Pattern) })
}

/// Whether a shell is reading a command line, as opposed to running `read`.
fn reads_a_command(evidence: &Evidence, wait: Option<Wait>) -> bool {
    let Sight { modes, program, relayed, .. } = &evidence.sight;
    let has_editor = program.as_ref().is_some_and(|program| {
        !matches!(ShellKind::named(&program.names[0]), None | Some(ShellKind::Dash))
    });
    match wait.and_then(|wait| wait.read_size) {
        // `read -e` has an editor too.
        _ if has_editor && !relayed && is_running_something(evidence) => false,
        _ if *relayed || modes.is_none_or(LineModes::is_raw) => true,
        _ if has_editor => false,
        // Without an editor, `read` takes one byte at a time and the prompt takes many.
        Some(size) => size > 1,
        None => !(evidence.is_root && matches!(evidence.phase, Phase::Entered | Phase::Running)),
    }
}

/// Whether the foreground shell runs a script, or is ours and has marked no end of its command.
fn is_running_something(evidence: &Evidence) -> bool {
    let arguments = evidence.sight.program.as_ref().map_or(&[][..], |program| &program.arguments);
    let takes_value = |option: &String| {
        ["--rcfile", "--init-file", "--init-command", "-C", "-o", "-O"].contains(&&**option)
    };
    let is_operand = |(index, word): (usize, &String)| {
        !word.starts_with(['-', '+']) && (index == 0 || !takes_value(&arguments[index - 1]))
    };
    // A shell that `exec` put in its place has the same process id, but other arguments.
    let is_ours = evidence.is_root && arguments.last().is_some_and(|last| last == "-i");
    arguments.iter().enumerate().any(is_operand) || is_ours && evidence.phase == Phase::Running
}

/// How long the screen must rest before a program that accepts input counts as asking for it, or
/// `None` if nothing suggests that it does. Event loops accept input all the time.
fn rest_before_asking(evidence: &Evidence, wait: Wait, is_known_repl: bool) -> Option<Duration> {
    let line = &evidence.line;
    let is_raw = evidence.sight.modes.is_some_and(|modes| !modes.canonical);
    let has_drawn =
        !(line.before.trim().is_empty() && line.after.is_empty() && line.above.is_empty());
    let on_question = asks(&line.before);
    let below_question = line.before.trim().is_empty() && asks(&line.above);
    let is_menu = is_raw && !line.visible;
    let signs = [wait.sole, !wait.timed, on_question].into_iter().filter(|sign| *sign).count();
    // vim gives the terminal its usual modes back, and then pauses before it leaves the screen.
    let is_in_use = evidence.full_screen && (has_drawn && is_raw || !wait.timed);
    if signs >= 2 || wait.sole && is_menu || is_in_use {
        Some(Duration::ZERO)
    } else if on_question
        && (evidence.bracketed || line.before.trim_end().ends_with(['?', ']', ')']))
    {
        Some(if is_known_repl { LONG_REST } else { Duration::from_millis(5) })
    } else if on_question && is_raw && !is_known_repl {
        Some(SHORT_REST)
    } else if is_menu || !wait.timed && below_question || evidence.full_screen {
        Some(if wait.timed { LONG_REST } else { SHORT_REST })
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::patterns::Patterns;
    use crate::ready::probe::Program;

    const RAW: LineModes = LineModes { canonical: false, echo: false, kill_key: None };
    const COOKED: LineModes = LineModes { canonical: true, echo: true, kill_key: Some('\x15') };
    const READING: Wait = Wait {
        sole: true,
        timed: false,
        reading: true,
        read_size: Some(1),
        hosts_a_terminal: false,
    };
    const EVENT_LOOP: Wait =
        Wait { sole: false, timed: true, reading: false, read_size: None, hosts_a_terminal: false };

    fn state(name: &str, activity: Activity, modes: LineModes, before: &str) -> (State, DecidedBy) {
        let (names, relayed) = (vec![name.to_owned()], name == "ssh");
        let rules = Patterns::default().rules(&names, relayed);
        let program = Some(Program { pid: 2, names, arguments: Vec::new() });
        let evidence = Evidence {
            sight: Sight { activity, program, modes: Some(modes), relayed, wakeups: 0 },
            line: CursorLine { before: before.into(), visible: true, ..<_>::default() },
            rest: Duration::from_secs(5),
            ..<_>::default()
        };
        let verdict = decide(&evidence, &rules);
        (verdict.state, verdict.decided_by)
    }

    #[test]
    fn a_prompt_needs_the_kernels_consent() {
        assert_eq!(state("bash", Activity::Waiting(READING), RAW, "$ ").0, State::Ready);
        assert_eq!(state("bash", Activity::Elsewhere, RAW, "$ ").0, State::Running);
        assert_eq!(state("bash", Activity::Waiting(READING), COOKED, "$ ").0, State::NeedsInput);
        assert_eq!(state("dash", Activity::Waiting(READING), COOKED, "$ ").0, State::NeedsInput);
    }

    #[test]
    fn accepting_input_is_not_asking() {
        let unknown = (State::Running, DecidedBy::Unknown);
        assert_eq!(state("node", Activity::Waiting(EVENT_LOOP), RAW, ""), unknown);
        assert_eq!(state("node", Activity::Waiting(EVENT_LOOP), RAW, "working: "), unknown);
        assert_eq!(state("ssh", Activity::Waiting(EVENT_LOOP), RAW, "Name? "), unknown);
        assert_eq!(state("make", Activity::Unknown, COOKED, "Linking: "), unknown);
    }
}
