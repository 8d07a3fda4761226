//! Recordings as animated GIF files, drawn from the session's screen while it runs.

use std::path::Path;
use std::time::{Duration, Instant};

use ttydrive_core::Session;

use super::recorder::{Clock, Format, Recorder, waiting};
use super::tape::Tape;
use crate::render::{GifWriter, RenderOptions};
use crate::{Result, Screen, Subscription, Update};

/// Changes that come closer together than this share a frame.
const FRAME: Duration = Duration::from_millis(30);
/// A screen counts as painted when nothing has come for this long, or at the latest after a frame.
const QUIET: Duration = Duration::from_millis(5);
/// The last screen stays at least this long before the GIF starts over.
const LAST_FRAME: Duration = Duration::from_secs(1);
/// The byte that ends a GIF.
const TRAILER: &[u8] = b";";

pub fn start(
    session: &Session,
    path: &Path,
    options: &RenderOptions,
    max_pause: Option<Duration>,
) -> Result<Recorder> {
    let (updates, screen) = session.subscribe_with_screen();
    // Options that cannot work must not cost the file that is there.
    let writer = GifWriter::new(Vec::new(), screen.size, options)?;
    let (tape, looked) = (Tape::create(path)?, Instant::now());
    let mut gif = Gif { writer, tape, screen, shown_at: Duration::ZERO, looked };
    gif.rest()?;
    Ok(Recorder::start(gif, updates, path, Clock::new(Some(looked), max_pause)))
}

struct Gif {
    writer: GifWriter<Vec<u8>>,
    tape: Tape,
    /// The newest screen, whose frame lasts until the next.
    screen: Screen,
    shown_at: Duration,
    looked: Instant,
}

impl Gif {
    fn show(&mut self, time: Duration, screen: Screen) -> Result<()> {
        if screen != self.screen {
            self.writer.frame(&self.screen, time - self.shown_at)?;
            (self.screen, self.shown_at) = (screen, time);
            let frames = self.writer.take_written();
            if !frames.is_empty() {
                self.tape.write(&frames, TRAILER)?;
            }
        }
        Ok(())
    }
}

impl Format for Gif {
    fn update(&mut self, _: Duration, _: Update) -> Result<()> {
        Ok(())
    }

    fn catch_up(&mut self, time: Duration, updates: &mut Subscription) -> Result<()> {
        let deadline = Instant::now() + FRAME;
        std::thread::sleep(FRAME.saturating_sub(self.looked.elapsed()).max(QUIET));
        while waiting(updates).count() > 0 && Instant::now() + QUIET <= deadline {
            std::thread::sleep(QUIET);
        }
        self.looked = Instant::now();
        self.show(time, updates.screen())
    }

    fn rest(&mut self) -> Result<()> {
        let ending = self.writer.ending(&self.screen, LAST_FRAME)?;
        self.tape.write(&self.writer.take_written(), &ending)
    }

    fn finish(mut self, time: Duration, updates: &Subscription) -> Result<()> {
        self.show(time, updates.screen())?;
        self.writer.frame(&self.screen, (time - self.shown_at).max(LAST_FRAME))?;
        self.tape.write(&self.writer.finish()?, &[])?;
        self.tape.close()
    }
}
