//! Finding programs, signalling the processes that we started, and leaving none behind.

mod family;
mod find;
mod signal;
#[cfg(target_os = "linux")]
pub(crate) mod table;
mod watchdog;

pub use family::Family;
pub use find::find_program;
pub use signal::{Signal, signal_foreground};
pub(crate) use watchdog::private_in;
pub use watchdog::scratch_folder;

/// Random hexadecimal digits that nobody can guess, two for each of `N` bytes.
pub fn random_hex<const N: usize>() -> String {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of random numbers");
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn is_alive(id: u32) -> bool {
    pid_of(id)
        .is_some_and(|pid| rustix::process::test_kill_process(pid) != Err(rustix::io::Errno::SRCH))
}

fn pid_of(id: u32) -> Option<rustix::process::Pid> {
    // Zero and one would address our own group and every process.
    rustix::process::Pid::from_raw(i32::try_from(id).ok().filter(|id| *id > 1)?)
}
