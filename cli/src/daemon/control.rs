//! The methods that are about the daemon itself. Every version answers them.

use serde::{Deserialize, Serialize};
use ttydrive::queue::Entry;
use ttydrive::{Error, ErrorKind, Result};

use super::protocol::VERSION;
use super::server::Daemon;

pub const STATUS: &str = "daemon.status";
pub const STOP: &str = "daemon.stop";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct DaemonStatus {
    pub running: bool,
    pub pid: Option<u32>,
    pub version: Option<String>,
    pub socket: Option<String>,
    pub uptime_seconds: u64,
    pub sessions: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Details>,
}

#[derive(Serialize, Deserialize)]
pub struct Details {
    pub sessions: Vec<Inspected>,
    pub queue: Vec<Entry>,
    pub companion: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Inspected {
    pub name: String,
    pub backend: String,
    pub evidence: String,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Stopped {
    pub stopped: bool,
    /// The sessions that ended with it.
    pub closed: Vec<String>,
}

pub fn status(daemon: &Daemon, verbose: bool) -> DaemonStatus {
    let driver = &daemon.host.driver;
    let inspect = |session: &ttydrive::Session| Inspected {
        name: session.name().to_owned(),
        backend: session.backend().to_owned(),
        evidence: session.evidence(),
    };
    DaemonStatus {
        running: true,
        pid: Some(std::process::id()),
        version: Some(VERSION.to_owned()),
        socket: Some(daemon.socket.display().to_string()),
        uptime_seconds: daemon.started.elapsed().as_secs(),
        sessions: driver.sessions().len(),
        details: verbose.then(|| Details {
            sessions: driver.sessions().iter().map(inspect).collect(),
            queue: driver.queue().list(),
            companion: driver.queue().is_attended(),
        }),
    }
}

pub async fn stop(daemon: &Daemon, force: bool) -> Result<Stopped> {
    let mortal = mortal_sessions(daemon);
    if !force && !mortal.is_empty() {
        return Err(Error::refused(
            format!("stopping the daemon would end these sessions: {}", mortal.join(", ")),
            "close them first, or pass --force",
        ));
    }
    Ok(Stopped { stopped: true, closed: daemon.retire().await })
}

/// Retires in favour of a client of a newer `version`, if that ends no session.
pub async fn give_way(daemon: &Daemon, version: &str) -> Result<()> {
    let numbers = |version: &str| {
        version.split(['.', '-']).map_while(|it| it.parse().ok()).collect::<Vec<u64>>()
    };
    let mortal = mortal_sessions(daemon);
    let hint = if numbers(version) < numbers(VERSION) {
        "use the newer ttydrive, or run `ttydrive daemon stop`".to_owned()
    } else if mortal.is_empty() {
        daemon.retire().await;
        return Ok(());
    } else {
        format!(
            "replacing it would end {}; run `ttydrive daemon stop --force` when they can go",
            mortal.join(", ")
        )
    };
    Err(Error::new(
        ErrorKind::Daemon,
        format!("the daemon is version {VERSION} and this is {version}"),
        hint,
    ))
}

/// The sessions with a live program that would end with the daemon.
fn mortal_sessions(daemon: &Daemon) -> Vec<String> {
    let sessions = daemon.host.driver.sessions().into_iter();
    sessions
        .filter(|it| !it.outlives_owner() && !it.has_ended())
        .map(|it| it.name().to_owned())
        .collect()
}
