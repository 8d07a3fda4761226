use serde::{Deserialize, Serialize};
use ttydrive::{Result, Size, Status};

use super::adopt::Server;
use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::report::{self, Printed};

/// List the sessions, or the panes of a tmux server that you name
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ls {
    /// Only those whose name or foreground program contains this, or with this backend or state
    pub filter: Option<String>,
    #[command(flatten)]
    pub server: Server,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Listing {
    Sessions(Vec<Status>),
    Panes(Vec<Pane>),
}

/// A pane that could be adopted.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pane {
    pub id: String,
    pub target: String,
    pub command: String,
    pub size: Size,
    pub dead: bool,
}

impl Operation for Ls {
    const NAME: &str = "ls";
    const EXAMPLE: &str = "ttydrive ls\nttydrive ls --socket-name default";
    type Output = Listing;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.server.prepare(caller)
    }

    async fn run(self, call: Call) -> Result<Listing> {
        let filter = self.filter.unwrap_or_default().to_lowercase();
        let contains = |text: &str| text.to_lowercase().contains(&filter);
        if let Some(socket) = self.server.socket() {
            let mut panes = panes(&socket).await?;
            panes.retain(|pane| contains(&pane.target) || contains(&pane.command));
            return Ok(Listing::Panes(panes));
        }
        let asking = call
            .host
            .driver
            .sessions()
            .into_iter()
            .map(|session| async move { session.status().await });
        let mut sessions = asking.collect::<tokio::task::JoinSet<_>>().join_all().await;
        sessions.retain(|it| {
            contains(&it.name)
                || it.foreground.as_deref().is_some_and(contains)
                || it.backend == filter
                || it.state.to_string() == filter
        });
        sessions.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Listing::Sessions(sessions))
    }

    fn print(&self, listing: Listing) -> Printed {
        let (heads, rows): (&[&str], Vec<_>) = match listing {
            Listing::Sessions(sessions) => (
                &["NAME", "BACKEND", "STATE", "SIZE", "FOREGROUND", "CWD"],
                sessions.into_iter().map(row).collect(),
            ),
            Listing::Panes(panes) => {
                let row = |pane: Pane| {
                    let command = if pane.dead { "(dead)".to_owned() } else { pane.command };
                    vec![pane.target, pane.id, pane.size.to_string(), command]
                };
                (&["TARGET", "ID", "SIZE", "COMMAND"], panes.into_iter().map(row).collect())
            }
        };
        if rows.is_empty() {
            return Printed::default();
        }
        Printed::text(report::table(
            &[vec![heads.iter().map(|it| it.to_string()).collect()], rows].concat(),
        ))
    }
}

fn row(status: Status) -> Vec<String> {
    let state = match (&status.lost, status.exit_code) {
        (Some(_), _) => "lost".to_owned(),
        (None, Some(code)) => format!("exited ({code})"),
        (None, None) => status.state.to_string(),
    };
    let (foreground, last) =
        (status.foreground.unwrap_or_default(), status.lost.or(status.cwd).unwrap_or_default());
    vec![status.name, status.backend, state, status.size.to_string(), foreground, last]
}

#[cfg(feature = "tmux")]
async fn panes(socket: &ttydrive::backend::Socket) -> Result<Vec<Pane>> {
    let panes = ttydrive::tmux::list_panes(socket).await?.into_iter();
    Ok(panes
        .map(|it| Pane {
            id: it.id.to_string(),
            target: it.target,
            command: it.command,
            size: it.size,
            dead: it.dead,
        })
        .collect())
}

#[cfg(not(feature = "tmux"))]
async fn panes(_: &ttydrive::backend::Socket) -> Result<Vec<Pane>> {
    Err(ttydrive::Backend::Tmux.compiled_out())
}
