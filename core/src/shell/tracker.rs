//! Follows a shell from prompt to prompt by its marks.

use super::ShellKind;
use crate::stream::Mark;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Phase {
    /// No prompt has been marked.
    #[default]
    Unknown,
    /// The shell reads a command, after showing `text`.
    Prompt {
        text: String,
    },
    /// A line was entered, and no command has started.
    Entered,
    /// The shell wants more of the command.
    Continuation,
    Running,
    /// The command has ended, and the next prompt is on its way.
    Ended,
}

/// What marks have told of one command. Offsets are the transcript's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Run {
    pub started_at: Option<u64>,
    pub ended_at: Option<u64>,
    pub code: Option<i32>,
}

#[derive(Debug, Default)]
pub struct Tracker {
    /// The shell that marked the last prompt.
    pub kind: Option<ShellKind>,
    pub phase: Phase,
    pub cwd: Option<String>,
    /// The command under way.
    pub run: Run,
    /// The last command that a prompt followed.
    pub last_run: Option<Run>,
    /// Nobody has been told of `last_run` yet.
    pub just_finished: bool,
    /// Where the output of the newest command starts.
    pub last_start: Option<u64>,
    /// The last prompt came without its mark, so the next command may lack its own too.
    pub is_muted: bool,
    /// The shell prints something before each line that it runs, which is not that line's output.
    pub announces: bool,
    /// The lines being typed are expected to draw requests for more.
    continues: bool,
}

impl Tracker {
    /// Takes a mark found at `offset`. `line` gives the text left of the cursor.
    pub fn observe(&mut self, mark: Mark, offset: u64, line: impl FnOnce() -> String) {
        match (mark, &self.phase) {
            (Mark::CommandStart, Phase::Running) => {}
            (Mark::CommandStart, _) => {
                // Each line of a pasted command has its own start, but only the first counts.
                let started_at = self.run.started_at.unwrap_or(offset);
                self.run = Run { started_at: Some(started_at), ..Run::default() };
                (self.phase, self.last_start) = (Phase::Running, Some(started_at));
                self.continues = false;
            }
            (Mark::CommandEnd { code, cwd }, _) => {
                self.cwd = cwd;
                self.end(offset, code);
            }
            (Mark::OutputEnd, _) => self.end(offset, None),
            // At any other time, the editor is only drawing the same prompt again.
            (Mark::PromptStart { code }, Phase::Running | Phase::Ended) => self.end(offset, code),
            (
                Mark::PromptEnd { shell, announces },
                Phase::Unknown | Phase::Prompt { .. } | Phase::Ended,
            ) => {
                (self.kind, self.is_muted, self.announces) = (Some(shell), false, announces);
                self.reach_prompt(line());
            }
            (Mark::Continuation, _) if !self.continues => self.phase = Phase::Continuation,
            _ => {}
        }
    }

    /// The shell is at the prompt `text`.
    pub fn reach_prompt(&mut self, text: String) {
        let run = std::mem::take(&mut self.run);
        if self.phase == Phase::Ended {
            (self.last_run, self.just_finished) = (Some(run), true);
        }
        (self.phase, self.continues) = (Phase::Prompt { text }, false);
    }

    /// A whole command is about to be typed at the prompt.
    pub fn command_entered(&mut self, continues: bool) {
        (self.phase, self.run, self.continues) = (Phase::Entered, Run::default(), continues);
    }

    /// The command is about to be cancelled, and only a newly marked prompt will show that it was.
    pub fn abandon(&mut self) {
        (self.phase, self.run) = (Phase::Unknown, Run::default());
    }

    /// Someone pressed Enter. Only dash says nothing when that starts a command.
    pub fn line_entered(&mut self) {
        let reading = matches!(self.phase, Phase::Prompt { .. } | Phase::Continuation);
        if reading && self.kind == Some(ShellKind::Dash) {
            self.phase = Phase::Running;
        }
    }

    /// Whether the shell is at a prompt and has finished no line since `offset`.
    pub fn is_reading_since(&self, offset: u64) -> bool {
        let ended_at = self.last_run.as_ref().and_then(|run| run.ended_at);
        let will_mark = self.phase == Phase::Entered && self.kind != Some(ShellKind::Dash);
        (will_mark || matches!(self.phase, Phase::Prompt { .. })) && ended_at <= Some(offset)
    }

    fn end(&mut self, offset: u64, code: Option<i32>) {
        self.run.ended_at.get_or_insert(offset);
        self.run.code = code.or(self.run.code);
        self.phase = Phase::Ended;
    }
}
