//! Finding programs, signalling the processes that we started, and leaving none behind.

mod family;
mod find;
mod jobs;
mod limit;
mod members;
mod scheduling;
mod settings;
mod signal;
#[cfg(target_os = "linux")]
mod sockets;
pub(super) mod table;
pub(super) mod unlisted;
mod watchdog;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;

pub use family::{Family, Services};
pub use find::find_program;
pub(crate) use jobs::jobs;
pub use members::Survivor;
pub use settings::{Settings, Withheld, start_afresh};
pub use signal::{Signal, foreground_group, restore_defaults, signal_foreground};
pub(crate) use signal::{ending_in_words, signal_group};
#[cfg(target_os = "linux")]
pub use sockets::{listener_at, peer_of};
pub use watchdog::scratch_folder;

use crate::backend::{Environment, Exit};

impl From<std::process::ExitStatus> for Exit {
    fn from(status: std::process::ExitStatus) -> Self {
        Self { code: status.code().or(status.signal().map(|signal| 128 + signal)) }
    }
}

/// The variables that process `pid` was started with. There are none if the system hides them.
pub fn variables_of(pid: u32) -> Environment {
    let entries = std::fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    let pairs = entries.split(|byte| *byte == 0).filter_map(|entry| {
        let at = memchr::memchr(b'=', entry)?;
        Some((OsStr::from_bytes(&entry[..at]).into(), OsStr::from_bytes(&entry[at + 1..]).into()))
    });
    pairs.collect()
}

/// Random hexadecimal digits that nobody can guess, two for each of `N` bytes.
pub fn random_hex<const N: usize>() -> String {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Up to 19 random decimal digits.
fn random_digits(count: u32) -> String {
    let number = getrandom::u64().expect("the system has a source of random numbers");
    format!("{:01$}", number % 10_u64.pow(count), count as usize)
}

/// Whether a signal has stopped the process `pid`.
pub fn is_stopped(pid: u32) -> bool {
    table::Stat::of(pid).is_some_and(|stat| matches!(stat.state, b'T' | b't'))
}

/// Whether the process `pid` is in the middle of some work, and not waiting.
pub fn is_running(pid: u32) -> bool {
    table::Stat::of(pid).is_some_and(|stat| stat.is_running())
}

/// Whether the process `id` is there and has not ended.
pub fn is_alive(id: u32) -> bool {
    let exists = |pid| rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH);
    pid_of(id).is_some_and(exists) && table::Stat::of(id).is_none_or(|stat| !stat.is_dead())
}

/// The working folder of the process `pid`. Only Linux tells.
pub(crate) fn working_folder(pid: u32) -> Option<PathBuf> {
    std::fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

/// The file of the program that is running. Where `/proc` is hidden, it is the one that was named to
/// start it.
pub fn own_executable() -> std::io::Result<PathBuf> {
    #[cfg(target_os = "linux")]
    if table::Stat::of(std::process::id()).is_none() {
        use std::os::unix::ffi::OsStrExt;
        return std::fs::canonicalize(std::ffi::OsStr::from_bytes(
            rustix::param::linux_execfn().to_bytes(),
        ));
    }
    std::env::current_exe()
}

fn pid_of(id: u32) -> Option<rustix::process::Pid> {
    // Zero and one would address our own group and every process.
    rustix::process::Pid::from_raw(i32::try_from(id).ok().filter(|id| *id > 1)?)
}
