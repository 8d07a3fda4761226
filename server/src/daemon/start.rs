//! Starting the daemon, from a client's side.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use ttydrive::{Result, folders};
use ttydrive_core::os::Sources;

use super::conventions::{CHANGEOVER, LOG, failure};

/// Where the daemon finds its own helpers, such as `grep`.
const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin";

/// Starts a daemon for the runtime `folder`, and returns when it listens.
pub fn start(folder: &Path) -> Result<()> {
    let failed = |cause| failure("start the daemon", cause);
    let log = std::fs::File::create(folder.join(LOG)).map_err(failed)?;
    let (mut report, reporter) = UnixStream::pair().map_err(failed)?;
    // Some systems keep every program elsewhere, and only this caller can say where.
    let path = [SYSTEM_PATH.into(), std::env::var_os("PATH").unwrap_or("/sbin".into())];
    let mut command = Command::new(ttydrive_core::os::process::own_executable().map_err(failed)?);
    command
        .args(["daemon", "serve", "--json"])
        .env_clear()
        .env("PATH", path.join(":".as_ref()))
        .env("TMPDIR", folder)
        .envs(folders::chosen().map(|chosen| ("TTYDRIVE_DIR", chosen)))
        .envs(std::env::var_os(Sources::VARIABLE).map(|view| (Sources::VARIABLE, view)))
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(OwnedFd::from(reporter))
        .stderr(log);
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    let mut daemon = command.spawn().map_err(failed)?;
    drop(command);
    // A caller that lives long must not collect zombies.
    _ = std::thread::Builder::new().spawn(move || daemon.wait());

    // It closes its output once it listens, or prints its error there.
    let mut complaint = Vec::new();
    _ = report.set_read_timeout(Some(CHANGEOVER * 2));
    let read = report.read_to_end(&mut complaint);
    read.map_err(|_| failure("start the daemon", "it has not begun to listen"))?;
    let complaint: Value = serde_json::from_slice(&complaint).unwrap_or_default();
    serde_json::from_value::<ttydrive::Error>(complaint["error"].clone()).map_or(Ok(()), Err)
}
