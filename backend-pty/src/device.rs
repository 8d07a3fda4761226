//! The pseudo-terminal device.

use std::ffi::OsString;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{Mode, OFlags};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{self, InputModes, OptionalActions, Winsize};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use ttydrive_core::{CELL_PIXELS, Size};

/// Both ends of a pseudo-terminal, read and written at the master's.
///
/// The slave stays open, so that a program which closes and reopens its terminal is not lost.
#[derive(Debug)]
pub struct Pty {
    /// Watched for room to write.
    master: AsyncFd<OwnedFd>,
    /// A second descriptor of the master, for reading. Its registration with the event loop is
    /// dropped during a flood.
    source: Arc<OwnedFd>,
    source_watch: Mutex<Option<Arc<AsyncFd<Arc<OwnedFd>>>>>,
    slave: OwnedFd,
    path: PathBuf,
    /// The width and height of a cell in pixels, by which programs size their images.
    cell: (u16, u16),
}

impl Pty {
    /// Opens a pseudo-terminal of `size`, in the usual line mode, for UTF-8.
    pub fn open(size: Size) -> io::Result<Self> {
        Self::with_cells(size, CELL_PIXELS)
    }

    /// The same for a terminal whose cells have another width and height in pixels.
    pub fn with_cells(size: Size, cell: (u16, u16)) -> io::Result<Self> {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY;
        // Set in the same call where possible: another thread may start a process at any moment.
        #[cfg(target_os = "linux")]
        let flags = flags | OpenptFlags::CLOEXEC;
        let master = openpt(flags)?;
        #[cfg(not(target_os = "linux"))]
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
        grantpt(&master)?;
        unlockpt(&master)?;
        let path = PathBuf::from(OsString::from_vec(ptsname(&master, Vec::new())?.into_bytes()));
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let slave = rustix::fs::open(&path, flags, Mode::empty())?;
        // Members of the `tty` group could otherwise write onto the screen.
        rustix::fs::fchmod(&slave, Mode::RUSR | Mode::WUSR)?;
        let mut modes = termios::tcgetattr(&slave)?;
        modes.input_modes |= InputModes::IUTF8;
        termios::tcsetattr(&slave, OptionalActions::Now, &modes)?;
        rustix::io::ioctl_fionbio(&master, true)?;
        let source = Arc::new(master.try_clone()?);
        // SAFETY: the descriptor is owned by the `AsyncFd`, and nothing replaces or closes it.
        let master = unsafe { AsyncFd::register_with_interest(master, Interest::WRITABLE) }?;
        let pty = Self { master, source, source_watch: Mutex::default(), slave, path, cell };
        pty.resize(size)?;
        Ok(pty)
    }

    /// The program's end.
    pub fn slave(&self) -> BorrowedFd<'_> {
        self.slave.as_fd()
    }

    /// The device file of the program's end.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The foreground process group, if there is one.
    pub fn foreground_group(&self) -> Option<u32> {
        Some(termios::tcgetpgrp(&self.master).ok()?.as_raw_pid().cast_unsigned())
    }

    /// Sets the size, which signals the foreground processes.
    pub fn resize(&self, size: Size) -> io::Result<()> {
        let (ws_xpixel, ws_ypixel) =
            (size.cols.saturating_mul(self.cell.0), size.rows.saturating_mul(self.cell.1));
        let size = Winsize { ws_col: size.cols, ws_row: size.rows, ws_xpixel, ws_ypixel };
        Ok(termios::tcsetwinsize(&self.master, size)?)
    }

    /// Waits for output and appends some to the spare capacity of `buffer`.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let watch = self.source_watch.lock().clone();
        let watch = match watch {
            Some(watch) => watch,
            None => match self.try_read(buffer) {
                Ok(read) => return Ok(read),
                Err(_) => self.watch_source()?,
            },
        };
        watch.async_io(Interest::READABLE, |_| self.try_read(buffer)).await
    }

    fn watch_source(&self) -> io::Result<Arc<AsyncFd<Arc<OwnedFd>>>> {
        // SAFETY: the `AsyncFd` shares ownership of the descriptor, and nothing replaces it.
        let watch =
            unsafe { AsyncFd::register_with_interest(self.source.clone(), Interest::READABLE) }?;
        Ok(self.source_watch.lock().insert(Arc::new(watch)).clone())
    }

    /// Reads until `buffer` is full, blocking for at most `patience`.
    ///
    /// In a flood, waking the event loop for each of the kernel's small pieces slows the program.
    pub(crate) fn read_flood(&self, buffer: &mut Vec<u8>, patience: Duration) {
        self.source_watch.lock().take();
        let deadline = Instant::now() + patience;
        while buffer.len() < buffer.capacity() {
            if !self.try_read(buffer).is_ok_and(|read| read > 0) {
                let Some(left) = deadline.checked_duration_since(Instant::now()) else { return };
                _ = poll(
                    &mut [PollFd::new(&self.source, PollFlags::IN)],
                    left.try_into().ok().as_ref(),
                );
            }
        }
    }

    /// Like [`read`](Self::read), but fails with `WouldBlock` once all that was written is read.
    pub fn try_read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        Ok(rustix::io::read(&self.master, rustix::buffer::spare_capacity(buffer))?)
    }

    /// Waits for room and writes the start of `input`. Returns how much.
    pub async fn write(&self, input: &[u8]) -> io::Result<usize> {
        let write = |master: &OwnedFd| Ok(rustix::io::write(master, input)?);
        // Trying first saves a turn of the event loop on a terminal that was just opened.
        match write(self.master.get_ref()) {
            Ok(written) => Ok(written),
            Err(_) => self.master.async_io(Interest::WRITABLE, write).await,
        }
    }
}
