//! tmux's failures, by kind.

use ttydrive_core::{Error, ErrorKind, hint};

use super::Version;

/// The result of a call to tmux.
pub type TmuxResult<T> = Result<T, TmuxError>;

/// Why a call to tmux failed. The text in a variant is tmux's own message, where there is one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TmuxError {
    /// The tmux executable could not be started.
    #[error("cannot run {0}")]
    NotInstalled(String),
    /// This tmux is older than 3.2.
    #[error("tmux {0} is too old")]
    TooOld(Version),
    /// No server listens on the socket, or it went away during the call.
    #[error("tmux: {0}")]
    NoServer(String),
    /// The server belongs to someone else.
    #[error("tmux: {0}")]
    Denied(String),
    /// No such session.
    #[error("tmux: {0}")]
    NoSession(String),
    /// No such window or pane.
    #[error("tmux: {0}")]
    NoPane(String),
    /// The pane's program has ended.
    #[error("the program in the tmux pane has ended")]
    DeadPane,
    /// A session has that name already.
    #[error("tmux: {0}")]
    DuplicateSession(String),
    /// A name or an argument cannot be given to tmux.
    #[error("{0}")]
    Invalid(String),
    /// The control connection ended.
    #[error("the connection to tmux ended")]
    Disconnected,
    /// tmux did not answer in time.
    #[error("tmux did not answer in time")]
    Timeout,
    /// A signal has stopped the server, whose process id this is.
    #[error("the tmux server has been stopped by a signal")]
    Stopped(u32),
    /// Any other failure.
    #[error("tmux: {0}")]
    Other(String),
}

impl TmuxError {
    /// Classifies an error message that tmux printed.
    pub fn from_message(message: &str) -> Self {
        let message = message.trim();
        let starts = |starts: &[&str]| starts.iter().any(|start| message.starts_with(start));
        let unreachable = |causes: &[&str]| {
            starts(&["error connecting to"]) && causes.iter().any(|cause| message.ends_with(cause))
        };
        let variant = if starts(&["no server running", "server exited", "lost server"])
            || unreachable(&["(No such file or directory)", "(Connection refused)"])
        {
            Self::NoServer
        } else if starts(&["access not allowed"]) || unreachable(&["(Permission denied)"]) {
            Self::Denied
        } else if starts(&["can't find session", "no such session", "no sessions", "no current t"])
        {
            Self::NoSession
        } else if starts(&["can't find pane", "can't find window", "no such pane", "no such win"]) {
            Self::NoPane
        } else if starts(&["duplicate session"]) {
            Self::DuplicateSession
        } else if starts(&["target pane has exited"]) {
            return Self::DeadPane;
        } else {
            Self::Other
        };
        variant(message.to_owned())
    }

    /// Whether the failure only says that the server, session or pane is not there.
    pub fn is_absence(&self) -> bool {
        matches!(self, Self::NoServer(_) | Self::NoSession(_) | Self::NoPane(_))
    }

    pub(crate) fn unexpected(reply: &str) -> Self {
        Self::Other(format!("unexpected reply {reply:?}"))
    }
}

/// Turns a failure that means absence into `None`.
pub(crate) fn present<T>(result: TmuxResult<T>) -> TmuxResult<Option<T>> {
    result.map(Some).or_else(|error| if error.is_absence() { Ok(None) } else { Err(error) })
}

impl From<TmuxError> for Error {
    fn from(error: TmuxError) -> Self {
        use TmuxError::*;
        let (kind, hint) = match error {
            Stopped(pid) => {
                return Self::backend(error.to_string(), format!("run `kill -CONT {pid}`"));
            }
            NotInstalled(_) | TooOld(_) => (
                ErrorKind::Backend,
                "install the package `tmux`, 3.2 or later, or set TTYDRIVE_TMUX to its path".into(),
            ),
            NoServer(_) => {
                (ErrorKind::Backend, "check the socket, and that its server still runs".into())
            }
            Denied(_) => (ErrorKind::Refused, "name a tmux server of your own".into()),
            NoSession(_) | NoPane(_) => {
                (ErrorKind::NoSession, hint!["list what is there with ", Ls])
            }
            DeadPane => (ErrorKind::Exited, hint!["read its last words with ", Screen]),
            DuplicateSession(_) => (ErrorKind::Refused, "choose another name".into()),
            Invalid(_) => (ErrorKind::Usage, "correct it and try again".into()),
            Disconnected | Timeout | Other(_) => {
                (ErrorKind::Backend, "try again; if it fails again, open a new session".into())
            }
        };
        Self::new(kind, error.to_string(), hint)
    }
}
