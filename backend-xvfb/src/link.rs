//! The byte stream to and from xterm, and the two ways to learn how far xterm has got.
//!
//! A *fence* is a query written after some output: its answer shows that xterm has acted on that
//! output. A *ping* is an X message sent after key or mouse events, which xterm answers in the same
//! way.

use std::io;
use std::process::Stdio;

use rustix::termios::{self, OptionalActions};
use ttydrive_backend_pty::Pty;
use ttydrive_core::{Result, Size};

use crate::{lost, unless_stalled};

/// Two queries that change nothing. For the first (the window's state) xterm must ask the X server,
/// which by then has drawn all that xterm sent it. The second names a mode that does not exist,
/// which sets the answer apart from those that the program gets.
pub const FENCE: &str = "\x1b[11t\x1b[?7777$p";
/// The answer to a fence. xterm is set up to send it for a ping too.
pub const ANSWER: &str = "\x1b[1t\x1b[?7777;0$y";
/// That answer, also with the 8-bit controls that a program can ask for.
const ANSWERS: [&[u8]; 3] =
    [ANSWER.as_bytes(), b"\x9b1t\x9b?7777;0$y", b"\xc2\x9b1t\xc2\x9b?7777;0$y"];

/// A raw pseudo-terminal with xterm at its far end.
pub struct Link {
    pty: Pty,
    received: Vec<u8>,
}

impl Link {
    /// Returns the link and xterm's end of it.
    pub fn open() -> Result<(Self, Stdio)> {
        let open = || -> io::Result<_> {
            let pty = Pty::open(Size::default())?;
            let mut modes = termios::tcgetattr(pty.slave())?;
            modes.make_raw();
            termios::tcsetattr(pty.slave(), OptionalActions::Now, &modes)?;
            let far_end = pty.slave().try_clone_to_owned()?;
            Ok((Self { pty, received: Vec::new() }, far_end.into()))
        };
        open().map_err(failed)
    }

    /// Writes all of `bytes`. xterm queues what it sends, so it never waits for us meanwhile.
    pub async fn write(&self, mut bytes: &[u8]) -> Result<()> {
        while !bytes.is_empty() {
            let written = unless_stalled("xterm", self.pty.write(bytes)).await?;
            bytes = &bytes[written.map_err(failed)?..];
        }
        Ok(())
    }

    /// Waits for whatever xterm sends next. Nothing is lost if the wait is given up.
    pub async fn read(&mut self) -> Result<Vec<u8>> {
        if self.received.is_empty() {
            self.receive().await?;
        }
        Ok(std::mem::take(&mut self.received))
    }

    /// Waits for the answer to a fence or a ping, and returns what xterm sent before it.
    pub async fn read_to_fence(&mut self) -> Result<Vec<u8>> {
        let mut searched = 0;
        loop {
            let found = ANSWERS.iter().find_map(|answer| {
                let from = usize::saturating_sub(searched, answer.len());
                Some((from + memchr::memmem::find(&self.received[from..], answer)?, answer.len()))
            });
            if let Some((start, length)) = found {
                let before = self.received[..start].to_vec();
                self.received.drain(..start + length);
                return Ok(before);
            }
            searched = self.received.len();
            unless_stalled("xterm", self.receive()).await??;
        }
    }

    async fn receive(&mut self) -> Result<()> {
        self.received.reserve(4096);
        self.pty.read(&mut self.received).await.map(drop).map_err(failed)
    }
}

fn failed(cause: io::Error) -> ttydrive_core::Error {
    lost(format!("cannot use the pseudo-terminal that leads to xterm: {cause}"))
}
