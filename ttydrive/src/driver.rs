use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::mpsc;

use crate::backend::{Target, TerminalBackend};
use crate::patterns::Patterns;
use crate::queue::Queue;
use crate::remains::Remains;
use crate::{Backend, Context, Error, ErrorKind, OpenOptions, Result, Session, check_name, files};

/// Sessions by name, which share one tmux server, one set of patterns and one queue.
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
    roster: Mutex<Roster>,
}

#[derive(Default)]
struct Roster {
    /// `None` holds the name of a session that is being opened.
    sessions: BTreeMap<String, Option<Session>>,
    listeners: Vec<mpsc::UnboundedSender<Session>>,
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
            roster: Mutex::default(),
        }
    }

    /// A driver whose tmux sessions outlive it. It takes up those that an earlier driver left in
    /// `state_folder`, and lists that driver's other sessions as lost. One at a time may use it.
    pub async fn lasting(state_folder: &Path, patterns: Patterns) -> Result<Self> {
        let mut driver = Self::new(patterns);
        files::private_folder(state_folder)?;
        driver.state_folder = Some(state_folder.to_owned());
        #[cfg(feature = "tmux")]
        {
            driver.tmux = Arc::new(crate::tmux::TmuxBackend::lasting(state_folder.join("tmux")));
        }
        // A tmux server that cannot be asked may well have its sessions still.
        let knows_tmux = driver.take_stock().await;
        for backend in Backend::ALL.into_iter().filter(|it| knows_tmux || *it != Backend::Tmux) {
            // A name that is listed already is not lost.
            _ = driver.take_up(&Remains::new(state_folder, backend), &driver.context).await;
        }
        Ok(driver)
    }

    /// The prompt patterns of its sessions.
    pub fn patterns(&self) -> &Arc<Patterns> {
        &self.context.patterns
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
        self.register(name, replace, Session::open(&*instance, name, options, context)).await
    }

    /// Drives a tmux pane that someone else owns. `replace` is as for [`open`](Self::open).
    pub async fn adopt(&self, name: &str, target: &Target, replace: bool) -> Result<Session> {
        let tmux = self.instance(Backend::Tmux)?;
        self.register(name, replace, Session::adopt(&*tmux, name, target, self.context.clone()))
            .await
    }

    /// The session with exactly this name.
    pub fn session(&self, name: &str) -> Result<Session> {
        check_name(name)?;
        let found = self.roster().sessions.get(name).cloned().flatten();
        found.ok_or_else(|| {
            let names: Vec<_> = self.sessions().iter().map(|it| it.name().to_owned()).collect();
            let hint = match names.len() {
                0 => "none is open; start one with `open`".to_owned(),
                _ => format!(
                    "choose one with -s, or `open` it; the sessions are: {}",
                    names.join(", ")
                ),
            };
            Error::new(ErrorKind::NoSession, format!("there is no session named {name}"), hint)
        })
    }

    /// The sessions, in the order of their names.
    pub fn sessions(&self) -> Vec<Session> {
        self.roster().sessions.values().flatten().cloned().collect()
    }

    /// The sessions that are open now, and a channel of those that are opened later.
    pub fn watch(&self) -> (Vec<Session>, mpsc::UnboundedReceiver<Session>) {
        let (sender, later) = mpsc::unbounded_channel();
        let mut roster = self.roster();
        roster.listeners.push(sender);
        (roster.sessions.values().flatten().cloned().collect(), later)
    }

    /// Closes a session and frees its name.
    pub async fn close(&self, name: &str) -> Result<()> {
        let session = self.session(name)?;
        let closed = session.close().await;
        let mut roster = self.roster();
        if roster.sessions.get(name).is_some_and(|listed| listed.as_ref() == Some(&session)) {
            roster.sessions.remove(name);
            self.remains(&session).inspect(|remains| remains.forget(name));
        }
        closed
    }

    /// Closes the sessions that `chosen` picks, all at once. Returns their names.
    pub async fn close_where(
        self: &Arc<Self>,
        chosen: impl Fn(&Session) -> bool,
    ) -> Result<Vec<String>> {
        let names: Vec<_> =
            self.sessions().into_iter().filter(chosen).map(|it| it.name().to_owned()).collect();
        let closings = names.iter().cloned().map(|name| {
            let driver = self.clone();
            async move { driver.close(&name).await }
        });
        let results = closings.collect::<tokio::task::JoinSet<_>>().join_all().await;
        let mut failures = results.into_iter().filter_map(Result::err);
        failures.find(|error| error.kind != ErrorKind::NoSession).map_or(Ok(names), Err)
    }

    /// Closes the sessions that would not outlive it, and stops a tmux server that has none left.
    /// Returns their names.
    pub async fn retire(self: &Arc<Self>) -> Result<Vec<String>> {
        let closed = self.close_where(|session| !session.outlives_owner()).await;
        #[cfg(feature = "tmux")]
        {
            self.take_stock().await;
            // A server that cannot be asked goes away by itself, and only leaves its socket.
            _ = self.tmux.retire().await;
        }
        closed
    }

    /// Runs a raw tmux command on the private server. Sessions that it makes or kills are added
    /// and removed here.
    #[cfg(feature = "tmux")]
    pub async fn tmux(
        &self,
        args: &[String],
        cwd: &Path,
        env: &crate::backend::Environment,
    ) -> Result<crate::tmux::RawOutput> {
        let mut alive = self.sessions();
        alive.retain(|session| session.attach_command().is_some());
        let output = self.tmux.run_raw(args, cwd, env).await?;
        for session in alive {
            session.sync().await?;
            if session.has_ended() && !self.tmux.has_session(session.name()).await? {
                _ = self.close(session.name()).await;
            }
        }
        self.refresh_tmux().await.map(|()| output)
    }

    /// Takes up every tmux session, and removes the files of those that are gone, which a crash or
    /// a shortage of descriptors can leave behind. Returns whether tmux could be asked.
    #[cfg(feature = "tmux")]
    async fn take_stock(&self) -> bool {
        // A broken tmux must not keep the other backends from working; `open` reports it.
        let is_known = self.refresh_tmux().await.is_ok();
        if is_known {
            self.context_for(Backend::Tmux).keep_only_files_of(&self.sessions());
        }
        is_known
    }

    #[cfg(not(feature = "tmux"))]
    async fn take_stock(&self) -> bool {
        false
    }

    #[cfg(feature = "tmux")]
    async fn refresh_tmux(&self) -> Result<()> {
        self.take_up(&*self.tmux, &self.context_for(Backend::Tmux)).await
    }

    async fn take_up(&self, backend: &dyn TerminalBackend, context: &Context) -> Result<()> {
        let mut taken = Ok(());
        for session in Session::recover(backend, context).await? {
            if self.roster().sessions.contains_key(session.name()) {
                taken = session.close().await.and(Err(name_in_use(session.name())));
            } else {
                self.list(session);
            }
        }
        taken
    }

    async fn register(
        &self,
        name: &str,
        replace: bool,
        opening: impl Future<Output = Result<Session>>,
    ) -> Result<Session> {
        /// Frees the name if the opening fails or its caller goes away.
        struct Reservation<'a>(&'a Driver, &'a str);
        impl Drop for Reservation<'_> {
            fn drop(&mut self) {
                self.0
                    .roster()
                    .sessions
                    .retain(|name, session| name != self.1 || session.is_some());
            }
        }
        check_name(name)?;
        if self.session(name).is_ok_and(|old| replace || old.is_lost()) {
            _ = self.close(name).await;
        }
        {
            let mut roster = self.roster();
            if roster.sessions.contains_key(name) {
                return Err(name_in_use(name));
            }
            roster.sessions.insert(name.to_owned(), None);
        }
        let _reservation = Reservation(self, name);
        let session = opening.await?;
        self.list(session.clone());
        Ok(session)
    }

    fn list(&self, session: Session) {
        if !is_adopted(&session) {
            self.remains(&session).inspect(|remains| remains.note(session.name()));
        }
        self.roster().add(session);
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
            lasting_folder: lasting.map(|folder| folder.join("homes")),
            ..self.context.clone()
        }
    }

    fn remains(&self, session: &Session) -> Option<Remains> {
        Some(Remains::new(self.state_folder.as_ref()?, session.backend().parse().ok()?))
    }

    fn roster(&self) -> MutexGuard<'_, Roster> {
        self.roster.lock()
    }
}

/// Only a pane on our own tmux server has a command that attaches to it.
fn is_adopted(session: &Session) -> bool {
    session.outlives_owner() && session.attach_command().is_none()
}

fn name_in_use(name: &str) -> Error {
    Error::refused(
        format!("a session named {name} is open already"),
        "choose another name, close that session, or open with --replace",
    )
}

impl Roster {
    fn add(&mut self, session: Session) {
        self.listeners.retain(|listener| listener.send(session.clone()).is_ok());
        self.sessions.insert(session.name().to_owned(), Some(session));
    }
}
