//! What lets a watcher ask for "the next one that differs" of something that the daemon shows.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Watching may take one part in this many of the daemon's time.
const SHARE: u32 = 30;
const SHORTEST_REST: Duration = Duration::from_millis(8);
const LONGEST_REST: Duration = Duration::from_millis(500);

/// Identifies what a watcher was last shown.
#[derive(Clone, Copy, Serialize, Deserialize, schemars::JsonSchema)]
pub struct Stamp {
    digest: u64,
    /// What the look at it took.
    cost: Duration,
}

impl Stamp {
    pub(crate) fn of(shown: &impl Serialize, cost: Duration) -> Self {
        let mut hasher = DefaultHasher::new();
        serde_json::to_vec(shown).unwrap_or_default().hash(&mut hasher);
        Self { digest: hasher.finish(), cost }
    }

    pub(crate) fn differs_from(self, seen: Option<Self>) -> bool {
        seen.is_none_or(|seen| seen.digest != self.digest)
    }

    /// Lets changes gather before the next look, so that a watcher does not slow a flood.
    pub(crate) async fn rest(self) {
        let rest = self.cost.saturating_mul(SHARE).clamp(SHORTEST_REST, LONGEST_REST);
        tokio::time::sleep(rest).await;
    }
}
