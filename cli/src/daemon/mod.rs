//! The process that keeps sessions alive between commands, and the way to it.

mod address;
mod caller;
mod client;
mod connection;
mod control;
mod doorbell;
mod lease;
mod liveness;
pub mod protocol;
mod server;
mod start;

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

pub use client::{AsyncClient, Client};
pub use control::{DaemonStatus, STATUS, Stopped};
pub use server::serve;
pub use start::stop;
use ttydrive::{Error, ErrorKind, Result};

pub const SOCKET: &str = "daemon.sock";
/// Held by the daemon for as long as it lives.
const LIFE_LOCK: &str = "daemon.lock";
const LOG: &str = "daemon.log";
/// How long a daemon may take to close its sessions and go, or to take up those of the last.
const CHANGEOVER: Duration = Duration::from_secs(20);

fn failure(action: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Daemon,
        format!("cannot {action}: {cause}"),
        "run `ttydrive doctor`, then try again",
    )
}

/// Waits until the lock file at `path` is ours, for no longer than `patience`.
fn take_lock(path: &Path, patience: Duration) -> Result<File> {
    let failed = |cause| failure(&format!("lock {}", path.display()), cause);
    let (file, started) = (File::create(path).map_err(failed)?, Instant::now());
    // A wait for a lock can have no time limit, so it is tried again and again.
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
            Err(_) if started.elapsed() >= patience => {
                return Err(failed(std::io::Error::other("another ttydrive keeps holding it")));
            }
            Err(_) => std::thread::sleep(started.elapsed() / 16 + Duration::from_micros(200)),
        }
    }
}
