//! What the server remembers of its client: the sessions that it launched.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::task::JoinSet;
use ttydrive::{Error, ErrorKind, Result, check_name};

use super::link::{self, Prepared};
use crate::daemon::AsyncClient;
use crate::daemon::protocol::Outgoing;
use crate::operation::Operation;
use crate::verbs::close::Close;

pub struct Agent {
    /// The session that the server was started with.
    preset: Option<String>,
    launched: Mutex<BTreeMap<String, Claim>>,
}

/// The name of a new session. If it was made up, dropping this closes the session.
pub struct Claim {
    pub name: String,
    lease: JoinSet<()>,
}

impl Claim {
    /// Makes a session with `request`.
    pub async fn new(name: Option<String>, request: impl Operation) -> Result<Self> {
        let (request, mut lease) = (Prepared::new(request)?, JoinSet::new());
        if let Some(name) = name {
            return request.send(Some(&name)).await.map(|_| Self { name, lease });
        }
        let name = format!("agent-{:08x}", RandomState::new().hash_one(()) as u32);
        lease.spawn(hold(request.lease(&name).await?, name.clone()));
        Ok(Self { name, lease })
    }
}

/// Keeps the `connection` with which the session `name` ends. A tmux session outlives the daemon, so
/// each later daemon is given such a connection too.
async fn hold(mut connection: AsyncClient, name: String) {
    /// A daemon that starts tells nobody, so it is looked for this often while there is none.
    const RECONNECT: Duration = Duration::from_millis(500);
    let lease = Outgoing::new("status", serde_json::json!({}), Some(&name), true);
    loop {
        connection.closed().await;
        connection = loop {
            tokio::time::sleep(RECONNECT).await;
            let Ok(Some(mut new)) = AsyncClient::if_running().await else { continue };
            match new.exchange(&lease).await {
                Ok(Some(_)) => break new,
                Err(error) if error.kind == ErrorKind::NoSession => return,
                _ => {}
            }
        };
    }
}

impl Agent {
    pub fn new(preset: Option<String>) -> Self {
        Self { preset, launched: Mutex::default() }
    }

    pub fn keep(&self, claim: Claim) {
        // Replacing a session must not drop the lease on its name, which would close the new one.
        self.launched.lock().entry(claim.name.clone()).or_insert(claim);
    }

    pub fn forget(&self, name: &str) {
        self.launched.lock().remove(name);
    }

    /// Closes the sessions that end with this client, and returns when they are gone.
    pub async fn close_leased(&self) {
        let launched = std::mem::take(&mut *self.launched.lock());
        let leased = launched.into_values().filter(|claim| !claim.lease.is_empty());
        // One may have been closed already.
        let close =
            |claim: Claim| async move { _ = link::call(&claim.name, Close::default()).await };
        leased.map(close).collect::<JoinSet<_>>().join_all().await;
    }

    /// Whether the session ends with this client.
    pub fn leases(&self, name: &str) -> bool {
        self.launched.lock().get(name).is_some_and(|claim| !claim.lease.is_empty())
    }

    /// The session that a call means. One that this client did not launch is never assumed.
    pub fn session(&self, named: Option<String>) -> Result<String> {
        if let Some(name) = named {
            return check_name(&name).map(|()| name);
        }
        let launched: Vec<_> = self.launched.lock().keys().cloned().collect();
        match (&launched[..], &self.preset) {
            ([only], _) | ([], Some(only)) => Ok(only.clone()),
            ([], None) => Err(Error::new(
                ErrorKind::NoSession,
                "no session was named, and you have launched none",
                "start one with terminal_launch, or pass a session from terminal_list",
            )),
            _ => Err(Error::usage(
                "no session was named, and you have launched several",
                format!("pass session, one of: {}", launched.join(", ")),
            )),
        }
    }
}
