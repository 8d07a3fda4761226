//! The kernel's view of a terminal's foreground processes: who they are, and whether one waits for
//! input.
//!
//! A *relay* is a program such as ssh, which reads the terminal only to pass input on. Its waiting
//! says nothing about the program behind it.

#[cfg(target_os = "linux")]
mod call;
mod channel;
mod coarse;
mod far;
#[cfg(target_os = "linux")]
mod linux;
mod program;
mod sources;
#[cfg(target_os = "linux")]
mod stillness;
#[cfg(target_os = "linux")]
mod syscall;
mod tally;

use std::time::{Duration, Instant};

pub use far::{FarLook, FarView};
pub use program::Program;
use serde::{Deserialize, Serialize};
pub use sources::Sources;
#[cfg(target_os = "linux")]
pub use stillness::Stillness;

use super::tty::LineModes;
use crate::backend::TerminalControl;
use crate::profile::is_relay;
use crate::shell::ShellKind;

/// One look at the terminal of `control`, with as much as the kernel tells. A `full_screen` program
/// is not followed into terminals of its own.
#[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
pub fn look(control: &dyn TerminalControl, full_screen: bool) -> KernelView {
    let Some(process) = control.process() else { return KernelView::default() };
    #[cfg(target_os = "linux")]
    if let Some(kernel) = linux::probe(&process, full_screen) {
        return kernel;
    }
    coarse::probe(&process, control.foreground_group()).unwrap_or_default()
}

/// What the kernel shows of the foreground processes at one moment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelView {
    pub activity: Activity,
    /// The process that waits on the terminal, or else the one that leads the foreground.
    pub program: Option<Program>,
    pub modes: Option<LineModes>,
    /// The foreground is a relay, so the screen is that of a program which the kernel cannot show.
    pub relayed: bool,
    /// It is of a terminal within ours, such as `script` and `sudo` make.
    #[serde(skip)]
    pub is_inner: bool,
    /// The program that hosts that terminal will wake by itself, and may then draw.
    #[serde(skip)]
    pub has_timed_host: bool,
    /// It is a far kernel's view, as a shell behind a relay reports it.
    #[serde(default)]
    pub is_far: bool,
    /// The program has no child to wait for. This is looked for only where waits are not shown.
    #[serde(default)]
    pub is_childless: bool,
    /// Grows whenever the waiting thread runs. If two looks find the same, it slept between them.
    pub wakeups: u64,
    #[serde(skip)]
    pub effort: Effort,
}

/// How far the foreground has come with its work, which decides how long input waits for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The terminal holds input that could be read now.
    pub has_input: bool,
    /// A thread is on a processor, or waits for one.
    pub is_running: bool,
    /// What its processes, and the children that they have reaped, have used so far.
    pub processor_time: Duration,
    /// When the [`Program`] was started, and how many threads it has.
    pub started: Option<Instant>,
    pub threads: u32,
}

/// What the foreground processes are doing about the terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Activity {
    /// A thread is blocked until the terminal has input.
    Waiting(Wait),
    /// Something is running, or is about to take input.
    Working,
    /// Everything is blocked, and not on the terminal.
    Elsewhere,
    /// The kernel does not tell, or we may not look.
    #[default]
    Unknown,
}

/// How a thread waits for the terminal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wait {
    /// It is a main thread that waits for the terminal alone, as opposed to an event loop.
    pub sole: bool,
    /// It will wake by itself after a while.
    pub timed: bool,
    /// It is inside `read`, as opposed to watching descriptors.
    pub reading: bool,
    /// It also watches the far end of another terminal, so it may only be passing input on.
    pub hosts_a_terminal: bool,
    /// How many bytes that `read` asked for, if known.
    pub read_size: Option<u64>,
    /// Another process in the foreground is on the processor.
    pub has_busy_company: bool,
}

impl Wait {
    /// Whether nothing but input can make the program do more.
    pub fn is_idle(self) -> bool {
        self.sole && !self.timed
    }
}

impl Activity {
    pub fn is_working(self) -> bool {
        self == Self::Working
    }

    pub fn wait(self) -> Option<Wait> {
        if let Self::Waiting(wait) = self { Some(wait) } else { None }
    }
}

impl KernelView {
    /// How the program itself waits for the terminal, if it does and is no relay.
    pub fn wait(&self) -> Option<Wait> {
        self.activity.wait().filter(|_| !self.relayed)
    }

    /// Whether only input can wake the program: it waits with no timer, and has no other thread or
    /// process that could have one.
    pub fn is_at_rest(&self) -> bool {
        self.effort.threads == 1 && self.wait().is_some_and(Wait::is_idle)
    }

    /// Whether the program that draws the screen may be waiting, for all that the kernel shows.
    pub fn is_blind(&self) -> bool {
        self.activity == Activity::Unknown || self.relayed && self.activity.wait().is_some()
    }

    /// The [names](Program::names) of the program, if they are known.
    pub fn names(&self) -> &[String] {
        self.program.as_ref().map_or(&[], |program| &program.names)
    }

    /// The shells that those names stand for.
    pub(crate) fn shells(&self) -> impl Iterator<Item = ShellKind> {
        self.names().iter().filter_map(|name| ShellKind::named(name))
    }

    pub(crate) fn is_shell(&self) -> bool {
        self.shells().next().is_some()
    }

    /// Finds out whether the program is a relay, by its name or else by the terminal's modes.
    fn note_any_relay(&mut self) {
        let reads_itself = self.activity.wait().is_some_and(|wait| wait.sole && wait.reading);
        let passes_all_on = self.modes.is_some_and(|it| it.is_raw() && it.is_transparent);
        self.relayed = self.names().iter().take(2).any(|name| is_relay(name)) && !reads_itself
            || self.activity == Activity::Unknown && passes_all_on;
        if self.activity == Activity::Elsewhere
            && self.relayed
            && self.modes.is_some_and(LineModes::is_raw)
        {
            // A multiplexer's client hands the terminal to its server, which does the reading.
            self.activity = Activity::Unknown;
        }
    }

    /// The process id and [image](Program::image), which together identify one run of one program.
    pub fn process(&self) -> Option<(u32, u64)> {
        self.program.as_ref().map(|program| (program.pid, program.image))
    }

    /// Whether the same thread has waited in the same way since `earlier`, without waking.
    pub fn has_slept_since(&self, earlier: &Self) -> bool {
        let own = |kernel: &Self| match kernel.activity {
            Activity::Waiting(wait) => Activity::Waiting(Wait { has_busy_company: false, ..wait }),
            other => other,
        };
        (own(self), self.process(), self.modes, self.wakeups)
            == (own(earlier), earlier.process(), earlier.modes, earlier.wakeups)
    }
}
