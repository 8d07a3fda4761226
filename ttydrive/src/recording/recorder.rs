//! Follows a session's timeline into a file, on a thread of its own, so that neither a slow disk
//! nor drawing holds up any session.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinHandle;
use ttydrive_core::Session;

use super::clock::Clock;
use crate::{InputSummary, Result, Screen, Subscription, Update, limits};

/// After this long with no update, a format is told that the screen is at rest.
const REST: Duration = Duration::from_millis(200);

/// A recording under way. It ends with its session, or when it is finished or dropped.
pub struct Recorder {
    orders: mpsc::UnboundedSender<(Order, oneshot::Sender<()>)>,
    thread: JoinHandle<Result<Recorded>>,
    shows_input: bool,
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

    /// No more updates follow for now, and those so far have led to `screen`.
    fn settle(&mut self, time: Duration, screen: Screen) -> Result<()>;

    /// Goes on from `screen`, which the updates so far have not led to.
    fn cut_to(&mut self, time: Duration, screen: Screen) -> Result<()>;

    fn finish(self, time: Duration) -> Result<()>;

    /// Whether it takes keys and the mouse too.
    fn shows_input(&self) -> bool {
        false
    }
}

enum Order {
    Pause,
    Resume(Box<(Subscription, Screen)>),
}

enum Next {
    Update(Instant, Update),
    /// Dropping the sender tells that it has been carried out.
    Order(Order, oneshot::Sender<()>),
    Rest,
    End,
}

/// The updates of `session` from now on, and the screen that they start from.
pub(super) fn follow(session: &Session, with_input: bool) -> (Subscription, Screen) {
    let (updates, screen) = session.subscribe_with_screen();
    (if with_input { updates.with_keys() } else { updates }, screen)
}

impl Recorder {
    pub(super) fn start(
        format: impl Format,
        updates: Subscription,
        path: &Path,
        clock: Clock,
    ) -> Self {
        let (orders, received) = mpsc::unbounded_channel();
        let (path, shows_input) = (path.to_owned(), format.shows_input());
        let (run, runtime) = (Run { format, clock, updates: Some(updates) }, Handle::current());
        let thread = tokio::task::spawn_blocking(move || {
            let time = run.follow_orders(received, &runtime)?;
            Ok(Recorded { path, seconds: time.as_millis() as f64 / 1000.0 })
        });
        Self { orders, thread, shows_input }
    }

    /// Writes all that the session has shown so far, and nothing more until it is resumed.
    pub(super) async fn pause(&self) {
        self.order(Order::Pause).await;
    }

    /// Goes on from the screen of its `session` as it is now, if it is paused.
    pub(super) async fn resume(&self, session: &Session) {
        self.order(Order::Resume(Box::new(follow(session, self.shows_input)))).await;
    }

    async fn order(&self, order: Order) {
        let (done, is_done) = oneshot::channel();
        // A recording that has failed says so when it is finished.
        _ = self.orders.send((order, done));
        _ = is_done.await;
    }

    /// Writes all that the session has shown so far, and completes the file.
    pub async fn finish(self) -> Result<Recorded> {
        drop(self.orders);
        ttydrive_core::joined(self.thread.await)
    }
}

struct Run<F> {
    format: F,
    clock: Clock,
    /// `None` while it is paused.
    updates: Option<Subscription>,
}

impl<F: Format> Run<F> {
    /// Returns how long the recording is.
    fn follow_orders(
        mut self,
        mut orders: mpsc::UnboundedReceiver<(Order, oneshot::Sender<()>)>,
        runtime: &Handle,
    ) -> Result<Duration> {
        let mut is_at_rest = true;
        loop {
            let is_paused = self.updates.is_none();
            let update = async {
                let updates = self.updates.as_mut()?;
                let update = updates.next().await?;
                Some(Next::Update(updates.time(), update))
            };
            let next = runtime.block_on(async {
                tokio::select! {
                    biased;
                    order = orders.recv() => order.map_or(Next::End, |it| Next::Order(it.0, it.1)),
                    update = update, if !is_paused => update.unwrap_or(Next::End),
                    () = async { tokio::time::sleep(REST).await }, if !is_at_rest => Next::Rest,
                }
            });
            match next {
                Next::Update(_, update) if !is_visible(&update) => continue,
                Next::Update(at, update) => self.take(at, update)?,
                Next::Order(Order::Pause, _done) => self.pause()?,
                Next::Order(Order::Resume(from), _done) => self.resume(from.0, from.1)?,
                Next::Rest => {
                    is_at_rest = self.format.rest().map(|()| true)?;
                    continue;
                }
                Next::End => break,
            }
            is_at_rest = false;
        }
        self.pause()?;
        let time = self.clock.skip_to(Instant::now());
        self.format.finish(time).map(|()| time)
    }

    fn take(&mut self, at: Instant, update: Update) -> Result<()> {
        let time = self.clock.advance_to(at);
        self.format.update(time, update)?;
        self.updates.as_mut().map_or(Ok(()), |updates| self.format.catch_up(time, updates))
    }

    fn pause(&mut self) -> Result<()> {
        let Some(mut updates) = self.updates.take() else { return Ok(()) };
        for (at, update) in waiting(&mut updates) {
            self.format.update(self.clock.advance_to(at), update)?;
        }
        self.format.settle(self.clock.advance_to(Instant::now()), updates.screen())
    }

    fn resume(&mut self, updates: Subscription, screen: Screen) -> Result<()> {
        if self.updates.is_none() {
            self.format.cut_to(self.clock.skip_to(updates.time()), screen)?;
            self.updates = Some(updates);
        }
        Ok(())
    }
}

/// What shows nothing does not end a pause.
fn is_visible(update: &Update) -> bool {
    match update {
        Update::Input(input) => matches!(input, InputSummary::Mouse(_)),
        Update::State(_) | Update::Began { .. } | Update::Ended { .. } => false,
        _ => true,
    }
}

/// The visible updates that have come already, with their times. They end, however fast more follow.
pub(super) fn waiting(updates: &mut Subscription) -> impl Iterator<Item = (Instant, Update)> {
    let mut taken = 0;
    let all = std::iter::from_fn(move || {
        let update = (taken <= limits::TRANSCRIPT_BYTES).then(|| updates.try_next())??;
        taken += if let Update::Output(bytes) = &update { bytes.len() } else { 0 };
        Some((updates.time(), update))
    });
    all.filter(|(_, update)| is_visible(update))
}
