use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use ttydrive_core::Context;
use ttydrive_core::os::process::random_hex;

use crate::backend::{DisplaySpec, TerminalBackend};
use crate::patterns::Patterns;
use crate::session::Session;
use crate::trace::SessionSecrets;
use crate::{Backend, OpenOptions, Result, Size, blocking};

/// Prepares to open an interactive shell, ready for [`Session::exec`].
pub fn shell() -> Builder {
    Builder::default()
}

/// Prepares to run a program with its arguments, with no shell between.
///
/// ```
/// # #[tokio::main] async fn main() -> ttydrive::Result<()> {
/// let session = ttydrive::command(["sh", "-c", "echo $NAME; exit 3"]).env("NAME", "x").open().await?;
/// assert_eq!(session.wait_exit(ttydrive::limits::WAIT_TIMEOUT).await?.code, Some(3));
/// assert_eq!(session.screen().text(), "x");
/// # Ok(()) }
/// ```
pub fn command(words: impl IntoIterator<Item = impl Into<OsString>>) -> Builder {
    let mut builder = shell();
    builder.options.command = words.into_iter().map(Into::into).collect();
    builder
}

/// The settings of a session to open. See [`shell`] and [`command`].
#[derive(Clone, Default)]
#[must_use]
pub struct Builder {
    options: OpenOptions,
    hermetic: Option<bool>,
    backend: Option<Backend>,
    own_backend: Option<Arc<dyn TerminalBackend>>,
    context: Context,
}

impl Builder {
    /// Chooses the backend. By default it is `TTYDRIVE_BACKEND`, or else [`Backend::Pty`].
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend: Some(backend), own_backend: None, ..self }
    }

    /// Uses a backend of your own, or one instance of ours for many sessions.
    pub fn on(self, backend: Arc<dyn TerminalBackend>) -> Self {
        Self { own_backend: Some(backend), ..self }
    }

    /// Chooses the shell, such as `zsh`.
    pub fn shell(mut self, shell: impl Into<OsString>) -> Self {
        self.options.shell = Some(shell.into());
        self
    }

    /// Sets the size. By default it is 80 by 24.
    pub fn size(mut self, cols: u16, rows: u16) -> Self {
        self.options.size = Size::new(cols, rows);
        self
    }

    /// Sets how many cells an emoji or another cluster of characters takes.
    pub fn widths(mut self, widths: crate::Widths) -> Self {
        self.options.widths = widths;
        self
    }

    /// Sets the working folder.
    pub fn cwd(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.cwd = Some(folder.into());
        self
    }

    /// Sets an environment variable.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.options.env.insert(name.into(), value.into());
        self
    }

    /// Shuts out the user's settings: see [`OpenOptions::hermetic`]. By default
    /// [`open_blocking`](Self::open_blocking) does, and [`open`](Self::open) does not.
    pub fn hermetic(mut self, hermetic: bool) -> Self {
        self.hermetic = Some(hermetic);
        self
    }

    /// Gives marks to each new shell that appears, as behind `ssh`: see [`Session::integrate`].
    pub fn integrate(mut self, integrate: bool) -> Self {
        self.options.integrate = integrate;
        self
    }

    /// Sets the colours that the program is told of, and that its pictures have.
    pub fn theme(mut self, theme: crate::Theme) -> Self {
        self.options.theme = theme;
        self
    }

    /// Sets the display size and font of [`Backend::Xvfb`].
    pub fn display(mut self, display: DisplaySpec) -> Self {
        self.options.display = display;
        self
    }

    /// Uses these prompt patterns besides the built-in ones.
    pub fn patterns(mut self, patterns: Arc<Patterns>) -> Self {
        self.context.patterns = patterns;
        self
    }

    /// Starts the session. For a shell, it returns once the shell is ready.
    pub async fn open(self) -> Result<Session> {
        let backend = match (self.own_backend, self.backend) {
            (Some(backend), _) => backend,
            (None, Some(backend)) => backend.start()?,
            (None, None) => Backend::from_env()?.unwrap_or_default().start()?,
        };
        let name = format!("session-{}", random_hex::<4>());
        let options = OpenOptions { hermetic: self.hermetic.unwrap_or(false), ..self.options };
        let secrets = SessionSecrets::at_opening(&options);
        let opened = ttydrive_core::Session::open(&*backend, &name, options, self.context).await;
        Ok(Session::new(opened?).with_secrets(secrets))
    }

    /// Starts a session for code that is not async. It is hermetic unless told otherwise.
    pub fn open_blocking(self) -> Result<blocking::Session> {
        let hermetic = self.hermetic.unwrap_or(true);
        blocking::block_on(self.hermetic(hermetic).open()).map(blocking::Session::owning)
    }
}
