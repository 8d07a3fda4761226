//! The process that keeps sessions alive between commands, and the way to it.

mod client;
mod connection;
mod control;
pub mod protocol;
mod server;
mod start;

pub use client::Client;
pub use control::{DaemonStatus, STATUS, STOP, Stopped};
pub use server::serve;
use ttydrive::{Error, ErrorKind};

const SOCKET: &str = "daemon.sock";
/// Held by the daemon for as long as it lives.
const LIFE_LOCK: &str = "daemon.lock";
const LOG: &str = "daemon.log";

fn failure(action: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Daemon,
        format!("cannot {action}: {cause}"),
        "run `ttydrive doctor`, then try again",
    )
}

/// Waits until the lock file `name` in `folder` is ours.
fn take_lock(folder: &std::path::Path, name: &str) -> ttydrive::Result<std::fs::File> {
    let path = folder.join(name);
    let locked = std::fs::File::create(&path).and_then(|file| file.lock().map(|()| file));
    locked.map_err(|cause| failure(&format!("lock {}", path.display()), cause))
}
