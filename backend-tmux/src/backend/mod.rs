//! The backend: programs in panes of a tmux server of its own.
//!
//! A *wrapped* pane is one that we started. Its first process is `wrapper.sh`, which runs the
//! program and reports its exit code. Any other pane is *unwrapped*. A *lasting* server outlives
//! this process, and a later *owner* takes its panes over.

mod facts;
mod feeder;
mod fifo;
mod home;
mod launch;
mod pane_folder;
mod raw;
mod recover;
mod relay;
mod server;
mod tap;
mod tty;
mod unwrapped;
mod wrapped;

use std::path::PathBuf;
use std::sync::Arc;

use async_trait::async_trait;
use facts::PaneFacts;
use home::ServerHome;
use launch::Launch;
use pane_folder::PaneFolder;
pub use raw::RawOutput;
use server::{HIDDEN, Server};
use tokio::sync::{Mutex, OnceCell, oneshot};
use ttydrive_core::backend::{
    Capabilities, Connection, Recovered, Socket, SpawnSpec, Target, TerminalBackend,
};
use ttydrive_core::os::caller;
use ttydrive_core::os::process::random_hex;
use ttydrive_core::{Error, ErrorKind, Palette, Result, hint};
use wrapped::WrappedPane;

use crate::client::{
    Command, NewSession, PaneInfo, SessionName, SystemExecutor, TmuxClient, TmuxError, TmuxResult,
};

/// Runs each program in a session of a tmux server that it starts itself, on first use.
pub struct TmuxBackend {
    /// The folder of a server whose sessions outlive this process.
    lasting: Option<PathBuf>,
    /// The tmux executable, unless each caller finds its own.
    program: Option<PathBuf>,
    home: OnceCell<Arc<ServerHome>>,
    server: Mutex<Option<Arc<Server>>>,
    /// The connections to sessions from raw commands, until `recover` hands them over.
    found: Mutex<Vec<Recovered>>,
}

impl TmuxBackend {
    /// A backend whose server and programs end once it and its connections are dropped, or when
    /// this process ends in any way.
    pub fn private() -> Self {
        let (program, home, server, found) = Default::default();
        Self { lasting: None, program, home, server, found }
    }

    /// A backend whose sessions outlive this process. The socket and each session's files are kept
    /// in `folder`, which only this user can enter, and which one backend uses at a time.
    ///
    /// The server ends once it has neither sessions nor a backend.
    pub fn lasting(folder: PathBuf) -> Self {
        Self { lasting: Some(folder), ..Self::private() }
    }

    /// Uses this tmux executable, in place of `TTYDRIVE_TMUX` or the one on the `PATH`.
    #[must_use]
    pub fn with_program(self, program: impl Into<PathBuf>) -> Self {
        Self { program: Some(program.into()), ..self }
    }

    /// Whether the server has the session that [`Recovered::name`] would call `name`.
    pub async fn has_session(&self, name: &str) -> Result<bool> {
        Ok(self.visible_panes().await?.iter().any(|pane| recover::name_of(pane) == name))
    }

    /// Ends the server if it has no sessions, and removes the socket, which tmux leaves behind.
    ///
    /// It is for a lasting backend's owner that is about to exit, and that opens nothing meanwhile.
    pub async fn retire(&self) -> Result<()> {
        let is_empty = self.visible_panes().await?.is_empty();
        if let Some(server) = self.server.lock().await.take_if(|_| is_empty) {
            server.stop().await?;
            recover::unclaimed(&server.home).for_each(|pane_folder| pane_folder.remove());
        }
        Ok(())
    }

    /// Ends a server that nobody is using, if it runs another tmux executable than this caller
    /// would, or has lower resource limits. The next one is then started to suit the caller.
    async fn make_way_for_caller(&self) -> Result<()> {
        let mut current = self.server.lock().await;
        let unused = current.as_ref().filter(|server| Arc::strong_count(server) == 1);
        let is_other = |server: &&Arc<Server>| {
            let settings = caller::settings().zip(server.settings());
            self.locate().is_ok_and(|it| it != server.program)
                || settings.is_some_and(|(wanted, own)| wanted.exceed(&own))
        };
        let Some(server) = unused.filter(is_other) else { return Ok(()) };
        let sessions = server.plain.list_sessions().await?;
        if sessions.iter().all(|session| session.name.starts_with(HIDDEN)) {
            server.stop().await?;
            *current = None;
        }
        Ok(())
    }

    /// The tmux executable for this caller.
    fn locate(&self) -> Result<PathBuf> {
        let executor = self.program.as_ref().map_or_else(<_>::default, SystemExecutor::new);
        Ok(executor.locate().map_err(|cause| TmuxError::NotInstalled(cause.to_string()))?)
    }

    /// A client for `socket` that uses this caller's tmux executable, also in calls for later
    /// callers.
    fn client_for(&self, socket: Socket) -> Result<TmuxClient> {
        Ok(TmuxClient::with_executor(socket, Arc::new(SystemExecutor::new(self.locate()?))))
    }

    /// The panes outside the hidden session. No server is started for them.
    async fn visible_panes(&self) -> Result<Vec<PaneInfo>> {
        let Some(server) = self.running_server().await? else { return Ok(Vec::new()) };
        let mut panes = match async { server.client().await?.list_panes().await }.await {
            // A raw command may have cut the connection just now.
            Err(TmuxError::Disconnected) => server.plain.list_panes().await?,
            listed => crate::client::present(listed)?.unwrap_or_default(),
        };
        panes.retain(|pane| !pane.session.starts_with(HIDDEN));
        Ok(panes)
    }

    async fn running_server(&self) -> Result<Option<Arc<Server>>> {
        let folder = self.home.get().map(|home| &home.folder).or(self.lasting.as_ref());
        match folder {
            Some(folder) if home::has_server(folder).await => self.server().await.map(Some),
            _ => Ok(None),
        }
    }

    async fn home(&self) -> Result<&Arc<ServerHome>> {
        let make = || async { ServerHome::new(self.lasting.as_deref()).map(Arc::new) };
        self.home.get_or_try_init(make).await
    }

    /// The server, which is started if there is none.
    async fn server(&self) -> Result<Arc<Server>> {
        let mut current = self.server.lock().await;
        if let Some(server) = &*current {
            // The end of the server may not have been noticed yet.
            match async { server.client().await?.run(&[]).await }.await {
                Ok(_) => return Ok(server.clone()),
                Err(error @ (TmuxError::Timeout | TmuxError::Stopped(_))) => {
                    return Err(error.into());
                }
                Err(_) if server.client().await.is_ok() => return Ok(server.clone()),
                Err(_) => {}
            }
        }
        let server = Server::open(self.home().await?.clone(), self.locate()).await?;
        Ok(current.insert(Arc::new(server)).clone())
    }
}

async fn start(server: Arc<Server>, spec: SpawnSpec) -> Result<Connection> {
    let home = &server.home;
    let family = home.new_family(spec.services)?;
    let command = std::iter::once(spec.program.into()).chain(spec.args).collect();
    let launch = Launch { command, cwd: Some(&spec.cwd), env: &spec.env, label: &spec.label };
    let pane_folder = PaneFolder::create(&home.panes(), &home.claims, &launch, &family)?;
    let session = NewSession {
        command: pane_folder.command(),
        size: Some(spec.size),
        ..NewSession::default()
    };
    let created = new_session(&server, &spec.name, &session).await;
    let info = created.inspect_err(|_| pane_folder.remove())?;
    let undo = Command::new(["kill-session", "-t", &info.session_id]);
    let facts =
        PaneFacts { marker: family.marker().to_owned(), label: spec.label, ..<_>::default() };
    let window = info.session_id.clone();
    let pane = WrappedPane::new(server.clone(), info, pane_folder, facts, family);
    // The program starts only once its pane is connected, so it cannot ask before this is set.
    let connected = async {
        if spec.palette != Palette::default() {
            server.set_palette(&window, &spec.palette).await?;
        }
        pane?.connect(false).await
    }
    .await;
    if connected.is_err() {
        _ = server.client().await?.run(&[undo]).await;
    }
    connected
}

/// Creates a session called `name`, or something like it if that is taken.
async fn new_session(server: &Server, name: &str, session: &NewSession) -> TmuxResult<PaneInfo> {
    let client = server.client().await?;
    match client.new_session(&SessionName::sanitize(name), session).await {
        Err(TmuxError::DuplicateSession(_)) => {
            let unique = SessionName::sanitize(&format!("{name}-{}", random_hex::<4>()));
            client.new_session(&unique, session).await
        }
        created => created,
    }
}

#[async_trait]
impl TerminalBackend for TmuxBackend {
    fn name(&self) -> &'static str {
        "tmux"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { answers_queries: true, draws_arrows: true, adopts: true, real_pixels: false }
    }

    async fn spawn(&self, spec: SpawnSpec) -> Result<Connection> {
        launch::check_runnable(&spec.program, &spec.cwd)?;
        spec.size.checked()?;
        self.make_way_for_caller().await?;
        let server = self.server().await?;
        let (sender, connected) = oneshot::channel();
        // A caller that gives up midway must not leave a pane behind, to be recovered later.
        caller::spawn(async move {
            if let Err(Ok(unwanted)) = sender.send(start(server, spec).await) {
                _ = unwanted.control.close().await;
            }
        });
        connected.await.unwrap_or_else(|_| Err(TmuxError::Disconnected.into()))
    }

    async fn adopt(&self, target: &Target) -> Result<Connection> {
        let mut client = self.client_for(target.socket.clone())?;
        client.find_server().await;
        let Some(info) = client.find_pane(&target.pane).await? else {
            client.check_server().await?;
            let message = format!("that tmux server has no pane {:?}", target.pane);
            return Err(Error::new(
                ErrorKind::NoSession,
                message,
                hint!["list its panes with ", Ls],
            ));
        };
        unwrapped::connect(client, info, None).await
    }

    async fn recover(&self) -> Result<Vec<Recovered>> {
        let mut found = self.found.lock().await;
        match self.running_server().await? {
            Some(server) => found.extend(recover::connect_all(&server, Vec::new()).await?),
            // What a dead server's panes left is cleared away when the next server is searched.
            None => found.clear(),
        }
        Ok(std::mem::take(&mut found))
    }
}
