//! Locators and assertions for a blocking session.

use super::Session;
use crate::operations::{Mouse, Pointed};
use crate::{Located, Locator, Match, Needle, Position, Result};

impl Session {
    /// What `locator` finds in this session.
    pub fn locate(&self, locator: impl Into<Locator>) -> Located<'_, Self> {
        Located { session: self, locator: locator.into(), timeout: self.wait_time() }
    }

    /// Each place where `needle` is.
    pub fn get_by_text(&self, needle: impl Into<Needle>) -> Located<'_, Self> {
        self.locate(self.as_async().get_by_text(needle))
    }

    /// Each run of cells that has these style words, such as `inverse`.
    pub fn get_by_style(&self, words: &str) -> Located<'_, Self> {
        self.locate(self.as_async().get_by_style(words))
    }

    /// Each link to `url`.
    pub fn get_by_link(&self, url: &str) -> Located<'_, Self> {
        self.locate(self.as_async().get_by_link(url))
    }

    /// Waits until the window title contains `text`.
    pub fn expect_title(&self, text: &str) -> Result<()> {
        self.run(self.as_async().expect_title(text, self.wait_time()))?
    }

    /// Waits until the session's clipboard contains `text`.
    pub fn expect_clipboard(&self, text: &str) -> Result<()> {
        self.run(self.as_async().expect_clipboard(text, self.wait_time()))?
    }

    /// Waits until the bell has rung exactly `count` times in the session.
    pub fn expect_bell(&self, count: u64) -> Result<()> {
        self.run(self.as_async().expect_bell(count, self.wait_time()))?
    }

    /// Waits until the cursor is at `position`.
    pub fn expect_cursor(&self, position: Position) -> Result<()> {
        self.run(self.as_async().expect_cursor(position, self.wait_time()))?
    }
}

/// Each method does what its namesake for an async session does.
impl Located<'_, Session> {
    /// Waits for a match, and returns the first.
    pub fn wait(&self) -> Result<Match> {
        self.session.run(self.as_async().wait())?
    }

    /// Waits until there is no match.
    pub fn wait_gone(&self) -> Result<()> {
        self.session.run(self.as_async().wait_gone())?
    }

    /// The matches once the program has drawn, up to a thousand. There may be none.
    pub fn all(&self) -> Result<Vec<Match>> {
        self.session.run(self.as_async().all())?
    }

    /// How many matches there are once the program has drawn.
    pub fn count(&self) -> Result<usize> {
        self.session.run(self.as_async().count())?
    }

    /// Waits until there are exactly `count` matches.
    pub fn expect_count(&self, count: usize) -> Result<()> {
        self.session.run(self.as_async().expect_count(count))?
    }

    /// Waits until a match has all of these style words.
    pub fn expect_style(&self, words: &str) -> Result<()> {
        self.session.run(self.as_async().expect_style(words))?
    }

    /// Waits until a match links to `url`.
    pub fn expect_link(&self, url: &str) -> Result<()> {
        self.session.run(self.as_async().expect_link(url))?
    }

    /// Clicks the middle of the match, once there is one. Several matches are refused.
    pub fn click(&self) -> Result<Pointed> {
        self.session.run(self.as_async().click())?
    }

    /// Like `click`, twice.
    pub fn double_click(&self) -> Result<Pointed> {
        self.session.run(self.as_async().double_click())?
    }

    /// Like `click`, with the right button.
    pub fn right_click(&self) -> Result<Pointed> {
        self.session.run(self.as_async().right_click())?
    }

    /// Moves the mouse to where `click` would click.
    pub fn hover(&self) -> Result<Pointed> {
        self.session.run(self.as_async().hover())?
    }

    /// Aims any other `request` at the match, such as a drag, a scroll or a click with keys held.
    pub fn mouse(&self, request: Mouse) -> Result<Pointed> {
        self.session.run(self.as_async().mouse(request))?
    }

    fn as_async(&self) -> Located<'_> {
        self.session.as_async().locate(self).timeout(self.timeout)
    }
}
