//! A pane's terminal device, seen from the program's side. It tells what tmux does not.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::path::Path;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags};
use rustix::termios::{self, Action, Winsize};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use ttydrive_core::Size;

/// The size that tmux gives a cell while no real terminal is attached.
pub const CELL_PIXELS: (u16, u16) = (16, 32);

pub struct Tty(OwnedFd);

impl Tty {
    pub fn open(path: &Path) -> io::Result<Self> {
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        Ok(Self(rustix::fs::open(path, flags, Mode::empty())?))
    }

    /// Keeps members of the `tty` group from writing onto the screen.
    pub fn make_private(&self) -> io::Result<()> {
        Ok(rustix::fs::fchmod(&self.0, Mode::RUSR | Mode::WUSR)?)
    }

    /// Sets the size at once, where tmux may wait a quarter of a second.
    pub fn resize(&self, size: Size) -> io::Result<()> {
        // With the pixel sizes that tmux will set, the program is not signalled a second time.
        let (ws_xpixel, ws_ypixel) = (size.cols * CELL_PIXELS.0, size.rows * CELL_PIXELS.1);
        let size = Winsize { ws_col: size.cols, ws_row: size.rows, ws_xpixel, ws_ypixel };
        Ok(termios::tcsetwinsize(&self.0, size)?)
    }

    pub fn size(&self) -> Option<Size> {
        termios::tcgetwinsize(&self.0).ok().map(|size| Size::new(size.ws_col, size.ws_row))
    }

    /// Returns once tmux has closed the terminal.
    pub async fn hangup(&self) {
        let announced = async {
            // SAFETY: the descriptor is borrowed, so it stays open for as long as it is registered.
            match unsafe { AsyncFd::register_with_interest(self.0.as_fd(), Interest::ERROR) } {
                Ok(device) => _ = device.ready(Interest::ERROR).await,
                Err(_) => std::future::pending().await,
            }
        };
        let found = async {
            while self.size().is_some() {
                super::fifo::time_to_look().await;
            }
        };
        tokio::select! {
            () = announced => {}
            () = found => {}
        }
    }

    /// How much input the program could read now. The kernel counts up to 4 KiB.
    pub fn unread_input(&self) -> usize {
        // Unlike the count, a poll first waits for input that is on its way through the kernel.
        _ = poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&Timespec::default()));
        rustix::io::ioctl_fionread(&self.0).map_or(0, |count| count as usize)
    }

    /// Makes writes wait, or lets them go on. Linux drops a newline that is being written at that
    /// very moment, so this must not slow down a running program.
    pub fn hold_output(&self, hold: bool) {
        _ = termios::tcflow(&self.0, if hold { Action::OOff } else { Action::OOn });
    }
}
