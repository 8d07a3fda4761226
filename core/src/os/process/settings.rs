//! What a process passes on to its children besides its environment.
//!
//! [`Settings::give_to`] allocates nothing for this process, since it runs between fork and exec.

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
    /// Linux's `no_new_privs`, under which `sudo` does not work.
    is_confined: bool,
}

/// Which settings a process could not be given: a bit for each limit, then for each part of its
/// scheduling, then for the right to gain privileges.
#[derive(Clone, Copy, Debug, Default)]
pub struct Withheld(u32);

impl Settings {
    /// This process's. No other thread should be creating a file meanwhile.
    pub fn of_this_process() -> Self {
        // The only way to read the umask is to set it, so two threads must not do so at once.
        static READING: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
        let _alone = READING.lock();
        let umask = rustix::process::umask(Mode::RWXG | Mode::RWXO);
        rustix::process::umask(umask);
        Self::read(0, umask.bits() as _, is_confined())
    }

    /// Another process's, if the system shows them.
    pub fn of(pid: u32) -> Option<Self> {
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        let field = |name| Some(status.lines().find_map(|line| line.strip_prefix(name))?.trim());
        let umask = u32::from_str_radix(field("Umask:")?, 8).ok()?;
        Some(Self::read(pid, umask, field("NoNewPrivs:") == Some("1")))
    }

    fn read(pid: u32, umask: u32, is_confined: bool) -> Self {
        let limits = LIMITS.map(|(resource, _)| Limit::of(pid, resource));
        Self { umask, limits, scheduling: Scheduling::of(pid), is_confined }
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
            || other.is_confined && !self.is_confined
    }

    /// Gives the process `pid`, or with 0 this one, all but the umask, or as near as may be.
    pub fn give_to(&self, pid: u32) -> Withheld {
        let limits = LIMITS.iter().zip(self.limits).map(|((it, _), limit)| limit.give_to(pid, *it));
        let scheduling = std::iter::once_with(|| self.scheduling.give_to(pid)).flatten();
        let is_freer = std::iter::once_with(|| {
            let is_still_confined = || {
                if pid == 0 {
                    is_confined()
                } else {
                    Self::of(pid).is_some_and(|it| it.is_confined)
                }
            };
            self.is_confined || !is_still_confined()
        });
        let given = limits.chain(scheduling).chain(is_freer).enumerate();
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
        let names =
            Scheduling::PARTS.into_iter().chain(["right to gain privileges"]).map(String::from);
        let names = limits.chain(names).enumerate();
        let names: Vec<_> =
            names.filter(|(bit, _)| self.0 >> bit & 1 == 1).map(|(_, name)| name).collect();
        (!names.is_empty()).then(|| {
            format!(
                "the session could not be given your {}: the daemon or its tmux server was started \
                 with less, and is itself bound by that; close all sessions, run `daemon stop`, and open this one again",
                names.join(", ")
            )
        })
    }
}

fn is_confined() -> bool {
    #[cfg(target_os = "linux")]
    // SAFETY: it only returns a flag.
    return unsafe { libc::prctl(libc::PR_GET_NO_NEW_PRIVS, 0_u64, 0_u64, 0_u64, 0_u64) == 1 };
    #[cfg(not(target_os = "linux"))]
    false
}

/// Has this process forget the settings and the signal handling that it inherited, as far as it may.
/// Call it before there are threads, since each thread has scheduling of its own.
pub fn start_afresh() {
    rustix::process::umask(Mode::RWXG | Mode::RWXO);
    super::limit::lift();
    Scheduling::reset();
    super::signal::restore_defaults();
}
