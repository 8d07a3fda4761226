//! The methods that are about the daemon itself. Every version answers them.

use serde::{Deserialize, Serialize};
use ttydrive::queue::Entry;
use ttydrive::{Error, ErrorKind, Result, Session, Step, hint};

use super::conventions::VERSION;
use super::state::{Daemon, Stopped};

/// What `daemon status` tells. All but `running` is empty if none runs.
#[allow(missing_docs)]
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

/// What `--verbose` adds: each session, the queue, and whether a companion attends it.
#[allow(missing_docs)]
#[derive(Serialize, Deserialize)]
pub struct Details {
    pub sessions: Vec<Inspected>,
    pub queue: Vec<Entry>,
    pub companion: bool,
}

/// A session, and the evidence for its state.
#[allow(missing_docs)]
#[derive(Serialize, Deserialize)]
pub struct Inspected {
    pub name: String,
    pub backend: String,
    pub evidence: String,
}

pub fn status(daemon: &Daemon, verbose: bool) -> DaemonStatus {
    let driver = &daemon.driver;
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
    daemon.retire_unless(|session| !force && dies_with_daemon(session)).await.map_err(|mortal| {
        Error::refused(
            format!("stopping the daemon would end these sessions: {}", mortal.join(", ")),
            hint!["close them first, or pass ", Step::option("force")],
        )
    })
}

/// Retires in favour of a client of a newer `version`, if that ends no session.
pub async fn give_way(daemon: &Daemon, version: &str) -> Result<()> {
    let numbers = |version: &str| {
        version.split(['.', '-']).map_while(|it| it.parse().ok()).collect::<Vec<u64>>()
    };
    let hint = if numbers(version) < numbers(VERSION) {
        hint!["use the newer ttydrive, or run ", Step::command("daemon stop").in_full()]
    } else {
        let Err(mortal) = daemon.retire_unless(dies_with_daemon).await else { return Ok(()) };
        let (mortal, stop) = (mortal.join(", "), Step::command("daemon stop --force").in_full());
        hint![format!("replacing it would end {mortal}; run "), stop, " when they can go"]
    };
    Err(Error::new(
        ErrorKind::Daemon,
        format!("the daemon is version {VERSION} and this is {version}"),
        hint,
    ))
}

/// Whether it has a live program that would end with the daemon.
fn dies_with_daemon(session: &Session) -> bool {
    !session.outlives_owner() && !session.has_ended()
}
