//! Which sessions, windows and panes there are, and how that changes.

use std::collections::{BTreeMap, BTreeSet};

use super::Observation;
use crate::client::{PaneId, PaneInfo, SessionName, TmuxClient, TmuxError, TmuxResult};

/// The sessions of a server, and the panes of one of them.
pub struct Roster {
    session_id: String,
    /// Each session's name, by its id.
    sessions: BTreeMap<String, String>,
    panes: BTreeMap<PaneId, PaneInfo>,
}

impl Roster {
    pub async fn read(client: &TmuxClient, session: &SessionName) -> TmuxResult<Self> {
        let listing = client.list_panes().await?;
        let missing = || TmuxError::NoSession(format!("can't find session: {session}"));
        let pane =
            listing.iter().find(|pane| pane.session == session.as_str()).ok_or_else(missing)?;
        Ok(Self::of(pane.session_id.clone(), listing))
    }

    fn of(session_id: String, listing: Vec<PaneInfo>) -> Self {
        let session = |pane: &PaneInfo| (pane.session_id.clone(), pane.session.clone());
        let sessions = listing.iter().map(session).collect();
        let panes = listing.into_iter().filter(|pane| pane.session_id == session_id);
        Self { panes: panes.map(|pane| (pane.id, pane)).collect(), session_id, sessions }
    }

    pub fn is_open(&self) -> bool {
        !self.panes.is_empty()
    }

    pub fn has(&self, pane: PaneId) -> bool {
        self.panes.contains_key(&pane)
    }

    pub fn panes(&self) -> Vec<PaneId> {
        self.panes.keys().copied().collect()
    }

    /// Lists the server again, and returns the differences.
    pub async fn update(&mut self, client: &TmuxClient) -> TmuxResult<Vec<Observation>> {
        use Observation::*;
        let now = Self::of(self.session_id.clone(), client.list_panes().await?);
        let (old, now) = (std::mem::replace(self, now), &*self);
        let (old_windows, windows) = (old.windows(), now.windows());
        let mut changes: Vec<_> = only_in(&now.sessions, &old.sessions).map(SessionAdded).collect();
        changes.extend(windows.difference(&old_windows).cloned().map(WindowAdded));
        changes.extend(only_in(&now.panes, &old.panes).map(|pane| PaneAdded(pane.into())));
        for pane in now.panes.values() {
            // tmux may learn the code a moment after the death.
            let is_news =
                |exit: &_| old.panes.get(&pane.id).and_then(|old| old.exit) != Some(*exit);
            changes.extend(pane.exit.filter(is_news).map(|exit| PaneExited(pane.id, exit)));
        }
        changes.extend(only_in(&old.panes, &now.panes).map(|pane| PaneClosed(pane.id)));
        changes.extend(old_windows.difference(&windows).cloned().map(WindowClosed));
        changes.extend(only_in(&old.sessions, &now.sessions).map(SessionClosed));
        Ok(changes)
    }

    fn windows(&self) -> BTreeSet<String> {
        self.panes.values().map(|pane| pane.window_id.clone()).collect()
    }
}

fn only_in<K: Ord, V: Clone>(
    these: &BTreeMap<K, V>,
    those: &BTreeMap<K, V>,
) -> impl Iterator<Item = V> {
    these.iter().filter(|(key, _)| !those.contains_key(key)).map(|(_, value)| value.clone())
}
