//! What a shell's marks prove, and what is left when a prompt has lost them.

use super::prompts::reads_a_command;
use crate::os::probe::{Activity, Wait};
use crate::patterns::Rules;
use crate::ready::evidence::Evidence;
use crate::ready::timing::{OVERDUE, SHORT_REST};
use crate::ready::{DecidedBy, Readiness, State};
use crate::shell::{Phase, Shell};

/// The readiness of a shell that has had no input since its last command, if its marks are enough.
/// A shell that does not mark every start may be running what someone else typed, so `is_untouched`
/// must confirm that the screen still shows the given prompt.
pub fn by_marks_alone(shell: &Shell, is_untouched: impl FnOnce(&str) -> bool) -> Option<Readiness> {
    let (Phase::Prompt { text }, Some(kind)) = (&shell.phase, shell.kind) else { return None };
    (kind.profile().marks_every_start || is_untouched(text))
        .then(|| Readiness::at_marked_prompt(shell, text.clone()))
}

/// What the marks show, where the kernel does not contradict them.
pub fn by_marks(evidence: &Evidence, rules: &Rules) -> Option<Readiness> {
    let (shell, line) = (evidence.shell.as_ref().filter(|it| it.kind.is_some())?, &evidence.line);
    let is_editing = evidence.is_the_marked_shell() && reads_a_command(evidence);
    let at_this_line = || Readiness::at_marked_prompt(shell, line.before.clone());
    match &shell.phase {
        // A key at the prompt can start a program, such as a history picker.
        Phase::Prompt { .. }
            if evidence.kernel.wait().is_some() && evidence.is_another_process() =>
        {
            None
        }
        Phase::Prompt { text } => Some(Readiness::at_marked_prompt(shell, text.clone())),
        Phase::Continuation => Some(Readiness::new(State::NeedsInput, DecidedBy::Shell)),
        Phase::Entered if evidence.rest < OVERDUE => Some(Readiness::too_early(DecidedBy::Shell)),
        // The shell is reading a command, so its prompt has lost its mark. Only the kernel can tell
        // that from a `read` inside the command.
        Phase::Ended | Phase::Running if is_editing => Some(match evidence.rest < SHORT_REST {
            true => Readiness::too_early(DecidedBy::Shell),
            false => at_this_line(),
        }),
        // An interrupt can cut a far prompt short of its mark. No command has started since the last
        // one's end, so the editor that has turned on paste mode is the shell's.
        Phase::Ended if shell.traits.is_far && evidence.bracketed && evidence.rest >= OVERDUE => {
            Some(at_this_line())
        }
        // The prompt was marked before this process took over the session.
        Phase::Unknown if is_editing => {
            rules.recognise(&line.before).filter(|found| found.ready).map(|_| at_this_line())
        }
        _ => None,
    }
}

/// Whether the marked shell's own line editor is reading, so that pressing our key is safe and
/// would restore its marks.
pub fn may_be_unmarked_prompt(evidence: &Evidence) -> bool {
    let kind = evidence.shell.as_ref().and_then(|shell| shell.kind);
    // Ctrl+C also throws away unread output, which may hold all of the next prompt.
    let has_lost_prompt = evidence.input.has_interrupted && evidence.line.before.is_empty();
    let is_sure = evidence.bracketed
        || has_lost_prompt
        || kind.is_some_and(|it| it.profile().always_reads_in_editor);
    // A plain `read` blocks in the system call of that name, or has a timeout. An editor does
    // neither.
    let is_editor = |wait: Wait| is_sure || !wait.reading && !wait.timed;
    // A far look cannot tell which of a shell's threads waits for what.
    let may_read_afar =
        is_sure && evidence.kernel.is_far && evidence.kernel.activity == Activity::Unknown;
    let is_in_editor = (may_read_afar || evidence.kernel.wait().is_some_and(is_editor))
        && evidence.kernel.modes.is_some_and(|modes| modes.is_raw());
    let has_key = evidence.shell.as_ref().is_some_and(|shell| shell.traits.has_key);
    has_key && is_in_editor && evidence.is_the_marked_shell()
}

impl Evidence {
    /// Whether the foreground is the innermost marked shell itself, and not a shell that `exec`
    /// has put in its place.
    pub(super) fn is_the_marked_shell(&self) -> bool {
        let (Some(shell), Some(program)) = (&self.shell, &self.kernel.program) else {
            return false;
        };
        match shell.process {
            // With no names, `exec` goes unseen. The shell that it has started would have an editor.
            Some(_) if program.names.is_empty() && self.bracketed => false,
            Some(process) => process == (program.pid, program.image),
            None => {
                let was_started_by_us = program.arguments.last().is_some_and(|last| last == "-i");
                shell.level == 0 && self.is_root && was_started_by_us
            }
        }
    }

    fn is_another_process(&self) -> bool {
        let known = self.shell.as_ref().and_then(|shell| shell.process);
        known.is_some() && known != self.kernel.process()
    }
}
