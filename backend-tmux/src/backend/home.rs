//! The folder that holds our tmux server's socket and its panes' files. It outlasts each run of the
//! server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;
use tokio::time::Instant;
use ttydrive_core::backend::Environment;
use ttydrive_core::os::files;
use ttydrive_core::os::process::{Family, Services, is_alive, scratch_folder};
use ttydrive_core::{Error, Result};

use super::pane_folder::Claims;

/// How long a process that we started may take to get going.
pub const START_TIMEOUT: Duration = Duration::from_secs(10);
/// A server gives no sign that it has begun or ceased to listen, so it is tried this often.
const RETRY: Duration = Duration::from_millis(1);

/// What tmux needs of this process's environment, and a person needs in a window of their own.
const INHERITED: &[&str] =
    &["PATH", "HOME", "USER", "SHELL", "LANG", "LC_ALL", "LC_CTYPE", "LD_LIBRARY_PATH", "LOCPATH"];

pub struct ServerHome {
    pub folder: PathBuf,
    /// The processes that end with the backend: all of them, unless the server is lasting.
    pub helpers: Family,
    pub claims: Claims,
    scratch: Option<TempDir>,
}

impl ServerHome {
    pub fn new(lasting: Option<&Path>) -> Result<Self> {
        let (folder, scratch) = match lasting {
            Some(folder) => {
                let absolute = std::path::absolute(folder);
                (absolute.map_err(|cause| Error::file("find", folder, cause))?, None)
            }
            None => scratch_folder().map(|scratch| (scratch.path().to_owned(), Some(scratch)))?,
        };
        let socket = socket_in(&folder);
        if std::os::unix::net::SocketAddr::from_pathname(&socket).is_err() {
            return Err(Error::backend(
                format!("{} is too long a path for a socket", socket.display()),
                "set TTYDRIVE_DIR or TMPDIR to a shorter path",
            ));
        }
        Ok(Self { folder, helpers: Family::watched()?, claims: Claims::default(), scratch })
    }

    pub fn is_lasting(&self) -> bool {
        self.scratch.is_none()
    }

    /// Holds one folder for each wrapped pane.
    pub fn panes(&self) -> PathBuf {
        self.folder.join("panes")
    }

    /// A family for a new pane's program.
    pub fn new_family(&self, services: Services) -> Result<Family> {
        match self.is_lasting() {
            true => Ok(Family::lasting_with(services)),
            false => Family::watched_with(services),
        }
    }

    /// Notes the server that has just begun to listen, unless it is to outlive us.
    pub async fn note_server(&self) {
        let Ok(socket) = tokio::net::UnixStream::connect(socket_in(&self.folder)).await else {
            return;
        };
        let server = socket.peer_cred().ok().and_then(|peer| peer.pid());
        server
            .filter(|_| !self.is_lasting())
            .inspect(|pid| self.helpers.add_helper(pid.cast_unsigned()));
    }

    pub fn environment(&self, ends_with_us: bool) -> Environment {
        let value = |name: &&str| Some((name.into(), std::env::var_os(name)?));
        let marker = ends_with_us.then(|| (Family::VARIABLE.into(), self.helpers.marker().into()));
        INHERITED.iter().filter_map(value).chain(marker).collect()
    }
}

impl Drop for ServerHome {
    fn drop(&mut self) {
        let (helpers, scratch) = (self.helpers.clone(), self.scratch.take());
        // If no thread can be had, the watchdog does this when the process ends.
        _ = std::thread::Builder::new().spawn(move || {
            helpers.end_blocking();
            drop(scratch);
        });
    }
}

pub fn socket_in(folder: &Path) -> PathBuf {
    folder.join("tmux.sock")
}

fn is_listening(folder: &Path) -> bool {
    std::os::unix::net::UnixStream::connect(socket_in(folder)).is_ok()
}

/// Waits until a server listens in `folder`. Gives up at [`START_TIMEOUT`], or once `may` says that
/// none can start any more.
pub async fn comes_to_listen(folder: &Path, may: impl Fn() -> bool) -> bool {
    let deadline = Instant::now() + START_TIMEOUT;
    while !is_listening(folder) {
        if Instant::now() > deadline || !may() {
            return false;
        }
        tokio::time::sleep(RETRY).await;
    }
    true
}

/// Removes the socket of a server that is ending. It first waits for the server to stop listening,
/// or [`has_server`] would take it for one whose socket was deleted by accident.
pub async fn remove_socket(folder: &Path) {
    let deadline = Instant::now() + START_TIMEOUT;
    while is_listening(folder) && Instant::now() < deadline {
        tokio::time::sleep(RETRY).await;
    }
    _ = std::fs::remove_file(socket_in(folder));
}

/// Whether a server can be reached in `folder`. One whose socket was deleted makes it again.
pub async fn has_server(folder: &Path) -> bool {
    if is_listening(folder) {
        return true;
    }
    #[cfg(target_os = "linux")]
    let server = ttydrive_core::os::process::listener_at(&socket_in(folder));
    #[cfg(not(target_os = "linux"))]
    let server: Option<u32> = None;
    let Some(server) = server else { return false };
    let tell = |pid| kill_process(pid, Signal::USR1).is_ok();
    files::private_folder(folder).is_ok()
        && Pid::from_raw(server.cast_signed()).is_some_and(tell)
        && comes_to_listen(folder, || is_alive(server)).await
}
