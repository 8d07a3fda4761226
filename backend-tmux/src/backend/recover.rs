//! Finds the sessions on the backend's own server that have no connection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ttydrive_core::Result;
use ttydrive_core::backend::Recovered;

use super::guest::{self, Ownership};
use super::pane::Pane;
use super::server::{HIDDEN, Home, Server};
use super::state::State;
use crate::client::{Command, PaneId, PaneInfo, SessionName, present};

/// Connects to each of them. `fresh` holds the folders of panes that have just been asked for.
pub async fn connect_all(server: &Arc<Server>, fresh: Vec<State>) -> Result<Vec<Recovered>> {
    let home = &server.home;
    let mut states: HashMap<_, _> = fresh
        .into_iter()
        .chain(unclaimed(home))
        .map(|state| (state.id().to_owned(), state))
        .collect();
    let client = server.client().await?;
    let panes = client.list_panes().await?;
    let format = "#{pane_id} #{pane_start_command}";
    let list = present(client.run(&[Command::new(["list-panes", "-a", "-F", format])]).await)?;
    let ids: HashMap<PaneId, &str> = list
        .iter()
        .flat_map(|list| list.lines())
        .filter_map(|line| Some((line.split_once(' ')?.0.parse().ok()?, State::id_in(line)?)))
        .collect();

    let mut found = Vec::new();
    let mut has_wrapper = HashSet::new();
    for info in &panes {
        let Some(id) = ids.get(&info.id) else { continue };
        has_wrapper.insert(&info.session_id);
        let Some(state) = states.remove(*id) else { continue };
        let Some((family, label)) = state.label() else { continue };
        let connected =
            async { Pane::new(server.clone(), info.clone(), state, family)?.connect(true).await };
        // A pane that has just gone is no reason to abandon the others.
        if let Ok(connection) = connected.await {
            found.push(Recovered { name: name_of(info), label, connection });
        }
    }
    states.values().for_each(State::remove);

    for info in panes.iter().filter(|info| !info.session.starts_with(HIDDEN)) {
        if has_wrapper.contains(&info.session_id) {
            continue;
        }
        let Some(_claim) = home.claims.claim(&server.key(&info.session_id)) else { continue };
        let ownership = Some(Ownership { home: home.clone(), _claim });
        if let Ok(connection) = guest::connect(home.plain.clone(), info.clone(), ownership).await {
            found.push(Recovered { name: name_of(info), label: String::new(), connection });
        }
    }
    Ok(found)
}

/// The folders of the panes that have no connection, or that are no more.
pub fn unclaimed(home: &Home) -> impl Iterator<Item = State> {
    let entries = std::fs::read_dir(home.panes()).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| State::claim(&home.panes(), &home.claims, entry.file_name().to_str()?))
}

/// The name by which ttydrive knows the session that holds this pane.
pub fn name_of(info: &PaneInfo) -> String {
    SessionName::sanitize(&info.session).to_string()
}
