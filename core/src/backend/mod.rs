//! The seam between ttydrive and whatever hosts a terminal.
//!
//! A backend moves bytes and reports life and death. It interprets nothing: screens, waits and
//! `exec` are built on these types, once, for every backend.

mod lost;
mod requests;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

use async_trait::async_trait;
use bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::mpsc;

pub use self::requests::{Request, Requests};
use crate::images::Protocol;
use crate::os::process::{Family, Services, Signal, Withheld};
use crate::{Error, Key, MouseEvent, Result, Size, hint};
pub use ttydrive_term::{Area, CellGrid, Pixels};

/// How many events a backend's channel should hold before the program is made to wait.
pub const EVENT_CAPACITY: usize = 32;

/// The variables that describe the caller's own terminal, and would mislead a program in ours.
pub const NOT_INHERITED: [&str; 7] =
    ["TMUX", "TMUX_PANE", "COLUMNS", "LINES", "TERM", "COLORFGBG", Family::VARIABLE];

/// A process's variables.
pub type Environment = BTreeMap<OsString, OsString>;

/// A way of hosting terminals.
#[async_trait]
pub trait TerminalBackend: Send + Sync {
    /// The name that users choose it by, such as `pty`.
    fn name(&self) -> &'static str;

    /// What its terminals can do.
    fn capabilities(&self) -> Capabilities;

    /// Starts a program in a new terminal. No byte that it prints may be lost.
    async fn spawn(&self, spec: SpawnSpec) -> Result<Connection>;

    /// Connects to a terminal that someone else owns. Its first event is a [`Event::Resync`].
    async fn adopt(&self, target: &Target) -> Result<Connection> {
        Err(Error::refused(
            format!("the {} backend cannot adopt {}", self.name(), target.pane),
            "use the tmux backend",
        ))
    }

    /// Connects to this backend's own terminals that have no connection: those that outlived an
    /// earlier owner, and those made by other means than [`spawn`](Self::spawn).
    async fn recover(&self) -> Result<Vec<Recovered>> {
        Ok(Vec::new())
    }
}

/// What a backend's terminals can do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Capabilities {
    /// The terminal answers the program's queries, so the emulator must stay silent.
    pub answers_queries: bool,
    /// Its line-drawing characters include arrows, as tmux's do.
    pub draws_arrows: bool,
    /// [`TerminalBackend::adopt`] works.
    pub adopts: bool,
    /// [`TerminalControl::screenshot`] gives pixels, and [`SpawnSpec::display`] is honoured.
    pub real_pixels: bool,
}

/// A program to start, and the terminal to start it in.
#[derive(Clone, Debug, Default)]
pub struct SpawnSpec {
    /// The session's name, of the characters `[A-Za-z0-9_-]`. Names may repeat across owners.
    pub name: String,
    /// The executable's absolute path.
    pub program: PathBuf,
    /// Its arguments, without its own name.
    pub args: Vec<OsString>,
    /// An existing folder, as an absolute path.
    pub cwd: PathBuf,
    /// The whole environment. The backend adds `TERM` unless it is here, and nothing of its own
    /// process's environment.
    pub env: Environment,
    /// The terminal's size.
    pub size: Size,
    /// The colours to answer with and to draw in, for a backend that does either itself.
    pub palette: crate::Palette,
    /// How a real terminal should look.
    pub display: DisplaySpec,
    /// What its end means for the shared services that the program starts.
    pub services: Services,
    /// Text that a backend with lasting terminals hands back in [`Recovered::label`].
    pub label: String,
}

/// How a terminal with real pixels should look.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DisplaySpec {
    /// The display's width and height in pixels. The terminal fills it, whatever size was asked.
    pub pixels: Option<(u16, u16)>,
    /// A font family.
    pub font: Option<String>,
    /// The font's size in points.
    pub font_size: Option<f32>,
}

/// A terminal that someone else owns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Target {
    /// The server that hosts it.
    pub socket: Socket,
    /// The terminal, in that server's own words, such as `work:1.0` or `%3`.
    pub pane: String,
}

/// Where a terminal server listens.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Socket {
    /// A socket file.
    Path(PathBuf),
    /// A name in the server's usual folder.
    Name(String),
}

/// A terminal found by [`TerminalBackend::recover`].
pub struct Recovered {
    /// Its session's name.
    pub name: String,
    /// The [`SpawnSpec::label`] it was started with, or nothing.
    pub label: String,
    /// The link to it.
    pub connection: Connection,
}

/// A live link to one terminal.
pub struct Connection {
    /// Acts on the terminal. Dropping it ends the terminal without blocking for long, unless the
    /// terminal [outlives its owner](TerminalControl::outlives_owner).
    pub control: Box<dyn TerminalControl>,
    /// What happens there, in order.
    pub events: mpsc::Receiver<Event>,
    /// The terminal's size before the first event.
    pub size: Size,
}

/// Acts on one terminal. Calls may overlap, and none may hold up the events.
#[async_trait]
pub trait TerminalControl: Send + Sync {
    /// Delivers input, in the order of the calls. Fails if the program stops taking it.
    async fn send(&self, input: Input<'_>) -> Result<()>;

    /// Whether input is in the program's tty when [`send`](Self::send) returns, with no `sync`.
    fn delivers_at_once(&self) -> bool {
        false
    }

    /// The `TERM` that programs get by default. Keys follow it where a program's own cannot be seen.
    fn term(&self) -> &str {
        "xterm-256color"
    }

    /// Changes the size, and returns once the program can see it. [`Event::Resized`] is sent
    /// before any output drawn for the new size.
    async fn resize(&self, size: Size) -> Result<()>;

    /// Returns once all input sent so far has reached the program's tty, and all that the program
    /// has written so far is in the event channel.
    async fn sync(&self) -> Result<()>;

    /// The program, if it runs on this machine.
    fn process(&self) -> Option<Process>;

    /// The program's processes, if the backend started them.
    fn family(&self) -> Option<&Family> {
        None
    }

    /// What the program could not be given of its [caller's](crate::os::caller) settings.
    fn withheld(&self) -> Withheld {
        Withheld::default()
    }

    /// The terminal's foreground process group. A backend that holds the terminal's master can tell
    /// even where the kernel lists no processes.
    fn foreground_group(&self) -> Option<u32> {
        crate::os::process::foreground_group(self.process()?.pid)
    }

    /// Signals the terminal's foreground processes.
    async fn signal(&self, signal: Signal) -> Result<()> {
        let process = self.process().ok_or_else(|| {
            Error::refused(
                "the program is not on this machine",
                hint!["use ", Interrupt, " or ", Close],
            )
        })?;
        crate::os::process::signal_group(&process, self.foreground_group(), signal)
    }

    /// What the real terminal shows once it has drawn all output so far, if there is one.
    async fn screenshot(&self, _area: Area) -> Result<Option<Pixels>> {
        Ok(None)
    }

    /// The ways in which the terminal takes images. One that is sent in another way is reported as
    /// not shown.
    fn image_protocols(&self) -> &'static [Protocol] {
        Protocol::ALL
    }

    /// The width and height of a cell in pixels, as the program is told them.
    fn cell_pixels(&self) -> (u16, u16) {
        ttydrive_term::CELL_PIXELS
    }

    /// Whether output is inferred from pictures of the screen, not read byte for byte.
    fn is_approximate(&self) -> bool {
        false
    }

    /// Whether the terminal lives on when this control is dropped or this process dies.
    fn outlives_owner(&self) -> bool {
        false
    }

    /// A command with which a person can join the terminal without ttydrive.
    fn attach_command(&self) -> Option<Vec<String>> {
        None
    }

    /// Ends the program and all that it started, and returns when they are gone. An adopted
    /// terminal is only let go. A second call does nothing.
    async fn close(&self) -> Result<()>;
}

/// Input for a program.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// What the program should read, encoded for the modes that it has set.
    pub bytes: &'a [u8],
    /// What the bytes stand for. Only a backend with a keyboard of its own needs this.
    pub origin: Origin<'a>,
}

/// What an [`Input`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin<'a> {
    /// Bytes to deliver as they are: a paste in brackets, a command, an answer to a query.
    Raw,
    /// A paste for a program that was not seen to ask for brackets. A terminal that knows better, as
    /// one that was adopted may, adds them.
    BarePaste,
    /// Typed text. The program must read exactly its bytes.
    Text(&'a str),
    /// One key or chord.
    Key(Key),
    /// One mouse event.
    Mouse(MouseEvent),
}

/// Something that happened in a terminal.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The program wrote this. It may be cut at any byte.
    Output(Bytes),
    /// The screen is not what the output so far gives; it is this.
    Resync(Seed),
    /// The terminal has a new size.
    Resized(Size),
    /// The program ended. This comes after its last output.
    Exited(Exit),
    /// The terminal is gone, and the program's fate is unknown.
    Lost(Error),
}

/// A terminal's state, for a reader that did not see the output that led to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    /// The terminal's size.
    pub size: Size,
    /// Bytes that draw the state (text, cursor and modes) from the top left of a blank screen.
    pub paint: Bytes,
    /// Keep the scrollback so far. Otherwise it is emptied, and `paint` may scroll lines into it.
    pub keep_scrollback: bool,
    /// Some output was missed, so the transcript has a gap here.
    pub gap: bool,
}

/// How a program ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Exit {
    /// Its exit code, or 128 plus the signal that ended it, as shells report. `None` if unknown.
    pub code: Option<i32>,
}

/// A program on this machine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    /// Its process id.
    pub pid: u32,
    /// Its terminal device.
    pub tty: PathBuf,
}
