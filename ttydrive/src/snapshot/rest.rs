//! Waits for a screen that rests, or for one that stays.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ttydrive_core::Session;

use super::{Options, explain, extras};
use crate::limits::{QUIET, STAY};
use crate::{Error, ErrorKind, Result, Screen, Step, hint};

/// The views that a screen has gone through.
#[derive(Default)]
struct Frames {
    /// The last two that differed, which show what keeps changing.
    last: [Option<Screen>; 2],
    /// When a view last appeared that was not just the other half of a blink.
    new_at: Option<Instant>,
    blinks: bool,
}

impl Frames {
    fn note(&mut self, view: &Screen) {
        let [before, now] = &self.last;
        if now.as_ref() == Some(view) {
            return;
        }
        self.blinks =
            before.as_ref() == Some(view) && now.as_ref().is_some_and(|it| is_blink(it, view));
        if !self.blinks {
            self.new_at = Some(Instant::now());
        }
        self.last = [self.last[1].take(), Some(view.clone())];
    }
}

/// Whether two screens differ only as they do when a program draws a blinking cursor itself.
fn is_blink(one: &Screen, other: &Screen) -> bool {
    let [old, new] = [one, other].map(|it| it.rows.iter().flat_map(|row| &row.cells));
    one.size == other.size
        && one.images == other.images
        && old.zip(new).filter(|(old, new)| (old.ch, &old.marks) != (new.ch, &new.marks)).count()
            <= 1
}

/// One wait for a session's screen, as `view` shows it.
pub struct RestWatch<'a, V> {
    session: &'a Session,
    options: &'a Options,
    view: V,
    frames: Mutex<Frames>,
}

impl<'a, V: Fn(Screen) -> Screen> RestWatch<'a, V> {
    pub fn new(session: &'a Session, options: &'a Options, view: V) -> Self {
        Self { session, options, view, frames: Mutex::default() }
    }

    /// Whether the last change took the screen back to what it was, as a blink does.
    pub fn blinks(&self) -> bool {
        self.frames.lock().blinks
    }

    /// The view, once it has not changed for the quiet time, or is proven unable to.
    pub async fn at_rest(&self, left: Duration) -> Result<Screen> {
        tokio::select! {
            biased;
            rested = self.quiet(left) => rested,
            // Whoever asks for more than the usual time knows of something that the kernel does not.
            screen = self.session.await_proven_rest(), if self.options.quiet <= QUIET => {
                Ok((self.view)(screen))
            }
        }
    }

    /// The view, once it is proven unable to change or has been there for [`STAY`], and its program
    /// is not at work. A screen that appears within `left` gets the time that this takes.
    pub async fn staying(&self, left: Duration) -> Result<Screen> {
        let (started, left) = (Instant::now(), left.saturating_add(STAY + 2 * QUIET));
        let mut calm_frame = None;
        loop {
            let had_ended = self.session.has_ended();
            let view = self.quiet(left.saturating_sub(started.elapsed())).await?;
            let frame = self.frames.lock().new_at;
            if had_ended || calm_frame == frame {
                return Ok(view);
            } else if frame.is_some_and(|at| at.elapsed() >= STAY) {
                // On a busy machine the program may still be on its way to the next screen.
                self.session.await_calm().await;
                calm_frame = frame;
                continue;
            } else if started.elapsed() >= left {
                let error = Error::new(ErrorKind::Timeout, "", "");
                return Err(self.restless(error.with_screen(self.session.screen().text())));
            }
            let mut updates = self.session.subscribe();
            tokio::select! {
                screen = self.session.await_proven_rest() => if (self.view)(screen) == view {
                    return Ok(view);
                },
                _ = tokio::time::timeout(QUIET / 2, updates.next()) => {}
            }
        }
    }

    async fn quiet(&self, left: Duration) -> Result<Screen> {
        let view = |screen| {
            let view = (self.view)(screen);
            self.frames.lock().note(&view);
            view
        };
        // However short the timeout, there is time for one look.
        let quiet = self.options.quiet;
        match self.session.wait_idle_as(quiet, left.max(quiet.saturating_mul(3)), view).await {
            Err(error) if error.kind == ErrorKind::Timeout => Err(self.restless(error)),
            rested => rested,
        }
    }

    fn restless(&self, error: Error) -> Error {
        let (message, hint) = match &self.frames.lock().last {
            [Some(before), Some(after)] => {
                let mut lines = explain::screens(before, after);
                lines.extend(extras::differences(
                    &extras::listed(before),
                    &extras::listed(after),
                    after,
                ));
                (
                    format!(
                        "the screen never came to rest; its last change was:\n  {}",
                        lines.join("\n  ")
                    ),
                    "mask what keeps changing, or wait for it to end first".into(),
                )
            }
            _ => (
                "the program did not finish drawing in time".to_owned(),
                hint![
                    "check that it prints something, or allow more time with ",
                    Step::option("timeout")
                ],
            ),
        };
        Error { message, hint, ..error }
    }
}
