use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::task::JoinSet;

use crate::driver::Driver;
use crate::operation::stamp::Stamp;
use crate::operation::{Call, Effects, Operation};
use crate::patterns::ProcessPatterns;
use crate::queue::Entry;
use crate::session::Session;
use crate::{Result, State, Status, Update};

/// A program can begin or stop waiting without printing anything, which only a look shows.
const LOOK_AGAIN: Duration = Duration::from_millis(300);

/// Wait until the sessions or the queue change, and return them with the taught patterns
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Overview {
    /// From the last result. Without it the call returns at once.
    #[arg(skip)]
    pub after: Option<Stamp>,
}

/// A look at all sessions.
#[derive(Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Overviewed {
    /// For the next request.
    pub stamp: Stamp,
    /// What was seen.
    pub world: World,
}

/// All that the companion lists.
#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct World {
    /// In the order of their names.
    pub sessions: Vec<Status>,
    /// The queue.
    pub actions: Vec<Entry>,
    /// The taught patterns, by process.
    pub patterns: BTreeMap<String, ProcessPatterns>,
    /// Why the patterns cannot be read.
    pub fault: Option<String>,
}

impl World {
    async fn of(driver: &Driver) -> Self {
        let glances = driver.sessions().into_iter().map(|it| async move { it.glance().await });
        let mut sessions = glances.collect::<JoinSet<_>>().join_all().await;
        sessions.sort_by(|a, b| a.name.cmp(&b.name));
        let patterns = driver.callers_patterns().list();
        Self {
            sessions,
            actions: driver.queue().list(),
            fault: patterns.as_ref().err().map(|error| error.message.clone()),
            patterns: patterns.unwrap_or_default(),
        }
    }

    /// The session called `name`.
    pub fn session(&self, name: &str) -> Option<&Status> {
        self.sessions.iter().find(|it| it.name == name)
    }
}

impl Operation for Overview {
    const NAME: &str = "overview";
    const EXAMPLE: &str = "ttydrive overview --json";
    const EFFECTS: Effects = Effects::NO_SESSION;
    const IS_INTERNAL: bool = true;
    type Output = Overviewed;

    async fn run(self, call: Call<'_>) -> Result<Overviewed> {
        let driver = call.driver()?;
        let mut last = self.after;
        loop {
            if let Some(last) = last {
                last.rest().await;
            }
            // Listening starts before the look, so that no change falls between the two.
            let (mut queue, (sessions, mut opened)) = (driver.queue().changes(), driver.watch());
            let updates = Vec::from_iter(sessions.iter().map(news_of));
            let began = Instant::now();
            let world = World::of(driver).await;
            let stamp = *last.insert(Stamp::of(&world, began.elapsed()));
            if stamp.differs_from(self.after) {
                return Ok(Overviewed { stamp, world });
            }
            let may_change = |it: &Status| matches!(it.state, State::Running | State::NeedsInput);
            let mut updates = JoinSet::from_iter(updates);
            tokio::select! {
                _ = queue.changed() => {}
                _ = opened.recv() => {}
                Some(_) = updates.join_next() => {}
                () = tokio::time::sleep(LOOK_AGAIN), if world.sessions.iter().any(may_change) => {}
            }
        }
    }
}

/// Completes at the session's next update.
fn news_of(session: &Session) -> impl Future<Output = ()> + use<> {
    let (had_ended, mut updates) = (session.has_ended(), session.subscribe());
    // A subscription tells of an end that came before it, too.
    async move { while updates.next().await.is_some_and(|it| had_ended && it != Update::Closed) {} }
}
