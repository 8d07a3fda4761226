use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::adopt::TmuxServer;
use crate::operation::{Call, CallSite, Effects, Operation, Printout, table};
use crate::{Result, Size, Status};

/// List the sessions, or the panes of a tmux server that you name
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Ls {
    /// Only those whose name or foreground program contains this, or with this backend or state
    pub filter: Option<String>,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub server: TmuxServer,
}

/// What [`Ls`] found.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Listing {
    /// The sessions, in the order of their names.
    Sessions(Vec<Status>),
    /// The panes of the server that was named.
    Panes(Vec<Pane>),
}

/// A pane that could be adopted.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Pane {
    /// Such as `%3`.
    pub id: String,
    /// Such as `work:1.0`.
    pub target: String,
    /// The program in its foreground.
    pub command: String,
    /// Its size.
    pub size: Size,
    /// Its program has ended.
    pub dead: bool,
}

impl Operation for Ls {
    const NAME: &str = "ls";
    const EXAMPLE: &str = "ttydrive ls\nttydrive ls --socket-name default";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = Listing;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.server.prepare(site)
    }

    async fn run(self, call: Call<'_>) -> Result<Listing> {
        let filter = self.filter.unwrap_or_default().to_lowercase();
        let contains = |text: &str| text.to_lowercase().contains(&filter);
        if let Some(socket) = self.server.socket() {
            let mut panes = panes(&socket).await?;
            panes.retain(|pane| contains(&pane.target) || contains(&pane.command));
            return Ok(Listing::Panes(panes));
        }
        let asking = call
            .driver()?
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

    fn print(&self, listing: &Listing) -> Printout {
        let (heads, rows): (&[&str], Vec<_>) = match listing.clone() {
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
            return Printout::default();
        }
        Printout::text(table(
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
async fn panes(socket: &crate::backend::Socket) -> Result<Vec<Pane>> {
    let panes = crate::tmux::list_panes(socket).await?.into_iter();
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
async fn panes(_: &crate::backend::Socket) -> Result<Vec<Pane>> {
    Err(crate::Backend::Tmux.compiled_out())
}
