//! What the server remembers of its client: the sessions that it launched.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};

use parking_lot::Mutex;
use tokio::task::JoinSet;
use ttydrive::{Error, ErrorKind, Result, check_name};

use super::link;
use crate::verbs::lease::Lease;

pub struct Agent {
    /// The session that the server was started with.
    preset: Option<String>,
    launched: Mutex<BTreeMap<String, Claim>>,
}

/// The name for a new session. If it was made up, dropping this closes the session.
pub struct Claim {
    pub name: String,
    lease: JoinSet<Result<()>>,
}

impl Claim {
    pub fn new(name: Option<String>) -> Self {
        let mut lease = JoinSet::new();
        let name = name.unwrap_or_else(|| {
            let name = format!("agent-{:08x}", RandomState::new().hash_one(()) as u32);
            let leased = name.clone();
            lease.spawn(async move { link::call(&leased, Lease {}).await });
            name
        });
        Self { name, lease }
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
