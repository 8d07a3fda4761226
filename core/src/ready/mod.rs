//! Whether a program is ready, asking, or working.
//!
//! `gather` collects [`Evidence`] from a live session: a shell's marks, the kernel's view of the
//! foreground processes, and the screen. `decide` is the pure function from that to a
//! [`Readiness`], and `assess` repeats the two until a caller has its answer. Silence alone never
//! means finished.

mod assess;
mod decide;
mod evidence;
mod gather;
mod readiness;
pub mod timing;

pub use decide::{is_terminals_answer, looks_secret};
pub use evidence::Evidence;
pub use readiness::{Prompt, Readiness};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a session's program is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// A shell or a known REPL is at its prompt.
    Ready,
    /// Something else waits on the terminal: a question, a pager, a TUI, an unknown REPL.
    NeedsInput,
    /// It is working, or nothing shows that it is not.
    #[default]
    Running,
    /// It has ended.
    Exited,
}

/// The evidence that settled a [`State`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DecidedBy {
    /// The shell's own marks.
    Shell,
    /// The kernel's view of the foreground processes.
    Kernel,
    /// A prompt pattern, which the kernel did not contradict.
    Pattern,
    /// The program's exit.
    Exit,
    /// An answer in the queue.
    Person,
    /// There is not enough evidence.
    Unknown,
    /// The look of the screen, where the kernel does not show who waits.
    Screen,
}

impl State {
    /// What follows a program's name in a sentence.
    pub fn in_words(self) -> &'static str {
        ["is at a prompt", "is waiting for input", "is still running", "has exited"][self as usize]
    }
}

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["ready", "needs_input", "running", "exited"][*self as usize])
    }
}

impl std::fmt::Display for DecidedBy {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}
