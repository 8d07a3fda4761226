//! Tells a daemon that is at work on a long call from one that will never answer.

use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use rustix::net::{AddressFamily, SocketAddrUnix, SocketType};
use ttydrive::{Error, ErrorKind, Result, Step, hint};

use super::conventions::STATUS;

/// How long a daemon that is not stopped may take over what costs it nothing.
pub const SILENCE: Duration = Duration::from_secs(5);
/// How often it is checked on once a call's time is up.
pub const RECHECK: Duration = Duration::from_secs(2);

pub fn socket() -> io::Result<OwnedFd> {
    #[cfg(target_os = "linux")]
    let flags = rustix::net::SocketFlags::CLOEXEC;
    #[cfg(not(target_os = "linux"))]
    let flags = rustix::net::SocketFlags::empty();
    let socket = rustix::net::socket_with(AddressFamily::UNIX, SocketType::STREAM, flags, None)?;
    #[cfg(not(target_os = "linux"))]
    rustix::io::fcntl_setfd(&socket, rustix::io::FdFlags::CLOEXEC)?;
    Ok(socket)
}

/// Connects so that neither this nor a write waits for ever on a daemon that takes nothing in.
pub fn connect(address: &SocketAddrUnix) -> io::Result<UnixStream> {
    let socket = socket()?;
    set_socket_timeout(&socket, Timeout::Send, Some(SILENCE))?;
    rustix::io::retry_on_intr(|| rustix::net::connect(&socket, address))?;
    Ok(socket.into())
}

/// The process at the other end of `stream`, if it is this user's and the system tells.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn daemon_at(stream: &UnixStream) -> Option<u32> {
    #[cfg(target_os = "linux")]
    {
        let peer = ttydrive_core::os::process::peer_of(stream)?;
        (peer.pid > 0 && peer.uid == rustix::process::geteuid().as_raw()).then_some(peer.pid as u32)
    }
    #[cfg(not(target_os = "linux"))]
    None
}

/// The daemon behind a connection.
#[derive(Clone)]
pub struct Peer {
    pub pid: Option<u32>,
    socket: Option<PathBuf>,
}

impl Peer {
    pub fn of(stream: &UnixStream) -> Self {
        let socket = stream.peer_addr().ok().and_then(|it| Some(it.as_pathname()?.to_owned()));
        Self { pid: daemon_at(stream), socket }
    }

    /// Fails if it is stopped, or does not answer a question that takes no time.
    pub fn check(&self) -> Result<()> {
        let ask = |socket: &PathBuf| {
            let mut stream = connect(&SocketAddrUnix::new(socket)?)?;
            stream.set_read_timeout(Some(SILENCE))?;
            writeln!(stream, r#"{{"id":1,"method":"{STATUS}"}}"#)?;
            stream.read(&mut [0])
        };
        let is_silent = || self.socket.as_ref().is_some_and(|it| ask(it).is_err_and(is_timeout));
        if self.is_stopped() || is_silent() { Err(self.silent()) } else { Ok(()) }
    }

    pub fn is_stopped(&self) -> bool {
        self.pid.is_some_and(ttydrive_core::os::process::is_stopped)
    }

    pub fn silent(&self) -> Error {
        let (cause, hint) = match self.pid.filter(|_| self.is_stopped()) {
            Some(pid) => ("has been stopped by a signal", format!("run `kill -CONT {pid}`")),
            None => ("does not answer", "try again".to_owned()),
        };
        Error::new(
            ErrorKind::Daemon,
            format!("the daemon {cause}, so the call was cancelled; it may have begun"),
            hint![
                format!("{hint}, or end it and its sessions with "),
                Step::command("daemon stop --force").in_full()
            ],
        )
    }
}

pub fn is_timeout(error: io::Error) -> bool {
    error.kind() == io::ErrorKind::WouldBlock
}
