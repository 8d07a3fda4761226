//! The methods that are about the daemon itself. Every version answers them.

use serde::{Deserialize, Serialize};
use ttydrive::queue::Entry;
use ttydrive::{Closed, Error, ErrorKind, Result, Session};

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
    #[serde(flatten)]
    pub closed: Closed,
    /// What went wrong as they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Stopped {
    /// For a daemon that has gone without saying what ended with it.
    pub fn without_report() -> Self {
        Self { stopped: true, ..Self::default() }
    }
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
        socket: Some(daemon.address.socket().display().to_string()),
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
    daemon.retire_unless(|session| !force && is_mortal(session)).await.map_err(|mortal| {
        Error::refused(
            format!("stopping the daemon would end these sessions: {}", mortal.join(", ")),
            "close them first, or pass --force",
        )
    })
}

/// Retires in favour of a client of a newer `version`, if that ends no session.
pub async fn give_way(daemon: &Daemon, version: &str) -> Result<()> {
    let numbers = |version: &str| {
        version.split(['.', '-']).map_while(|it| it.parse().ok()).collect::<Vec<u64>>()
    };
    let hint = if numbers(version) < numbers(VERSION) {
        "use the newer ttydrive, or run `ttydrive daemon stop`".to_owned()
    } else {
        let Err(mortal) = daemon.retire_unless(is_mortal).await else { return Ok(()) };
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

/// Whether it has a live program that would end with the daemon.
fn is_mortal(session: &Session) -> bool {
    !session.outlives_owner() && !session.has_ended()
}
