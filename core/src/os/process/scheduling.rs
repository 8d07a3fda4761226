//! A process's share of the processors and the disks. A process id of 0 means this process.

use rustix::process::{Pid, getpriority_process, setpriority_process};
use serde::{Deserialize, Serialize};

/// All but `nice` exist only on Linux, and are zero elsewhere.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheduling {
    nice: i32,
    /// The policy that `chrt` sets, and the priority within it.
    policy: (i32, i32),
    /// What `ionice` sets.
    disks: i32,
    /// A bit for each processor that it may run on.
    processors: [u64; 16],
}

impl Scheduling {
    /// The names of its fields in a sentence.
    pub const PARTS: [&str; 4] = ["priority", "scheduling policy", "disk priority", "CPU set"];

    pub fn of(pid: u32) -> Self {
        let nice = getpriority_process(Pid::from_raw(pid as _)).unwrap_or_default();
        Self { nice, ..Self::read_rest(pid) }
    }

    pub fn exceeds(&self, other: &Self) -> bool {
        const IDLE_POLICY: i32 = 5;
        self.nice < other.nice || other.policy.0 == IDLE_POLICY && self.policy.0 != IDLE_POLICY
    }

    /// Returns which of its [`PARTS`](Self::PARTS) the process has now.
    pub fn give_to(&self, pid: u32) -> [bool; 4] {
        let mut now = Self::of(pid);
        if now != *self {
            _ = setpriority_process(Pid::from_raw(pid as _), self.nice);
            self.write_rest(pid);
            now = Self::of(pid);
        }
        [
            now.nice == self.nice,
            now.policy == self.policy,
            now.disks == self.disks,
            now.processors == self.processors,
        ]
    }

    /// Gives this process the usual share, and every processor. It keeps a better priority, which
    /// it could not give to its callers' programs otherwise.
    pub fn reset() {
        let nice = Self::of(0).nice.min(0);
        Self { nice, processors: [u64::MAX; 16], ..Self::default() }.give_to(0);
    }
}

// The C library has no function for some of these calls, and not every one has the others.
#[cfg(target_os = "linux")]
impl Scheduling {
    const ONE_PROCESS: i32 = 1;

    fn read_rest(pid: u32) -> Self {
        use libc::syscall;

        let mut read = Self::default();
        let size = size_of_val(&read.processors);
        // SAFETY: the kernel writes one integer, and at most `size` bytes, where there is room.
        unsafe {
            read.policy.0 = syscall(libc::SYS_sched_getscheduler, pid) as _;
            syscall(libc::SYS_sched_getparam, pid, &raw mut read.policy.1);
            read.disks = syscall(libc::SYS_ioprio_get, Self::ONE_PROCESS, pid) as _;
            syscall(libc::SYS_sched_getaffinity, pid, size, &raw mut read.processors);
        }
        read
    }

    fn write_rest(&self, pid: u32) {
        use libc::syscall;

        let size = size_of_val(&self.processors);
        // SAFETY: the kernel reads one integer, and `size` bytes, from values that have them.
        unsafe {
            syscall(libc::SYS_sched_setscheduler, pid, self.policy.0, &raw const self.policy.1);
            syscall(libc::SYS_ioprio_set, Self::ONE_PROCESS, pid, self.disks);
            syscall(libc::SYS_sched_setaffinity, pid, size, &raw const self.processors);
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Scheduling {
    fn read_rest(_: u32) -> Self {
        Self::default()
    }

    fn write_rest(&self, _: u32) {}
}
