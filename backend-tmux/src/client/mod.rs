//! A client for one tmux server.

mod command;
mod control;
mod error;
mod executor;
mod fake;
mod input;
mod keys;
mod listing;
mod name;
mod protocol;
mod sessions;
mod version;

use std::ffi::OsString;
use std::sync::Arc;
use std::time::Duration;

pub use command::{Command, format_literal};
pub(crate) use command::{to_arguments, to_line};
use control::Control;
pub(crate) use error::present;
pub use error::{TmuxError, TmuxResult};
pub use executor::{Executor, Finished, Invocation, Pipes, SystemExecutor};
pub use fake::FakeExecutor;
pub use listing::{PaneInfo, SessionInfo};
pub use name::{PaneId, SessionName};
pub use protocol::Notification;
pub(crate) use sessions::size_flags;
pub use sessions::{Capture, NewSession};
use tokio::sync::{Mutex, OnceCell, mpsc};
use ttydrive_core::backend::{Environment, Socket};
use ttydrive_core::os::process::is_stopped;
pub use version::{Feature, Version};

/// A client for the tmux server at one socket. Clones share their connection.
///
/// Each call starts a short-lived tmux process, which cannot harm the server. A client from
/// [`attach`](Self::attach) sends its calls over one connection in control mode instead.
#[derive(Clone)]
pub struct TmuxClient {
    socket: Socket,
    executor: Arc<dyn Executor>,
    version: Arc<OnceCell<Version>>,
    turns: Arc<input::Turns>,
    timeout: Duration,
    control: Option<Control>,
    /// The server's process id, if it is known.
    server: Option<u32>,
}

impl TmuxClient {
    /// A client for the server at `socket`. Nothing is started yet.
    pub fn new(socket: Socket) -> Self {
        Self::with_executor(socket, Arc::new(SystemExecutor::default()))
    }

    /// A client that reaches tmux through `executor`.
    pub fn with_executor(socket: Socket, executor: Arc<dyn Executor>) -> Self {
        let (version, turns) = Default::default();
        let timeout = Duration::from_secs(30);
        Self { socket, executor, version, turns, timeout, control: None, server: None }
    }

    /// Sets how long one call may take. The default is 30 seconds.
    #[must_use]
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.timeout = timeout;
        self
    }

    /// Learns which process the server is, if one listens, so that calls notice when it is stopped.
    pub(crate) async fn find_server(&mut self) -> Option<u32> {
        let Socket::Path(path) = &self.socket else { return None };
        let peer = tokio::net::UnixStream::connect(path).await.and_then(|it| it.peer_cred());
        self.server = peer.ok().and_then(|peer| peer.pid()?.try_into().ok());
        self.server
    }

    pub(crate) fn check_not_stopped(&self) -> TmuxResult<()> {
        self.server
            .filter(|pid| is_stopped(*pid))
            .map_or(Ok(()), |pid| Err(TmuxError::Stopped(pid)))
    }

    /// The executable's version, which is read once. One older than 3.2 is an error.
    pub async fn version(&self) -> TmuxResult<&Version> {
        let read = || async {
            let invocation = Invocation { args: vec!["-V".into()], ..Invocation::default() };
            String::from_utf8_lossy(&printed(self.execute(invocation).await?)?).parse()
        };
        let version = self.version.get_or_try_init(read).await?;
        if !version.has(Feature::ClientFlags) {
            return Err(TmuxError::TooOld(version.clone()));
        }
        Ok(version)
    }

    /// Runs `commands` in order, up to the first failure, and returns what they printed.
    ///
    /// This never starts a server.
    pub async fn run(&self, commands: &[Command]) -> TmuxResult<String> {
        self.run_with("-N", commands, Vec::new()).await
    }

    /// Like [`run`](Self::run), with a choice of the `flag` and `stdin` for a new process.
    async fn run_with(
        &self,
        flag: &str,
        commands: &[Command],
        stdin: Vec<u8>,
    ) -> TmuxResult<String> {
        let output = if let Some(control) = &self.control {
            command::check(commands)?;
            self.in_time(control.request(to_line(commands))).await??
        } else if commands.is_empty() {
            // With no command, tmux would open a session.
            Vec::new()
        } else {
            self.version().await?;
            printed(self.execute(self.prepare(flag, commands, stdin)?).await?)?
        };
        Ok(String::from_utf8_lossy(&output).into_owned())
    }

    /// The short-lived client that runs `commands`.
    pub(crate) fn prepare(
        &self,
        flag: &str,
        commands: &[Command],
        stdin: Vec<u8>,
    ) -> TmuxResult<Invocation> {
        command::check(commands)?;
        let mut invocation = self.invocation(flag)?;
        let (arguments, stdin) = match to_arguments(commands) {
            Some(arguments) => (arguments, stdin),
            None => {
                let arguments = ["start-server", ";", "source-file", "-"].map(OsString::from);
                (arguments.into(), (to_line(commands) + "\n").into_bytes())
            }
        };
        invocation.args.extend(arguments);
        Ok(Invocation { stdin, ..invocation })
    }

    /// The command with which a person attaches to `session`.
    pub(crate) fn attach_command(&self, session: &str) -> Option<Vec<String>> {
        let socket = self.invocation("").ok()?.args.into_iter().take(2);
        let attach = ["attach", "-t", &format!("={session}")].map(OsString::from);
        let words = [self.executor.program().into()].into_iter().chain(socket).chain(attach);
        words.map(|word| word.into_string().ok()).collect()
    }

    /// Attaches to `session` in control mode, leaving its size and environment alone.
    ///
    /// Returns a client whose calls use that connection, and the server's notifications. Read
    /// those or drop them: while they pile up, calls wait.
    ///
    /// tmux can crash when a client in control mode connects just as a notification fires. This
    /// process connects one at a time, but use this only on a server that you can afford to lose.
    pub async fn attach(
        &self,
        session: &SessionName,
    ) -> TmuxResult<(Self, mpsc::Receiver<Notification>)> {
        let target = session.target();
        self.run(&[Command::new(["has-session", "-t", &target])]).await?;
        let attach = Command::new(["attach-session", "-E", "-f", "ignore-size", "-t", &target]);
        self.connect(&[attach], None).await
    }

    /// Starts a client in control mode with `commands`, one of which must attach it.
    pub(crate) async fn connect(
        &self,
        commands: &[Command],
        env: Option<Environment>,
    ) -> TmuxResult<(Self, mpsc::Receiver<Notification>)> {
        static CONNECTING: Mutex<()> = Mutex::const_new(());
        self.version().await?;
        let mut invocation = Invocation { env, ..self.invocation("-NC")? };
        invocation.args.extend(to_arguments(commands).into_iter().flatten());
        let _turn = CONNECTING.lock().await;
        let pipes = self.executor.connect(invocation).map_err(not_started)?;
        let (sender, notifications) = mpsc::channel(1024);
        let client = Self { control: Some(Control::start(pipes, sender)), ..self.clone() };
        client.run(&[]).await?;
        Ok((client, notifications))
    }

    /// Starts a server without any configuration, as a child of this process.
    pub(crate) async fn serve(&self, env: Environment) -> TmuxResult<()> {
        self.version().await?;
        let mut invocation = self.invocation("-D")?;
        invocation.args.extend(["-f", "/dev/null"].map(OsString::from));
        let invocation = Invocation { env: Some(env), cwd: Some("/".into()), ..invocation };
        self.executor.serve(invocation).map_err(not_started)
    }

    pub(crate) fn is_connected(&self) -> bool {
        self.control.as_ref().is_some_and(Control::is_open)
    }

    /// Returns once the server has read from and written to each pane and pipe that was ready.
    pub(crate) async fn barrier(&self) -> TmuxResult<()> {
        if self.control.is_none() {
            return self.run(&[Command::new(["has-session"])]).await.map(drop);
        }
        // A reply may leave just ahead of the other writes in the same turn of the server's loop.
        self.run(&[]).await?;
        self.run(&[]).await.map(drop)
    }

    /// The arguments that every start of tmux begins with, and one more `flag`.
    fn invocation(&self, flag: &str) -> TmuxResult<Invocation> {
        let (option, socket) = match &self.socket {
            Socket::Path(path) => ("-S", path.as_os_str()),
            Socket::Name(name) => ("-L", name.as_ref()),
        };
        if socket.is_empty() {
            return Err(TmuxError::Invalid("the tmux socket's name or path is empty".into()));
        }
        // Without -u, tmux turns tabs and non-ASCII text into `_` in some locales.
        let args = vec![option.into(), socket.into(), "-u".into(), flag.into()];
        Ok(Invocation { args, ..Invocation::default() })
    }

    pub(crate) async fn execute(&self, invocation: Invocation) -> TmuxResult<Finished> {
        self.in_time(self.executor.run(invocation)).await?.map_err(not_started)
    }

    async fn in_time<T>(&self, call: impl Future<Output = T>) -> TmuxResult<T> {
        /// A server that is stopped for less than this only delays a call.
        const STOP_TOLERATED: Duration = Duration::from_millis(1500);
        let stopped = async {
            loop {
                tokio::time::sleep(STOP_TOLERATED).await;
                self.check_not_stopped()?;
            }
        };
        tokio::select! {
            biased;
            answer = tokio::time::timeout(self.timeout, call) => answer.map_err(|_| TmuxError::Timeout),
            failed = stopped => failed,
        }
    }
}

fn not_started(cause: std::io::Error) -> TmuxError {
    TmuxError::NotInstalled(format!("tmux ({cause})"))
}

fn printed(finished: Finished) -> TmuxResult<Vec<u8>> {
    // A client that cannot create its socket says so, and still exits with 0.
    if finished.code == 0 && !finished.stderr.starts_with(b"error ") {
        return Ok(finished.stdout);
    }
    let message = if finished.stderr.is_empty() { finished.stdout } else { finished.stderr };
    Err(TmuxError::from_message(&String::from_utf8_lossy(&message)))
}
