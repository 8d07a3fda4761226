use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ttydrive::backend::{Socket, Target};
use ttydrive::{Error, Result, Status};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;

/// Drive a tmux pane that is open already, as the session -s
///
/// Nothing changes for the person who uses it, and `close` only lets go.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Adopt {
    #[command(flatten)]
    pub server: Server,
    /// The pane, such as work:1.0 or %3; `ls` with the same socket lists them
    pub target: String,
    /// Close a session of the same name first
    #[arg(long)]
    #[serde(default)]
    pub replace: bool,
}

// A tmux server that the caller names. Clap would take a doc comment here for the verb's own.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Server {
    /// The path of a tmux server's socket, as for `tmux -S`
    #[arg(long, value_name = "PATH")]
    pub socket: Option<PathBuf>,
    /// The name of a tmux server's socket, as for `tmux -L`; the usual one is `default`
    #[arg(long, value_name = "NAME", conflicts_with = "socket")]
    pub socket_name: Option<String>,
}

impl Server {
    /// Turns a name into a path, because it depends on the caller's `TMUX_TMPDIR`.
    pub fn prepare(&mut self, caller: &Caller) -> Result<()> {
        if let Some(name) = self.socket_name.take() {
            let folder = std::env::var_os("TMUX_TMPDIR")
                .filter(|it| !it.is_empty())
                .unwrap_or("/tmp".into());
            let user = rustix::process::getuid().as_raw();
            self.socket = Some(PathBuf::from(folder).join(format!("tmux-{user}/{name}")));
        }
        self.socket.as_mut().map_or(Ok(()), |path| caller.resolve(path))
    }

    pub fn socket(self) -> Option<Socket> {
        self.socket.map(Socket::Path).or(self.socket_name.map(Socket::Name))
    }
}

impl Operation for Adopt {
    const NAME: &str = "adopt";
    const EXAMPLE: &str = "ttydrive adopt -s editor --socket-name default work:1.0";
    type Output = Status;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.server.prepare(caller)
    }

    async fn run(self, call: Call) -> Result<Status> {
        let socket = self.server.socket().ok_or_else(|| {
            Error::usage(
                "no tmux server was named",
                "give --socket PATH or --socket-name NAME; none is assumed",
            )
        })?;
        let target = Target { socket, pane: self.target };
        Ok(call.host.driver.adopt(call.name(), &target, self.replace).await?.status().await)
    }
}
