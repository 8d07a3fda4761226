//! Signals by name, and sending them to the foreground of a terminal.

use std::fmt;
use std::str::FromStr;

use rustix::process::Signal as Raw;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::backend::Process;
use crate::{Error, ErrorKind, Result, hint};

const SIGNALS: &[(&str, Raw)] = &[
    ("HUP", Raw::HUP),
    ("INT", Raw::INT),
    ("QUIT", Raw::QUIT),
    ("ABRT", Raw::ABORT),
    ("KILL", Raw::KILL),
    ("USR1", Raw::USR1),
    ("USR2", Raw::USR2),
    ("SEGV", Raw::SEGV),
    ("BUS", Raw::BUS),
    ("ILL", Raw::ILL),
    ("FPE", Raw::FPE),
    ("TRAP", Raw::TRAP),
    ("SYS", Raw::SYS),
    ("XCPU", Raw::XCPU),
    ("XFSZ", Raw::XFSZ),
    ("PIPE", Raw::PIPE),
    ("ALRM", Raw::ALARM),
    ("TERM", Raw::TERM),
    ("CONT", Raw::CONT),
    ("STOP", Raw::STOP),
    ("TSTP", Raw::TSTP),
    ("TTIN", Raw::TTIN),
    ("TTOU", Raw::TTOU),
    ("WINCH", Raw::WINCH),
];

/// A Unix signal, written `TERM`, `SIGTERM`, `term` or `15`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub struct Signal(usize);

impl Signal {
    /// The signal for which shells give the exit code `code`.
    pub fn behind_code(code: i32) -> Option<Self> {
        SIGNALS.iter().position(|(_, raw)| 128 + raw.as_raw() == code).map(Self)
    }

    /// Its number on this system.
    pub fn number(self) -> i32 {
        SIGNALS[self.0].1.as_raw()
    }
}

/// How something ended that gave the exit code `code`, in words that follow "has".
pub(crate) fn ending_in_words(code: Option<i32>) -> String {
    match (code, code.and_then(Signal::behind_code)) {
        (Some(code), Some(signal)) => format!("ended with code {code} (SIG{signal})"),
        (Some(code), None) => format!("exited with code {code}"),
        (None, _) => "ended".into(),
    }
}

impl FromStr for Signal {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let upper = text.to_ascii_uppercase();
        let wanted = upper.strip_prefix("SIG").unwrap_or(&upper);
        let is_wanted =
            |(name, raw): &(_, Raw)| *name == wanted || text.parse() == Ok(raw.as_raw());
        SIGNALS.iter().position(is_wanted).map(Self).ok_or_else(|| {
            let names: Vec<_> = SIGNALS.iter().map(|(name, _)| *name).collect();
            Error::usage(format!("unknown signal {text:?}"), format!("use {}", names.join(", ")))
        })
    }
}

impl fmt::Display for Signal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(SIGNALS[self.0].0)
    }
}

crate::text_form!(Signal);

/// Sends `signal` to the foreground process group of the terminal that `process` runs in.
pub fn signal_foreground(process: &Process, signal: Signal) -> Result<()> {
    signal_group(process, foreground_group(process.pid), signal)
}

/// Like [`signal_foreground`], for a caller who has looked for that `group` by itself.
pub(crate) fn signal_group(process: &Process, group: Option<u32>, signal: Signal) -> Result<()> {
    let group =
        group.and_then(super::pid_of).ok_or_else(|| match super::is_alive(process.pid) {
            true => Error::refused(
                "the kernel does not show which processes are in the foreground",
                hint!["try ", Interrupt, " or ", Close],
            ),
            false => Error::new(ErrorKind::Exited, "the program has ended", "open a new session"),
        })?;
    rustix::process::kill_process_group(group, SIGNALS[signal.0].1).map_err(|cause| {
        Error::refused(
            format!("cannot send SIG{signal}: {cause}"),
            hint!["try ", Interrupt, " or ", Close],
        )
    })
}

/// Has this process handle every signal in the default way. A program inherits those that its
/// starter ignores or blocks, as one under `nohup` does. It is safe between fork and exec.
pub fn restore_defaults() {
    const SIGNALS: i32 = if cfg!(target_os = "linux") { 64 } else { 31 };
    // SAFETY: neither the default action nor an empty mask involves a handler of ours.
    unsafe {
        (1..=SIGNALS).for_each(|signal| _ = libc::signal(signal, libc::SIG_DFL));
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// The foreground process group of the terminal that the process `pid` runs in.
pub fn foreground_group(pid: u32) -> Option<u32> {
    super::table::Stat::of(pid)?.foreground_group
}
