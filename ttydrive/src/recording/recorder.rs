//! Follows a session's timeline into a file, on a thread of its own, so that neither a slow disk
//! nor drawing holds up any session.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;

use crate::{Result, Subscription, Update, limits};

/// After this long with no update, a format is told that the screen is at rest.
const REST: Duration = Duration::from_millis(200);

/// A recording under way. It ends with its session, or when it is finished or dropped.
pub struct Recorder {
    stop: oneshot::Sender<()>,
    thread: JoinHandle<Result<Recorded>>,
}

/// A finished recording.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Recorded {
    /// The file.
    pub path: PathBuf,
    /// How long it plays.
    pub seconds: f64,
}

/// A kind of file that is recorded into. Times count from the recording's start.
pub(super) trait Format: Send + 'static {
    /// Takes an update that came at `time`.
    fn update(&mut self, time: Duration, update: Update) -> Result<()>;

    /// Follows each update, and may take those that are waiting behind it.
    fn catch_up(&mut self, time: Duration, updates: &mut Subscription) -> Result<()>;

    /// Follows a pause. The file must then show the newest screen, should this process die.
    fn rest(&mut self) -> Result<()> {
        Ok(())
    }

    fn finish(self, time: Duration, updates: &Subscription) -> Result<()>;
}

enum Next {
    Update(Update),
    Rest,
    End,
}

impl Recorder {
    pub(super) fn start(
        mut format: impl Format,
        mut updates: Subscription,
        path: &Path,
        mut clock: Clock,
    ) -> Self {
        let (stop, mut stopped) = oneshot::channel();
        let (path, runtime) = (path.to_owned(), Handle::current());
        let thread = tokio::task::spawn_blocking(move || {
            let mut is_at_rest = true;
            loop {
                let next = runtime.block_on(async {
                    tokio::select! {
                        biased;
                        _ = &mut stopped => Next::End,
                        update = updates.next() => update.map_or(Next::End, Next::Update),
                        () = async { tokio::time::sleep(REST).await }, if !is_at_rest => Next::Rest,
                    }
                });
                match next {
                    Next::Update(update) if !is_visible(&update) => {}
                    Next::Update(update) => {
                        let time = clock.advance_to(updates.time());
                        format.update(time, update)?;
                        format.catch_up(time, &mut updates)?;
                        is_at_rest = false;
                    }
                    Next::Rest => is_at_rest = format.rest().map(|()| true)?,
                    Next::End => break,
                }
            }
            for (at, update) in waiting(&mut updates).filter(|(_, update)| is_visible(update)) {
                format.update(clock.advance_to(at), update)?;
            }
            let time = clock.advance_to(Instant::now());
            format.finish(time, &updates)?;
            Ok(Recorded { path, seconds: time.as_millis() as f64 / 1000.0 })
        });
        Self { stop, thread }
    }

    /// Writes all that the session has shown so far, and completes the file.
    pub async fn finish(self) -> Result<Recorded> {
        drop(self.stop);
        ttydrive_core::joined(self.thread.await)
    }
}

/// A change of state shows nothing, so it does not end a pause.
fn is_visible(update: &Update) -> bool {
    !matches!(update, Update::State(_))
}

/// The updates that have come already, with their times. They end, however fast more follow.
pub(super) fn waiting(updates: &mut Subscription) -> impl Iterator<Item = (Instant, Update)> {
    let mut taken = 0;
    std::iter::from_fn(move || {
        let update = (taken <= limits::TRANSCRIPT_BYTES).then(|| updates.try_next())??;
        taken += if let Update::Output(bytes) = &update { bytes.len() } else { 0 };
        Some((updates.time(), update))
    })
}

/// The recording's time, in which long pauses are cut short.
pub(super) struct Clock {
    max_pause: Option<Duration>,
    /// The moment that `time` stands for. Without one, the first update starts the clock.
    at: Option<Instant>,
    time: Duration,
}

impl Clock {
    pub fn new(start: Option<Instant>, max_pause: Option<Duration>) -> Self {
        Self { max_pause, at: start, time: Duration::ZERO }
    }

    /// The recording's time at `moment`. It never goes back.
    fn advance_to(&mut self, moment: Instant) -> Duration {
        let before = self.at.unwrap_or(moment);
        self.at = Some(moment.max(before));
        let pause = moment.saturating_duration_since(before);
        self.time += self.max_pause.map_or(pause, |most| pause.min(most));
        self.time
    }
}
