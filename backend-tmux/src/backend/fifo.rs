//! Named pipes, read without blocking.

use std::io;
use std::path::Path;

use tokio::net::unix::pipe;

/// More bytes than a wrapper reports in its life.
const LINES: usize = 64;

/// The reading end of a named pipe.
pub struct Fifo(pipe::Receiver);

impl Fifo {
    pub fn make(path: &Path) -> io::Result<()> {
        let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
        // SAFETY: the path is a C string that lives through the call.
        match unsafe { libc::mkfifo(path.as_ptr(), 0o600) } {
            0 => Ok(()),
            _ => Err(io::Error::last_os_error()),
        }
    }

    pub fn open(path: &Path) -> io::Result<Self> {
        pipe::OpenOptions::new().open_receiver(path).map(Self)
    }

    /// Waits for bytes and appends some to the spare capacity of `buffer`. Returns how many,
    /// which is 0 once a writer has come and gone.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> usize {
        while self.0.readable().await.is_ok() {
            match self.0.try_io(|| self.try_read(buffer)) {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                read => return read.unwrap_or(0),
            }
        }
        0
    }

    /// Like [`read`](Self::read), but fails with `WouldBlock` in place of waiting.
    pub fn try_read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        Ok(rustix::io::read(&self.0, rustix::buffer::spare_capacity(buffer))?)
    }

    /// Waits for a few short lines. Returns none once a writer has come and gone.
    pub async fn lines(&self) -> Vec<u8> {
        let mut lines = Vec::with_capacity(LINES);
        self.read(&mut lines).await;
        lines
    }

    /// Like [`lines`](Self::lines), without waiting.
    pub fn waiting_lines(&self) -> Vec<u8> {
        let mut lines = Vec::with_capacity(LINES);
        _ = self.try_read(&mut lines);
        lines
    }
}
