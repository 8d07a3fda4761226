//! The daemon's place in its folder, which it takes again if a logout or a cleaner deletes that.

use std::fs::File;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::net::UnixListener;
use ttydrive::{Result, folders};

use super::conventions::{LIFE_LOCK, LOG, SOCKET, failure};
use super::lock::take_lock;

/// How long whoever deletes the folder is given to finish, and how often to look where nothing tells.
const SETTLE: Duration = Duration::from_secs(1);

pub struct Address {
    pub folder: PathBuf,
    held: Mutex<Held>,
}

#[derive(Default)]
struct Held {
    life_lock: Option<File>,
    /// systemd's cleaner of temporary files leaves a locked folder alone.
    folder_lock: Option<File>,
    /// Of our socket's file, which a successor's file of the same name does not share.
    socket: Option<Identity>,
    is_withdrawn: bool,
}

type Identity = (u64, u64);

fn identity(file: std::io::Result<std::fs::Metadata>) -> Option<Identity> {
    file.ok().map(|it| (it.dev(), it.ino()))
}

impl Address {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, held: Mutex::default() }
    }

    pub fn socket(&self) -> PathBuf {
        self.folder.join(SOCKET)
    }

    /// Makes the folder ours, once any daemon that has it is gone.
    pub fn lock(&self, patience: Duration) -> Result<()> {
        let path = folders::runtime()?.join(LIFE_LOCK);
        let mut held = self.held.lock();
        let ours = held.life_lock.as_ref().and_then(|file| identity(file.metadata()));
        if ours.is_none() || ours != identity(path.metadata()) {
            held.life_lock = Some(take_lock(&path, patience)?);
            held.folder_lock =
                File::open(&self.folder).ok().filter(|it| it.try_lock_shared().is_ok());
        }
        Ok(())
    }

    /// Whether callers find this daemon, or are no longer meant to.
    pub fn is_in_order(&self) -> bool {
        let held = self.held.lock();
        held.is_withdrawn || self.is_ours(&held)
    }

    fn is_ours(&self, held: &Held) -> bool {
        held.socket.is_some() && held.socket == identity(self.socket().metadata())
    }

    /// Makes the socket. It fails if another daemon has taken the folder.
    pub fn bind(&self) -> Result<UnixListener> {
        self.lock(Duration::ZERO)?;
        let mut held = self.held.lock();
        if held.is_withdrawn {
            return Err(failure("listen for commands", "the daemon is stopping"));
        }
        // The life lock shows that any socket here is a dead daemon's.
        _ = std::fs::remove_file(self.socket());
        let listener = UnixListener::bind(self.socket());
        let listener = listener.map_err(|cause| failure("listen for commands", cause))?;
        if held.socket.is_some() {
            let log = File::options().create(true).append(true).open(self.folder.join(LOG));
            _ = log.map(rustix::stdio::dup2_stderr);
        }
        held.socket = identity(self.socket().metadata());
        Ok(listener)
    }

    /// Removes the socket for good, unless it is another daemon's by now.
    pub fn withdraw(&self) {
        let mut held = self.held.lock();
        if !std::mem::replace(&mut held.is_withdrawn, true) && self.is_ours(&held) {
            _ = std::fs::remove_file(self.socket());
        }
    }

    /// Returns a moment after the socket has gone.
    pub async fn lost(&self) {
        loop {
            // The watch begins before the look, so that no deletion falls between the two.
            let deletion = deletion_in(&self.folder);
            if self.is_in_order() {
                deletion.await;
            }
            tokio::time::sleep(SETTLE).await;
            if !self.is_in_order() {
                return;
            }
        }
    }
}

/// Completes when `folder` or something in it is deleted or moved, or at once if it cannot be watched.
#[cfg(target_os = "linux")]
fn deletion_in(folder: &Path) -> impl Future<Output = ()> + use<> {
    use rustix::fs::inotify::{CreateFlags, WatchFlags, add_watch, init};
    use tokio::io::Interest;
    use tokio::io::unix::AsyncFd;

    let watch = || {
        let events = init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)?;
        let gone = WatchFlags::DELETE | WatchFlags::MOVED_FROM;
        add_watch(&events, folder, gone | WatchFlags::DELETE_SELF | WatchFlags::MOVE_SELF)?;
        // SAFETY: the descriptor is owned by the `AsyncFd`, and nothing replaces or closes it.
        unsafe { AsyncFd::register_with_interest(events, Interest::READABLE) }
            .map_err(std::io::Error::from)
    };
    let watch = watch();
    async move {
        if let Ok(events) = watch {
            _ = events.readable().await;
        }
    }
}

#[cfg(not(target_os = "linux"))]
async fn deletion_in(_: &Path) {}
