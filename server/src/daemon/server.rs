//! The daemon's life: taking its socket, serving, and going away.

use std::sync::Arc;
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};
use tokio::signal::unix::{SignalKind, signal};
use ttydrive::patterns::Patterns;
use ttydrive::{Driver, Result, folders};
use ttydrive_core::os::process::Settings;

use super::address::Address;
use super::conventions::{CHANGEOVER, failure};
use super::lease::Lease;
use super::state::{Daemon, Phase};
use super::{connection, doorbell};
use crate::runtime::serving_runtime;

/// How long the daemon stays with no session and no caller.
const IDLE: Duration = Duration::from_secs(60);
/// How long it waits, as it exits, for its last answers to be written.
const LAST_WORDS: Duration = Duration::from_secs(3);

async fn retire_when_idle(daemon: &Daemon) {
    loop {
        daemon.phase.closed().await;
        if !daemon.is_unused() {
            daemon.left.notified().await;
        } else if tokio::time::timeout(IDLE, daemon.left.notified()).await.is_err()
            && daemon.is_unused()
            && daemon.retire_unless(|_| true).await.is_ok()
        {
            return;
        }
    }
}

/// Listens again if the socket has gone. While another daemon has the folder, it cannot.
fn reclaim_address(daemon: &Daemon, listener: &mut UnixListener) {
    if let Some(Ok(new)) = (!daemon.address.is_in_order()).then(|| daemon.address.bind()) {
        *listener = new;
        let driver = daemon.driver.clone();
        tokio::spawn(
            async move { driver.restore_state().await.map_err(|error| eprintln!("{error}")) },
        );
    }
}

/// Runs the daemon in this process until it is stopped or idle.
pub fn serve() -> Result<()> {
    close_inherited_files();
    ttydrive_core::os::process::start_afresh();
    crate::signals::take_charge_of_signals();
    crate::memory::tune();
    if let Some(home) = std::env::home_dir() {
        // SAFETY: no other thread runs yet. A person's window in our tmux server needs it.
        unsafe { std::env::set_var("HOME", home) };
    }
    let (address, settings) = (Address::new(folders::runtime()?), Settings::of_this_process());
    address.lock(CHANGEOVER)?;
    let runtime = serving_runtime()?;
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

    let daemon = Arc::new(Daemon::new(driver, address, settings));
    Lease::resume_all(&daemon.address.folder, &daemon.driver).await;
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
        () = retire_when_idle(&daemon) => {}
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
                let (call, phase) = (daemon.calls.subscribe(), daemon.phase.subscribe());
                tokio::spawn(connection::serve(stream, daemon.clone(), call, phase));
                continue;
            }
            _ring = next_of_ours(doorbell.as_ref()) => reclaim_address(&daemon, &mut listener),
            // With nothing to lose, it does not bring back a folder that was meant to go.
            () = &mut lost => if !daemon.is_unused() {
                reclaim_address(&daemon, &mut listener);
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
