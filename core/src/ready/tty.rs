//! What a terminal device tells anyone who may open it.

use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::termios::{LocalModes, SpecialCodeIndex, tcgetattr};

/// How the kernel treats input before the program reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineModes {
    /// Input is held until a line is whole.
    pub canonical: bool,
    pub echo: bool,
    /// The key that has the kernel drop an unfinished line, if it holds lines and has such a key.
    pub kill_key: Option<char>,
}

impl LineModes {
    pub fn of(tty: &Path) -> Option<Self> {
        Tty::open(tty)?.modes()
    }

    /// The program handles each key and its echo itself.
    pub fn is_raw(self) -> bool {
        !self.canonical && !self.echo
    }
}

/// The program's end of a terminal, opened only for a moment so that it can still hang up.
pub struct Tty(pub OwnedFd);

impl Tty {
    pub fn open(path: &Path) -> Option<Self> {
        let flags = OFlags::RDONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        rustix::fs::open(path, flags, Mode::empty()).ok().map(Self)
    }

    pub fn modes(&self) -> Option<LineModes> {
        let settings = tcgetattr(&self.0).ok()?;
        let canonical = settings.local_modes.contains(LocalModes::ICANON);
        let kill = settings.special_codes[SpecialCodeIndex::VKILL];
        Some(LineModes {
            canonical,
            echo: settings.local_modes.contains(LocalModes::ECHO),
            kill_key: (canonical && matches!(kill, 1..=0x7f)).then_some(kill.into()),
        })
    }

    /// Whether a read would return input now. Asking also makes the kernel finish delivering what
    /// was written at the other end, so the answer is never early.
    #[cfg(target_os = "linux")]
    pub fn has_input(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};

        let mut asked = [PollFd::new(&self.0, PollFlags::IN)];
        poll(&mut asked, Some(&Timespec::default())).is_ok() && asked[0].revents() == PollFlags::IN
    }
}
