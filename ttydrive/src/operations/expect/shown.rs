//! Assertions on what the terminal shows or has been told, each of which waits.

use std::time::Duration;

use ttydrive_core::Session;

use super::Met;
use super::claim::{CursorTrait, Wording, unmet};
use crate::operations::{Found, Matches};
use crate::{Error, Locator, Result, Screen, Step, Style, hint};

/// A session, and how long an assertion may wait in it.
pub struct Assertion<'a> {
    pub session: &'a Session,
    pub timeout: Duration,
}

impl Assertion<'_> {
    pub async fn title(&self, wanted: &Wording) -> Result<Met> {
        let look = |it: &Screen| wanted.find_in(&it.title).map(|_| it.title.clone());
        let title =
            self.session.wait_shown(&goal("title", wanted), self.timeout, false, look).await;
        title.map(|title| Met::Title { title }).map_err(|error| {
            self.but(error, |screen| match screen.title.as_str() {
                "" => "there is no title".to_owned(),
                title => format!("the title is {title:?}"),
            })
        })
    }

    /// The clipboard may hold a password, so neither a result nor a failure has its text.
    pub async fn clipboard(&self, wanted: &Wording) -> Result<Met> {
        let look = |screen: &Screen| {
            let copied = screen.clipboard.as_deref().unwrap_or_default();
            wanted.find_in(copied).map(|_| Met::Clipboard { characters: copied.chars().count() })
        };
        let met =
            self.session.wait_shown(&goal("clipboard", wanted), self.timeout, false, look).await;
        met.map_err(|error| match self.session.screen().clipboard {
            Some(copied) if error.is_miss() => {
                let count = copied.chars().count();
                let hint = hint!["read it with ", Step::command("screen --format styled")];
                let held = format!("the clipboard holds another text, of {count} characters");
                Error { hint, ..self.but(error, |_| held) }
            }
            _ => self.but(error, |_| "the clipboard is empty".to_owned()),
        })
    }

    pub async fn bell(&self, wanted: u64) -> Result<Met> {
        let rung = |bells| match bells {
            0 => "the bell has not rung".to_owned(),
            _ => format!("the bell has rung {}", times(bells)),
        };
        // Bells only add up, so one too many decides it.
        let look = |screen: &Screen| (screen.bells >= wanted).then_some(screen.bells);
        let goal = format!("the bell to have rung {}", times(wanted));
        match self.session.wait_shown(&goal, self.timeout, true, look).await {
            Ok(bells) if bells == wanted => Ok(Met::Bell { bells }),
            Ok(bells) => Err(unmet(format!("{}, not {}", rung(bells), times(wanted)))),
            Err(error) => Err(self.but(error, |screen| rung(screen.bells))),
        }
    }

    pub async fn cursor(&self, traits: &[CursorTrait], written: &str) -> Result<Met> {
        let look = |screen: &Screen| {
            let cursor = screen.cursor;
            traits.iter().all(|it| it.fits(cursor)).then_some(Met::Cursor { cursor })
        };
        let at = if matches!(traits[0], CursorTrait::At(_)) { "at " } else { "" };
        let goal = format!("the cursor to be {at}{written}");
        // The cursor passes through many cells while a frame is drawn.
        self.session.wait_shown(&goal, self.timeout, true, look).await.map_err(|error| {
            self.but(error, |Screen { cursor, .. }| {
                let seen = if cursor.visible { "visible" } else { "hidden" };
                format!("it is a {seen} {:?} at {}", cursor.shape, cursor.position).to_lowercase()
            })
        })
    }

    pub async fn count(&self, locator: &Locator, wanted: usize) -> Result<Met> {
        let look = |screen: &Screen| {
            // A box that is not there has no matches either, which would prove nothing.
            let resolved = locator.resolve(screen).ok().filter(|it| it.has_bearings())?;
            (resolved.matches.len() == wanted).then(|| Met::Count(Matches::of(resolved.matches)))
        };
        let goal = format!("{locator} to be there {}", times(wanted as u64));
        let met = self.session.wait_shown(&goal, self.timeout, true, look).await;
        met.map_err(|error| self.session.explained(error, locator))
    }

    pub async fn located(
        &self,
        locator: &Locator,
        exactly: Option<Style>,
        goal: &str,
    ) -> Result<Met> {
        let look = |screen: &Screen| {
            let mut matches = locator.resolve(screen).ok()?.matches;
            matches
                .retain(|found| exactly.is_none_or(|style| found.styles().all(|it| *it == style)));
            (!matches.is_empty()).then(|| Met::Place(Found::among(matches)))
        };
        let met = self.session.wait_shown(goal, self.timeout, false, look).await;
        met.map_err(|error| self.session.explained(error, locator))
    }

    /// `error` with what there is instead, if the wait itself worked.
    fn but(&self, mut error: Error, instead: impl FnOnce(&Screen) -> String) -> Error {
        if error.is_miss() {
            error.message += &format!("; {}", instead(&self.session.screen()));
        }
        error
    }
}

fn goal(subject: &str, wanted: &Wording) -> String {
    format!("the {subject} to {} {}", if wanted.is_whole { "be" } else { "have" }, wanted.written)
}

fn times(count: u64) -> String {
    if count == 1 { "once".to_owned() } else { format!("{count} times") }
}
