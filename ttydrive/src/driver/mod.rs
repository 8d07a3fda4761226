mod lasting;
mod notes;
mod roster;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, oneshot};
use ttydrive_core::os::caller;
use ttydrive_core::os::process::{Services, Survivor};
use ttydrive_core::{Context, joined};

use self::notes::SessionNotes;
use self::roster::Roster;
use crate::backend::{Target, TerminalBackend};
use crate::patterns::Patterns;
use crate::queue::Queue;
use crate::session::Session;
use crate::trace::{DriverTrace, Neighbours, SessionSecrets};
use crate::{Backend, Error, ErrorKind, OpenOptions, Result, check_name, hint};

/// Sessions by name, which share one tmux server, one set of patterns and one queue.
///
/// Calls that open and close sessions may overlap in any order, and may be dropped at any point.
/// One that succeeds has done its work, and one that is dropped leaves nothing half done.
///
/// ```
/// use ttydrive::{Backend, Driver, OpenOptions};
///
/// # #[tokio::main] async fn main() -> ttydrive::Result<()> {
/// let driver = Driver::default();
/// driver.open("build", Backend::Pty, OpenOptions { hermetic: true, ..Default::default() }, false).await?;
/// assert!(driver.session("build").is_ok() && driver.session("bui").is_err());
/// # Ok(()) }
/// ```
pub struct Driver {
    context: Context,
    state_folder: Option<PathBuf>,
    #[cfg(feature = "tmux")]
    tmux: Arc<crate::tmux::TmuxBackend>,
    roster: Roster,
    secrets: Neighbours,
    pub(crate) trace: DriverTrace,
    #[cfg(feature = "zmq")]
    pub(crate) publishing: crate::publishing::Publishing,
    /// An earlier driver's tmux server could not be asked for its sessions.
    lacks_tmux: AtomicBool,
    /// The other state folders whose sessions it has taken up.
    former_folders: tokio::sync::Mutex<Vec<PathBuf>>,
}

/// What was closed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Closed {
    /// The names of the sessions.
    pub closed: Vec<String>,
    /// The shared services that they had started, which live on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spared: Vec<Survivor>,
}

impl Default for Driver {
    fn default() -> Self {
        Self::new(Patterns::default())
    }
}

impl Driver {
    /// A driver whose sessions end with it.
    pub fn new(patterns: Patterns) -> Self {
        Self {
            context: Context { patterns: Arc::new(patterns), ..Context::default() },
            state_folder: None,
            #[cfg(feature = "tmux")]
            tmux: Arc::new(crate::tmux::TmuxBackend::private()),
            roster: Roster::default(),
            secrets: Neighbours::default(),
            trace: DriverTrace::default(),
            #[cfg(feature = "zmq")]
            publishing: <_>::default(),
            lacks_tmux: false.into(),
            former_folders: <_>::default(),
        }
    }

    /// The prompt patterns of its sessions.
    pub fn patterns(&self) -> &Arc<Patterns> {
        &self.context.patterns
    }

    /// The prompt patterns of the sessions that the current caller opens.
    pub(crate) fn callers_patterns(&self) -> Arc<Patterns> {
        let callers = caller::current().map(|caller| Patterns::shared(&caller.patterns_file));
        callers.unwrap_or_else(|| self.patterns().clone())
    }

    /// The `exec` calls under way in its sessions.
    pub fn queue(&self) -> &Arc<Queue> {
        &self.context.queue
    }

    /// Opens a session. If the name is in use, that is refused, or with `replace` closed first.
    pub async fn open(
        &self,
        name: &str,
        backend: Backend,
        options: OpenOptions,
        replace: bool,
    ) -> Result<Session> {
        let (instance, context) = (self.instance(backend)?, self.context_for(backend));
        if replace {
            // A request that cannot work must not cost the session that it would replace.
            options.check()?;
        }
        let (is_shell, secrets) =
            (options.command.is_empty(), SessionSecrets::at_opening(&options));
        let spawn = |name: String| async move {
            ttydrive_core::Session::spawn(&*instance, &name, options, context).await
        };
        let session = self.register(name, replace, is_shell, spawn).await?.with_secrets(secrets);
        self.secrets.add(&session.kept.secrets);
        Ok(session)
    }

    /// Drives a tmux pane that someone else owns. `replace` is as for [`open`](Self::open).
    pub async fn adopt(&self, name: &str, target: &Target, replace: bool) -> Result<Session> {
        let (tmux, target) = (self.instance(Backend::Tmux)?, target.clone());
        let context = self.context_for(Backend::Tmux);
        let adopt = |name: String| async move {
            ttydrive_core::Session::adopt(&*tmux, &name, &target, context).await
        };
        self.register(name, replace, false, adopt).await
    }

    /// The session with exactly this name.
    pub fn session(&self, name: &str) -> Result<Session> {
        check_name(name)?;
        self.roster.session(name).ok_or_else(|| self.no_session(name))
    }

    /// The sessions, in the order of their names.
    pub fn sessions(&self) -> Vec<Session> {
        self.roster.sessions()
    }

    /// The sessions that are open now, and a channel of those that are opened later.
    pub fn watch(&self) -> (Vec<Session>, mpsc::UnboundedReceiver<Session>) {
        self.roster.watch()
    }

    /// Closes a session and frees its name.
    pub async fn close(&self, name: &str) -> Result<()> {
        self.close_with(name, Services::Spare).await.map(drop)
    }

    /// Like [`close`](Self::close), with a say in what becomes of shared services.
    pub async fn close_with(&self, name: &str, services: Services) -> Result<Closed> {
        check_name(name)?;
        let sessions = self.roster.begin_closing(|it| it == name, |_| true).await;
        if sessions.is_empty() {
            return Err(self.no_session(name));
        }
        self.end(sessions, services).await
    }

    /// Closes the sessions that `chosen` picks, all at once.
    pub async fn close_where(
        &self,
        chosen: impl Fn(&Session) -> bool,
        services: Services,
    ) -> Result<Closed> {
        self.end(self.roster.begin_closing(|_| true, chosen).await, services).await
    }

    /// Whether it publishes its sessions over ZeroMQ.
    pub fn is_publishing(&self) -> bool {
        cfg_select! {
            feature = "zmq" => self.publishing.is_on(),
            _ => false,
        }
    }

    /// Refuses to open any more sessions, unless some that are open `object`. Returns their names.
    pub async fn shut_unless(&self, object: impl Fn(&Session) -> bool) -> Vec<String> {
        self.roster.shut_unless(object).await
    }

    /// Runs a raw tmux command on the private server. Sessions that it makes or kills are added
    /// and removed here.
    #[cfg(feature = "tmux")]
    pub(crate) async fn tmux(
        &self,
        args: &[String],
        cwd: &std::path::Path,
        env: &crate::backend::Environment,
    ) -> Result<crate::tmux::RawOutput> {
        self.roster.check_not_shut()?;
        let mut alive = self.sessions();
        alive.retain(|session| session.attach_command().is_some());
        let output = self.tmux.run_raw(args, cwd, env).await?;
        for session in alive {
            session.sync().await?;
            if session.has_ended() && !self.tmux.has_session(session.name()).await? {
                let gone =
                    self.roster.begin_closing(|it| it == session.name(), |it| *it == session);
                _ = self.end(gone.await, Services::Spare).await;
            }
        }
        self.refresh_tmux().await.map(|()| output)
    }

    /// Gives `name` to the session that `start` makes. For a shell, that waits for its first prompt.
    async fn register<F: Future<Output = Result<ttydrive_core::Session>> + Send>(
        &self,
        name: &str,
        replace: bool,
        is_shell: bool,
        start: impl FnOnce(String) -> F + Send + 'static,
    ) -> Result<Session> {
        check_name(name)?;
        let mut opening = self.roster.begin_opening(name, replace).await?;
        let (folder, (mut answer, answered)) = (self.state_folder.clone(), oneshot::channel());
        // A task of its own sees it through, so that a caller who goes away leaves nothing behind.
        let task = caller::spawn(async move {
            let folder = folder.as_deref();
            if let Some(old) = opening.replaced.take() {
                let closed = old.core.close().await;
                SessionNotes::forget(folder, &old);
                closed?;
            }
            let session = Session::new(start(opening.name.clone()).await?);
            tokio::select! {
                () = session.first_prompt(), if is_shell => {}
                () = async {}, if !is_shell => {}
                () = opening.hurried() => {}
                () = answer.closed() => {}
            }
            if answer.send(()).is_err() {
                return session.core.close().await.map(|()| session);
            }
            SessionNotes::note(folder, &session);
            opening.roster.frees_name_of(&session, SessionNotes::forgetter(folder));
            opening.finish(session.clone());
            Ok(session)
        });
        // The task sees this being dropped.
        let _caller_is_here = answered;
        joined(task.await)
    }

    /// Closes `sessions`, which the roster knows to be closing, all at once and whatever becomes of
    /// this call.
    async fn end(&self, sessions: Vec<Session>, services: Services) -> Result<Closed> {
        let closed = sessions.iter().map(|session| session.name().to_owned()).collect();
        let close = |session: Session| tokio::spawn(async move { session.end(services).await });
        let mut results = Vec::new();
        for task in Vec::from_iter(sessions.into_iter().map(close)) {
            results.push(joined(task.await));
        }
        Ok(Closed { closed, spared: results.into_iter().collect::<Result<Vec<_>>>()?.concat() })
    }

    fn no_session(&self, name: &str) -> Error {
        let names: Vec<_> = self.sessions().iter().map(|it| it.name().to_owned()).collect();
        let hint = match names.len() {
            0 => hint!["none is open; start one with ", Open],
            _ => {
                let names = names.join(", ");
                hint![
                    "name one with ",
                    SessionOption,
                    ", or start it with ",
                    Open,
                    format!("; the sessions are: {names}")
                ]
            }
        };
        Error::new(ErrorKind::NoSession, format!("there is no session named {name}"), hint)
    }

    fn instance(&self, backend: Backend) -> Result<Arc<dyn TerminalBackend>> {
        #[cfg(feature = "tmux")]
        if backend == Backend::Tmux {
            return Ok(self.tmux.clone());
        }
        backend.start()
    }

    fn context_for(&self, backend: Backend) -> Context {
        let lasting = self.state_folder.as_ref().filter(|_| backend == Backend::Tmux);
        Context {
            lasting_folder: lasting.map(|folder| folder.join(lasting::HOMES)),
            patterns: self.callers_patterns(),
            ..self.context.clone()
        }
    }
}
