//! What the companion asks the daemon to do.

use std::time::Duration;

use ttydrive::operation::{CallSite, Period};
use ttydrive::operations::{
    Adopt, Close, Interrupt, Listing, Ls, ManagePatterns, ManageQueue, PatternsAction, QueueAction,
    ReadStatus, Reply, TmuxServer,
};
use ttydrive::{Error, Result};

use super::dialog::{Dialog, PanePicker};
use super::state::{Expected, Rule};
use crate::people::link::ask;

/// The command's result is for its own caller to collect, so a password's reply hardly waits.
const REPLY_TIMEOUT: Duration = Duration::from_secs(1);

pub enum Job {
    Interrupt(String),
    Close(String),
    /// The name or the path of a tmux server's socket.
    ListPanes(String),
    Adopt {
        server: TmuxServer,
        pane: String,
        name: String,
    },
    /// `ready`, `busy` or a session's name.
    Answer {
        action: u64,
        answer: String,
    },
    Cancel(u64),
    Password {
        session: String,
        text: String,
    },
    Save {
        rule: Rule,
        replaces: Option<Rule>,
        /// The session that it is for, whose patterns may be in another file than the person's.
        session: Option<String>,
    },
    Delete(Rule),
}

/// What follows a job that went well.
pub enum JobResult {
    Say(String),
    Ask(Dialog),
}

impl Job {
    /// The row that it adds.
    pub fn adds(&self) -> Option<Expected> {
        match self {
            Self::Adopt { name, .. } => Some(Expected::Session(name.clone())),
            Self::Save { rule, .. } => Some(Expected::Rule(rule.clone())),
            _ => None,
        }
    }

    pub async fn run(self) -> Result<JobResult> {
        let said = match self {
            Self::Interrupt(name) => {
                ask(Interrupt {}, Some(&name)).await?;
                format!("Sent Ctrl+C to {name}")
            }
            Self::Close(name) => {
                ask(Close::default(), Some(&name)).await?;
                format!("Closed {name}")
            }
            Self::ListPanes(socket) => return list_panes(socket).await,
            Self::Adopt { server, pane, name } => {
                ask(Adopt { server, target: pane, replace: false }, Some(&name)).await?;
                format!("Adopted the pane as {name}")
            }
            Self::Answer { action, answer } => {
                ask(
                    ManageQueue {
                        action: QueueAction::Answer,
                        id: Some(action),
                        answer: Some(answer.clone()),
                    },
                    None,
                )
                .await?;
                format!("Answered: {answer}")
            }
            Self::Cancel(action) => {
                ask(
                    ManageQueue { action: QueueAction::Cancel, id: Some(action), answer: None },
                    None,
                )
                .await?;
                "Cancelled".into()
            }
            Self::Password { session, text } => {
                // Anywhere but at a password prompt it would be echoed, for the caller to read.
                if !ask(ReadStatus {}, Some(&session)).await?.secret {
                    return Err(Error::refused(
                        format!("{session} no longer asks for a password"),
                        "nothing was sent",
                    ));
                }
                let reply = Reply {
                    text,
                    timeout: Some(Period(REPLY_TIMEOUT)),
                    by_proxy: true,
                    ..Reply::default()
                };
                ask(reply, Some(&session)).await?;
                format!("Sent the password to {session}")
            }
            Self::Save { rule, replaces, session } => {
                // The new one is added first, so that a failure loses nothing.
                change_pattern(PatternsAction::Add, &rule, session.as_deref()).await?;
                if let Some(old) = replaces.filter(|old| *old != rule) {
                    change_pattern(PatternsAction::Remove, &old, None).await?;
                }
                format!("Saved the pattern for {}", rule.process)
            }
            Self::Delete(rule) => {
                change_pattern(PatternsAction::Remove, &rule, None).await?;
                format!("Deleted the pattern for {}", rule.process)
            }
        };
        Ok(JobResult::Say(said))
    }
}

async fn change_pattern(action: PatternsAction, rule: &Rule, session: Option<&str>) -> Result<()> {
    let Rule { process, kind, regex, .. } = rule;
    let arguments = [process, kind.name(), regex].map(String::from).into();
    ask(ManagePatterns { action, arguments, dry_run: false }, session).await.map(drop)
}

async fn list_panes(socket: String) -> Result<JobResult> {
    let mut server = match socket.contains('/') {
        true => TmuxServer { socket: Some(socket.into()), socket_name: None },
        false => TmuxServer { socket: None, socket_name: Some(socket) },
    };
    server.prepare(&CallSite::default())?;
    match ask(Ls { filter: None, server: server.clone() }, None).await? {
        Listing::Panes(panes) if !panes.is_empty() => {
            Ok(JobResult::Ask(Dialog::Panes(PanePicker {
                server,
                panes,
                row: 0,
                name: <_>::default(),
            })))
        }
        _ => Err(Error::refused("that server has no panes", "check its name")),
    }
}
