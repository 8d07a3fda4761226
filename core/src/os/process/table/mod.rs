//! The kernel's table of processes.

#[cfg(not(target_os = "macos"))]
mod linux;
#[cfg(target_os = "macos")]
mod macos;

use std::fs::File;
use std::io::{self, Read};
use std::time::Duration;

#[cfg(not(target_os = "macos"))]
pub use linux::*;
#[cfg(target_os = "macos")]
pub use macos::*;

/// What we use of a process's entry, or on Linux of a thread's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stat {
    pub pid: u32,
    pub name: String,
    /// The letter that `ps` shows.
    pub state: u8,
    pub parent: u32,
    pub group: u32,
    pub session: u32,
    pub tty: u32,
    pub foreground_group: Option<u32>,
    pub threads: u32,
    /// Roughly how long it, and on Linux the children that it has reaped, have run.
    pub processor_time: Duration,
    /// When it was started, in the system's own unit.
    pub started: u64,
    /// A number that `exec` changes. Zero if we may not know.
    pub image: u64,
}

impl Stat {
    pub fn of(pid: u32) -> Option<Self> {
        Self::read(pid).ok()
    }

    pub fn is_running(&self) -> bool {
        matches!(self.state, b'R' | b'D')
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.state, b'Z' | b'X') && self.threads <= 1
    }
}

/// Reads a small file under `/proc`.
pub fn read(path: &str) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(2048);
    // `take` keeps the standard library from asking for a size, which these files lack.
    File::open(path)?.take(1 << 22).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
