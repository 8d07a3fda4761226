use super::probe::Program;
use super::{DecidedBy, State};
use crate::patterns::Dialect;
use crate::shell::ShellKind;

/// A prompt that a program is waiting at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Prompt {
    pub text: String,
    pub pid: Option<u32>,
    /// The shell that marked it. Otherwise it is known by `dialect`.
    pub marked: Option<ShellKind>,
    pub dialect: Dialect,
    pub continuation: bool,
    pub bracketed: bool,
    /// Someone has typed at it without pressing Enter.
    pub half_typed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub state: State,
    pub decided_by: DecidedBy,
    /// It may change with nothing but time.
    pub tentative: bool,
    pub secret: bool,
    pub prompt: Option<Prompt>,
    pub program: Option<Program>,
    pub foreground: Option<String>,
    /// The foreground is a program whose prompts are known.
    pub has_patterns: bool,
    pub warning: Option<String>,
}

impl Verdict {
    pub fn new(state: State, decided_by: DecidedBy) -> Self {
        Self {
            state,
            decided_by,
            tentative: false,
            secret: false,
            prompt: None,
            program: None,
            foreground: None,
            has_patterns: false,
            warning: None,
        }
    }

    pub fn too_early(decided_by: DecidedBy) -> Self {
        Self { tentative: true, ..Self::new(State::Running, decided_by) }
    }

    pub fn at_marked_prompt(shell: ShellKind, text: String, half_typed: bool) -> Self {
        let prompt =
            Prompt { marked: Some(shell), half_typed, ..Prompt::new(text, Dialect::Shell) };
        let foreground = Some(shell.name().to_owned());
        Self { prompt: Some(prompt), foreground, ..Self::new(State::Ready, DecidedBy::Shell) }
    }
}

impl Prompt {
    pub fn new(text: String, dialect: Dialect) -> Self {
        Self {
            text,
            pid: None,
            marked: None,
            dialect,
            continuation: false,
            bracketed: false,
            half_typed: false,
        }
    }
}
