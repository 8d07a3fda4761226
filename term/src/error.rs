//! The one error type: a kind, a cause and a next step.

use std::fmt::Display;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Hint, hint};

/// The result of any ttydrive operation.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in a form that a program can branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A wait ran out of time.
    Timeout,
    /// An assertion or snapshot did not hold, or a wait can no longer succeed.
    Unmet,
    /// The request itself is wrong.
    Usage,
    /// The request is past a documented limit.
    Limit,
    /// The request is well formed, but carrying it out now would do the wrong thing.
    Refused,
    /// A command lacks its end, such as a closing quote.
    Incomplete,
    /// The session's program has ended.
    Exited,
    /// No session has that name.
    NoSession,
    /// A file or folder could not be read or written.
    File,
    /// The backend is missing, failed, or lost the terminal.
    Backend,
    /// The daemon could not be reached or started.
    Daemon,
    /// The caller cancelled the call, which may have taken effect.
    Cancelled,
}

/// A failure, with its cause and the next step.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error, JsonSchema)]
#[error("{message}")]
pub struct Error {
    /// The class of failure.
    pub kind: ErrorKind,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub hint: Hint,
    /// The text on the screen, when it helps to explain the failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screen: Option<String>,
}

impl Error {
    /// An error of `kind` that says what happened and what to do next.
    pub fn new(kind: ErrorKind, message: impl Into<String>, hint: impl Into<Hint>) -> Self {
        Self { kind, message: message.into(), hint: hint.into(), screen: None }
    }

    /// An error of kind [`ErrorKind::Usage`].
    pub fn usage(message: impl Into<String>, hint: impl Into<Hint>) -> Self {
        Self::new(ErrorKind::Usage, message, hint)
    }

    /// An error of kind [`ErrorKind::Refused`].
    pub fn refused(message: impl Into<String>, hint: impl Into<Hint>) -> Self {
        Self::new(ErrorKind::Refused, message, hint)
    }

    /// An error of kind [`ErrorKind::Backend`].
    pub fn backend(message: impl Into<String>, hint: impl Into<Hint>) -> Self {
        Self::new(ErrorKind::Backend, message, hint)
    }

    /// A failure to `action` (such as "read" or "write") the file at `path`.
    pub fn file(action: &str, path: &std::path::Path, cause: impl Display) -> Self {
        Self::new(
            ErrorKind::File,
            format!("cannot {action} {}: {cause}", path.display()),
            "check the path, its permissions and the free space",
        )
    }

    /// A send stopped after `sent` of `total` bytes, because the program has ended.
    pub fn input_ended(sent: usize, total: usize) -> Self {
        let message = format!("the program ended after {sent} of {total} bytes");
        Self::new(ErrorKind::Exited, message, hint!["read its last words with ", Screen])
    }

    /// A send stopped after `sent` of `total` bytes, at [`INPUT_STALL`](crate::limits::INPUT_STALL).
    pub fn input_stalled(sent: usize, total: usize) -> Self {
        let message =
            format!("the program stopped reading its input after {sent} of {total} bytes");
        Self::refused(message, hint!["wait until it reads again, or stop it with ", Signal])
    }

    /// The executable `program` cannot be started.
    pub fn cannot_start(program: &std::path::Path, cause: impl Display) -> Self {
        Self::usage(
            format!("cannot start {}: {cause}", program.display()),
            "check that it runs from a shell",
        )
    }

    /// A backend's failure to `action`, of a kind that is usually a shortage.
    pub fn shortage(action: &str, cause: impl Display) -> Self {
        Self::backend(
            format!("cannot {action}: {cause}"),
            "close some sessions, or raise the limits on open files and processes",
        )
    }

    /// Puts `lead` before the message.
    #[must_use]
    pub fn prefixed(self, lead: impl Display) -> Self {
        Self { message: format!("{lead}{}", self.message), ..self }
    }

    /// Whether a wait or assertion was carried out and not met, as opposed to breaking down.
    pub fn is_miss(&self) -> bool {
        matches!(self.kind, ErrorKind::Timeout | ErrorKind::Unmet)
    }

    /// Attaches the screen's text.
    #[must_use]
    pub fn with_screen(mut self, screen: impl Into<String>) -> Self {
        self.screen = Some(screen.into());
        self
    }

    /// The cause, the next step and the screen, laid out for a person.
    pub fn report(&self) -> String {
        let mut report = self.message.clone();
        if !self.hint.is_empty() {
            report += &format!("\nhint: {}", self.hint);
        }
        if let Some(screen) = &self.screen {
            report += "\nscreen:";
            screen.lines().for_each(|line| report += format!("\n  | {line}").trim_end());
        }
        report
    }
}

// `unwrap` and `?` in a test print this form, so it is the readable one.
impl std::fmt::Debug for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}: {}", self.kind, self.report())
    }
}
