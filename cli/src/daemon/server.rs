//! The daemon's life: taking its socket, serving, and going away.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::{Notify, watch};
use ttydrive::patterns::Patterns;
use ttydrive::process::Settings;
use ttydrive::{Driver, Result, Session};

use super::address::Address;
use super::control::Stopped;
use super::lease::Lease;
use super::{CHANGEOVER, connection, doorbell, failure};
use crate::folders;
use crate::host::{self, Host};

/// How long the daemon stays with no session and no caller.
const IDLE: Duration = Duration::from_secs(60);
/// How long it waits, as it exits, for its last answers to be written.
const LAST_WORDS: Duration = Duration::from_secs(3);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Phase {
    #[default]
    Serving,
    /// It takes no more requests, and is closing its sessions.
    Retiring,
    /// It ends its connections, and exits when they have gone.
    Leaving,
}

pub struct Daemon {
    pub host: Arc<Host>,
    pub address: Address,
    /// Its own, which limit what it can give to its callers.
    pub settings: Settings,
    pub started: Instant,
    /// Each connection holds a receiver.
    pub phase: watch::Sender<Phase>,
    /// Lets it exit, once whoever stopped it has been answered.
    pub dismissed: Notify,
    /// Told whenever a connection ends.
    pub left: Notify,
    /// Each connection that has had its answers holds a receiver. Its client has either gone, which
    /// the daemon may not have noticed yet, or can connect again at no loss.
    pub answered: watch::Sender<()>,
}

impl Daemon {
    pub fn new(host: Arc<Host>, address: Address, settings: Settings) -> Self {
        let (phase, dismissed, left, answered) = Default::default();
        Self { host, address, settings, started: Instant::now(), phase, dismissed, left, answered }
    }

    pub fn is_serving(&self) -> bool {
        *self.phase.borrow() == Phase::Serving
    }

    /// Whether it has no sessions, and no reason to stay but so many `connections`.
    pub fn is_unused(&self, connections: usize) -> bool {
        self.host.holds() <= connections && self.host.driver.sessions().is_empty()
    }

    /// Stops taking requests and closes the sessions that would not survive, unless some `object`.
    /// Their names are then the error.
    pub async fn retire_unless(
        &self,
        object: impl Fn(&Session) -> bool,
    ) -> std::result::Result<Stopped, Vec<String>> {
        let objectors = self.host.driver.shut_unless(object).await;
        if !objectors.is_empty() {
            return Err(objectors);
        }
        self.phase.send_if_modified(|phase| {
            (*phase == Phase::Serving).then(|| *phase = Phase::Retiring).is_some()
        });
        self.address.withdraw();
        let closed = self.host.driver.retire_fully().await;
        let finished = crate::verbs::record::finish_all(&self.host).await;
        let warning = finished.err().or(closed.clone().err()).map(|error| error.message);
        warning.iter().for_each(|warning| eprintln!("{warning}"));
        Ok(Stopped { stopped: true, closed: closed.unwrap_or_default(), warning })
    }

    async fn retire_when_idle(&self) {
        loop {
            self.host.released().await;
            if !self.is_unused(0) {
                self.left.notified().await;
            } else if tokio::time::timeout(IDLE, self.left.notified()).await.is_err()
                && self.is_unused(0)
                && self.retire_unless(|_| true).await.is_ok()
            {
                return;
            }
        }
    }

    /// Listens again if the socket has gone. While another daemon has the folder, it cannot.
    fn reclaim_address(&self, listener: &mut UnixListener) {
        if let Some(Ok(new)) = (!self.address.is_in_order()).then(|| self.address.bind()) {
            *listener = new;
            let host = self.host.clone();
            tokio::spawn(async move { host.restore_files().await });
        }
    }
}

/// Runs the daemon in this process until it is stopped or idle.
pub fn serve() -> Result<()> {
    close_inherited_files();
    ttydrive::process::start_afresh();
    crate::signals::take_charge();
    crate::memory::tune();
    if let Some(home) = std::env::home_dir() {
        // SAFETY: no other thread runs yet. A person's window in our tmux server needs it.
        unsafe { std::env::set_var("HOME", home) };
    }
    let (address, settings) = (Address::new(folders::runtime()?), Settings::of_this_process());
    address.lock(CHANGEOVER)?;
    let runtime = host::runtime()?;
    let served = runtime.block_on(runtime.spawn(listen(address, settings)));
    std::mem::forget(runtime);
    served.map_err(|cause| failure("keep the daemon running", cause))?
}

async fn listen(address: Address, settings: Settings) -> Result<()> {
    let failed = |cause| failure("listen for commands", cause);
    let patterns = Patterns::in_file(folders::patterns_file());
    let driver = Driver::lasting(&address.folder, patterns).await?;
    let (listener, doorbell) = (address.bind()?, doorbell::install(&address.folder).ok());
    let mut terminate = signal(SignalKind::terminate()).map_err(failed)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(failed)?;
    let null = std::fs::File::create("/dev/null").map_err(failed)?;
    rustix::stdio::dup2_stdout(null).map_err(|cause| failed(cause.into()))?;

    let daemon = Arc::new(Daemon::new(Host::new(driver), address, settings));
    Lease::resume_all(&daemon.address.folder, &daemon.host).await;
    let accepting = tokio::spawn(accept(listener, doorbell, daemon.clone()));
    let signalled = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        _ = daemon.retire_unless(|_| false).await;
    };
    tokio::select! {
        () = daemon.dismissed.notified() => {}
        () = daemon.retire_when_idle() => {}
        () = signalled => {}
    }
    accepting.abort();
    _ = accepting.await;
    daemon.phase.send_replace(Phase::Leaving);
    _ = tokio::time::timeout(LAST_WORDS, daemon.phase.closed()).await;
    // Its lock must last as long as the process.
    std::mem::forget(daemon);
    Ok(())
}

async fn accept(mut listener: UnixListener, doorbell: Option<UnixListener>, daemon: Arc<Daemon>) {
    let mut lost = Box::pin(daemon.address.lost());
    loop {
        tokio::select! {
            stream = next_of_ours(Some(&listener)) => {
                let (hold, phase) = (daemon.host.hold(), daemon.phase.subscribe());
                tokio::spawn(connection::serve(stream, daemon.clone(), hold, phase));
                continue;
            }
            _ring = next_of_ours(doorbell.as_ref()) => daemon.reclaim_address(&mut listener),
            // With nothing to lose, it does not bring back a folder that was meant to go.
            () = &mut lost => if !daemon.is_unused(0) {
                daemon.reclaim_address(&mut listener);
            },
        }
        lost = Box::pin(daemon.address.lost());
    }
}

/// The next connection from this user.
async fn next_of_ours(listener: Option<&UnixListener>) -> UnixStream {
    const RETRY: Duration = Duration::from_millis(50);
    let Some(listener) = listener else { return std::future::pending().await };
    let user = rustix::process::geteuid().as_raw();
    loop {
        match listener.accept().await {
            Ok((stream, _)) if stream.peer_cred().is_ok_and(|peer| peer.uid() == user) => {
                return stream;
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
