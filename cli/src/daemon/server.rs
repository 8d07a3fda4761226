//! The daemon's life: taking its socket, serving, and going away.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit, setrlimit};
use tokio::net::UnixListener;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, watch};
use ttydrive::patterns::Patterns;
use ttydrive::{Driver, Result};

use super::{LIFE_LOCK, SOCKET, connection, failure};
use crate::folders;
use crate::host::{self, Host};

/// How long the daemon stays with no session and no caller.
const IDLE: Duration = Duration::from_secs(60);
/// Enough for a thousand sessions, and low enough for the programs that inherit it.
const OPEN_FILES: u64 = 8192;

pub struct Daemon {
    pub host: Arc<Host>,
    pub socket: PathBuf,
    pub started: Instant,
    /// Set once it takes no more requests.
    pub retiring: watch::Sender<bool>,
    /// Lets it exit, once whoever stopped it has been answered.
    pub dismissed: Notify,
    /// Told whenever a connection ends.
    pub left: Notify,
}

impl Daemon {
    pub fn new(host: Arc<Host>, socket: PathBuf) -> Self {
        let (retiring, dismissed, left) = Default::default();
        Self { host, socket, started: Instant::now(), retiring, dismissed, left }
    }

    /// Stops taking requests, and closes the sessions that would not survive.
    pub async fn retire(&self) -> Vec<String> {
        if !self.retiring.send_replace(true) {
            _ = std::fs::remove_file(&self.socket);
        }
        let closed = self.host.driver.retire().await.unwrap_or_default();
        if let Err(error) = crate::verbs::record::finish_all(&self.host).await {
            eprintln!("{error}");
        }
        closed
    }

    async fn idle(&self) {
        loop {
            self.host.released().await;
            let is_unused = || self.host.holds() == 0 && self.host.driver.sessions().is_empty();
            if !is_unused() {
                self.left.notified().await;
            } else if tokio::time::timeout(IDLE, self.left.notified()).await.is_err() && is_unused()
            {
                return;
            }
        }
    }
}

/// Runs the daemon in this process until it is stopped or idle.
pub fn serve() -> Result<()> {
    close_inherited_files();
    crate::memory::share_arenas();
    let mut limit = getrlimit(Resource::Nofile);
    limit.current =
        limit.current.map(|now| now.max(limit.maximum.unwrap_or(u64::MAX).min(OPEN_FILES)));
    // With the old limit it still works, for fewer sessions.
    _ = setrlimit(Resource::Nofile, limit);

    let folder = folders::runtime()?;
    let _life = super::take_lock(&folder, LIFE_LOCK)?;
    let runtime = host::runtime()?;
    let served = runtime.block_on(runtime.spawn(async move { listen(&folder).await }));
    // Open connections close as the process ends, which is how `daemon stop` knows that it has.
    std::mem::forget(runtime);
    served.map_err(|cause| failure("keep the daemon running", cause))?
}

async fn listen(folder: &Path) -> Result<()> {
    let failed = |cause| failure("listen for commands", cause);
    let driver = Driver::lasting(folder, Patterns::in_file(folders::patterns_file())).await?;
    let socket = folder.join(SOCKET);
    // The life lock shows that any socket here is a dead daemon's.
    _ = std::fs::remove_file(&socket);
    let listener = UnixListener::bind(&socket).map_err(failed)?;
    let mut terminate = signal(SignalKind::terminate()).map_err(failed)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(failed)?;
    let null = std::fs::File::create("/dev/null").map_err(failed)?;
    rustix::stdio::dup2_stdout(null).map_err(|cause| failed(cause.into()))?;

    let daemon = Arc::new(Daemon::new(Host::new(driver), socket));
    tokio::spawn(accept(listener, daemon.clone()));
    tokio::select! {
        () = daemon.dismissed.notified() => return Ok(()),
        () = daemon.idle() => {}
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    daemon.retire().await;
    Ok(())
}

async fn accept(listener: UnixListener, daemon: Arc<Daemon>) {
    const RETRY: Duration = Duration::from_millis(50);
    let user = rustix::process::geteuid().as_raw();
    loop {
        match listener.accept().await {
            Ok((stream, _)) if stream.peer_cred().is_ok_and(|peer| peer.uid() == user) => {
                tokio::spawn(connection::serve(stream, daemon.clone(), daemon.host.hold()));
            }
            Ok(_) => {}
            // Out of descriptors: the caller stays in the backlog until one is freed.
            Err(_) => tokio::time::sleep(RETRY).await,
        }
    }
}

/// A pipe inherited from the first caller would keep whoever reads it waiting for our end.
fn close_inherited_files() {
    let listed = std::fs::read_dir("/dev/fd").into_iter().flatten().flatten();
    let open: Vec<i32> =
        listed.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2) {
        // SAFETY: no other thread runs yet, and nothing in this process owns these descriptors.
        unsafe { libc::close(descriptor) };
    }
}
