//! What the server remembers of its client: the sessions that it launched.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use parking_lot::Mutex;
use tokio::task::JoinSet;
use ttydrive::operation::Operation;
use ttydrive::{Error, ErrorKind, Result, check_name};

use super::link::prepared;
use crate::daemon::{AsyncLink, Client};

pub struct Agent {
    /// The session that the server was started with.
    preset: Option<String>,
    launched: Mutex<BTreeMap<String, Launched>>,
    /// The client is a program that wants fields beside the text. One that serves a model would
    /// show it both, or the fields alone.
    pub is_structured: bool,
}

/// The name of a new session. If it was made up, dropping this closes the session.
pub struct Launched {
    pub name: String,
    /// The connection with which the session ends.
    lease: Option<AsyncLink>,
}

impl Agent {
    pub fn new(preset: Option<String>, is_structured: bool) -> Self {
        Self { preset, launched: Mutex::default(), is_structured }
    }

    /// Makes a session with `request`. Without a `name`, it gets one and ends with this client.
    pub async fn claim(&self, name: Option<String>, request: impl Operation) -> Result<Launched> {
        let (request, is_leased) =
            (prepared(request)?, name.as_ref().is_none_or(|it| self.leases(it)));
        let name =
            name.unwrap_or_else(|| format!("agent-{:08x}", RandomState::new().hash_one(()) as u32));
        let client = Client::new(Some(&name));
        let lease = match is_leased {
            true => Some(client.lease(&*request).await?),
            false => client.send(&*request).await.map(|_| None)?,
        };
        Ok(Launched { name, lease })
    }

    pub fn keep(&self, claim: Launched) {
        self.launched.lock().insert(claim.name.clone(), claim);
    }

    pub fn forget(&self, name: &str) {
        self.launched.lock().remove(name);
    }

    /// Closes the sessions that end with this client, and returns when they are gone.
    pub async fn close_leased(&self) {
        let launched = std::mem::take(&mut *self.launched.lock());
        let leases = launched.into_values().filter_map(|claim| claim.lease);
        leases.map(AsyncLink::close).collect::<JoinSet<_>>().join_all().await;
    }

    /// Whether the session ends with this client.
    pub fn leases(&self, name: &str) -> bool {
        self.launched.lock().get(name).is_some_and(|claim| claim.lease.is_some())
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
