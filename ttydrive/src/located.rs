//! A locator that belongs to a session, so that it can wait and act.

use std::time::Duration;

use crate::limits::WAIT_TIMEOUT;
use crate::operation::Reaction;
use crate::operations::{
    Button, Expect, Find, GestureKind, Met, Mouse, Pointed, Subject, Until, Wait, Waited,
};
use crate::{Locator, Match, Needle, Result, Scope, Session};

/// A [`Locator`] in a session, which is a [`Session`] or a [blocking one](crate::blocking::Session).
///
/// Making and narrowing one looks at nothing. Each action looks at the screen as it is then, and
/// waits if need be, so one value serves however often the program redraws.
///
/// ```
/// let app = ttydrive::command(["printf", r"Ada: \033[31m3 late\033[m\nBob: 0 late"]).open_blocking()?;
/// let late = app.get_by_text("late");
/// late.expect_count(2)?;
/// late.clone().beside("Ada").expect_style("fg=red")?;
/// assert_eq!(late.last().wait()?.start.row, 1);
/// # Ok::<(), ttydrive::Error>(())
/// ```
#[derive(Debug)]
#[must_use = "a locator does nothing until it is used"]
pub struct Located<'a, S = Session> {
    pub(crate) session: &'a S,
    pub(crate) locator: Locator,
    pub(crate) timeout: Duration,
}

impl<S> Clone for Located<'_, S> {
    fn clone(&self) -> Self {
        Self { locator: self.locator.clone(), ..*self }
    }
}

impl<S> Located<'_, S> {
    /// Only what has all of these style words, such as `fg=red bold`.
    pub fn style(self, words: &str) -> Self {
        Self { locator: self.locator.style(words), ..self }
    }

    /// Only what is part of a link to `url`.
    pub fn link(self, url: &str) -> Self {
        Self { locator: self.locator.link(url), ..self }
    }

    /// Only what lies in a region, or in the box that is drawn around a text.
    pub fn within(self, scope: impl Into<Scope>) -> Self {
        Self { locator: self.locator.within(scope), ..self }
    }

    /// Only what follows `other` in reading order.
    pub fn after(self, other: impl Into<Locator>) -> Self {
        Self { locator: self.locator.after(other), ..self }
    }

    /// Only what precedes `other` in reading order.
    pub fn before(self, other: impl Into<Locator>) -> Self {
        Self { locator: self.locator.before(other), ..self }
    }

    /// Only what is on a row with `other`.
    pub fn beside(self, other: impl Into<Locator>) -> Self {
        Self { locator: self.locator.beside(other), ..self }
    }

    /// Only the match with this index, from 0.
    pub fn nth(self, index: usize) -> Self {
        Self { locator: self.locator.nth(index), ..self }
    }

    /// Only the first match.
    pub fn first(self) -> Self {
        self.nth(0)
    }

    /// Only the last match.
    pub fn last(self) -> Self {
        Self { locator: self.locator.last(), ..self }
    }

    /// Sets how long each of its waits, assertions and actions may take.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }
}

impl Located<'_> {
    /// Waits for a match, and returns the first.
    pub async fn wait(&self) -> Result<Match> {
        match self.wait_until(Until::Text).await? {
            Waited::Text(found) => Ok(found.first),
            _ => unreachable!("a wait for text gives a match"),
        }
    }

    /// Waits until there is no match.
    pub async fn wait_gone(&self) -> Result<()> {
        self.wait_until(Until::Gone).await.map(drop)
    }

    /// The matches once the program has drawn, up to a thousand. There may be none.
    pub async fn all(&self) -> Result<Vec<Match>> {
        Ok(self.session.perform(Find::new(self)).await?.matches)
    }

    /// How many matches there are once the program has drawn.
    pub async fn count(&self) -> Result<usize> {
        Ok(self.session.perform(Find::new(self)).await?.count)
    }

    /// Waits until there are exactly `count` matches.
    pub async fn expect_count(&self, count: usize) -> Result<()> {
        self.expect(Subject::Count, &count.to_string()).await.map(drop)
    }

    /// Waits until a match has all of these style words.
    pub async fn expect_style(&self, words: &str) -> Result<()> {
        self.expect(Subject::Style, words).await.map(drop)
    }

    /// Waits until a match links to `url`.
    pub async fn expect_link(&self, url: &str) -> Result<()> {
        self.expect(Subject::Link, url).await.map(drop)
    }

    /// Clicks the middle of the match, once there is one. Several matches are refused.
    pub async fn click(&self) -> Result<Pointed> {
        self.mouse(Mouse::default()).await
    }

    /// Like [`click`](Self::click), twice.
    pub async fn double_click(&self) -> Result<Pointed> {
        self.mouse(Mouse { times: Some(2), ..Mouse::default() }).await
    }

    /// Like [`click`](Self::click), with the right button.
    pub async fn right_click(&self) -> Result<Pointed> {
        self.mouse(Mouse { button: Some(Button::Right), ..Mouse::default() }).await
    }

    /// Moves the mouse to where [`click`](Self::click) would click.
    pub async fn hover(&self) -> Result<Pointed> {
        self.mouse(Mouse { action: GestureKind::Move, ..Mouse::default() }).await
    }

    /// Aims any other `request` at the match, such as a drag, a scroll or a click with keys held.
    pub async fn mouse(&self, request: Mouse) -> Result<Pointed> {
        let timeout = request.then.timeout.or(Some(self.timeout.into()));
        let (only, then) = (self.locator.clone().into(), Reaction { timeout, ..request.then });
        self.session.perform(Mouse { only, then, ..request }).await
    }

    async fn wait_until(&self, until: Until) -> Result<Waited> {
        self.session.perform(Wait::until_located(until, self).within(self.timeout)).await
    }

    async fn expect(&self, what: Subject, value: &str) -> Result<Met> {
        self.session.perform(Expect::of(self, what, value).within(self.timeout)).await
    }
}

impl<S> From<&Located<'_, S>> for Locator {
    fn from(located: &Located<'_, S>) -> Self {
        located.locator.clone()
    }
}

impl<S> From<Located<'_, S>> for Locator {
    fn from(located: Located<'_, S>) -> Self {
        located.locator
    }
}

/// The box that is drawn around it.
impl<S> From<Located<'_, S>> for Scope {
    fn from(located: Located<'_, S>) -> Self {
        located.locator.into()
    }
}

impl Session {
    /// What `locator` finds in this session.
    pub fn locate(&self, locator: impl Into<Locator>) -> Located<'_> {
        Located { session: self, locator: locator.into(), timeout: WAIT_TIMEOUT }
    }

    /// Each place where `needle` is.
    pub fn get_by_text(&self, needle: impl Into<Needle>) -> Located<'_> {
        self.locate(Locator::text(needle))
    }

    /// Each run of cells that has these style words, such as `inverse`.
    pub fn get_by_style(&self, words: &str) -> Located<'_> {
        self.locate(Locator::default().style(words))
    }

    /// Each link to `url`.
    pub fn get_by_link(&self, url: &str) -> Located<'_> {
        self.locate(Locator::default().link(url))
    }
}
