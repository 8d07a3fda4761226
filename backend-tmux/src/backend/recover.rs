//! Finds the sessions on the backend's own server that have no connection.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use ttydrive_core::backend::{Connection, Recovered};
use ttydrive_core::os::process::Family;
use ttydrive_core::{Error, Result, Step, hint};

use super::facts::PaneFacts;
use super::home::ServerHome;
use super::pane_folder::PaneFolder;
use super::server::{HIDDEN, Server};
use super::unwrapped::{self, Ownership};
use super::wrapped::{self, WrappedPane};
use crate::client::{Command, PaneId, PaneInfo, SessionName, present};

/// Connects to each of them. `fresh` holds the folders of panes that have just been asked for.
pub async fn connect_all(server: &Arc<Server>, fresh: Vec<PaneFolder>) -> Result<Vec<Recovered>> {
    let home = &server.home;
    let mut pane_folders: HashMap<_, _> = fresh
        .into_iter()
        .chain(unclaimed(home))
        .map(|pane_folder| (pane_folder.id().to_owned(), pane_folder))
        .collect();
    let client = server.client().await?;
    let panes = client.list_panes().await?;
    let format = "#{pane_id} #{pane_start_command}";
    let list = present(client.run(&[Command::new(["list-panes", "-a", "-F", format])]).await)?;
    let ids: HashMap<PaneId, &str> = list
        .iter()
        .flat_map(|list| list.lines())
        .filter_map(|line| Some((line.split_once(' ')?.0.parse().ok()?, PaneFolder::id_in(line)?)))
        .collect();

    let mut found = Vec::new();
    let mut has_wrapper = HashSet::new();
    for info in &panes {
        let Some(id) = ids.get(&info.id) else { continue };
        has_wrapper.insert(&info.session_id);
        let claim = || PaneFolder::claim(&home.panes(), &home.claims, id);
        if let Some(pane_folder) = pane_folders.remove(*id).or_else(claim) {
            found.extend(connect(server, info, pane_folder).await);
        }
    }
    pane_folders.values().for_each(PaneFolder::remove);

    for info in panes.iter().filter(|info| !info.session.starts_with(HIDDEN)) {
        if has_wrapper.contains(&info.session_id) {
            continue;
        }
        let Some(_claim) = home.claims.claim(&server.key(&info.session_id)) else { continue };
        let ownership = Some(Ownership { server: server.clone(), _claim });
        if let Ok(connection) =
            unwrapped::connect(server.plain.clone(), info.clone(), ownership).await
        {
            found.push(Recovered { name: name_of(info), label: String::new(), connection });
        }
    }
    Ok(found)
}

/// Connects to a wrapped pane, unless it has just gone. One that cannot be reached says why.
async fn connect(
    server: &Arc<Server>,
    info: &PaneInfo,
    mut pane_folder: PaneFolder,
) -> Option<Recovered> {
    let client = server.client().await.ok()?;
    let facts = PaneFacts::load(&client, info.id, &pane_folder).await.ok()?;
    let mut family =
        pane_folder.family.take().unwrap_or_else(|| Family::lasting(facts.marker.clone()));
    let label = facts.label.clone();
    let pane = WrappedPane::new(server.clone(), info.clone(), pane_folder, facts, family.clone());
    let connection =
        match async { pane?.connect(true).await }.await {
            Ok(connection) => connection,
            Err(cause) => {
                client.pane(info.id).await.ok()??;
                let error = Error::refused(
                    format!("the tmux session is running, but out of reach: {}", cause.message),
                    hint![
                        "mend that and run ",
                        Step::command("daemon stop"),
                        " to try again, or ",
                        Close,
                        " it"
                    ],
                );
                family.set_leader(info.pid);
                let (server, info) = (server.clone(), info.clone());
                Connection::lost(error, family, async move {
                    wrapped::kill_session(&server, &info).await
                })
            }
        };
    Some(Recovered { name: name_of(info), label, connection })
}

/// The folders of the panes that have no connection, or that are no more.
pub fn unclaimed(home: &ServerHome) -> impl Iterator<Item = PaneFolder> {
    let entries = std::fs::read_dir(home.panes()).into_iter().flatten().flatten();
    entries.filter_map(|entry| {
        PaneFolder::claim(&home.panes(), &home.claims, entry.file_name().to_str()?)
    })
}

/// The name by which ttydrive knows the session that holds this pane.
pub fn name_of(info: &PaneInfo) -> String {
    SessionName::sanitize(&info.session).to_string()
}
