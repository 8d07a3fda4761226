//! One stream of what happens in a session, from control mode or from polling.

mod lines;
mod poll;
mod roster;
mod snapshot;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bytes::Bytes;
pub(crate) use poll::{Pace, Poller};
use roster::Roster;
pub(crate) use snapshot::{Depth, Snapshot};
use tokio::sync::mpsc;
use ttydrive_core::backend::{EVENT_CAPACITY, Exit};

use crate::client::{
    Command, Notification, PaneId, PaneInfo, SessionName, TmuxClient, TmuxError, TmuxResult,
    present,
};

/// Where an [`Observer`] gets its knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Control mode, which gives the exact bytes, with polling as the fallback if the connection
    /// fails or ends. See [`TmuxClient::attach`] for the risk to the server.
    Control,
    /// Listings and captures, which give plain text and may miss what passes between two looks.
    Polling,
}

/// Something that happened in the observed session, or to a session on its server.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Observation {
    /// A pane's program wrote this.
    Output(PaneId, Bytes),
    /// Polling may have missed some of a pane's output here.
    Gap(PaneId),
    /// A session of this name was created.
    SessionAdded(String),
    /// The session of this name ended.
    SessionClosed(String),
    /// The window with this id joined the session.
    WindowAdded(String),
    /// The window with this id left the session.
    WindowClosed(String),
    /// A pane joined the session.
    PaneAdded(Box<PaneInfo>),
    /// A pane's program ended. tmux keeps the code only under `remain-on-exit`.
    PaneExited(PaneId, Exit),
    /// A pane left the session.
    PaneClosed(PaneId),
}

/// The stream from [`TmuxClient::observe`]. Dropping it stops the observation.
pub struct Observer {
    observations: mpsc::Receiver<TmuxResult<Observation>>,
    approximate: Arc<AtomicBool>,
}

impl Observer {
    /// The next observation, or `None` once the session has ended. It is safe to cancel.
    pub async fn next(&mut self) -> TmuxResult<Option<Observation>> {
        self.observations.recv().await.transpose()
    }

    /// Whether the source is, or has become, polling.
    pub fn is_approximate(&self) -> bool {
        self.approximate.load(Ordering::Relaxed)
    }
}

impl TmuxClient {
    /// Reports what happens in `session` from now on, and which other sessions come and go.
    pub async fn observe(&self, session: &SessionName, source: Source) -> TmuxResult<Observer> {
        let roster = Roster::read(self, session).await?;
        let (sender, observations) = mpsc::channel(EVENT_CAPACITY);
        let control = match source {
            Source::Control => subscribe(self, session).await.ok(),
            Source::Polling => None,
        };
        let approximate = Arc::new(AtomicBool::new(control.is_none()));
        let mut watch = Watch { client: self.clone(), roster, pollers: HashMap::new(), sender };
        if control.is_none() {
            watch.start_polling().await?;
        }
        let (sender, is_polling) = (watch.sender.clone(), approximate.clone());
        tokio::spawn(async move {
            tokio::select! {
                () = sender.closed() => {}
                watched = watch.run(control, &is_polling) => {
                    if let Err(error) = watched {
                        _ = sender.send(Err(error)).await;
                    }
                }
            }
        });
        Ok(Observer { observations, approximate })
    }
}

type Subscription = (TmuxClient, mpsc::Receiver<Notification>);

async fn subscribe(client: &TmuxClient, session: &SessionName) -> TmuxResult<Subscription> {
    let (control, notifications) = client.attach(session).await?;
    // A pane that dies and remains causes no notification of its own.
    let dead = Command::new(["refresh-client", "-B", "dead:%*:#{pane_dead}#{pane_dead_status}"]);
    control.run(&[dead]).await?;
    Ok((control, notifications))
}

struct Watch {
    client: TmuxClient,
    roster: Roster,
    pollers: HashMap<PaneId, Poller>,
    sender: mpsc::Sender<TmuxResult<Observation>>,
}

impl Watch {
    async fn run(
        &mut self,
        control: Option<Subscription>,
        is_polling: &AtomicBool,
    ) -> TmuxResult<()> {
        if let Some((_connection, mut notifications)) = control {
            while let Some(notification) = notifications.recv().await {
                if !matches!(notification, Notification::Output(pane, _) if self.roster.has(pane)) {
                    self.list().await?;
                }
                if let Notification::Output(pane, bytes) = notification {
                    self.send(Observation::Output(pane, bytes)).await?;
                }
            }
            self.list().await?;
            is_polling.store(self.roster.is_open(), Ordering::Relaxed);
            self.start_polling().await?;
            for pane in self.roster.panes() {
                self.send(Observation::Gap(pane)).await?;
            }
        }
        let mut pace = Pace::default();
        while self.roster.is_open() {
            pace.wait().await;
            pace.note(self.poll().await? | self.list().await?);
        }
        Ok(())
    }

    /// Takes the first look at each pane, whose text so far is not news.
    async fn start_polling(&mut self) -> TmuxResult<()> {
        for pane in self.roster.panes() {
            let first = present(Snapshot::take(&self.client, pane, Depth::Recent, None).await)?;
            self.pollers.extend(first.map(|first| (pane, Poller::new(pane, first))));
        }
        Ok(())
    }

    async fn poll(&mut self) -> TmuxResult<bool> {
        let mut changed = false;
        self.pollers.retain(|pane, _| self.roster.has(*pane));
        for pane in self.roster.panes() {
            let poller = match self.pollers.entry(pane) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let first = Snapshot::take(&self.client, pane, Depth::Recent, None).await;
                    let Some(first) = present(first)? else { continue };
                    new.insert(Poller::from_the_start(pane, first))
                }
            };
            let Some(Some(change)) = present(poller.look(&self.client).await)? else { continue };
            changed = true;
            if change.gap {
                self.send(Observation::Gap(pane)).await?;
            }
            if !change.text.is_empty() {
                self.send(Observation::Output(pane, change.text.into())).await?;
            }
        }
        Ok(changed)
    }

    async fn list(&mut self) -> TmuxResult<bool> {
        let changes = self.roster.update(&self.client).await?;
        let changed = !changes.is_empty();
        for change in changes {
            if matches!(change, Observation::PaneExited(..)) && !self.pollers.is_empty() {
                // Report the pane's last output before its end.
                self.poll().await?;
            }
            self.send(change).await?;
        }
        Ok(changed)
    }

    async fn send(&self, observation: Observation) -> TmuxResult<()> {
        self.sender.send(Ok(observation)).await.map_err(|_| TmuxError::Disconnected)
    }
}
