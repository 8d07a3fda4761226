//! Waits for a screen that matches, or for the one to record.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::frame::{self, Frame};
use super::rest::RestWatch;
use super::shot::{Baseline, Shot};
use super::{Form, Options, extras, imageless, mask};
use crate::limits::STAY;
use crate::session::Session;
use crate::{ErrorKind, Result, Screen, State, capture};

/// A screen, and how it differs from the baseline.
type ShotAndDifferences = (Shot, Vec<String>);

/// The first screen at rest that matches `baseline`, or else the last one and how it differs.
/// With no baseline, the first screen at rest. An update takes only a screen that stays.
pub async fn until_matched(
    session: &Session,
    baseline: Option<&Baseline>,
    form: Form,
    options: &Options,
) -> Result<ShotAndDifferences> {
    let comparison = Comparison { session, baseline, form, options, viewed: Mutex::default() };
    let compared = comparison.run().await;
    // A runtime may report a crash in words that we do not know, so those are never recorded either.
    match session.death().filter(|death| death.is_crash || options.update) {
        Some(death) => Err(death.error),
        None => compared.and_then(|it| it.0.frame.fault.clone().map_or(Ok(it), Err)),
    }
}

struct Comparison<'a> {
    session: &'a Session,
    baseline: Option<&'a Baseline>,
    form: Form,
    options: &'a Options,
    /// The whole screen behind the last view.
    viewed: Mutex<Option<Screen>>,
}

impl Comparison<'_> {
    async fn run(&self) -> Result<ShotAndDifferences> {
        let Options { within, timeout, update, .. } = self.options;
        // The screen from before the last input would pass for one that it has left unchanged.
        self.session.await_recent_input(*timeout).await;
        if let Some(scope) = within {
            capture::region_of(self.session, scope, *timeout).await?;
        }
        if *update { self.until_staying().await } else { self.until_match(*timeout).await }
    }

    async fn until_match(&self, timeout: Duration) -> Result<ShotAndDifferences> {
        let (session, started) = (self.session, Instant::now());
        let mut last = None;
        loop {
            let (mut updates, had_ended) = (session.subscribe(), session.has_ended());
            let watch = RestWatch::new(session, self.options, |screen| self.view(screen));
            let screen =
                match (watch.at_rest(timeout.saturating_sub(started.elapsed())).await, last) {
                    (Err(error), Some(last)) if error.kind == ErrorKind::Timeout => {
                        return Ok(last);
                    }
                    (rested, _) => rested?,
                };
            let (shot, lines) = self.compare(screen).await?;
            let left = timeout.saturating_sub(started.elapsed());
            if lines.is_empty()
                || had_ended
                || left.is_zero()
                || tokio::time::timeout(left, updates.next()).await.is_err()
            {
                return Ok((shot, lines));
            }
            last = Some((shot, lines));
        }
    }

    async fn until_staying(&self) -> Result<ShotAndDifferences> {
        let (session, started) = (self.session, Instant::now());
        let left = || self.options.timeout.saturating_sub(started.elapsed());
        loop {
            let watch = RestWatch::new(session, self.options, |screen| self.view(screen));
            let screen = watch.staying(left()).await?;
            let (shot, lines) = self.compare(screen).await?;
            if !lines.is_empty() && watch.blinks() {
                // The baseline may have caught the other half of the blink.
                let other = self.until_match(STAY).await?;
                return Ok(if other.1.is_empty() { other } else { (shot, lines) });
            }
            // Differences are expected, so only a program at work gets time to reach the old screen.
            if lines.is_empty() || !self.changes_while_running(&shot.screen, left()).await {
                return Ok((shot, lines));
            }
        }
    }

    async fn changes_while_running(&self, view: &Screen, left: Duration) -> bool {
        let mut updates = self.session.subscribe();
        let changes = async {
            loop {
                let is_running = self.session.status().await.state == State::Running;
                let has_changed = self.view(self.session.screen()) != *view;
                if has_changed || !is_running {
                    return has_changed;
                }
                updates.next().await;
                while updates.try_next().is_some() {}
            }
        };
        !left.is_zero() && tokio::time::timeout(left, changes).await.unwrap_or(false)
    }

    /// Whether links and images count. They do not against a baseline that says nothing of them,
    /// unless it is to be brought up to date.
    fn has_extras(&self) -> bool {
        !self.options.text_only
            && (self.options.update || self.baseline.is_none_or(|it| it.extras().is_some()))
    }

    fn view(&self, screen: Screen) -> Screen {
        let (options, part) = (self.options, frame::part(&screen, self.options));
        *self.viewed.lock() = Some(screen.clone());
        let view = match self.has_extras() {
            true => extras::view(screen, options),
            false => mask::view(screen, &options.masks, options.text_only),
        };
        match part {
            Ok(_) if options.within.is_none() => view,
            part => {
                part.ok().and_then(|it| view.crop(it)).unwrap_or_else(|| Screen::blank(view.size))
            }
        }
    }

    /// `view` is the last that was made.
    async fn take(&self, view: Screen) -> Result<Shot> {
        let whole = self.viewed.lock().take().unwrap_or_else(|| self.session.screen());
        let frame = Frame::of(&whole, &view, self.options);
        Shot::take(self.session, view, frame, self.form, self.options).await
    }

    async fn compare(&self, view: Screen) -> Result<ShotAndDifferences> {
        let Self { session, options, .. } = *self;
        let shot = self.take(view).await?;
        if let Some(fault) = &shot.frame.fault {
            let lines = vec![fault.message.clone()];
            return Ok((shot, lines));
        }
        let Some(baseline) = self.baseline else { return Ok((shot, Vec::new())) };
        let mut lines = shot.differences(baseline, options.tolerance);
        if baseline.extras().is_none() && !extras::listed(&shot.screen).is_empty() {
            lines.push("the baseline says nothing of links and images".to_owned());
        }
        if !lines.is_empty()
            && !self.has_extras()
            && let Some(screen) = imageless::screen(session).await?
        {
            let old = self.take(self.view(screen)).await?;
            if old.differences(baseline, options.tolerance).is_empty() {
                return Ok((old, Vec::new()));
            }
        }
        Ok((shot, lines))
    }
}
