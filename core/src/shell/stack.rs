//! Follows the marked shells of a terminal, one inside another, from prompt to prompt.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::ShellKind;
use ttydrive_term::stream::{Mark, Receipt, ShellTraits};

/// Bounds the receipts that nobody collects, which come when a person presses our key.
const KEPT_RECEIPTS: usize = 16;
/// Bounds the stack, even against output that has learnt the nonce.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// No prompt has been marked.
    #[default]
    Unknown,
    /// The shell reads a command, after showing `text`.
    Prompt {
        text: String,
    },
    /// It has taken a command, and not started it.
    Entered,
    /// It wants more of the command.
    Continuation,
    Running,
    /// The command has ended, and the next prompt is on its way.
    Ended,
}

impl Phase {
    /// Whether a command has been taken, and its end not marked.
    pub fn is_under_way(&self) -> bool {
        matches!(self, Self::Entered | Self::Running)
    }
}

/// What marks have told of one command. Offsets are the transcript's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub started_at: Option<u64>,
    pub ended_at: Option<u64>,
    pub code: Option<i32>,
    /// The end was marked only once the next prompt had been drawn.
    pub is_late: bool,
    /// The shell prints what it runs, and so the start of the hook that marks the end.
    pub is_traced: bool,
    /// It may have started before this process took over the session.
    pub is_resumed: bool,
    /// An interrupt was sent while it was under way.
    pub was_interrupted: bool,
    /// An interrupt may have stopped it early while the shell still reports success, so only a code
    /// that shows a signal is believed.
    may_be_cut: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shell {
    /// Higher than that of each marked shell around it.
    pub level: u32,
    /// Known from its first prompt on.
    pub kind: Option<ShellKind>,
    /// What it calls itself, unless that is the name of a kind, which its own may not be.
    #[serde(skip)]
    pub own_name: Option<String>,
    pub traits: ShellTraits,
    pub phase: Phase,
    pub cwd: Option<String>,
    /// Its process id and image, once the kernel has shown them.
    pub process: Option<(u32, u64)>,
    /// The command under way.
    #[serde(skip)]
    pub run: Run,
    /// Where the padding starts that zsh prints between a command's output and its end mark.
    #[serde(skip)]
    filler: Option<u64>,
}

/// The marked shells, outermost first. A mark from one shows that those inside it are gone.
#[derive(Debug, Default)]
pub struct Shells {
    stack: Vec<Shell>,
    receipts: VecDeque<Receipt>,
    last_run: Option<Run>,
    last_start: Option<u64>,
    ends: u64,
}

impl Shells {
    /// With an outermost shell of `kind`, which has not marked a prompt yet.
    pub fn starting_with(kind: ShellKind, is_current: bool) -> Self {
        let has_key = is_current && kind.profile().marks_every_start;
        let traits =
            ShellTraits { is_current, has_key, reads_files: is_current, ..ShellTraits::default() };
        Self {
            stack: vec![Shell { kind: Some(kind), traits, ..Shell::default() }],
            ..Self::default()
        }
    }

    /// The same for a shell that an earlier owner marked.
    pub fn resuming(kind: ShellKind, is_current: bool) -> Self {
        let mut shells = Self::starting_with(kind, is_current);
        shells.stack[0].run.is_resumed = true;
        shells
    }

    pub fn innermost(&self) -> Option<&Shell> {
        self.stack.last()
    }

    pub fn phase(&self) -> &Phase {
        self.innermost().map_or(&Phase::Unknown, |shell| &shell.phase)
    }

    /// The innermost shell's level, if its watcher is looking at a command that it runs.
    pub fn watched_level(&self) -> Option<u32> {
        let is_watched = |it: &&Shell| it.traits.is_watched && it.run.started_at.is_some();
        self.innermost().filter(is_watched).map(|shell| shell.level)
    }

    /// The command under way in the innermost shell.
    pub fn run(&self) -> Run {
        self.innermost().map(|shell| shell.run.clone()).unwrap_or_default()
    }

    /// The last command that ended.
    pub fn last_run(&self) -> Option<&Run> {
        self.last_run.as_ref()
    }

    /// Where the output of the newest command starts.
    pub fn last_start(&self) -> Option<u64> {
        self.last_start
    }

    /// Counts the commands that have ended, and the prompts that were left without one.
    pub fn ends(&self) -> u64 {
        self.ends
    }

    pub fn next_receipt(&mut self) -> Option<Receipt> {
        self.receipts.pop_front()
    }

    /// Takes a mark that the shell at `level` printed at `offset`. `line` gives the text left of
    /// the cursor. Returns the command that the mark ends.
    pub fn observe(
        &mut self,
        level: u32,
        mark: Mark,
        offset: u64,
        line: impl FnOnce() -> String,
    ) -> Option<Run> {
        // zsh prints this mark from a variable, which a nested shell can inherit. So it must not
        // pop the stack.
        if mark == Mark::Filler {
            self.stack.last_mut().filter(|shell| shell.level == level)?.filler = Some(offset);
            return None;
        }
        self.stack.truncate(MAX_DEPTH);
        self.stack.retain(|shell| shell.level <= level);
        if self.innermost().is_none_or(|shell| shell.level != level) {
            // What an earlier owner left running may have been in a shell of which we know nothing.
            let is_resumed = self.stack.first().is_some_and(|outer| outer.run.is_resumed);
            let run = Run { is_resumed, ..Run::default() };
            self.stack.push(Shell { level, run, ..Shell::default() });
        }
        if let Mark::Receipt(receipt) = &mark {
            self.receipts.truncate(KEPT_RECEIPTS);
            self.receipts.push_back(receipt.clone());
        }
        let shell = self.stack.last_mut()?;
        let ended = shell.observe(mark, offset, line);
        self.last_start = shell.run.started_at.or(self.last_start);
        self.ends += u64::from(ended.is_some());
        self.last_run = ended.clone().or(self.last_run.take());
        ended
    }

    /// Forgets the receipts so far, as something new is about to be offered.
    pub fn clear_receipts(&mut self) {
        self.receipts.clear();
    }

    /// Records which process the innermost shell is, unless that is known already.
    pub fn learn_process(&mut self, process: Option<(u32, u64)>) {
        if let Some(shell) = self.stack.last_mut() {
            shell.process = shell.process.or(process);
        }
    }

    /// An interrupt is about to be sent, and may reach the shell itself instead of a program.
    pub fn may_be_interrupted(&mut self) {
        if let Some(shell) = self.stack.last_mut()
            && shell.phase.is_under_way()
        {
            shell.run.was_interrupted = true;
            shell.run.may_be_cut =
                shell.kind.is_some_and(|it| it.profile().keeps_code_on_interrupt);
        }
    }

    /// The command's program has come back to its prompt, so no interrupt has cut the command short.
    pub fn survived_interrupts(&mut self) {
        self.stack.last_mut().into_iter().for_each(|shell| shell.run.may_be_cut = false);
    }

    /// Someone pressed Enter, which some shells do not mark even if it starts a command.
    pub fn line_entered(&mut self) {
        if let Some(shell) = self.stack.last_mut()
            && matches!(shell.phase, Phase::Prompt { .. } | Phase::Continuation)
            && shell.kind.is_some_and(|kind| !kind.profile().marks_every_start)
        {
            shell.phase = Phase::Running;
        }
    }

    /// The innermost shell does not answer, so what is at the prompt is something else.
    pub fn forget_innermost(&mut self) {
        self.stack.pop();
    }

    /// Whether a shell is at a prompt and has finished no line since `offset`.
    pub fn is_reading_since(&self, offset: u64) -> bool {
        let ended_at = self.last_run.as_ref().and_then(|run| run.ended_at);
        matches!(self.phase(), Phase::Entered | Phase::Prompt { .. }) && ended_at <= Some(offset)
    }
}

impl Shell {
    fn observe(&mut self, mark: Mark, offset: u64, line: impl FnOnce() -> String) -> Option<Run> {
        let is_under_way = self.phase.is_under_way();
        match mark {
            Mark::Receipt(Receipt::Taken) => {
                (self.phase, self.run, self.filler) = (Phase::Entered, Run::default(), None);
            }
            // If the shell's standard error is a pipe, a mark sent through it may arrive after the
            // command's end.
            Mark::CommandStart { is_direct } if is_direct || !self.traits.is_muted => {
                // Each line that a person pastes has its own start, but only the first counts.
                self.run.started_at.get_or_insert(offset);
                (self.phase, self.filler) = (Phase::Running, None);
            }
            Mark::CommandEnd { code, cwd, is_late, is_traced } => {
                self.cwd = cwd;
                if is_under_way || !is_late && self.phase != Phase::Ended {
                    return Some(Run { is_late, is_traced, ..self.end(offset, code) });
                }
            }
            // At any other time, the editor is only drawing the same prompt again.
            Mark::PromptStart { code }
                if matches!(self.phase, Phase::Running | Phase::Continuation)
                    && !self.traits.is_muted =>
            {
                return Some(self.end(offset, code));
            }
            Mark::PromptEnd { shell, traits }
                if !is_under_way && self.phase != Phase::Continuation =>
            {
                let mut names = shell.split(':');
                (self.kind, self.traits) = (Some(ShellKind::named(names.next()?)?), traits);
                let is_its_own = |name: &&str| ShellKind::by_name(name.as_ref()).is_none();
                self.own_name = names.next().filter(is_its_own).map(str::to_owned);
                self.phase = Phase::Prompt { text: line() };
            }
            Mark::Continuation => self.phase = Phase::Continuation,
            _ => {}
        }
        None
    }

    fn end(&mut self, offset: u64, code: Option<i32>) -> Run {
        self.phase = Phase::Ended;
        let ended_at = Some(self.filler.take().unwrap_or(offset));
        let code = code.map(|code| self.usual_code(code));
        let code = code.filter(|code| *code > 128 || !self.run.may_be_cut);
        Run { ended_at, code, ..std::mem::take(&mut self.run) }
    }

    /// `code` as a process could exit with it.
    fn usual_code(&self, code: i32) -> i32 {
        match code {
            // This is a syntax error in bash 3.2.
            258 if self.kind == Some(ShellKind::Bash) => 2,
            // For a signal, ksh adds 256 and yash 384 where the others add 128.
            257.. => 128 + code % 128,
            _ => code,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Takes marks written as `LEVEL LETTER FIELDS`, a byte apart. Returns the codes of what ended.
    fn play(shells: &mut Shells, marks: &[&str]) -> Vec<Option<i32>> {
        let ended = marks.iter().zip(0..).filter_map(|(mark, offset)| {
            let words: Vec<_> = mark.split(' ').chain([""]).collect();
            let payload = format!("133;{};ttydrive=n.{};{}", words[1], words[0], words[2]);
            let (level, mark) = Mark::parse(payload.as_bytes(), "n").unwrap();
            shells.observe(level, mark, offset, String::new)
        });
        ended.map(|run| run.code).collect()
    }

    #[test]
    fn an_outer_shells_mark_ends_those_inside_it() {
        let mut shells = Shells::default();
        play(&mut shells, &["0 B bash;v2", "0 T", "0 C", "1 B zsh;v2", "1 T", "1 C"]);
        assert_eq!(shells.innermost().unwrap().kind, Some(ShellKind::Zsh));
        assert_eq!(play(&mut shells, &["0 D 7", "0 A 7", "0 B bash;v2"]), [Some(7)]);
        assert_eq!(shells.innermost().unwrap().kind, Some(ShellKind::Bash));
    }

    #[test]
    fn neither_a_redrawn_prompt_nor_a_stray_filler_ends_a_command() {
        let mut shells = Shells::default();
        let marks = ["0 B bash;v2", "0 T", "0 A 0", "0 B bash;v2", "0 C", "0 E", "0 B bash;v2"];
        assert_eq!(play(&mut shells, &marks), []);
        assert_eq!(*shells.phase(), Phase::Running);
    }
}
