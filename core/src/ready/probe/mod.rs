//! The kernel's view of a terminal's foreground processes.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(target_os = "linux"))]
mod other;
#[cfg(target_os = "linux")]
mod syscall;

#[cfg(target_os = "linux")]
pub use linux::probe;
#[cfg(not(target_os = "linux"))]
pub use other::probe;

use super::LineModes;

/// Programs that read the terminal only to pass it on to a program that we cannot see.
const RELAYS: &[&str] = &[
    "ssh",
    "mosh-client",
    "telnet",
    "docker",
    "docker-compose",
    "podman",
    "nerdctl",
    "kubectl",
    "oc",
    "lxc",
    "incus",
    "adb",
    "nc",
    "ncat",
    "socat",
    "session-manager",
    "tmux",
    "tmux: client",
    "screen",
    "ttydrive",
];

pub fn is_relay(name: &str) -> bool {
    RELAYS.contains(&name)
}

/// One look at the foreground.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    pub activity: Activity,
    /// The process that waits on the terminal, or else the one that leads the foreground.
    pub program: Option<Program>,
    pub modes: Option<LineModes>,
    /// What is on the screen comes from somewhere that the kernel cannot show.
    pub relayed: bool,
    /// Grows whenever the waiting thread runs. Equal in two looks, it shows that it slept between.
    pub wakeups: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub pid: u32,
    /// The kernel's name for it, then the names of its executable and its script.
    pub names: Vec<String>,
    pub arguments: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub enum Activity {
    /// A thread is blocked until the terminal has input.
    Waiting(Wait),
    /// Something is running, or is about to take input.
    Working,
    /// Everything is blocked, and not on the terminal.
    Elsewhere,
    #[default]
    Unknown,
}

/// How a thread waits for the terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wait {
    /// It is a main thread, and no other descriptor can wake it.
    pub sole: bool,
    /// It will wake by itself after a while.
    pub timed: bool,
    /// It is inside `read`, as opposed to watching descriptors.
    pub reading: bool,
    /// It also watches the far end of another terminal, so it may only be passing input on.
    pub hosts_a_terminal: bool,
    /// How many bytes that `read` asked for, if known.
    pub read_size: Option<u64>,
}

impl Activity {
    pub fn is_working(self) -> bool {
        self == Self::Working
    }

    pub fn waits_without_timeout(self) -> bool {
        matches!(self, Self::Waiting(Wait { timed: false, .. }))
    }
}
