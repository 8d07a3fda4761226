//! Waits for a screen to rest, and to match.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use ttydrive_core::Session;

use super::shot::{Baseline, Shot};
use super::{Form, Options, explain, imageless, mask};
use crate::{Error, ErrorKind, Result, Screen, State, Step, hint};

/// When updating, how long a program that waits for input has to come back to the baseline.
const UPDATE_GRACE: Duration = Duration::from_secs(1);

/// The first screen at rest that matches `baseline`, or else the last one and how it differs.
/// With no baseline, the first screen at rest.
pub async fn until_matched(
    session: &Session,
    baseline: Option<&Baseline>,
    form: Form,
    options: &Options,
) -> Result<(Shot, Vec<String>)> {
    let started = Instant::now();
    let mut last = None;
    loop {
        let (mut updates, had_ended) = (session.subscribe(), session.has_ended());
        let rested = at_rest(session, options, options.timeout.saturating_sub(started.elapsed()));
        let screen = match (rested.await, last) {
            (Err(error), Some(last)) if error.kind == ErrorKind::Timeout => return Ok(last),
            (rested, _) => rested?,
        };
        let shot = Shot::take(session, screen, form, options).await?;
        let lines = baseline.map(|it| shot.differences(it, options.tolerance)).unwrap_or_default();
        if let Some(baseline) = baseline.filter(|_| !lines.is_empty())
            && let Some(screen) = imageless::screen(session).await?
        {
            let view = mask::view(screen, &options.masks, options.text_only);
            let old = Shot::take(session, view, form, options).await?;
            if old.differences(baseline, options.tolerance).is_empty() {
                return Ok((old, Vec::new()));
            }
        }
        if lines.is_empty() || had_ended {
            return Ok((shot, lines));
        }
        // An update expects differences, so it waits out its time only for a program at work.
        let timeout = if options.update && session.status().await.state != State::Running {
            options.timeout.min(UPDATE_GRACE)
        } else {
            options.timeout
        };
        let left = timeout.saturating_sub(started.elapsed());
        if left.is_zero() || tokio::time::timeout(left, updates.next()).await.is_err() {
            return Ok((shot, lines));
        }
        last = Some((shot, lines));
    }
}

async fn at_rest(session: &Session, options: &Options, left: Duration) -> Result<Screen> {
    // The last two views that differed show what keeps changing.
    let seen = Mutex::new([None, None]);
    let view = |screen| {
        let view = mask::view(screen, &options.masks, options.text_only);
        let mut seen = seen.lock();
        if seen[1].as_ref() != Some(&view) {
            *seen = [seen[1].take(), Some(view.clone())];
        }
        view
    };
    // However short the timeout, there is time for one look.
    let time = left.max(options.quiet.saturating_mul(3));
    let error = match session.wait_idle_as(options.quiet, time, view).await {
        Err(error) if error.kind == ErrorKind::Timeout => error,
        rested => return rested,
    };
    let (message, hint) = match seen.into_inner() {
        [Some(before), Some(after)] => (
            format!(
                "the screen never came to rest; its last change was:\n  {}",
                explain::screens(&before, &after).join("\n  ")
            ),
            "mask what keeps changing, or wait for it to end first".into(),
        ),
        _ => (
            "the program did not finish drawing in time".to_owned(),
            hint![
                "check that it prints something, or allow more time with ",
                Step::option("timeout")
            ],
        ),
    };
    Err(Error { message, hint, ..error })
}
