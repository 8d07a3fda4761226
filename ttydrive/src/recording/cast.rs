//! Recordings in the asciicast v2 format. They hold output only, never input.

use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use serde_json::{Value, json};
use ttydrive_core::Session;

use super::clock::Clock;
use super::recorder::{Format, Recorder};
use super::tape::Tape;
use crate::{Result, Screen, Size, Subscription, Update, paint};

const REPAINT_TRIES: usize = 16;

/// What to record.
#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Begin not with the screen, but at the session's start, when it had this size.
    pub from_start: Option<Size>,
    /// Longer pauses are cut to this.
    pub max_pause: Option<Duration>,
}

/// Records `session` into `path`, which is a valid cast at every moment.
pub fn start(session: &Session, path: &Path, options: Options) -> Result<Recorder> {
    start_at_speed(session, path, options, 1.0)
}

pub(crate) fn start_at_speed(
    session: &Session,
    path: &Path,
    options: Options,
    speed: f64,
) -> Result<Recorder> {
    let (from_now, screen) = session.subscribe_with_screen();
    let size = options.from_start.unwrap_or(screen.size);
    let mut cast = Cast { tape: Tape::create(path)?, size, needs_repaint: false };
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let Size { cols, rows } = size;
    cast.line(&json!({ "version": 2, "width": cols, "height": rows, "timestamp": now }))?;
    let (updates, start) = if options.from_start.is_some() {
        (session.subscribe_from_start(), None)
    } else {
        if screen.alternate {
            cast.event(Duration::ZERO, "o", "\x1b[?1049h")?;
        }
        cast.repaint(Duration::ZERO, &screen)?;
        (from_now, Some(Instant::now()))
    };
    Ok(Recorder::start(cast, updates, path, Clock::new(start, options.max_pause).at_speed(speed)))
}

struct Cast {
    tape: Tape,
    size: Size,
    /// The output alone no longer gives the session's screen.
    needs_repaint: bool,
}

impl Cast {
    fn event(&mut self, time: Duration, code: &str, data: &str) -> Result<()> {
        self.line(&json!([time.as_micros() as f64 / 1e6, code, data]))
    }

    fn line(&mut self, value: &Value) -> Result<()> {
        self.tape.write(format!("{value}\n").as_bytes(), &[])
    }

    fn resize(&mut self, time: Duration, size: Size) -> Result<()> {
        if std::mem::replace(&mut self.size, size) == size {
            return Ok(());
        }
        self.event(time, "r", &size.to_string())
    }

    fn repaint(&mut self, time: Duration, screen: &Screen) -> Result<()> {
        self.needs_repaint = false;
        self.resize(time, screen.size)?;
        self.event(time, "o", &paint::whole(screen))
    }
}

impl Format for Cast {
    fn update(&mut self, time: Duration, update: Update) -> Result<()> {
        match update {
            Update::Output(bytes) => self.event(time, "o", &String::from_utf8_lossy(&bytes))?,
            Update::Resized(size) => self.resize(time, size)?,
            Update::Gap | Update::Redrawn => self.needs_repaint = true,
            _ => {}
        }
        Ok(())
    }

    fn catch_up(&mut self, time: Duration, updates: &mut Subscription) -> Result<()> {
        if !self.needs_repaint {
            return Ok(());
        }
        // A screen that is ahead of the updates would get their output twice. Under a flood that
        // never pauses, a later call repaints.
        for _ in 0..REPAINT_TRIES {
            let screen = updates.screen();
            match updates.try_next() {
                Some(update) => self.update(time, update)?,
                None => return self.repaint(time, &screen),
            }
        }
        Ok(())
    }

    fn settle(&mut self, time: Duration, screen: Screen) -> Result<()> {
        if self.needs_repaint { self.repaint(time, &screen) } else { Ok(()) }
    }

    fn cut_to(&mut self, time: Duration, screen: Screen) -> Result<()> {
        self.resize(time, screen.size)?;
        self.event(time, "o", &paint::anew(&screen))
    }

    fn finish(mut self, time: Duration) -> Result<()> {
        // Players stop at the last event, which would drop the time that the last screen stayed.
        self.event(time, "o", "")?;
        self.tape.close()
    }
}
