//! The backend's own tmux server, and the one control connection to it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;
use tokio::sync::Mutex;
use tokio::time::Instant;
use ttydrive_core::backend::{Environment, Socket};
use ttydrive_core::limits::SCROLLBACK_LINES;
use ttydrive_core::process::{Family, random_hex, scratch_folder};
use ttydrive_core::{Color, Error, Result};

use super::launch::TERM;
use super::state::Claims;
use crate::client::{Command, SystemExecutor, TmuxClient, TmuxError, present, to_line};

/// Starts the name of the session that the control connection needs. No user's name can.
pub const HIDDEN: &str = "~ttydrive";
/// How long a process that we started may take to get going.
pub const START: Duration = Duration::from_secs(10);

/// What tmux needs of this process's environment, and a person needs in a window of their own.
const INHERITED: &[&str] =
    &["PATH", "HOME", "USER", "SHELL", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "LOCPATH"];

/// The folder in which one server after another lives.
pub struct Home {
    pub folder: PathBuf,
    /// Starts a process for each call.
    pub plain: TmuxClient,
    /// The processes that end with the backend: all of them, unless the server is lasting.
    pub helpers: Family,
    pub claims: Claims,
    program: PathBuf,
    scratch: Option<TempDir>,
}

impl Home {
    pub fn new(lasting: Option<&Path>, executor: &SystemExecutor) -> Result<Self> {
        let program =
            executor.locate().map_err(|cause| TmuxError::NotInstalled(cause.to_string()))?;
        let (folder, scratch) = match lasting {
            Some(folder) => {
                ttydrive_core::files::private_folder(folder)?;
                let absolute = std::path::absolute(folder);
                (absolute.map_err(|cause| Error::file("find", folder, cause))?, None)
            }
            None => scratch_folder().map(|scratch| (scratch.path().to_owned(), Some(scratch)))?,
        };
        let socket = socket_in(&folder);
        if std::os::unix::net::SocketAddr::from_pathname(&socket).is_err() {
            return Err(Error::backend(
                format!("{} is too long a path for a socket", socket.display()),
                "set TTYDRIVE_DIR or TMPDIR to a shorter path",
            ));
        }
        let executor = Arc::new(SystemExecutor::new(&program));
        let plain = TmuxClient::with_executor(Socket::Path(socket), executor);
        let helpers = Family::watched()?;
        Ok(Self { folder, plain, helpers, claims: Claims::default(), program, scratch })
    }

    pub fn is_lasting(&self) -> bool {
        self.scratch.is_none()
    }

    /// Holds one folder for each wrapped pane.
    pub fn panes(&self) -> PathBuf {
        self.folder.join("panes")
    }

    /// A family for a new pane's program.
    pub fn new_family(&self) -> Result<Family> {
        if self.is_lasting() { Ok(Family::lasting(random_hex::<16>())) } else { Family::watched() }
    }

    fn environment(&self, ends_with_us: bool) -> Environment {
        let value = |name: &&str| Some((name.into(), std::env::var_os(name)?));
        let marker = ends_with_us.then(|| (Family::VARIABLE.into(), self.helpers.marker().into()));
        INHERITED.iter().filter_map(value).chain(marker).collect()
    }

    /// Starts the server as our child, which lets the readiness probe look into its descendants.
    async fn start_server(&self) -> Result<()> {
        self.plain.serve(self.environment(!self.is_lasting())).await?;
        let deadline = Instant::now() + START;
        // A server in the foreground gives no sign that it listens.
        while !is_listening(&self.folder) {
            if Instant::now() > deadline {
                let message = format!("{} started no server", self.program.display());
                return Err(Error::backend(message, "check that it runs, and has a UTF-8 locale"));
            }
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
        Ok(())
    }

    /// Ends the hidden sessions of earlier connections. Left to end by themselves, they could fire
    /// a notification just as the next control client connects, which crashes the server.
    async fn clear_hidden(&self) -> Result<(), TmuxError> {
        for session in self.plain.list_sessions().await? {
            if session.name.starts_with(HIDDEN) {
                present(
                    self.plain.run(&[Command::new(["kill-session", "-t", &session.id])]).await,
                )?;
                present(self.plain.barrier().await)?;
            }
        }
        Ok(())
    }

    /// Connects in control mode. Returns the server's process id too.
    async fn connect(&self) -> Result<(TmuxClient, String), TmuxError> {
        let name = format!("{HIDDEN}-{}", random_hex::<4>());
        // The session ends with its shell, which is one of our helpers. With `destroy-unattached`
        // in its place, the server can crash while the control client leaves.
        let helper = format!("{}={}", Family::VARIABLE, self.helpers.marker());
        let attach =
            [
                Command::new(["new-session", "-E", "-f", "no-output,ignore-size", "-s", &name])
                    .args(["-e", &helper, "/bin/sh", "-c", "while read -r _; do :; done"]),
                Command::new(["set-option", "-t", &name, "detach-on-destroy", "on"]),
                Command::new(["set-option", "-t", &name, "status", "off"]),
            ];
        let (client, _) = self.plain.connect(&attach, Some(self.environment(true))).await?;
        let hex = |[red, green, blue]: [u8; 3]| Color::Rgb(red, green, blue);
        let options = [
            ("exit-empty", "on"),
            ("default-terminal", *TERM),
            // A full history loses a tenth of its lines at once.
            ("history-limit", &(SCROLLBACK_LINES * 10 / 9 + 1).to_string()),
            // These are the colours that a program is told when it asks.
            (
                "window-style",
                &format!("fg={},bg={}", hex(Color::FOREGROUND), hex(Color::BACKGROUND)),
            ),
            // The log of commands would keep what is typed, passwords included.
            ("message-limit", "0"),
            ("automatic-rename", "off"),
            ("escape-time", "10"),
        ];
        let set = |(option, value)| Command::new(["set-option", "-g", option, value]);
        let mut commands = Vec::from(options.map(set));
        // With a control client, the server crashes if all panes of a window end at one moment.
        // Closing them by command, one after the other, is safe.
        commands.extend([
            Command::new(["set-option", "-w", "-t", &name, "remain-on-exit", "off"]),
            set(("remain-on-exit", "on")),
            Command::new(["set-hook", "-g", "pane-died", &close_dead_pane()]),
        ]);
        commands.push(Command::new(["display-message", "-p", "#{pid}"]));
        let pid = client.run(&commands).await?;
        Ok((client, pid))
    }
}

/// The hook that closes a pane whose process has ended.
///
/// A hook's own commands fire no notifications. Without one to hold the window, `kill-pane` on its
/// last pane reads it after freeing it, and after a split the hook that keeps the size does not run.
/// `run-shell -b` leaves the hook, but for the queue of some client, which may be busy or leaving.
/// So a window of one pane and one session is unlinked instead, which needs neither.
fn close_dead_pane() -> String {
    // A hook whose pane has gone runs on some other pane, hence both checks for death.
    let is_alone = "#{&&:#{pane_dead},#{==:#{window_panes} #{window_linked},1 0}}";
    // `##` puts off a format until the command has left the hook.
    let is_still_dead = "##{&&:##{pane_dead},##{==:##{pane_id},#{hook_pane}}}";
    let kill = format!("if -F -t #{{hook_pane}} '{is_still_dead}' 'kill-pane -t #{{hook_pane}}'");
    let kill_later = to_line(&[Command::new(["run-shell", "-bC", &kill])]);
    to_line(&[Command::new(["if-shell", "-F", is_alone, "unlink-window -k", &kill_later])])
}

impl Drop for Home {
    fn drop(&mut self) {
        let (helpers, scratch) = (self.helpers.clone(), self.scratch.take());
        // If no thread can be had, the watchdog does this when the process ends.
        _ = std::thread::Builder::new().spawn(move || {
            helpers.end_blocking();
            drop(scratch);
        });
    }
}

pub fn socket_in(folder: &Path) -> PathBuf {
    folder.join("tmux.sock")
}

pub fn is_listening(folder: &Path) -> bool {
    std::os::unix::net::UnixStream::connect(socket_in(folder)).is_ok()
}

/// One run of the server. The next run gives the same ids to other panes.
pub struct Server {
    pub home: Arc<Home>,
    pid: String,
    client: Mutex<TmuxClient>,
}

impl Server {
    /// Connects to the server in `home`, which is started if need be.
    pub async fn open(home: Arc<Home>) -> Result<Self> {
        if is_listening(&home.folder) {
            home.clear_hidden().await?;
        }
        let mut attempts = 0;
        let (client, pid) = loop {
            if !is_listening(&home.folder) {
                home.start_server().await?;
            }
            attempts += 1;
            match home.connect().await {
                // A server with no sessions may have been on its way out.
                Err(TmuxError::Disconnected) if attempts < 3 => {}
                connected => break connected?,
            }
        };
        Ok(Self { home, pid, client: Mutex::new(client) })
    }

    /// Sets one of this run's ids apart from the same id in another run.
    pub fn key(&self, id: &str) -> String {
        format!("{id} {}", self.pid)
    }

    /// The control connection, made anew if someone has detached it.
    pub async fn client(&self) -> Result<TmuxClient, TmuxError> {
        let mut client = self.client.lock().await;
        if !client.is_connected() {
            // Asking first keeps a second control client away from a later server.
            let ask = Command::new(["display-message", "-p", "#{pid}"]);
            if self.home.plain.run(&[ask]).await? != self.pid {
                return Err(TmuxError::NoServer("the server has ended".into()));
            }
            self.home.clear_hidden().await?;
            *client = self.home.connect().await?.0;
        }
        Ok(client.clone())
    }
}
