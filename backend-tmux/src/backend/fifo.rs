//! Named pipes, read without blocking.

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tokio::net::unix::pipe;

/// More bytes than a wrapper reports in its life.
const LINES: usize = 64;

/// The reading end of a named pipe.
pub struct Fifo {
    pipe: pipe::Receiver,
    /// Until then, an end of file only means that the writer has not come yet.
    has_had_writer: AtomicBool,
}

/// Returns when it is time to look for an end that the kernel would not announce. On macOS it
/// announces neither that of a named pipe nor that of a terminal.
pub async fn time_to_look() {
    match cfg!(target_os = "linux") {
        true => std::future::pending().await,
        false => tokio::time::sleep(Duration::from_millis(100)).await,
    }
}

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
        pipe::OpenOptions::new()
            .open_receiver(path)
            .map(|pipe| Self { pipe, has_had_writer: false.into() })
    }

    /// Waits for bytes and appends some to the spare capacity of `buffer`. Returns how many,
    /// which is 0 once a writer has come and gone.
    pub async fn read(&self, buffer: &mut Vec<u8>) -> usize {
        loop {
            let read = tokio::select! {
                biased;
                ready = self.pipe.readable() => ready.and_then(|()| self.pipe.try_io(|| self.try_read(buffer))),
                () = time_to_look() => match self.try_read(buffer) {
                    Ok(0) if !self.has_had_writer.load(Ordering::Relaxed) => continue,
                    read => read,
                },
            };
            match read {
                Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {}
                read => return read.unwrap_or(0),
            }
        }
    }

    /// Like [`read`](Self::read), but fails with `WouldBlock` in place of waiting.
    pub fn try_read(&self, buffer: &mut Vec<u8>) -> io::Result<usize> {
        let read = rustix::io::read(&self.pipe, rustix::buffer::spare_capacity(buffer));
        self.has_had_writer.fetch_or(read != Ok(0), Ordering::Relaxed);
        Ok(read?)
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
