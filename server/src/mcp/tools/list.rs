use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ttydrive::operations::{Listing, Ls, TmuxServer};
use ttydrive::{Result, Status};

use crate::mcp::agent::Agent;
use crate::mcp::clip;
use crate::mcp::link::call_daemon;
use crate::mcp::tool::{Reply, Tool};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct List {
    /// Part of a name or program, or a state
    filter: Option<String>,
    socket: Option<PathBuf>,
    socket_name: Option<String>,
}

#[derive(Default, Serialize, JsonSchema)]
pub struct SessionList {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<rmcp::model::JsonObject>>")]
    sessions: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Vec<rmcp::model::JsonObject>>")]
    panes: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Tool for List {
    const NAME: &str = "terminal_list";
    const DESCRIPTION: &str = "List the open sessions and their states; some may be a person's or \
        another agent's. With socket or socket_name, list that tmux server's panes to adopt.";
    const READ_ONLY: bool = true;
    type Output = SessionList;

    async fn run(self, agent: &Agent) -> Result<SessionList> {
        let server = TmuxServer { socket: self.socket, socket_name: self.socket_name };
        Ok(match call_daemon(Ls { filter: self.filter, server }).await? {
            Listing::Sessions(all) => {
                let (sessions, note) = fit(all.iter().map(|it| entry(it, agent)).collect());
                SessionList { sessions: Some(sessions), note, panes: None }
            }
            Listing::Panes(all) => {
                let (panes, note) = fit(all.iter().map(|it| json!(it)).collect());
                SessionList { panes: Some(panes), note, sessions: None }
            }
        })
    }
}

fn entry(status: &Status, agent: &Agent) -> Value {
    let mut entry = json!({
        "name": status.name,
        "backend": status.backend,
        "state": status.state,
        "exit_code": status.exit_code,
        "lost": status.lost,
        "foreground": status.foreground,
        "cwd": status.cwd,
        "size": status.size.to_string(),
        "closes_with_you": agent.leases(&status.name).then_some(true),
    });
    entry.as_object_mut().into_iter().for_each(|entry| entry.retain(|_, value| !value.is_null()));
    entry
}

/// The entries that fit in a reply, and a note if those are not all.
fn fit(mut entries: Vec<Value>) -> (Vec<Value>, Option<String>) {
    let (all, mut length) = (entries.len(), 0);
    entries.retain(|entry| {
        length += entry.to_string().len() + 1;
        length <= clip::BODY
    });
    let left = all - entries.len();
    (entries, (left > 0).then(|| format!("{left} more do not fit; pass a filter")))
}

impl Reply for SessionList {
    fn text(&self) -> String {
        json!(self).to_string()
    }
}
