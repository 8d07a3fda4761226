use std::path::Path;
use std::time::Duration;

use super::runtime::{Canceller, block_on};
use crate::backend::Exit;
use crate::operation::{Awaited, Operation};
use crate::snapshot::{self, Checked};
use crate::{
    Capture, Format, Gesture, Match, Modifiers, Needle, Outcome, Picture, Position, Printed,
    Result, Screen, Sent, Signal, Size, Status, limits,
};

/// A terminal with a program in it, from [`Builder::open_blocking`](crate::Builder::open_blocking).
///
/// Each method does what its namesake on [`crate::Session`] does. Waits last 10 s and commands
/// 30 s, unless [`set_timeout`](Self::set_timeout) says otherwise. When `drop` returns, also during
/// a panic, the program and all that it started are gone.
#[derive(Debug)]
pub struct Session {
    inner: crate::Session,
    timeout: Option<Duration>,
    canceller: Canceller,
    closes_on_drop: bool,
}

impl Session {
    pub(crate) fn owning(inner: crate::Session) -> Self {
        Self { inner, timeout: None, canceller: Canceller::default(), closes_on_drop: true }
    }

    pub(super) fn shared(inner: crate::Session, canceller: Canceller) -> Self {
        Self { inner, timeout: None, canceller, closes_on_drop: false }
    }

    /// Carries out any of the [operations](crate::operations) that is about one session, with the
    /// request's own timeout.
    pub fn perform<O: Operation>(&self, request: O) -> Result<O::Output> {
        self.run(self.inner.perform(request))?
    }

    /// Waits for `work`, such as a subscription's next update. It fails only if it is cancelled.
    pub fn run<T: Send>(&self, work: impl Future<Output = T> + Send) -> Result<T> {
        self.canceller.run(work)
    }

    /// What ends its calls from another thread.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// The same session, whose futures [`run`](Self::run) can wait for.
    pub fn as_async(&self) -> &crate::Session {
        &self.inner
    }

    /// Sets how long each later wait and command may take. Snapshots have their own timeout.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = Some(timeout);
    }

    /// What is on the screen now.
    pub fn screen(&self) -> Screen {
        self.inner.screen()
    }

    /// All that the program has printed, without escape sequences.
    pub fn output(&self) -> String {
        self.inner.output(0, None, Format::Clean).output
    }

    /// What the session is doing.
    pub fn status(&self) -> Status {
        block_on(self.inner.status())
    }

    /// Runs `command` at the prompt of a shell or REPL.
    ///
    /// ```
    /// let outcome = ttydrive::shell().open_blocking()?.exec("echo hi; false")?;
    /// assert_eq!((outcome.output.as_str(), outcome.exit_code), ("hi\n", Some(1)));
    /// # Ok::<(), ttydrive::Error>(())
    /// ```
    pub fn exec(&self, command: &str) -> Result<Outcome> {
        self.run(self.inner.exec(command, self.command_time()))?
    }

    /// Answers a program that needs input with one line, and waits like [`exec`](Self::exec).
    pub fn reply(&self, text: &str) -> Result<Outcome> {
        self.run(self.inner.reply(text, self.command_time()))?
    }

    /// Like [`exec`](Self::exec), and also returns once the command has printed `until`.
    pub fn exec_until(&self, command: &str, until: impl Into<Awaited>) -> Result<Outcome> {
        self.run(self.inner.exec_until(command, until.into(), self.command_time()))?
    }

    /// Like [`reply`](Self::reply), and also returns once the program has printed `until`.
    pub fn reply_until(&self, text: &str, until: impl Into<Awaited>) -> Result<Outcome> {
        self.run(self.inner.reply_until(text, until.into(), self.command_time()))?
    }

    /// Confirms the menu's item with this label, or ticks exactly these items of a checklist, and
    /// waits like [`exec`](Self::exec).
    pub fn choose(&self, labels: &[&str]) -> Result<Outcome> {
        self.run(self.inner.choose(labels, self.command_time()))?
    }

    /// Types `text`. A newline in it is Enter, and nothing else in it names a key.
    pub fn type_text(&self, text: &str) -> Result<Sent> {
        self.run(self.inner.type_text(text))?
    }

    /// Pastes `text`, in brackets if the program asked for them.
    pub fn paste(&self, text: &str) -> Result<Sent> {
        self.run(self.inner.paste(text))?
    }

    /// Presses the keys named in `keys`, separated by spaces, such as `Ctrl+X Down Enter`.
    pub fn press(&self, keys: &str) -> Result<Sent> {
        self.run(self.inner.press(keys))?
    }

    /// Clicks the left button on a cell, such as the `start` of what [`Screen::find`] found.
    pub fn click(&self, at: Position) -> Result<Sent> {
        self.mouse(Gesture::click(at), Modifiers::default())
    }

    /// Uses the mouse, with `modifiers` held.
    pub fn mouse(&self, gesture: Gesture, modifiers: Modifiers) -> Result<Sent> {
        self.run(self.inner.mouse(gesture, modifiers))?
    }

    /// Changes the terminal's size.
    pub fn resize(&self, cols: u16, rows: u16) -> Result<Sent> {
        self.run(self.inner.resize(Size::new(cols, rows)))?
    }

    /// Presses Ctrl+C.
    pub fn interrupt(&self) -> Result<Sent> {
        self.run(self.inner.interrupt())?
    }

    /// Sends `signal` to the foreground processes.
    pub fn signal(&self, signal: Signal) -> Result<Sent> {
        self.run(self.inner.signal(signal))?
    }

    /// Waits until `needle` is on the screen.
    pub fn wait_text(&self, needle: impl Into<Needle>) -> Result<Match> {
        self.run(self.inner.wait_text(needle.into(), self.wait_time()))?
    }

    /// Waits until `needle` is not on the screen.
    pub fn wait_gone(&self, needle: impl Into<Needle>) -> Result<()> {
        self.run(self.inner.wait_gone(needle.into(), self.wait_time()))?
    }

    /// Waits until `needle` has been printed since the last input, not counting its echo.
    pub fn wait_output(&self, needle: impl Into<Needle>) -> Result<Printed> {
        self.run(self.inner.wait_output(needle.into(), self.wait_time()))?
    }

    /// Waits until `needle` has been printed from the offset `since` on, and returns the new lines.
    pub fn wait_output_since(&self, needle: impl Into<Needle>, since: u64) -> Result<Printed> {
        self.run(self.inner.wait_output_since(needle.into(), since, self.wait_time()))?
    }

    /// Waits until the program asks for input.
    pub fn wait_input(&self) -> Result<Outcome> {
        self.run(self.inner.wait_input(self.wait_time()))?
    }

    /// Waits until `accept` likes the screen. `goal` names what is waited for, in the error.
    pub fn wait_screen(
        &self,
        goal: &str,
        accept: impl FnMut(&Screen) -> bool + Send,
    ) -> Result<Screen> {
        self.run(self.inner.wait_screen(goal, self.wait_time(), accept))?
    }

    /// Waits until nothing visible has changed for 100 ms.
    pub fn wait_idle(&self) -> Result<Screen> {
        self.run(self.inner.wait_idle(limits::QUIET, self.wait_time()))?
    }

    /// Waits until a prompt is back, and returns the last command's outcome.
    pub fn wait_ready(&self) -> Result<Outcome> {
        self.run(self.inner.wait_ready(self.wait_time()))?
    }

    /// Waits until the program has ended and all its output is in.
    pub fn wait_exit(&self) -> Result<Exit> {
        self.run(self.inner.wait_exit(self.wait_time()))?
    }

    /// Writes a `.png` or `.svg` file.
    pub fn screenshot(&self, path: impl AsRef<Path>) -> Result<Picture> {
        self.run(self.inner.screenshot(path.as_ref(), &Default::default()))?
    }

    /// Compares the screen with a baseline file, as [`snapshot::check`] does. A mismatch is an error.
    pub fn snapshot(&self, path: impl AsRef<Path>, options: &snapshot::Options) -> Result<Checked> {
        self.run(snapshot::check(&self.inner, path.as_ref(), options))??.passed()
    }

    /// Like `drop`, but reports a failure.
    pub fn close(self) -> Result<()> {
        self.run(self.inner.close())?
    }

    pub(super) fn wait_time(&self) -> Duration {
        self.timeout.unwrap_or(limits::WAIT_TIMEOUT)
    }

    fn command_time(&self) -> Duration {
        self.timeout.unwrap_or(limits::EXEC_TIMEOUT)
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // `close` is there for a caller who wants the error.
        if self.closes_on_drop {
            _ = block_on(self.inner.close());
        }
    }
}
