//! All that the rules may go by, as a value that can be recorded and replayed in tests.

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
    /// The program slept through two syncs with the backend, without waking once. The first
    /// delivered our input and the second its output, so it has read all that was sent and the
    /// screen shows all that it printed. Without this, its wait may be an old one, or its question
    /// may not have reached the screen.
    pub is_steady: bool,
    /// Input, an answer to a query or a synchronized frame is on its way.
    pub is_in_flight: bool,
    /// The innermost marked shell.
    pub shell: Option<Shell>,
    /// The foreground process is the one that the session was opened with.
    pub is_root: bool,
    pub line: CursorLine,
    /// What the screen asks for. It is read only for a program that takes single keys.
    #[serde(skip)]
    pub form: Form,
    /// The screen shows no text.
    pub is_blank: bool,
    /// The cursor's line asks for one of the numbered choices above it. This is looked for only where
    /// the kernel is blind.
    #[serde(default)]
    pub lists_choices: bool,
    /// The alternate screen is on.
    pub alternate: bool,
    /// It is on, and no command has been typed on it, so a full-screen program is using it.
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
    /// The text of a REPL's prompt that came back, and was printed over before anyone saw it.
    #[serde(default)]
    pub overrun_prompt: Option<String>,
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
    /// The last input was a whole command or reply, as opposed to typing or a key.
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
    /// The running command was sent an interrupt.
    #[serde(default)]
    pub has_interrupted: bool,
}
