//! The backend's own tmux server, and the one control connection to it.

use std::path::PathBuf;
use std::sync::Arc;

use tokio::sync::Mutex;
use ttydrive_core::backend::Socket;
use ttydrive_core::limits::SCROLLBACK_LINES;
use ttydrive_core::os::files;
use ttydrive_core::os::process::{Family, Settings, random_hex};
use ttydrive_core::{Color, Error, Palette, Result};

use super::home::{ServerHome, comes_to_listen, has_server, remove_socket, socket_in};
use super::launch::TERM;
use crate::client::{Command, SystemExecutor, TmuxClient, TmuxError, present, to_line};

/// The start of the name of the hidden session that the control connection is attached to. No name
/// that a user gives can start so.
pub const HIDDEN: &str = "~ttydrive";

/// One run of the server. The next run gives the same ids to other panes.
pub struct Server {
    pub home: Arc<ServerHome>,
    /// The tmux executable.
    pub program: PathBuf,
    /// Starts a process for each call.
    pub plain: TmuxClient,
    pid: String,
    client: Mutex<TmuxClient>,
}

impl Server {
    /// Connects to the server in `home`. If there is none, `program` is started.
    pub async fn open(home: Arc<ServerHome>, program: Result<PathBuf>) -> Result<Self> {
        let (socket, mut is_up) = (socket_in(&home.folder), has_server(&home.folder).await);
        let socket = Socket::Path(socket);
        let running = TmuxClient::new(socket.clone()).find_server().await;
        // A client of another version may be turned away.
        let own = running.and_then(|pid| std::fs::read_link(format!("/proc/{pid}/exe")).ok());
        let program = own.filter(|path| path.is_file()).map_or(program, Ok)?;
        let mut plain = TmuxClient::with_executor(socket, Arc::new(SystemExecutor::new(&program)));
        plain.find_server().await;
        plain.check_not_stopped()?;
        let client = Mutex::new(plain.clone());
        let mut server = Self { home, program, plain, pid: String::new(), client };
        if is_up {
            server.clear_hidden().await?;
        }
        let mut attempts = 0;
        let (client, pid) = loop {
            if !is_up {
                server.start().await?;
                server.plain.find_server().await;
            }
            attempts += 1;
            match server.connect().await {
                // A server with no sessions may have been on its way out.
                Err(TmuxError::Disconnected) if attempts < 3 => {}
                connected => break connected?,
            }
            is_up = has_server(&server.home.folder).await;
        };
        Ok(Self { pid, client: Mutex::new(client), ..server })
    }

    /// What its panes inherit, if the system tells.
    pub fn settings(&self) -> Option<Settings> {
        Settings::of(self.pid.trim().parse().ok()?)
    }

    /// A key for the tmux id `id` that differs between runs of the server, which reuse their ids.
    pub fn key(&self, id: &str) -> String {
        format!("{id} {}", self.pid)
    }

    /// The control connection, made anew if someone has detached it.
    pub async fn client(&self) -> Result<TmuxClient, TmuxError> {
        let mut client = self.client.lock().await;
        if !client.is_connected() {
            // Check that it is still the same server, so that no second control client attaches to
            // a later one.
            let ask = [Command::new(["display-message", "-p", "#{pid}"])];
            if !has_server(&self.home.folder).await || self.plain.run(&ask).await? != self.pid {
                return Err(TmuxError::NoServer("the server has ended".into()));
            }
            self.clear_hidden().await?;
            *client = self.connect().await?.0;
        }
        Ok(client.clone())
    }

    /// Sets the colours that the programs in `window` are told when they ask.
    pub async fn set_palette(&self, window: &str, palette: &Palette) -> Result<(), TmuxError> {
        let set = Command::new([
            "set-option",
            "-w",
            "-t",
            window,
            "window-style",
            &window_style(palette),
        ]);
        self.client().await?.run(&[set]).await.map(drop)
    }

    /// Ends the server, and removes its socket, which tmux leaves behind.
    pub async fn stop(&self) -> Result<()> {
        present(self.plain.run(&[Command::new(["kill-server"])]).await)?;
        remove_socket(&self.home.folder).await;
        Ok(())
    }

    /// Starts the server as our child, which lets the readiness probe look into its descendants.
    async fn start(&self) -> Result<()> {
        files::private_folder(&self.home.folder)?;
        self.plain.serve(self.home.environment(!self.home.is_lasting())).await?;
        if comes_to_listen(&self.home.folder, || true).await {
            self.home.note_server().await;
            return Ok(());
        }
        let message = format!("{} started no server", self.program.display());
        Err(Error::backend(message, "check that it runs, and has a UTF-8 locale"))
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
        let helper = format!("{}={}", Family::VARIABLE, self.home.helpers.marker());
        let attach =
            [
                Command::new(["new-session", "-E", "-f", "no-output,ignore-size", "-s", &name])
                    .args(["-e", &helper, "/bin/sh", "-c", "while read -r _; do :; done"]),
                Command::new(["set-option", "-t", &name, "detach-on-destroy", "on"]),
                Command::new(["set-option", "-t", &name, "status", "off"]),
            ];
        let (client, _) = self.plain.connect(&attach, Some(self.home.environment(true))).await?;
        let options = [
            ("exit-empty", "on"),
            ("default-terminal", *TERM),
            // A full history loses a tenth of its lines at once.
            ("history-limit", &(SCROLLBACK_LINES * 10 / 9 + 1).to_string()),
            // These are the colours that a program is told when it asks.
            ("window-style", &window_style(&Palette::default())),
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

fn window_style(palette: &Palette) -> String {
    let hex = |[red, green, blue]: [u8; 3]| Color::Rgb(red, green, blue);
    format!("fg={},bg={}", hex(palette.foreground), hex(palette.background))
}

/// The hook that closes a pane whose process has ended.
///
/// Commands inside a hook fire no notifications, which makes `kill-pane` unsafe there: on a
/// window's last pane tmux reads the window after freeing it, and after a split our hook that keeps
/// the size does not run. `run-shell -b` gets out of the hook, but queues behind some client, which
/// may be busy or leaving. So the usual case, a window with one pane in one session, is unlinked
/// instead.
fn close_dead_pane() -> String {
    // A hook whose pane has gone runs on some other pane, hence both checks for death.
    let is_alone = "#{&&:#{pane_dead},#{==:#{window_panes} #{window_linked},1 0}}";
    // `##` puts off a format until the command has left the hook.
    let is_still_dead = "##{&&:##{pane_dead},##{==:##{pane_id},#{hook_pane}}}";
    let kill = format!("if -F -t #{{hook_pane}} '{is_still_dead}' 'kill-pane -t #{{hook_pane}}'");
    let kill_later = to_line(&[Command::new(["run-shell", "-bC", &kill])]);
    to_line(&[Command::new(["if-shell", "-F", is_alone, "unlink-window -k", &kill_later])])
}
