//! A running terminal program, and the operations on it that need no notion of a prompt.

mod command_end;
mod context;
mod cursor;
mod input;
mod last_end;
mod launch;
mod locate;
mod looks;
mod moment;
mod options;
mod output;
mod pump;
mod reaction;
mod rest;
mod search;
mod state;
mod status;
mod subscription;
mod underway;
mod wait;
mod wait_output;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

pub use context::Context;
pub use cursor::{Passage, ReadEnd, ReadTags};
pub use input::{Pointer, Sent};
pub use last_end::LastEnd;
pub use locate::Aim;
pub use moment::{Moment, TimedInput};
pub use options::{OpenOptions, check_name};
pub use output::{Format, Page};
use parking_lot::MutexGuard;
pub use reaction::Before;
pub(crate) use state::{End, FarEvidence, Given, SessionState};
pub use status::Status;
pub use subscription::Subscription;
use tokio::sync::{Mutex, OnceCell, mpsc, oneshot};
pub use underway::Underway;
pub(crate) use wait::{deadline, look_by};
pub(crate) use wait_output::OutputWatch;
pub use wait_output::Printed;

use self::context::SessionFolder;
use self::state::SharedState;
use crate::backend::{Area, Pixels, TerminalControl};
use crate::os::mailbox::Mailbox;
use crate::os::process::{Family, Services, Signal, Survivor};
use crate::patterns::Patterns;
use crate::{ErrorKind, InputSummary, Modes, Result, Row, Screen, Size};

/// A terminal with a program in it.
///
/// Clones share the terminal, and calls on them may overlap. Dropping the last clone ends the
/// program and all that it started.
#[derive(Clone)]
pub struct Session(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    id: u64,
    pub name: String,
    pub backend: &'static str,
    pub control: Box<dyn TerminalControl>,
    pub shared: Arc<SharedState>,
    pub context: Context,
    /// Held through all the steps of one caller's input, so that two inputs never mix.
    pub keyboard: Arc<Mutex<()>>,
    hands: parking_lot::Mutex<input::InputMemory>,
    /// Held while bytes are written. Answers to the program's queries wait only for this.
    pub wire: Arc<Mutex<()>>,
    /// Held while a command is on its way into a shell, where an interrupt could tear it.
    pub handover: Arc<Mutex<()>>,
    /// Counts the interrupts that have been asked for, so that a long handover can give way.
    pub interrupts: AtomicU64,
    /// How many of those have had their turn.
    pub interrupts_let_through: AtomicU64,
    /// Held by the `exec` whose turn it is.
    pub turn: Mutex<()>,
    cursor: cursor::ReadingCursor,
    /// The terminal is someone else's.
    pub is_adopted: bool,
    /// Present if each new shell is to be given marks.
    pub integration: Option<crate::exec::Integration>,
    /// Asks the pump to take in every event that is waiting.
    barriers: mpsc::UnboundedSender<oneshot::Sender<()>>,
    theme: crate::Theme,
    home: SessionFolder,
    /// The result of closing it. A second caller who closes it waits for the same result.
    closed: OnceCell<Result<()>>,
}

impl Session {
    /// The session's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// A number that no other session of this process has, or had.
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// The process id of its program, if that is known.
    pub fn pid(&self) -> Option<u32> {
        Some(self.0.control.process()?.pid)
    }

    /// Whether a shell in it marks its commands.
    pub fn has_marked_shell(&self) -> bool {
        self.state().shells().innermost().is_some()
    }

    /// Whether a line has been typed by hand, and no result has told of its end.
    pub fn has_unreported_line(&self) -> bool {
        self.state().typed_line().is_some()
    }

    /// When it last got input, a signal or a new size.
    pub fn last_input_time(&self) -> Option<std::time::Instant> {
        self.state().typing().at
    }

    /// The name of its backend.
    pub fn backend(&self) -> &'static str {
        self.0.backend
    }

    /// The [marker](Family::marker) of its processes, if they are ours to end.
    pub fn marker(&self) -> Option<&str> {
        self.0.control.family().map(Family::marker)
    }

    /// The prompt patterns that it goes by.
    pub fn patterns(&self) -> &Arc<Patterns> {
        &self.0.context.patterns
    }

    /// The theme that it was opened with.
    pub fn theme(&self) -> &crate::Theme {
        &self.0.theme
    }

    /// Where its `exec` calls are listed.
    pub fn queue(&self) -> &Arc<crate::queue::Queue> {
        &self.0.context.queue
    }

    /// Whether the terminal lives on when this process ends.
    pub fn outlives_owner(&self) -> bool {
        self.0.control.outlives_owner()
    }

    /// Whether the program has ended, or the terminal is lost or closed.
    pub fn has_ended(&self) -> bool {
        self.state().life().has_ended()
    }

    /// Whether someone has begun to close it.
    pub fn is_closed(&self) -> bool {
        self.state().life().is_closed()
    }

    /// Whether the terminal went away without the program being seen to exit.
    pub fn is_lost(&self) -> bool {
        matches!(self.state().life().end(), Some(End::Lost(error)) if error.kind != ErrorKind::Refused)
    }

    /// A command with which a person can join the terminal without ttydrive, if there is one.
    pub fn attach_command(&self) -> Option<Vec<String>> {
        self.0.control.attach_command()
    }

    /// What is on the screen now.
    pub fn screen(&self) -> Screen {
        self.state().screen()
    }

    /// The rows that scrolled off the top, oldest first, and the screen below them.
    pub fn screen_with_scrollback(&self) -> (Vec<Row>, Screen) {
        let mut state = self.state();
        (state.scrollback(), state.screen())
    }

    /// Whether the program has sent an image at any time, or asked about one.
    pub fn has_sent_images(&self) -> bool {
        self.state().printing().has_sent_images()
    }

    /// The size that it was opened with.
    pub fn first_size(&self) -> Size {
        self.state().first_size()
    }

    /// The input modes that the program has set.
    pub fn modes(&self) -> Modes {
        self.state().emulator().modes()
    }

    /// What the real terminal shows, on a backend that has one.
    pub async fn real_pixels(&self, area: Area) -> Result<Option<Pixels>> {
        // xterm shows a synchronized frame while it is still being painted.
        let is_whole = || self.state().emulator().frame_deadline().is_none().then_some(());
        _ = self.wait_for(crate::limits::WAIT_TIMEOUT, String::new, is_whole).await;
        self.0.control.screenshot(area).await
    }

    /// Changes the terminal's size.
    pub async fn resize(&self, size: Size) -> Result<Sent> {
        let size = size.checked()?;
        self.await_reader().await;
        let sent = self.state().note_stimulus()?;
        self.0.control.resize(size).await?;
        self.take_in_events().await;
        Ok(sent)
    }

    /// Sends `signal` to the foreground processes.
    pub async fn signal(&self, signal: Signal) -> Result<Sent> {
        self.await_reader().await;
        let _handover = self.await_handover().await;
        let sent = self.state().note_stimulus()?;
        self.note_on_timeline(InputSummary::Signal(signal));
        self.0.control.signal(signal).await?;
        Ok(sent)
    }

    /// Ends the program and all that it started, and returns when they are gone. Unless the session
    /// is hermetic, shared [`Services`] live on. An adopted terminal is only let go.
    pub async fn close(&self) -> Result<()> {
        self.close_with(Services::Spare).await.map(drop)
    }

    /// Like [`close`](Self::close), with a say in what becomes of shared services. Returns those
    /// that live on.
    pub async fn close_with(&self, services: Services) -> Result<Vec<Survivor>> {
        let session = self.clone();
        // It must not stay half closed if the caller goes away.
        let closing = tokio::spawn(async move {
            session.0.closed.get_or_init(|| session.end()).await.clone()?;
            let family = session.0.control.family().filter(|it| !it.spared().is_empty());
            if let (Some(family), Services::End) = (family, services) {
                family.end_with(services).await?;
            }
            Ok(family.map(Family::spared).unwrap_or_default())
        });
        crate::joined(closing.await)
    }

    async fn end(&self) -> Result<()> {
        self.state().close();
        self.0.shared.notify_change();
        self.0.control.family().inspect(|family| family.note_idle(self.state().take_idle_times()));
        let closed = self.0.control.close().await;
        self.0.home.remove();
        self.0.context.queue.forget(self.name());
        closed
    }

    /// Returns once all input has reached the program's tty, and all that the program has written
    /// is in the screen and the transcript.
    pub async fn sync(&self) -> Result<()> {
        if !self.has_ended() {
            let synced = self.0.control.sync().await;
            self.take_in_events().await;
            // A terminal that ended meanwhile has nothing left to deliver.
            if !self.has_ended() {
                synced?;
            }
        }
        Ok(())
    }

    /// Brings the screen of a polled terminal up to date. Any other is so already.
    pub async fn refresh(&self) -> Result<()> {
        if self.0.control.is_approximate() { self.sync().await } else { Ok(()) }
    }

    async fn take_in_events(&self) {
        let (done, taken) = oneshot::channel();
        // Both fail only when the pump has stopped, having taken in everything.
        _ = self.0.barriers.send(done);
        _ = taken.await;
    }

    /// Where the session's shells can fetch commands, if it has a folder.
    pub(crate) fn mailbox(&self) -> Option<Mailbox<'_>> {
        self.0.home.0.as_deref().map(Mailbox)
    }

    pub(crate) fn state(&self) -> MutexGuard<'_, SessionState> {
        self.0.shared.lock()
    }
}

impl Drop for Inner {
    fn drop(&mut self) {
        self.shared.lock().close();
        self.shared.notify_change();
        if !self.control.outlives_owner() {
            self.home.remove();
        }
    }
}

/// Clones of one session are equal.
impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Session({} on {})", self.name(), self.backend())
    }
}
