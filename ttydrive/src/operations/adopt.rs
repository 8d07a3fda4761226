use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::backend::{Socket, Target};
use crate::operation::{Call, CallSite, Effects, Operation};
use crate::{Error, Result, Status, Step, hint};

/// Drive a tmux pane that is open already, as the session -s
///
/// Nothing changes for the person who uses it, and `close` only lets go.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Adopt {
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub server: TmuxServer,
    /// The pane, such as work:1.0 or %3; `ls` with the same socket lists them
    pub target: String,
    /// Close a session of the same name first
    #[arg(long)]
    #[serde(default)]
    pub replace: bool,
}

// Clap would take a plain doc comment here for the verb's own.
#[cfg_attr(doc, doc = "A tmux server that the caller names.")]
#[allow(missing_docs)]
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TmuxServer {
    /// The path of a tmux server's socket, as for `tmux -S`
    #[arg(long, value_name = "PATH")]
    pub socket: Option<PathBuf>,
    /// The name of a tmux server's socket, as for `tmux -L`; the usual one is `default`
    #[arg(long, value_name = "NAME", conflicts_with = "socket")]
    pub socket_name: Option<String>,
}

impl TmuxServer {
    /// Turns a name into a path, because it depends on the caller's `TMUX_TMPDIR`.
    pub fn prepare(&mut self, site: &CallSite) -> Result<()> {
        if let Some(name) = self.socket_name.take() {
            let folder = std::env::var_os("TMUX_TMPDIR")
                .filter(|it| !it.is_empty())
                .unwrap_or("/tmp".into());
            let user = rustix::process::getuid().as_raw();
            self.socket = Some(PathBuf::from(folder).join(format!("tmux-{user}/{name}")));
        }
        self.socket.as_mut().map_or(Ok(()), |path| site.resolve(path))
    }

    pub(super) fn socket(self) -> Option<Socket> {
        self.socket.map(Socket::Path).or(self.socket_name.map(Socket::Name))
    }
}

impl Operation for Adopt {
    const NAME: &str = "adopt";
    const EXAMPLE: &str = "ttydrive adopt -s editor --socket-name default work:1.0";
    const EFFECTS: Effects = Effects::OPENS;
    type Output = Status;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.server.prepare(site)
    }

    async fn run(self, call: Call<'_>) -> Result<Status> {
        let socket = self.server.socket().ok_or_else(|| {
            Error::usage(
                "no tmux server was named",
                hint![
                    "give ",
                    Step::option("socket"),
                    " or ",
                    Step::option("socket_name"),
                    "; none is assumed"
                ],
            )
        })?;
        let target = Target { socket, pane: self.target };
        Ok(call.driver()?.adopt(call.name(), &target, self.replace).await?.status().await)
    }
}
