//! A pane's exact output, through `pipe-pane`.
//!
//! This is twice as fast as control mode, needs no window linked into another session, and lets no
//! pane hold up another. When its reader dies, tmux only closes the pipe.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

use tempfile::TempPath;
use ttydrive_core::os::process::{Family, is_running, random_hex};
use ttydrive_core::{Error, Result};

use super::fifo::Fifo;
use super::launch::quote;
use crate::client::{Command, PaneId, format_literal};

/// A pipe that waits for tmux to be told about it.
pub struct PendingTap {
    path: TempPath,
    fifo: Fifo,
}

pub struct Tap {
    pub fifo: Fifo,
    /// The `dd` between tmux and the pipe.
    copier: u32,
}

impl PendingTap {
    /// A new pipe in the pane's `folder`. One that a crash leaves behind is removed with that
    /// folder.
    pub fn new(folder: &Path) -> Result<Self> {
        let path = folder.join(format!("output-{}", random_hex::<8>()));
        let open = || {
            Fifo::make(&path)?;
            // Take ownership first, so that the file is removed if opening it fails.
            let owned = TempPath::try_from_path(&path)?;
            Ok(Self { fifo: Fifo::open(&path)?, path: owned })
        };
        open().map_err(|cause: std::io::Error| Error::file("create", &path, cause))
    }

    /// The command that starts the flow. The copier joins `family`.
    ///
    /// tmux notices that the copier has gone at the next output, or at once if it is `watched`,
    /// which costs time in each turn of the server's loop.
    pub fn command(&self, pane: PaneId, family: &Family, watched: bool) -> Command {
        // Some `cat`s splice, which keeps the pipe locked while they wait, and blocks our reads.
        let copy = format!("; echo $$; {}={} exec dd bs=64k", Family::VARIABLE, family.marker());
        // If the pipe has been given up by then, `>` would make a file that grows for ever.
        let path = &quote(&self.path)[..];
        let line = [b"[ -p ", path, b" ] || exit; exec >", path, copy.as_bytes()].concat();
        // The line also passes through `strftime`.
        let line = line.split(|byte| *byte == b'%').collect::<Vec<_>>().join(&b"%%"[..]);
        let flags = if watched { "-IO" } else { "-O" };
        pane.command("pipe-pane").arg(flags).arg(format_literal(OsStr::from_bytes(&line)))
    }

    /// Waits for the first line, which is the copier's process id. Also returns any output after
    /// it.
    pub async fn started(self, patience: Duration) -> Option<(Tap, Vec<u8>)> {
        let mut bytes = Vec::with_capacity(64);
        // The line is short enough to be written, and so read, in one piece.
        tokio::time::timeout(patience, self.fifo.read(&mut bytes)).await.ok()?;
        let output = bytes.split_off(memchr::memchr(b'\n', &bytes)? + 1);
        let copier = std::str::from_utf8(&bytes).ok()?.trim().parse().ok()?;
        Some((Tap { fifo: self.fifo, copier }, output))
    }
}

impl Tap {
    /// Whether the copier holds no bytes, provided that the pipe is then found empty.
    pub fn is_idle(&self) -> bool {
        !is_running(self.copier)
    }
}
