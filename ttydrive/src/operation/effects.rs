//! What an operation declares of itself, so that scripts, reports and the REPL need not know it by
//! name.

use serde::Serialize;

/// What an operation does to its session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Effects {
    /// Its part in the session's life.
    pub session: SessionUse,
    /// What it sends to the program.
    pub input: Input,
    /// Its exit code on the command line is that of a command in the session.
    pub passes_on_exit_code: bool,
}

/// An operation's part in a session's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SessionUse {
    /// It is about no one session.
    None,
    /// It makes the session.
    Opens,
    /// It needs the session to be there.
    Uses,
    /// It ends the session.
    Closes,
}

/// What an operation sends to the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// Nothing.
    None,
    /// Something that holds no text, such as a click or a signal.
    Event,
    /// Keys, which may spell a password.
    Keys,
    /// A text, which may be a password. No report shows it.
    Text,
    /// A command, which goes only to a prompt and so answers no question.
    Command,
}

impl Effects {
    /// It is about no one session.
    pub const NO_SESSION: Self = Self::of_session(SessionUse::None);
    /// It makes a session.
    pub const OPENS: Self = Self::of_session(SessionUse::Opens);
    /// It uses a session, and sends its program nothing.
    pub const NO_INPUT: Self = Self::of_session(SessionUse::Uses);
    /// It ends a session.
    pub const CLOSES: Self = Self::of_session(SessionUse::Closes);

    const fn of_session(session: SessionUse) -> Self {
        Self { session, input: Input::None, passes_on_exit_code: false }
    }

    /// It sends `input` to a session's program.
    pub const fn sends(input: Input) -> Self {
        Self { input, ..Self::NO_INPUT }
    }

    /// It also waits for a command, and passes on that command's exit code.
    #[must_use]
    pub const fn and_passes_on_exit_code(self) -> Self {
        Self { passes_on_exit_code: true, ..self }
    }

    /// Whether it can answer a program's question, or end it.
    pub fn can_answer(self) -> bool {
        matches!(self.input, Input::Event | Input::Keys | Input::Text)
    }

    /// Whether what it sends can be a password.
    pub fn can_enter_password(self) -> bool {
        matches!(self.input, Input::Keys | Input::Text)
    }
}
