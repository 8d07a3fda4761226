//! What all of the daemon's connections share.

use std::sync::Arc;
use std::time::Instant;

use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};
use ttydrive::{Closed, Driver, Session};
use ttydrive_core::os::process::Settings;

use super::address::Address;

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
    pub driver: Arc<Driver>,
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
    /// A connection holds a receiver from its start, and for each later call, until it has its answer.
    /// Between calls its client has gone, or can connect again at no loss.
    pub calls: watch::Sender<()>,
}

impl Daemon {
    pub fn new(driver: Driver, address: Address, settings: Settings) -> Self {
        let (phase, dismissed, left, calls) = Default::default();
        Self {
            driver: Arc::new(driver),
            address,
            settings,
            started: Instant::now(),
            phase,
            dismissed,
            left,
            calls,
        }
    }

    pub fn is_serving(&self) -> bool {
        *self.phase.borrow() == Phase::Serving
    }

    /// Whether it has no session and publishes nothing, so that only a caller can need it.
    pub fn holds_nothing(&self) -> bool {
        self.driver.sessions().is_empty() && !self.driver.is_publishing()
    }

    /// Whether it holds nothing, and has no connection.
    pub fn is_unused(&self) -> bool {
        self.phase.receiver_count() == 0 && self.holds_nothing()
    }

    /// Stops taking requests and closes the sessions that would not survive, unless some `object`.
    /// Their names are then the error.
    pub async fn retire_unless(
        &self,
        object: impl Fn(&Session) -> bool,
    ) -> Result<Stopped, Vec<String>> {
        let objectors = self.driver.shut_unless(object).await;
        if !objectors.is_empty() {
            return Err(objectors);
        }
        self.phase.send_if_modified(|phase| {
            (*phase == Phase::Serving).then(|| *phase = Phase::Retiring).is_some()
        });
        self.address.withdraw();
        let closed = self.driver.retire().await;
        let warning = closed.clone().err().map(|error| error.message);
        warning.iter().for_each(|warning| eprintln!("{warning}"));
        Ok(Stopped { stopped: true, closed: closed.unwrap_or_default(), warning })
    }
}

/// What came of stopping the daemon.
#[derive(Default, Serialize, Deserialize)]
pub struct Stopped {
    /// One was running.
    pub stopped: bool,
    /// The sessions that ended with it.
    #[serde(flatten)]
    pub closed: Closed,
    /// What went wrong as they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Stopped {
    /// For a daemon that has gone without saying what ended with it.
    pub(super) fn without_report() -> Self {
        Self { stopped: true, ..Self::default() }
    }
}
