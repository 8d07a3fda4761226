//! The answer that the rules give, and the prompt that it may name.

use serde::{Deserialize, Serialize};

use super::{DecidedBy, State};
use crate::os::probe::KernelView;
use crate::profile::{Profile, SHELL};
use crate::shell::{Shell, ShellKind};

/// A prompt that a program is waiting at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    /// The program, as [`KernelView::process`] gives it, if the kernel was asked.
    pub process: Option<(u32, u64)>,
    /// The shell that marked it. Otherwise it is known by `profile`.
    pub marked: Option<ShellKind>,
    pub profile: StaticProfile,
    /// It asks for the rest of a statement, as `... ` does.
    pub continuation: bool,
    /// Bracketed paste was on at it, which shows a line editor.
    pub bracketed: bool,
    /// The terminal was out of line mode at it, as it is for any line editor.
    #[serde(default)]
    pub took_keys: bool,
    /// A program such as tmux repaints it from a screen of its own, so exact output cannot be read.
    pub is_painted: bool,
    /// What stands after it, which someone may have typed.
    pub half_typed: Option<String>,
}

/// serde would take a plain reference in a field for a borrow from the input. An alias hides it.
type StaticProfile = &'static Profile;

/// What a program is doing, and how that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readiness {
    pub state: State,
    pub decided_by: DecidedBy,
    /// It is too early to tell, so a caller should look again even if no output comes.
    pub tentative: bool,
    /// It is asking for a password.
    pub secret: bool,
    pub prompt: Option<Prompt>,
    /// A marked shell's line editor is reading though no prompt was marked. That is either `read
    /// -e`, or a prompt that has lost its marks.
    pub may_be_unmarked_prompt: bool,
    pub kernel: KernelView,
    /// The name of the process in the foreground.
    pub foreground: Option<String>,
    /// How many inputs the session had had. After one more, this is out of date.
    pub inputs: u64,
    /// A full-screen program was showing then.
    pub full_screen: bool,
    /// The foreground is a program whose prompts are known.
    pub has_patterns: bool,
    /// A fault in the patterns file.
    pub warning: Option<String>,
}

impl Readiness {
    pub fn new(state: State, decided_by: DecidedBy) -> Self {
        Self {
            state,
            decided_by,
            tentative: false,
            secret: false,
            prompt: None,
            may_be_unmarked_prompt: false,
            kernel: KernelView::default(),
            foreground: None,
            inputs: 0,
            full_screen: false,
            has_patterns: false,
            warning: None,
        }
    }

    pub fn too_early(decided_by: DecidedBy) -> Self {
        Self { tentative: true, ..Self::new(State::Running, decided_by) }
    }

    pub fn at_marked_prompt(shell: &Shell, text: String) -> Self {
        let prompt = Prompt { marked: shell.kind, ..Prompt::new(text, &SHELL) };
        let foreground = shell.own_name.clone().or(shell.kind.map(|it| it.name().to_owned()));
        Self { prompt: Some(prompt), foreground, ..Self::new(State::Ready, DecidedBy::Shell) }
    }

    /// The foreground process, as the subject of a sentence.
    pub fn subject(&self) -> &str {
        self.foreground.as_deref().unwrap_or("the program")
    }
}

impl Prompt {
    pub fn new(text: String, profile: &'static Profile) -> Self {
        Self {
            text,
            process: None,
            marked: None,
            profile,
            continuation: false,
            bracketed: false,
            took_keys: false,
            is_painted: false,
            half_typed: None,
        }
    }
}
