//! A way to a daemon whose folder has been deleted: a socket that has a name but no file.
//!
//! Any user can connect to such a socket, or take its name, so nothing is said over it. The daemon
//! answers a connection by making its real socket again and hanging up. Only Linux has them.

use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

use rustix::net::SocketAddrUnix;

use super::liveness;

#[cfg(target_os = "linux")]
fn address(folder: &Path) -> Option<SocketAddrUnix> {
    use std::os::unix::fs::MetadataExt;

    // In another mount namespace, the same path is another folder. Where `/proc` is hidden, only the
    // device can tell.
    let namespace = std::fs::read_link("/proc/self/ns/mnt").unwrap_or_default();
    let place = format!("{folder:?} {namespace:?} {}", folder.metadata().ok()?.dev());
    let place = ttydrive::folders::fnv(place.as_bytes());
    let name = format!("ttydrive-{}-{place:016x}", rustix::process::geteuid().as_raw());
    SocketAddrUnix::new_abstract_name(name.as_bytes()).ok()
}

#[cfg(not(target_os = "linux"))]
fn address(_: &Path) -> Option<SocketAddrUnix> {
    None
}

/// Puts up the doorbell of the daemon in `folder`.
pub fn install(folder: &Path) -> io::Result<tokio::net::UnixListener> {
    let socket = liveness::socket()?;
    rustix::net::bind(&socket, &address(folder).ok_or(io::ErrorKind::Unsupported)?)?;
    rustix::net::listen(&socket, -1)?;
    let listener = UnixListener::from(socket);
    listener.set_nonblocking(true)?;
    tokio::net::UnixListener::from_std(listener)
}

/// Rings at this user's daemon in `folder`, if there is one. It has answered when the result closes.
pub fn ring(folder: &Path) -> Option<UnixStream> {
    liveness::connect(&address(folder)?).ok().filter(|bell| liveness::daemon_at(bell).is_some())
}
