//! The person's own terminal, while a full-screen command has it.

use std::io::{IsTerminal, Stdin, Write};

use ratatui::crossterm::terminal;
use rustix::termios::{QueueSelector, tcflush, tcgetwinsize};
use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::signal::unix::{Signal, SignalKind, signal};
use ttydrive::{Error, Result, Size};

pub const PASTE_START: &[u8] = b"\x1b[200~";
pub const PASTE_END: &[u8] = b"\x1b[201~";
/// Saves the title, takes the alternate screen and stops long rows from wrapping.
const ENTER: &str = "\x1b[22;0t\x1b[?1049h\x1b[?7l";
/// Turns off every mode that is mirrored from a session, and blanks the screen.
pub const RESET: &str =
    "\x1b[?1;9;1000;1002;1003;1005;1006;1015;1016;2004;2026l\x1b[0m\x1b[0 q\x1b[2J";
const LEAVE: &str = "\x1b[?7h\x1b[?25h\x1b[?1049l\x1b[23;0t";

pub enum Event {
    Input(Vec<u8>),
    Resized,
    /// A signal, or the terminal's end, asks the process to exit with this code.
    Quit(u8),
}

/// It is put back as it was when this is dropped, and before a panic is reported.
pub struct Terminal {
    input: AsyncFd<Stdin>,
    resized: Signal,
    /// SIGHUP, SIGINT, SIGQUIT and SIGTERM.
    endings: [Signal; 4],
}

impl Terminal {
    pub fn enter(verb: &str) -> Result<Self> {
        if !(std::io::stdin().is_terminal() && std::io::stdout().is_terminal()) {
            return Err(Error::usage(
                format!("`{verb}` needs a terminal"),
                "run it in one, or read sessions with `ls` and `screen`",
            ));
        }
        let listen = |number| signal(SignalKind::from_raw(number)).map_err(failed);
        // SAFETY: standard input is open, and nothing in this process closes or replaces it.
        let input =
            unsafe { AsyncFd::register_with_interest(std::io::stdin(), Interest::READABLE) };
        let entered = Self {
            input: input.map_err(failed)?,
            resized: listen(libc::SIGWINCH)?,
            endings: [
                listen(libc::SIGHUP)?,
                listen(libc::SIGINT)?,
                listen(libc::SIGQUIT)?,
                listen(libc::SIGTERM)?,
            ],
        };
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report(panic);
        }));
        terminal::enable_raw_mode().map_err(failed)?;
        write(&format!("{ENTER}{RESET}")).map(|()| entered)
    }

    /// Safe to cancel.
    pub async fn next(&mut self) -> Event {
        let quit = |signal: i32| Event::Quit(128 + signal as u8);
        let [hangup, interrupt, abort, terminate] = &mut self.endings;
        tokio::select! {
            input = self.input.async_io(Interest::READABLE, read_waiting) => {
                input.ok().filter(|it| !it.is_empty()).map_or(quit(libc::SIGHUP), Event::Input)
            }
            _ = self.resized.recv() => Event::Resized,
            _ = hangup.recv() => quit(libc::SIGHUP),
            _ = interrupt.recv() => quit(libc::SIGINT),
            _ = abort.recv() => quit(libc::SIGQUIT),
            _ = terminate.recv() => quit(libc::SIGTERM),
        }
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

/// Standard input is shared with the person's shell, so it is never made non-blocking.
fn read_waiting(input: &Stdin) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; rustix::io::ioctl_fionread(input)? as usize];
    if bytes.is_empty() {
        return Err(std::io::ErrorKind::WouldBlock.into());
    }
    let length = rustix::io::read(input, &mut bytes)?;
    bytes.truncate(length);
    Ok(bytes)
}

/// A terminal that has gone cannot be restored, and does not need it.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or_default() {
        _ = write(&format!("{RESET}{LEAVE}"));
        // Keys that were meant for a session must not be run by the person's shell.
        _ = tcflush(std::io::stdin(), QueueSelector::IFlush);
        _ = terminal::disable_raw_mode();
    }
}

pub fn size() -> Size {
    let size = tcgetwinsize(std::io::stdout()).map(|it| Size::new(it.ws_col, it.ws_row));
    size.ok().filter(|size| size.cols > 0 && size.rows > 0).unwrap_or_default()
}

pub fn write(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).map_err(failed)
}

pub fn failed(cause: impl std::fmt::Display) -> Error {
    Error::backend(format!("cannot use the terminal: {cause}"), "try again in another")
}

/// Whether our own text may be coloured.
pub fn has_color() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|it| it.is_empty())
}
