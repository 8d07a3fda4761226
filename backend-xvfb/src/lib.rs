//! The xterm backend of ttydrive: real key events in, real pixels out.
//!
//! The program runs on the embedded PTY backend. Its output is also relayed to an xterm on a
//! private Xvfb display, and what xterm sends back (keys, mouse reports, answers to queries)
//! becomes the program's input.
//!
//! Linux only. It needs the Debian packages `xvfb`, `xterm`, `fontconfig` and `fonts-dejavu-core`,
//! and `fonts-unifont` for the scripts that DejaVu lacks.

mod answers;
mod control;
mod devices;
mod display;
mod filter;
mod fonts;
mod host;
mod keymap;
mod layout;
mod link;
mod policy;
mod relay;
mod resources;
mod server;
mod start;
mod xterm;

use std::fmt::Display;
use std::path::PathBuf;
use std::time::Duration;

use async_trait::async_trait;
use ttydrive_core::backend::{Capabilities, Connection, SpawnSpec, TerminalBackend};
use ttydrive_core::{Error, Result};

/// Shows each program in an xterm on a display of its own. Its sessions end with this process.
///
/// Each field is a path, or a name to look for in the caller's `PATH`.
#[derive(Clone, Debug)]
pub struct XvfbBackend {
    /// The X server.
    pub xvfb: PathBuf,
    /// The terminal.
    pub xterm: PathBuf,
    /// Fontconfig's program that lists the installed fonts.
    pub fc_list: PathBuf,
}

impl Default for XvfbBackend {
    fn default() -> Self {
        Self { xvfb: "Xvfb".into(), xterm: "xterm".into(), fc_list: "fc-list".into() }
    }
}

#[async_trait]
impl TerminalBackend for XvfbBackend {
    fn name(&self) -> &'static str {
        "xvfb"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities { answers_queries: true, real_pixels: true, ..<_>::default() }
    }

    async fn spawn(&self, spec: SpawnSpec) -> Result<Connection> {
        control::connect(self, spec).await
    }
}

/// How long Xvfb or xterm may make no progress before it counts as lost.
const STALL: Duration = Duration::from_secs(20);

/// The error for a display or terminal that can no longer be used.
fn lost(what: impl Display) -> Error {
    Error::backend(what.to_string(), "close the session and open a new one")
}

/// Awaits one `step` that depends on `program`, for no longer than [`STALL`].
async fn unless_stalled<T>(program: &str, step: impl Future<Output = T>) -> Result<T> {
    let silent = |_| lost(format!("{program} has not responded for {} s", STALL.as_secs()));
    tokio::time::timeout(STALL, step).await.map_err(silent)
}

/// Runs `calls`, which block until the X server has replied, away from the runtime's threads.
async fn on_server<T: Send + 'static>(
    calls: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    unless_stalled("Xvfb", tokio::task::spawn_blocking(calls)).await?.map_err(lost)?
}

/// The error for a failed request to the X server.
fn server_failed(cause: impl Display) -> Error {
    lost(format!("a request to Xvfb failed: {cause}"))
}
