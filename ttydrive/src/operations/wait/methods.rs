//! A session's method for each kind of wait.

use std::time::Duration;

use super::{Until, Wait, Waited};
use crate::backend::Exit;
use crate::{Match, Needle, Outcome, Printed, Result, Screen, Session};

const OTHER_RESULT: &str = "each condition has its own kind of result";

impl Session {
    /// Waits until `needle` is on the screen, also across a wrapped line.
    pub async fn wait_text(&self, needle: impl Into<Needle>, timeout: Duration) -> Result<Match> {
        match self.perform(Wait::until_found(Until::Text, needle).within(timeout)).await? {
            Waited::Text(found) => Ok(found.first),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Waits until `needle` is not on the screen.
    pub async fn wait_gone(&self, needle: impl Into<Needle>, timeout: Duration) -> Result<()> {
        self.perform(Wait::until_found(Until::Gone, needle).within(timeout)).await.map(drop)
    }

    /// Waits until `needle` has been printed since the last input, not counting that input's echo.
    pub async fn wait_output(
        &self,
        needle: impl Into<Needle>,
        timeout: Duration,
    ) -> Result<Printed> {
        match self.perform(Wait::until_found(Until::Output, needle).within(timeout)).await? {
            Waited::Output(found) => Ok(found),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Like [`wait_output`](Self::wait_output), from the offset `since`. The result has the new lines,
    /// and the offset for the next such wait.
    pub async fn wait_output_since(
        &self,
        needle: impl Into<Needle>,
        since: u64,
        timeout: Duration,
    ) -> Result<Printed> {
        let request = Wait { since: Some(since), ..Wait::until_found(Until::Output, needle) };
        match self.perform(request.within(timeout)).await? {
            Waited::Output(found) => Ok(found),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Waits until the program asks for input, and returns the command's outcome so far.
    pub async fn wait_input(&self, timeout: Duration) -> Result<Outcome> {
        match self.perform(Wait::until(Until::Input).within(timeout)).await? {
            Waited::Ready(outcome) => Ok(outcome),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Waits until the program has drawn something and nothing visible has changed for `quiet`.
    pub async fn wait_idle(&self, quiet: Duration, timeout: Duration) -> Result<Screen> {
        let request = Wait { quiet: Some(quiet.into()), ..Wait::until(Until::Idle) };
        match self.perform(request.within(timeout)).await? {
            Waited::Reached { screen: Some(screen), .. } => Ok(screen),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Waits until a prompt is back or a new question is asked, and returns the last command's outcome.
    /// Output that an earlier result had is left out; [`Outcome::whole`] has it.
    pub async fn wait_ready(&self, timeout: Duration) -> Result<Outcome> {
        match self.perform(Wait::until(Until::Ready).within(timeout)).await? {
            Waited::Ready(outcome) => Ok(outcome),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }

    /// Waits until the program has ended and all its output is in.
    pub async fn wait_exit(&self, timeout: Duration) -> Result<Exit> {
        match self.perform(Wait::until(Until::Exit).within(timeout)).await? {
            Waited::Exit { exit_code, .. } => Ok(Exit { code: exit_code }),
            _ => unreachable!("{OTHER_RESULT}"),
        }
    }
}
