//! All that a verdict may rest on, as a value that can be recorded.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Prompt;
use crate::form::Form;
use crate::os::probe::KernelView;
use crate::shell::Shell;
use ttydrive_term::emulator::CursorLine;

/// Everything known about one moment.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    pub kernel: KernelView,
    /// The waiting thread slept from before pending input and output were exchanged until after.
    /// So it has taken all that was sent, and all that it printed is on the screen.
    pub is_steady: bool,
    /// InputProgress, an answer to a query or a synchronized frame is on its way.
    pub is_in_flight: bool,
    /// The innermost marked shell.
    pub shell: Option<Shell>,
    /// The foreground process is the one that the session was opened with.
    pub is_root: bool,
    pub line: CursorLine,
    /// What the screen asks for. It is read only for a program that takes single keys.
    #[serde(skip)]
    pub form: Form,
    pub is_blank: bool,
    /// The alternate screen is on, and `full_screen` if no command has been typed on it since.
    pub alternate: bool,
    pub full_screen: bool,
    /// The program has asked for bracketed pastes, as line editors do while they read.
    pub bracketed: bool,
    /// The time since the last output or input.
    pub rest: Duration,
    pub input: InputProgress,
    /// The prompt at which the last command was typed.
    pub last_prompt: Option<Prompt>,
    /// The prompt that was last seen ready, if there has been no input since.
    pub still_at: Option<Prompt>,
    /// Nothing that we entered is under way, so there is no command of ours to ask a question.
    pub is_between_commands: bool,
}

/// What has become of our input.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct InputProgress {
    /// How many inputs there have been.
    pub count: u64,
    /// The time since the last.
    pub age: Option<Duration>,
    /// The last was a whole command or reply, and no loose key.
    pub was_entered: bool,
    /// A line was entered, and the program has printed nothing since.
    pub unechoed: bool,
    /// A line was entered, and the program has not started a new line since.
    pub unanswered: bool,
    /// The text that was typed last, if no Enter followed it.
    pub open_text: String,
    /// The kernel holds part of a line.
    pub partial_line: bool,
    /// The terminal's answer to a query may have gone unread.
    pub after_query: bool,
}
