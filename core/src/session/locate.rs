//! Waiting for what a locator finds. A wait that fails says what there was instead.

use std::time::{Duration, Instant};

use ttydrive_term::stream::clean;

use super::{Session, deadline, look_by};
use crate::limits::LONG_OUTPUT;
use crate::ready::timing::{LONG_REST, OVERDUE};
use crate::{Error, ErrorKind, Locator, Match, Position, Result, Screen};

/// The one match of a locator, where it has come to stand.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Aim<'a> {
    /// The match.
    pub found: Match,
    /// Its middle.
    pub cell: Position,
    locator: &'a Locator,
}

impl<'a> Aim<'a> {
    fn on(screen: &Screen, locator: &'a Locator) -> Result<Option<Self>> {
        let resolved = locator.resolve(screen)?;
        let aim = |it: &Match| Self { found: it.clone(), cell: resolved.middle_of(it), locator };
        Ok(resolved.only()?.map(aim))
    }

    /// Whether `screen` would give the same aim.
    pub fn holds_on(&self, screen: &Screen) -> bool {
        matches!(Self::on(screen, self.locator), Ok(Some(now)) if now.cell == self.cell)
    }
}

impl Session {
    /// Waits until `locator` has a match, and returns all that it has then. A text that the last
    /// input is about to remove does not count.
    pub async fn wait_located(&self, locator: &Locator, timeout: Duration) -> Result<Vec<Match>> {
        locator.check()?;
        let look = || Some(self.located(locator)).filter(|matches| !matches.is_empty());
        if let Some(input) = self.recent_input()
            && let Some(matches) = look()
        {
            if !self.is_left_from_before(input, &matches[0].text) {
                self.state().exchanges_mut().note_screen_seen();
                return Ok(matches);
            }
            self.catch_up(timeout).await;
        }
        let waited = self.wait_for_command(0, timeout, || format!("{locator} to appear"), look);
        waited.await.map_err(|error| self.explained(error, locator))
    }

    /// Waits until `locator` has no match.
    pub async fn wait_unlocated(&self, locator: &Locator, timeout: Duration) -> Result<()> {
        locator.check()?;
        let size = self.screen().size;
        if let Some(region) =
            locator.region().filter(|it| it.col >= size.cols || it.row >= size.rows)
        {
            let message = format!("the region {region} is outside the {size} screen");
            return Err(Error::usage(
                message,
                "nothing could ever be there; name one on the screen",
            ));
        }
        // What the last input is about to draw has not gone.
        self.catch_up(timeout).await;
        let look = || self.located(locator).is_empty().then_some(());
        let waited = self.wait_for_command(0, timeout, || format!("{locator} to go"), look);
        waited.await.map_err(|error| self.explained(error, locator))
    }

    /// Waits until `locator` has one match that stays in its place from one frame to the next, for
    /// at most `timeout` from `started`. Several matches are refused, unless they pass.
    pub async fn aim<'a>(
        &self,
        locator: &'a Locator,
        started: Instant,
        timeout: Duration,
    ) -> Result<Aim<'a>> {
        locator.check()?;
        let left = || timeout.saturating_sub(started.elapsed());
        let goal = || format!("{locator} to appear");
        loop {
            let look = || Aim::on(&self.screen(), locator).transpose();
            let seen = match self.wait_for_command(0, left(), goal, look).await {
                Err(error) if error.kind == ErrorKind::Timeout => {
                    Err(self.timed_out(&goal(), timeout))
                }
                seen => seen,
            };
            let seen = seen.map_err(|error| self.explained(error, locator))?;
            self.catch_up(left()).await;
            match seen {
                Ok(aim) if aim.holds_on(&self.screen()) => return Ok(aim),
                Ok(_) => {}
                Err(_) => {
                    // A dialog that is closing may still show the same label.
                    let clears = || Aim::on(&self.screen(), locator).ok().map(drop);
                    _ = self.wait_for(left().min(LONG_REST), String::new, clears).await;
                    Aim::on(&self.screen(), locator)?;
                }
            }
            if left().is_zero() {
                return Err(self.timed_out(&format!("{locator} to stay in one place"), timeout));
            }
        }
    }

    /// Waits until the program has dealt with earlier input and `look` gives a value, so that the
    /// screen from before that input decides nothing. With `must_stay`, it has to give one for the
    /// next frame too, so that a screen that is half drawn decides nothing either.
    pub async fn wait_shown<T>(
        &self,
        goal: &str,
        timeout: Duration,
        must_stay: bool,
        mut look: impl FnMut(&Screen) -> Option<T>,
    ) -> Result<T> {
        let started = Instant::now();
        let left = || timeout.saturating_sub(started.elapsed());
        let mut check = || look(&self.screen());
        let mut has_held = !must_stay || check().is_some();
        loop {
            self.catch_up(left()).await;
            if has_held && let Some(seen) = check() {
                return Ok(seen);
            }
            let is_last_try = left().is_zero() && has_held;
            match self.wait_for_command(0, left(), || goal.to_owned(), &mut check).await {
                Err(error) if error.kind != ErrorKind::Timeout => return Err(error),
                Ok(seen) if !must_stay => return Ok(seen),
                Ok(_) if !is_last_try => has_held = true,
                _ => return Err(self.timed_out(goal, timeout)),
            }
        }
    }

    /// Gives the program the time to draw what earlier input asked for. One that is busy gets no
    /// more than it would from the next input.
    pub async fn catch_up(&self, timeout: Duration) {
        // A backend that has failed shows in the wait that follows.
        _ = look_by(deadline(timeout), self.await_frame()).await;
    }

    /// Like [`catch_up`](Self::catch_up), if there has just been input.
    pub async fn await_recent_frame(&self, timeout: Duration) {
        if self.recent_input().is_some() {
            self.catch_up(timeout).await;
        }
    }

    /// Waits for a program that is still dealing with the last input, but for no further frame.
    pub async fn await_recent_input(&self, timeout: Duration) {
        if self.recent_input().is_some() {
            _ = look_by(deadline(timeout), self.await_last_reaction()).await;
        }
    }

    /// `error`, from a wait for `locator`, with what the screen has of it or near it.
    pub fn explained(&self, mut error: Error, locator: &Locator) -> Error {
        if error.is_miss()
            && let Ok(resolved) = locator.resolve(&self.screen())
        {
            error.message += &format!("\n{}", resolved.explain());
        }
        error
    }

    /// The output offset of the last input, if the program may not have finished reacting to it.
    fn recent_input(&self) -> Option<u64> {
        let state = self.state();
        let typing = state.typing();
        let is_recent = typing.at.is_some_and(|at| at.elapsed() < OVERDUE);
        (is_recent && state.offset() - typing.offset < LONG_OUTPUT as u64).then_some(typing.offset)
    }

    /// Whether `text` was on the screen at the output offset `input`, and has not been printed since.
    fn is_left_from_before(&self, input: u64, text: &str) -> bool {
        let (_, since) = self.state().transcript().read(input..u64::MAX);
        !clean(&since).contains(text)
            && (since.is_empty()
                || self.cleaner_with_screen(input).0.bookmark().finish().contains(text))
    }

    /// The matches of a locator that has been checked.
    fn located(&self, locator: &Locator) -> Vec<Match> {
        locator.resolve(&self.screen()).map(|it| it.matches).unwrap_or_default()
    }
}
