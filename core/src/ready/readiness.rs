use serde::{Deserialize, Serialize};

use super::{DecidedBy, State};
use crate::os::probe::KernelView;
use crate::profile::{Profile, SHELL};
use crate::shell::ShellKind;

/// A prompt that a program is waiting at.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prompt {
    pub text: String,
    /// The process id and image of the program, if the kernel was asked.
    pub process: Option<(u32, u64)>,
    /// The shell that marked it. Otherwise it is known by `profile`.
    pub marked: Option<ShellKind>,
    pub profile: StaticProfile,
    pub continuation: bool,
    pub bracketed: bool,
    /// The screen is painted from another, so output cannot be read from it exactly.
    pub is_painted: bool,
    /// What stands after it, which someone may have typed.
    pub half_typed: Option<String>,
}

/// Spelt out in a field, the reference would tie the lifetime of what it is deserialized from.
type StaticProfile = &'static Profile;

/// What a program is doing, and how that is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Readiness {
    pub state: State,
    pub decided_by: DecidedBy,
    /// It may change with nothing but time.
    pub tentative: bool,
    pub secret: bool,
    pub prompt: Option<Prompt>,
    /// A marked shell's own editor is reading, which may be at a prompt that has lost its marks.
    pub may_be_unmarked_prompt: bool,
    pub kernel: KernelView,
    pub foreground: Option<String>,
    /// The count of inputs that it takes into account.
    pub inputs: u64,
    /// The foreground is a program whose prompts are known.
    pub has_patterns: bool,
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
            has_patterns: false,
            warning: None,
        }
    }

    pub fn too_early(decided_by: DecidedBy) -> Self {
        Self { tentative: true, ..Self::new(State::Running, decided_by) }
    }

    pub fn at_marked_prompt(shell: ShellKind, text: String) -> Self {
        let prompt = Prompt { marked: Some(shell), ..Prompt::new(text, &SHELL) };
        let foreground = Some(shell.name().to_owned());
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
            is_painted: false,
            half_typed: None,
        }
    }
}
