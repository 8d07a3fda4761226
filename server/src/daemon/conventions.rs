//! What a daemon and its clients agree on: files, methods and times.

use std::path::PathBuf;
use std::time::Duration;

use ttydrive::backend::Environment;
use ttydrive::{Driver, Error, ErrorKind, Step, folders, hint};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The methods that are about the daemon itself. Every version answers them.
pub const STATUS: &str = "daemon.status";
pub const STOP: &str = "daemon.stop";

pub const SOCKET: &str = "daemon.sock";
/// Held by the daemon for as long as it lives.
pub const LIFE_LOCK: &str = "daemon.lock";
pub const LOG: &str = "daemon.log";
/// How long a daemon may take to close its sessions and go, or to take up those of the last.
pub const CHANGEOVER: Duration = Duration::from_secs(20);

pub fn failure(action: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(
        ErrorKind::Daemon,
        format!("cannot {action}: {cause}"),
        hint!["run ", Step::command("doctor").in_full(), ", then try again"],
    )
}

/// The runtime folder that 0.1.0 used for someone with these `variables`, if it is another and is
/// still there.
pub fn former_runtime(variables: &Environment) -> Option<PathBuf> {
    let usual = || format!("/run/user/{}", rustix::process::geteuid().as_raw()).into();
    let former =
        folders::path_in(variables, "XDG_RUNTIME_DIR").unwrap_or_else(usual).join("ttydrive");
    let is_used = || former.join(SOCKET).exists() || Driver::has_state_in(&former);
    (folders::chosen().is_none() && folders::is_ours(&former) && is_used()).then_some(former)
}
