//! Stopping the daemon, from a client's side.

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use ttydrive::operation::read_result;
use ttydrive::{ErrorKind, Result, folders};

use super::conventions::{CHANGEOVER, LIFE_LOCK, STOP};
use super::doorbell;
use super::link::BlockingLink;
use super::liveness::Peer;
use super::lock::take_lock;
use super::outgoing::Outgoing;
use super::state::Stopped;

/// Stops the daemon, and returns when it has gone. With `force`, it need not be answering.
pub fn stop(force: bool) -> Result<Stopped> {
    let folder = folders::runtime()?;
    let peer = (BlockingLink::at_socket().ok().flatten().map(|client| client.peer()))
        .or_else(|| doorbell::ring(&folder).as_ref().map(Peer::of));
    let pid = peer.and_then(|peer| Pid::from_raw(peer.pid?.cast_signed())).filter(|_| force);
    pid.map(|pid| kill_process(pid, Signal::CONT));
    let ask = || {
        let Some(mut client) = BlockingLink::if_running()? else { return Ok(None) };
        let stopped =
            client.exchange_now(&Outgoing::new(STOP, json!({ "force": force }), None, false))?;
        client.await_exit();
        stopped.map_or(Ok(Stopped::without_report()), read_result).map(Some)
    };
    let stopped = match (ask(), pid) {
        (Err(ttydrive::Error { kind: ErrorKind::Daemon, .. }), Some(pid)) => {
            // Its watchdog then ends the sessions.
            _ = kill_process(pid, Signal::KILL);
            Some(Stopped::without_report())
        }
        (asked, _) => asked?,
    };
    // One that someone else is stopping has no socket any more, but may still be closing sessions.
    let (lock, started) = (folder.join(LIFE_LOCK), std::time::Instant::now());
    while lock.exists() && BlockingLink::at_socket()?.is_none() {
        match take_lock(&lock, CHANGEOVER / 400) {
            Err(_) if started.elapsed() < CHANGEOVER => {}
            locked => return locked.map(|_| stopped.unwrap_or_default()),
        }
    }
    Ok(stopped.unwrap_or_default())
}
