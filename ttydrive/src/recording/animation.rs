//! Recordings that are drawn from the session's screen while it runs: GIFs and videos.

use std::path::Path;
use std::time::{Duration, Instant};

use ttydrive_core::{Session, secrets};

use super::clock::Clock;
use super::recorder::{Format, Recorder, follow, waiting};
use super::shown_input::ShownInput;
use crate::render::{RenderOptions, Scene, Stage, Trimmings};
use crate::{Result, Screen, Subscription, Update};

/// Changes that come closer together than this share a frame.
const FRAME: Duration = Duration::from_millis(30);
/// A screen counts as painted when nothing has come for this long, or at the latest after a frame.
const QUIET: Duration = Duration::from_millis(5);

/// A file of pictures.
pub trait Reel: Send + 'static {
    fn add(&mut self, scene: &Scene, shown_for: Duration) -> Result<()>;

    /// Has the file end with `last` for now, if it can be played before it is finished.
    fn rest(&mut self, _last: &Scene) -> Result<()> {
        Ok(())
    }

    fn finish(self, last: &Scene, shown_for: Duration) -> Result<()>;
}

/// Records `session` into the reel at `path` that `create` makes.
pub fn start<R: Reel>(
    session: &Session,
    path: &Path,
    (options, trimmings): (&RenderOptions, Trimmings),
    clock: Clock,
    create: impl FnOnce(Stage) -> Result<R>,
) -> Result<Recorder> {
    let (updates, screen) = follow(session, trimmings.input);
    // Options that cannot work must not cost the file that is there.
    let reel = create(Stage::new(screen.size, options, trimmings)?)?;
    let mut animation = Animation {
        reel,
        scene: without_secrets(screen).into(),
        shown_at: Duration::ZERO,
        looked: Instant::now(),
        input: trimmings.input.then(ShownInput::default),
    };
    animation.rest()?;
    Ok(Recorder::start(animation, updates, path, clock))
}

/// A shell may put its command line in the title, which a frame shows.
fn without_secrets(screen: Screen) -> Screen {
    Screen { title: secrets::hide(&screen.title, secrets::named_in(&screen.title)), ..screen }
}

struct Animation<R> {
    reel: R,
    /// The newest scene, which lasts until the next.
    scene: Scene,
    shown_at: Duration,
    looked: Instant,
    input: Option<ShownInput>,
}

impl<R: Reel> Animation<R> {
    fn show(&mut self, time: Duration, screen: Screen) -> Result<()> {
        let mut scene = Scene::from(screen);
        self.input.iter().for_each(|input| input.add_to(&mut scene));
        if scene != self.scene {
            self.reel.add(&self.scene, time - self.shown_at)?;
            (self.scene, self.shown_at) = (scene, time);
        }
        Ok(())
    }

    /// Takes away the keys and clicks whose time was up before `time`, each in a scene of its own.
    fn fade_until(&mut self, time: Duration) -> Result<()> {
        while let Some(end) = self.input.as_mut().and_then(|input| input.fade_one(time)) {
            self.show(end.max(self.shown_at), self.scene.screen.clone())?;
        }
        Ok(())
    }
}

impl<R: Reel> Format for Animation<R> {
    fn update(&mut self, time: Duration, update: Update) -> Result<()> {
        self.fade_until(time)?;
        self.input.iter_mut().for_each(|input| input.note(time, &update));
        Ok(())
    }

    fn catch_up(&mut self, time: Duration, updates: &mut Subscription) -> Result<()> {
        let deadline = Instant::now() + FRAME;
        std::thread::sleep(FRAME.saturating_sub(self.looked.elapsed()).max(QUIET));
        loop {
            let mut is_painting = false;
            for (_, update) in waiting(updates) {
                is_painting = self.update(time, update).map(|()| true)?;
            }
            if !is_painting || Instant::now() + QUIET > deadline {
                break;
            }
            std::thread::sleep(QUIET);
        }
        self.looked = Instant::now();
        self.settle(time, updates.screen())
    }

    fn rest(&mut self) -> Result<()> {
        self.reel.rest(&self.scene)
    }

    fn settle(&mut self, time: Duration, screen: Screen) -> Result<()> {
        self.fade_until(time)?;
        self.show(time, without_secrets(screen))
    }

    fn cut_to(&mut self, time: Duration, screen: Screen) -> Result<()> {
        self.input.iter_mut().for_each(|input| *input = ShownInput::default());
        self.settle(time, screen)
    }

    fn finish(self, time: Duration) -> Result<()> {
        self.reel.finish(&self.scene, time - self.shown_at)
    }

    fn shows_input(&self) -> bool {
        self.input.is_some()
    }
}
