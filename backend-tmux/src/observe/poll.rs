//! Follows a pane by looking at it again and again.

use std::time::Duration;

use super::lines::{Growth, Lines};
use super::snapshot::{Depth, Snapshot};
use crate::client::{PaneId, TmuxClient, TmuxResult};

/// The wait between looks, which is short after a change and grows while there is none.
#[derive(Clone, Copy, Default)]
pub struct Pace(u32);

impl Pace {
    pub async fn wait(self) {
        tokio::time::sleep(Duration::from_millis(10 + 5 * u64::from(self.0))).await;
    }

    pub fn note(&mut self, changed: bool) {
        self.0 = if changed { 0 } else { (self.0 + 1).min(50) };
    }
}

pub struct Poller {
    pane: PaneId,
    pub latest: Snapshot,
    /// The text as it last was outside the alternate screen, which holds no lines of output.
    lines: Lines,
}

/// How a pane differs from the last look.
pub struct Change {
    pub text: String,
    /// Some text may have been missed before `text`.
    pub gap: bool,
}

impl Poller {
    pub fn new(pane: PaneId, first: Snapshot) -> Self {
        Self { pane, lines: first.lines.clone(), latest: first }
    }

    /// A poller to which all that the pane holds is new.
    pub fn from_the_start(pane: PaneId, first: Snapshot) -> Self {
        let (rows, cursor, history_size, alternate) = Default::default();
        let lines = Lines { rows, cursor, history_size, alternate, ..first.lines };
        Self { pane, lines, latest: first }
    }

    pub async fn look(&mut self, client: &TmuxClient) -> TmuxResult<Option<Change>> {
        let mut change = Change { text: String::new(), gap: false };
        for depth in [Depth::Recent, Depth::Whole] {
            let now = Snapshot::take(client, self.pane, depth, None).await?;
            if !now.lines.alternate {
                change = match now.lines.since(&self.lines) {
                    Growth::Text(text) => Change { text, gap: false },
                    Growth::AfterGap(text) => Change { text, gap: true },
                    Growth::OutOfSight => continue,
                };
                self.lines = now.lines.clone();
            }
            let is_same = now.shows_the_same(&self.latest) && change.text.is_empty() && !change.gap;
            self.latest = now;
            return Ok((!is_same).then_some(change));
        }
        Ok(None)
    }
}
