//! Shell integration: teaching a shell to mark its prompts, and reading those marks.

mod script;
mod submit;
mod tracker;

use std::path::Path;

pub use script::{inject, script};
use serde::{Deserialize, Serialize};
pub use submit::{marked_submission, unmarked_line};
pub use tracker::{Phase, Run, Tracker};

/// The shells that can be integrated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellKind {
    Bash,
    Zsh,
    Fish,
    /// Also any other plain POSIX shell.
    Dash,
}

impl ShellKind {
    pub fn name(self) -> &'static str {
        ["bash", "zsh", "fish", "dash"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::Bash, Self::Zsh, Self::Fish, Self::Dash].into_iter().find(|kind| kind.name() == name)
    }

    /// The kind of the executable `program`.
    pub fn of(program: &Path) -> Option<Self> {
        match crate::patterns::unversioned(program.file_name()?.to_str()?) {
            "sh" => Some(Self::Dash),
            name => Self::named(name),
        }
    }
}
