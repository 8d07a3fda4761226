//! Which process serves which Unix socket. Only Linux tells.

use std::io;
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::table;

/// The inode and the name of each socket that listens, of those in a `net/unix` file.
fn listening(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    const ACCEPTS_CONNECTIONS: &str = "00010000";
    listing.lines().filter_map(|line| {
        let mut fields = line.splitn(7, ' ');
        fields.nth(3).filter(|flags| *flags == ACCEPTS_CONNECTIONS)?;
        fields.last()?.trim_start().split_once(' ')
    })
}

/// The inodes of the sockets that `pid` has open.
fn held_by(pid: u32) -> io::Result<Vec<String>> {
    let inode = |file: PathBuf| {
        Some(file.to_str()?.strip_prefix("socket:[")?.strip_suffix(']')?.to_owned())
    };
    Ok(table::open_files(pid)?.filter_map(inode).collect())
}

/// The name of a socket on which `pid` listens.
pub(super) fn served_by(pid: u32) -> io::Result<Option<String>> {
    let held = held_by(pid)?;
    if held.is_empty() {
        return Ok(None);
    }
    let listing = table::read(&format!("/proc/{pid}/net/unix"))?;
    let mut own = listening(&listing).filter(|(inode, _)| held.iter().any(|it| it == inode));
    Ok(own.next().map(|(_, name)| name.replace(char::is_control, "?")))
}

/// This user's process that listens on a socket which was made at `path`, even if that file is gone.
pub fn listener_at(path: &Path) -> Option<u32> {
    let listing = table::read("/proc/self/net/unix").ok()?;
    let made_there: Vec<_> = listening(&listing).filter(|it| Path::new(it.1) == path).collect();
    if made_there.is_empty() {
        return None;
    }
    // In another mount namespace, the same path is another place.
    let identity = |process: &str| {
        let namespace = std::fs::read_link(format!("/proc/{process}/ns/mnt")).ok()?;
        Some((std::fs::metadata(format!("/proc/{process}")).ok()?.uid(), namespace))
    };
    let own = identity("self")?;
    let has_one = |held: Vec<String>| made_there.iter().any(|it| held.iter().any(|id| id == it.0));
    table::numbered("/proc")
        .filter(|pid| identity(&pid.to_string()).as_ref() == Some(&own))
        .find(|pid| held_by(*pid).is_ok_and(has_one))
}

/// Who made the far end of a local `socket`. A process in another namespace has the id 0, which
/// rustix's function for this takes for impossible.
pub fn peer_of(socket: impl AsFd) -> Option<libc::ucred> {
    let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
    let mut length = size_of_val(&peer) as libc::socklen_t;
    // SAFETY: the call writes at most `length` bytes to `peer`, which has that many.
    let result = unsafe {
        let (socket, peer) = (socket.as_fd().as_raw_fd(), (&raw mut peer).cast());
        libc::getsockopt(socket, libc::SOL_SOCKET, libc::SO_PEERCRED, peer, &mut length)
    };
    (result == 0).then_some(peer)
}
