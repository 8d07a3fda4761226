//! Finds the processes of a family, and the shared services among them.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod services;

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;
use std::{fmt, io};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A process of a session that lives on after `close`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Survivor {
    /// Its process id.
    pub pid: u32,
    /// Its name.
    pub name: String,
    /// The Unix socket that it serves. Some agents keep that from being seen.
    pub socket: Option<String>,
}

impl Survivor {
    pub(super) fn unnamed(pid: u32) -> Self {
        Self { pid, name: "a process".to_owned(), socket: None }
    }
}

impl fmt::Display for Survivor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (pid {}", self.name, self.pid)?;
        self.socket.iter().try_for_each(|socket| write!(f, ", serving {socket}"))?;
        f.write_str(")")
    }
}

/// The first process of a family, which leads a Unix session or process group of its own.
#[derive(Clone, Copy, Debug)]
pub struct Leader {
    pub pid: u32,
    /// Tells it from a later process with the same id.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub started: u64,
    /// It is known to have ended, so a process with its id is another.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub has_ended: bool,
}

/// What is known for telling a session's shared services from the rest of its processes.
#[derive(Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub struct ServiceClues {
    /// Those that have been asked to end. A helper looks detached once its parent has gone.
    pub signalled: HashSet<u32>,
    /// The times in which the session's shell ran nothing.
    pub idle: Vec<Range<Instant>>,
}

#[derive(Default)]
pub struct Members {
    pub to_end: Vec<Survivor>,
    /// The services that live on, without their children, which do too.
    pub services: Vec<Survivor>,
}

#[cfg(target_os = "linux")]
pub use linux::find;

/// The live members of the leader's process group, which a service has left.
#[cfg(not(target_os = "linux"))]
pub fn find(leader: Option<Leader>, _: &str, _: Option<&ServiceClues>) -> io::Result<Members> {
    let group = leader.map(|leader| super::table::in_group(leader.pid, leader.pid));
    let member =
        |stat: super::table::Stat| Survivor { pid: stat.pid, name: stat.name, socket: None };
    let to_end = group.into_iter().flatten().map(member).collect();
    Ok(Members { to_end, services: Vec::new() })
}

/// Turns a failure to look at a process into `None`, since it has gone or is not ours to see. A
/// shortage of memory or descriptors stays an error, because the process may well be there.
#[cfg(target_os = "linux")]
fn none_if_unseen<T>(looked: io::Result<T>) -> io::Result<Option<T>> {
    use libc::{EAGAIN, EMFILE, ENFILE, ENOMEM};

    match looked {
        Err(cause) if matches!(cause.raw_os_error(), Some(EMFILE | ENFILE | ENOMEM | EAGAIN)) => {
            Err(cause)
        }
        looked => Ok(looked.ok()),
    }
}
