//! What a terminal device tells anyone who may open it.

use std::os::fd::OwnedFd;
use std::path::Path;

use rustix::fs::{Mode, OFlags};
use rustix::termios::{InputModes, LocalModes, OutputModes, SpecialCodeIndex, tcgetattr};
use serde::{Deserialize, Serialize};

/// How the kernel treats input before the program reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineModes {
    /// Input is held until a line is whole.
    pub canonical: bool,
    pub echo: bool,
    /// Output is passed on as it is, which a relay needs and few other programs ask for.
    #[serde(default)]
    pub is_transparent: bool,
    /// Enter arrives as a line feed. Line editors turn that off, and readers of one key seldom do.
    #[serde(default)]
    pub translates_enter: bool,
    /// The key that has the kernel drop an unfinished line, if it holds lines and has such a key.
    pub kill_key: Option<char>,
    /// The key that has the kernel print that line again (Ctrl+R), if there is one.
    pub reprint_key: Option<char>,
    /// The key that hands that line to the program with no line end (Ctrl+D), if there is one.
    pub push_key: Option<char>,
}

impl LineModes {
    /// The program handles each key and its echo itself.
    pub fn is_raw(self) -> bool {
        !self.canonical && !self.echo
    }

    /// The program gets each key at once, and leaves more to the kernel than a line editor would.
    pub fn suit_single_keys(self) -> bool {
        !self.canonical && (self.echo || self.translates_enter)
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
        let echo = settings.local_modes.contains(LocalModes::ECHO);
        let key = |index| Some(settings.special_codes[index]).filter(|key| matches!(key, 1..=0x7f));
        let reprints = canonical && echo && settings.local_modes.contains(LocalModes::IEXTEN);
        Some(LineModes {
            canonical,
            echo,
            is_transparent: !settings.output_modes.contains(OutputModes::OPOST),
            translates_enter: settings.input_modes.contains(InputModes::ICRNL),
            kill_key: key(SpecialCodeIndex::VKILL).filter(|_| canonical).map(char::from),
            push_key: key(SpecialCodeIndex::VEOF).filter(|_| canonical).map(char::from),
            reprint_key: key(SpecialCodeIndex::VREPRINT).filter(|_| reprints).map(char::from),
        })
    }

    /// Has the terminal at `path` go to a new line, as if its program had printed that.
    pub fn start_new_line(path: &Path) {
        let flags = OFlags::WRONLY | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        // A terminal that takes no output has hung up, or is stopped.
        _ = rustix::fs::open(path, flags, Mode::empty())
            .and_then(|tty| rustix::io::write(tty, b"\n"));
    }

    /// The width and height of a cell in pixels, if the terminal has told the kernel.
    pub fn cell_size(&self) -> Option<(u16, u16)> {
        let size = rustix::termios::tcgetwinsize(&self.0).ok()?;
        let side = |pixels: u16, cells| pixels.checked_div(cells).filter(|side| *side > 0);
        side(size.ws_xpixel, size.ws_col).zip(side(size.ws_ypixel, size.ws_row))
    }

    /// Throws away the input that nobody has read.
    pub fn drop_input(&self) {
        // A terminal that refuses has hung up, and its input is gone with it.
        _ = rustix::termios::tcflush(&self.0, rustix::termios::QueueSelector::IFlush);
    }

    /// Whether some process is blocked in a read of it. On Linux a read of zero bytes fails at once
    /// in that case, and this test needs no right to inspect the process.
    pub fn has_blocked_reader(&self) -> bool {
        // Two such tests at once would each take the other for a blocked reader.
        static ONE_AT_A_TIME: parking_lot::Mutex<()> = parking_lot::Mutex::new(());
        let _turn = ONE_AT_A_TIME.lock();
        rustix::io::read(&self.0, &mut [0_u8; 0]) == Err(rustix::io::Errno::AGAIN)
    }

    /// Whether a read would return input now. Asking also makes the kernel finish delivering what
    /// was written at the other end, so the answer is never early.
    pub fn has_input(&self) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};

        // macOS cannot poll a device.
        if !cfg!(target_os = "linux") {
            return rustix::io::ioctl_fionread(&self.0).is_ok_and(|count| count > 0);
        }
        let mut asked = [PollFd::new(&self.0, PollFlags::IN)];
        poll(&mut asked, Some(&Timespec::default())).is_ok() && asked[0].revents() == PollFlags::IN
    }
}
