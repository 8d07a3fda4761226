//! Resource limits. A process id of 0 means this process.

use serde::{Deserialize, Serialize};

/// A number from the C library, whose type differs from one system to the next.
pub type Resource = i64;

/// The limits that a session takes from its caller, each with its name in a sentence. The size of
/// files is the first.
pub const LIMITS: [(Resource, &str); if cfg!(target_os = "linux") { 15 } else { 9 }] = [
    (libc::RLIMIT_FSIZE as _, "file size"),
    (libc::RLIMIT_CPU as _, "processor time"),
    (libc::RLIMIT_DATA as _, "data size"),
    (libc::RLIMIT_AS as _, "virtual memory"),
    (libc::RLIMIT_NPROC as _, "processes"),
    (libc::RLIMIT_NOFILE as _, "open files"),
    (libc::RLIMIT_STACK as _, "stack size"),
    (libc::RLIMIT_CORE as _, "core files"),
    (libc::RLIMIT_MEMLOCK as _, "locked memory"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_RSS as _, "resident memory"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_SIGPENDING as _, "pending signals"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_MSGQUEUE as _, "message queues"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_NICE as _, "priority"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_RTPRIO as _, "real-time priority"),
    #[cfg(target_os = "linux")]
    (libc::RLIMIT_RTTIME as _, "real time"),
];

/// Linux no longer enforces the limit on file locks, but every child still inherits it. So it can
/// carry a family's marker into a process that has emptied its environment.
#[cfg(target_os = "linux")]
pub const CARRIER: Resource = libc::RLIMIT_LOCKS as _;

const UNLIMITED: u64 = libc::RLIM_INFINITY as _;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "[u64; 2]", into = "[u64; 2]")]
pub struct Limit {
    pub soft: u64,
    pub hard: u64,
}

impl From<[u64; 2]> for Limit {
    fn from([soft, hard]: [u64; 2]) -> Self {
        Self { soft, hard }
    }
}

impl From<Limit> for [u64; 2] {
    fn from(limit: Limit) -> Self {
        [limit.soft, limit.hard]
    }
}

impl Limit {
    pub fn of(pid: u32, resource: Resource) -> Self {
        exchange(pid, resource, None).unwrap_or(Self { soft: UNLIMITED, hard: UNLIMITED })
    }

    /// Returns whether it could be given whole. Otherwise the process gets the most that it may.
    pub fn give_to(self, pid: u32, resource: Resource) -> bool {
        let now = Self::of(pid, resource);
        if now == self || exchange(pid, resource, Some(self)).is_some() {
            return true;
        }
        exchange(pid, resource, Some(Self { soft: self.soft.min(now.hard), hard: now.hard }));
        false
    }
}

/// Raises the limits that would hold back a server, as far as this process may.
pub fn lift() {
    /// Enough for a thousand sessions. Programs that close every descriptor are slow with more.
    const OPEN_FILES: u64 = 8192;
    const STACK: u64 = 8 << 20;
    for (resource, _) in LIMITS {
        let soft = match resource as _ {
            libc::RLIMIT_NOFILE => OPEN_FILES,
            libc::RLIMIT_STACK => STACK,
            // A core file would hold what every session has shown.
            libc::RLIMIT_CORE => 0,
            libc::RLIMIT_FSIZE
            | libc::RLIMIT_CPU
            | libc::RLIMIT_DATA
            | libc::RLIMIT_AS
            | libc::RLIMIT_NPROC => UNLIMITED,
            _ => continue,
        };
        Limit { soft, hard: soft.max(Limit::of(0, resource).hard) }.give_to(0, resource);
    }
    #[cfg(target_os = "linux")]
    Limit { soft: UNLIMITED, hard: UNLIMITED }.give_to(0, CARRIER);
}

/// Sets the limit if there is a `new` one, and returns the old.
fn exchange(pid: u32, resource: Resource, new: Option<Limit>) -> Option<Limit> {
    let new = new.map(|it| libc::rlimit { rlim_cur: it.soft as _, rlim_max: it.hard as _ });
    let mut old = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    #[cfg(target_os = "linux")]
    // SAFETY: each pointer is null or points to a value that lives through the call.
    let result = unsafe {
        let new = new.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
        libc::prlimit(pid as _, resource as _, new, &mut old)
    };
    #[cfg(not(target_os = "linux"))]
    // SAFETY: each pointer points to a value that lives through its call.
    let result = unsafe {
        libc::getrlimit(resource as _, &mut old)
            | new.map_or(0, |new| if pid == 0 { libc::setrlimit(resource as _, &new) } else { -1 })
    };
    (result == 0).then_some(Limit { soft: old.rlim_cur as _, hard: old.rlim_max as _ })
}
