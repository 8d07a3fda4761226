//! Which kinds of evidence this host's kernel gives.

use std::sync::LazyLock;

use crate::os::process::table::{self, Stat};

/// The kinds of evidence besides the terminal's line modes, which every kernel gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sources {
    /// The names of processes, and whether they run or sleep.
    pub processes: bool,
    /// Whether some process is blocked in a read of the terminal.
    pub blocked_reader: bool,
    /// The kernel function in which each thread sleeps, and the files of its process.
    pub wait_channels: bool,
    /// The system call in which each thread is blocked, with its arguments.
    pub system_calls: bool,
}

impl Sources {
    /// Set to `yama` or `macos`, this makes a host with a full `/proc` pass for one with less.
    pub const VARIABLE: &str = "TTYDRIVE_KERNEL_VIEW";

    /// What this host gives for our own children. One process, such as a setuid one, may give less.
    pub fn here() -> Self {
        static HERE: LazyLock<Sources> = LazyLock::new(|| {
            let offered = Sources::offered();
            match std::env::var(Sources::VARIABLE).as_deref() {
                Ok("yama") => Sources { system_calls: false, ..offered },
                Ok("macos") => Sources { processes: offered.processes, ..Sources::NONE },
                _ => offered,
            }
        });
        *HERE
    }

    const NONE: Self =
        Self { processes: false, blocked_reader: false, wait_channels: false, system_calls: false };

    fn offered() -> Self {
        let has = |file| table::read(&format!("/proc/self/{file}")).is_ok();
        Self {
            processes: Stat::of(std::process::id()).is_some(),
            blocked_reader: cfg!(target_os = "linux"),
            wait_channels: has("wchan"),
            system_calls: has("syscall"),
        }
    }
}

impl std::fmt::Display for Sources {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kinds = [
            (true, "line modes"),
            (self.processes, "process states"),
            (self.blocked_reader, "blocked readers"),
            (self.wait_channels, "wait channels"),
            (self.system_calls, "system calls"),
        ];
        let list = |wanted: bool| {
            Vec::from_iter(kinds.iter().filter(|it| it.0 == wanted).map(|it| it.1)).join(", ")
        };
        match list(false) {
            missing if missing.is_empty() => f.write_str(&list(true)),
            missing => write!(f, "{}; not {missing}", list(true)),
        }
    }
}
