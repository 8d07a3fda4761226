//! The connection to a pane that runs no wrapper of ours, such as one that a person opened.
//!
//! Only short-lived clients are used, because one in control mode can crash a server. Output is
//! exact while the pane's one pipe is ours, and polled otherwise.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use async_trait::async_trait;
use tempfile::TempDir;
use tokio::sync::mpsc;
use tokio::task::AbortHandle;
use ttydrive_core::backend::{
    Connection, EVENT_CAPACITY, Event, Exit, Input, Process, Request, Requests, TerminalControl,
};
use ttydrive_core::images::Protocol;
use ttydrive_core::os::process::{Family, scratch_folder};
use ttydrive_core::{Error, Result, Size};

use super::feeder::Feeder;
use super::pane_folder::Claim;
use super::relay::{Relay, SYNC_LIMIT};
use super::server::Server;
use super::tap::PendingTap;
use super::tty::Tty;
use crate::client::{Command, PaneInfo, TmuxClient, TmuxError, TmuxResult, to_line};
use crate::observe::{Depth, Pace, Poller, Snapshot};

/// How long to wait for a pipe from a server that may see other files than we do.
const PIPE_TIMEOUT: Duration = Duration::from_secs(2);

/// Marks a pane on the backend's own server, which is ours to resize and end.
pub struct Ownership {
    pub server: Arc<Server>,
    pub _claim: Claim,
}

struct UnwrappedPane {
    client: TmuxClient,
    info: PaneInfo,
    tty: Option<Tty>,
    polling: AtomicBool,
}

struct UnwrappedControl {
    pane: Arc<UnwrappedPane>,
    feeder: Feeder,
    requests: Requests,
    task: AbortHandle,
    /// The `dd` that copies our pipe. Ending it closes that pipe alone, whereas `pipe-pane` would
    /// also close one that someone else has opened since.
    copier: Family,
    ownership: Option<Ownership>,
    closed: AtomicBool,
    _scratch: TempDir,
}

pub async fn connect(
    client: TmuxClient,
    info: PaneInfo,
    ownership: Option<Ownership>,
) -> Result<Connection> {
    let (scratch, copier) = (scratch_folder()?, Family::watched()?);
    let tap = PendingTap::new(scratch.path())?;
    let open = to_line(&[tap.command(info.id, &copier, true)]);
    let is_taken = "#{||:#{pane_pipe},#{pane_dead}}";
    let open_if_free = info.id.command("if-shell").args(["-F", is_taken, "", &open]);
    let first = Snapshot::take(&client, info.id, Depth::Drawn, Some(open_if_free)).await?;
    let size = first.lines.size.checked()?;
    let tap = if first.piped || first.dead { None } else { tap.started(PIPE_TIMEOUT).await };

    let (sender, events) = mpsc::channel(EVENT_CAPACITY);
    _ = sender.try_send(Event::Resync(first.seed(false, ownership.is_some())));
    let relay = tap.map(|(tap, early)| {
        Relay::new(tap, [first.pending.as_bytes(), &early].concat(), sender.clone())
    });
    let tty = Tty::open(&info.tty).ok().filter(|_| !first.dead);
    let pane = Arc::new(UnwrappedPane { client, info, tty, polling: relay.is_none().into() });
    let (requests, receiver) = Requests::channel();
    let task = tokio::spawn(pane.clone().run(first, relay, sender, receiver)).abort_handle();
    let (feeder, closed) = Default::default();
    let control = UnwrappedControl {
        pane,
        feeder,
        requests,
        task,
        copier,
        ownership,
        closed,
        _scratch: scratch,
    };
    Ok(Connection { control: Box::new(control), events, size })
}

impl UnwrappedPane {
    async fn run(
        self: Arc<Self>,
        first: Snapshot,
        relay: Option<Relay>,
        events: mpsc::Sender<Event>,
        mut requests: mpsc::UnboundedReceiver<Request>,
    ) {
        // A caller who finds the pipe closed is kept waiting until the reason has been reported.
        let mut waiting = None;
        let follow = async {
            let mut latest = first;
            if let Some(relay) = relay {
                waiting = self.relay(relay, latest.lines.size, &mut requests).await;
                latest = Snapshot::take(&self.client, self.info.id, Depth::Recent, None).await?;
                if !latest.dead {
                    self.polling.store(true, Ordering::Relaxed);
                    _ = events.send(Event::Resync(latest.seed(true, true))).await;
                    waiting = None;
                }
            }
            self.poll(Poller::new(self.info.id, latest), &events, &mut requests).await
        };
        let last = match follow.await {
            Ok(exit) => Event::Exited(exit),
            Err(TmuxError::NoPane(_) | TmuxError::NoSession(_)) => Event::Exited(Exit::default()),
            Err(error) => Event::Lost(error.into()),
        };
        _ = events.send(last).await;
    }

    /// Passes on exact output until the pipe or the terminal is closed.
    /// Returns the request that was being served then, if any.
    async fn relay(
        &self,
        mut relay: Relay,
        mut size: Size,
        requests: &mut mpsc::UnboundedReceiver<Request>,
    ) -> Option<Request> {
        let mut hangup = std::pin::pin!(async {
            match &self.tty {
                Some(tty) => tty.hangup().await,
                None => std::future::pending().await,
            }
        });
        loop {
            let (request, goes_on) = tokio::select! {
                () = relay.fill() => (None, true),
                Some(request) = requests.recv() => (Some(request), true),
                () = &mut hangup => (None, false),
            };
            // Whoever else is attached can change the size at any time.
            let now = self.tty.as_ref().and_then(Tty::size).filter(|now| now.checked().is_ok());
            if let Some(now) = now.filter(|now| *now != size) {
                size = now;
                _ = relay.events.send(Event::Resized(size)).await;
            }
            relay.flush().await;
            if request.is_some() || !goes_on {
                // If the server has gone, the next turn finds that out.
                _ = relay.settle(&self.client, SYNC_LIMIT).await;
            }
            if !goes_on || relay.is_closed {
                return request;
            }
            request.map(|request| request.done.send(Ok(())));
        }
    }

    /// Passes on what each look at the pane finds, until its program has ended.
    async fn poll(
        &self,
        mut poller: Poller,
        events: &mpsc::Sender<Event>,
        requests: &mut mpsc::UnboundedReceiver<Request>,
    ) -> TmuxResult<Exit> {
        let mut pace = Pace::default();
        while !poller.latest.dead {
            let request = tokio::select! {
                Some(request) = requests.recv() => Some(request),
                () = pace.wait() => None,
            };
            let change = match poller.look(&self.client).await {
                Err(stopped @ TmuxError::Stopped(_)) => {
                    request.map(|request| request.done.send(Err(stopped.into())));
                    continue;
                }
                looked => looked?,
            };
            pace.note(change.is_some() || request.is_some());
            if let Some(change) = change {
                if change.gap {
                    _ = events.send(Event::Resync(poller.latest.seed(true, true))).await;
                }
                if !change.text.is_empty() {
                    _ = events.send(Event::Output(change.text.into())).await;
                }
                _ = events.send(Event::Resync(poller.latest.seed(true, false))).await;
            }
            request.map(|request| request.done.send(Ok(())));
        }
        self.exit().await
    }

    async fn exit(&self) -> TmuxResult<Exit> {
        let read = async || self.client.pane(self.info.id).await.map(|pane| pane?.exit);
        if let Some(exit @ Exit { code: Some(_) }) = read().await? {
            return Ok(exit);
        }
        // tmux can miss a death until another of its children ends.
        self.client.run(&[Command::new(["run-shell", ":"])]).await?;
        Ok(read().await?.unwrap_or_default())
    }
}

#[async_trait]
impl TerminalControl for UnwrappedControl {
    async fn send(&self, input: Input<'_>) -> Result<()> {
        let UnwrappedPane { client, info, tty, .. } = &*self.pane;
        let (client, has_ended) = (async { Ok(client.clone()) }, || self.requests.has_ended());
        self.feeder.send(client, info.id, tty.as_ref(), input, has_ended).await?;
        if self.is_approximate() { self.sync().await } else { Ok(()) }
    }

    fn term(&self) -> &str {
        *super::launch::TERM
    }

    async fn resize(&self, size: Size) -> Result<()> {
        let UnwrappedPane { client, info, tty, .. } = &*self.pane;
        if self.ownership.is_none() {
            let message = "an adopted pane keeps the size that its owner gives it";
            return Err(Error::refused(message, "resize it in tmux"));
        }
        self.sync().await?;
        client.resize(info.id, size).await?;
        tty.iter().for_each(|tty| _ = tty.resize(size));
        self.sync().await
    }

    async fn sync(&self) -> Result<()> {
        self.requests.ask(None).await
    }

    fn process(&self) -> Option<Process> {
        let UnwrappedPane { info, tty, .. } = &*self.pane;
        tty.as_ref().map(|_| Process { pid: info.pid, tty: info.tty.clone() })
    }

    fn is_approximate(&self) -> bool {
        self.pane.polling.load(Ordering::Relaxed)
    }

    fn image_protocols(&self) -> &'static [Protocol] {
        &[Protocol::Sixel]
    }

    fn cell_pixels(&self) -> (u16, u16) {
        super::tty::CELL_PIXELS
    }

    fn outlives_owner(&self) -> bool {
        self.ownership.as_ref().is_none_or(|ownership| ownership.server.home.is_lasting())
    }

    fn attach_command(&self) -> Option<Vec<String>> {
        self.ownership.as_ref()?.server.plain.attach_command(&self.pane.info.session)
    }

    async fn close(&self) -> Result<()> {
        if self.closed.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        self.task.abort();
        let ended = self.copier.end().await;
        let UnwrappedPane { client, info, .. } = &*self.pane;
        // For an adopted pane any harmless call does: by its end, the server has noticed that our
        // pipe is closed.
        let command = if self.ownership.is_some() { "kill-session" } else { "has-session" };
        // A later server may have given the ids to someone else.
        if client.pane(info.id).await.is_ok_and(|now| now.is_some_and(|now| now.pid == info.pid)) {
            _ = client.run(&[Command::new([command, "-t", &info.session_id])]).await;
        }
        ended
    }
}

impl Drop for UnwrappedControl {
    fn drop(&mut self) {
        if !*self.closed.get_mut() {
            self.task.abort();
            self.copier.end_in_background();
        }
    }
}
