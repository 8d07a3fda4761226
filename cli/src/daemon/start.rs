//! Starting and stopping the daemon, from a client's side.

use std::io::Read;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use ttydrive::{ErrorKind, Result};

use super::control::{STOP, Stopped};
use super::liveness::Peer;
use super::protocol::Outgoing;
use super::{CHANGEOVER, Client, LIFE_LOCK, LOG, doorbell, failure, take_lock};
use crate::folders;

/// Where the daemon finds its own helpers, such as `grep`.
const SYSTEM_PATH: &str = "/usr/bin:/bin:/usr/local/bin";

/// Starts a daemon for the runtime `folder`, and returns when it listens.
pub fn start(folder: &Path) -> Result<()> {
    let failed = |cause| failure("start the daemon", cause);
    let log = std::fs::File::create(folder.join(LOG)).map_err(failed)?;
    let (mut report, reporter) = UnixStream::pair().map_err(failed)?;
    // Some systems keep every program elsewhere, and only this caller can say where.
    let path = [SYSTEM_PATH.into(), std::env::var_os("PATH").unwrap_or("/sbin".into())];
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command
        .args(["daemon", "serve", "--json"])
        .env_clear()
        .env("PATH", path.join(":".as_ref()))
        .env("TMPDIR", folder)
        .envs(folders::chosen().map(|chosen| ("TTYDRIVE_DIR", chosen)))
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

/// Stops the daemon, and returns when it has gone. With `force`, it need not be answering.
pub fn stop(force: bool) -> Result<Value> {
    let folder = folders::runtime()?;
    let peer = (Client::at_socket().ok().flatten().map(|client| client.peer()))
        .or_else(|| doorbell::ring(&folder).as_ref().map(Peer::of));
    let pid = peer.and_then(|peer| Pid::from_raw(peer.pid?.cast_signed())).filter(|_| force);
    pid.map(|pid| kill_process(pid, Signal::CONT));
    let ask = || {
        let Some(mut client) = Client::if_running()? else { return Ok(None) };
        let stopped =
            client.exchange(&Outgoing::new(STOP, json!({ "force": force }), None, false))?;
        client.await_exit();
        Ok(Some(stopped.unwrap_or(json!(Stopped::without_report()))))
    };
    let stopped = match (ask(), pid) {
        (Err(ttydrive::Error { kind: ErrorKind::Daemon, .. }), Some(pid)) => {
            // Its watchdog then ends the sessions.
            _ = kill_process(pid, Signal::KILL);
            Some(json!(Stopped::without_report()))
        }
        (asked, _) => asked?,
    };
    // One that someone else is stopping has no socket any more, but may still be closing sessions.
    let (lock, started) = (folder.join(LIFE_LOCK), std::time::Instant::now());
    while lock.exists() && Client::at_socket()?.is_none() {
        match take_lock(&lock, CHANGEOVER / 400) {
            Err(_) if started.elapsed() < CHANGEOVER => {}
            locked => return locked.map(|_| stopped.unwrap_or(json!(Stopped::default()))),
        }
    }
    Ok(stopped.unwrap_or(json!(Stopped::default())))
}
