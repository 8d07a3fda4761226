//! What a process passes on to its children besides its environment.
//!
//! Nothing here allocates on the way to [`Settings::give_to`], which also runs between fork and exec.

use std::io::{self, Read};
use std::os::unix::process::CommandExt;

use rustix::fs::Mode;
use serde::{Deserialize, Serialize};

use super::limit::{LIMITS, Limit};
use super::scheduling::Scheduling;

/// A process's umask, resource limits, priority and set of processors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// The permissions that new files do not get.
    pub umask: u32,
    /// In the order of [`LIMITS`].
    limits: [Limit; LIMITS.len()],
    scheduling: Scheduling,
}

/// Which settings a process could not be given: a bit for each limit, then for each part of its
/// scheduling.
#[derive(Clone, Copy, Debug, Default)]
pub struct Withheld(u32);

impl Settings {
    /// This process's. No other thread should be creating a file meanwhile.
    pub fn of_this_process() -> Self {
        // The only way to read the umask is to set it.
        let umask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
        rustix::process::umask(umask);
        Self::read(0, umask.bits() as _)
    }

    /// Another process's, if the system shows them.
    pub fn of(pid: u32) -> Option<Self> {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let umask = status.lines().find_map(|line| line.strip_prefix("Umask:"))?;
        Some(Self::read(pid, u32::from_str_radix(umask.trim(), 8).ok()?))
    }

    fn read(pid: u32, umask: u32) -> Self {
        let limits = LIMITS.map(|(resource, _)| Limit::of(pid, resource));
        Self { umask, limits, scheduling: Scheduling::of(pid) }
    }

    /// The most bytes that a file may have.
    pub fn file_size(&self) -> u64 {
        self.limits[0].soft
    }

    /// Whether these allow something that a process with `other` has given up, and cannot take back
    /// without privileges.
    pub fn exceed(&self, other: &Self) -> bool {
        self.limits.iter().zip(other.limits).any(|(ours, theirs)| ours.hard > theirs.hard)
            || self.scheduling.exceeds(&other.scheduling)
    }

    /// Gives the process `pid`, or with 0 this one, all but the umask, or as near as may be.
    pub fn give_to(&self, pid: u32) -> Withheld {
        let limits = LIMITS.iter().zip(self.limits).map(|((it, _), limit)| limit.give_to(pid, *it));
        let scheduling = std::iter::once_with(|| self.scheduling.give_to(pid)).flatten();
        let given = limits.chain(scheduling).enumerate();
        Withheld(given.map(|(bit, is_given)| u32::from(!is_given) << bit).sum())
    }

    /// Has `command` start with these. Call the result once it has started.
    pub fn pass_to(
        self,
        command: &mut std::process::Command,
    ) -> io::Result<impl FnOnce() -> Withheld + use<>> {
        let (mut report, reporter) = io::pipe()?;
        let take_on = move || {
            rustix::process::umask(Mode::from_bits_truncate(self.umask as _));
            Ok(rustix::io::write(&reporter, &self.give_to(0).0.to_ne_bytes()).map(drop)?)
        };
        // SAFETY: it makes only system calls that are safe between fork and exec.
        unsafe { command.pre_exec(take_on) };
        Ok(move || {
            let mut bits = [0; 4];
            // The child wrote them before it started its program.
            _ = report.read_exact(&mut bits);
            Withheld(u32::from_ne_bytes(bits))
        })
    }
}

impl Withheld {
    /// What to tell the caller, unless it got everything.
    pub fn warning(self) -> Option<String> {
        let limits = LIMITS.iter().map(|(_, name)| format!("limit on {name}"));
        let names = limits.chain(Scheduling::PARTS.map(String::from)).enumerate();
        let names: Vec<_> =
            names.filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name).collect();
        (!names.is_empty()).then(|| {
            format!(
                "the session could not be given your {}: the daemon was started with less, and may \
                 not raise it; close its sessions, run `daemon stop`, and open this one again",
                names.join(", ")
            )
        })
    }
}

/// Has this process forget the settings and the signal handling that it inherited, as far as it may.
/// Call it before there are threads, since each thread has scheduling of its own.
pub fn start_afresh() {
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    super::limit::lift();
    Scheduling::reset();
    super::signal::restore_defaults();
}
