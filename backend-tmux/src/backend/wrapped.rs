//! The connection to a pane that we started, which runs `wrapper.sh`.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::mpsc;
use ttydrive_core::backend::{
    Connection, EVENT_CAPACITY, Event, Exit, Input, Process, Request, Requests, TerminalControl,
};
use ttydrive_core::images::Protocol;
use ttydrive_core::os::files;
use ttydrive_core::os::process::{
    Family, Signal, Withheld, foreground_group, is_stopped, signal_foreground,
};
use ttydrive_core::{Error, Result, Size};

use super::facts::PaneFacts;
use super::feeder::Feeder;
use super::fifo::Fifo;
use super::home::START_TIMEOUT;
use super::pane_folder::PaneFolder;
use super::relay::{Relay, SYNC_LIMIT};
use super::server::Server;
use super::tap::PendingTap;
use super::tty::Tty;
use crate::client::{
    Command, PaneId, PaneInfo, TmuxError, TmuxResult, present, size_flags, to_line,
};
use crate::observe::{Depth, Snapshot};

/// A pane that runs `wrapper.sh`.
pub struct WrappedPane {
    server: Arc<Server>,
    info: PaneInfo,
    pane_folder: PaneFolder,
    facts: Mutex<PaneFacts>,
    family: Family,
    tty: Tty,
    closed: AtomicBool,
}

struct WrappedControl {
    pane: Arc<WrappedPane>,
    pid: u32,
    withheld: Withheld,
    feeder: Feeder,
    requests: Requests,
}

/// Commands that give `pane` this size and keep it so: a split grows the window around it.
fn pin_size(pane: PaneId, size: Size) -> TmuxResult<[Command; 2]> {
    let Size { cols, rows } = size;
    let grown =
        |side, cells| format!("#{{e|+:#{{window_{side}}},#{{e|-:{cells},#{{pane_{side}}}}}}}");
    let restore = format!(
        "resize-window -t {pane} -x {} -y {} ; resize-pane -t {pane} -x {cols} -y {rows}",
        grown("width", cols),
        grown("height", rows),
    );
    let is_off = format!(
        "#{{&&:#{{==:#{{pane_id}},{pane}}},#{{!=:#{{pane_width}}x#{{pane_height}},{size}}}}}"
    );
    let restore = to_line(&[pane.command("run-shell").args(["-C", &restore])]);
    let hook = to_line(&[pane.command("if-shell").args(["-F", &is_off, &restore])]);
    Ok([
        pane.command("set-hook").args(["-w", "window-layout-changed", &hook]),
        pane.command("resize-window").args(size_flags(size)?),
    ])
}

fn unreachable(cause: std::io::Error) -> Error {
    Error::shortage("reach the pane", cause)
}

/// Ends the tmux session that holds the pane of `info`.
pub async fn kill_session(server: &Server, info: &PaneInfo) {
    if let Ok(client) = server.client().await {
        _ = client.run(&[Command::new(["kill-session", "-t", &info.session_id])]).await;
    }
}

impl WrappedPane {
    pub fn new(
        server: Arc<Server>,
        info: PaneInfo,
        pane_folder: PaneFolder,
        facts: PaneFacts,
        mut family: Family,
    ) -> Result<Self> {
        family.set_leader(info.pid);
        let tty = Tty::open(&info.tty).and_then(|tty| tty.make_private().map(|()| tty));
        let tty = tty.map_err(|cause| Error::shortage("open the pane's terminal", cause))?;
        Ok(Self {
            server,
            info,
            pane_folder,
            facts: facts.into(),
            family,
            tty,
            closed: false.into(),
        })
    }

    /// Taps the output, and then lets the program start if it has not yet.
    ///
    /// With `resync`, the first event draws what the pane already holds.
    pub async fn connect(self, resync: bool) -> Result<Connection> {
        let size = self.pane_folder.size.unwrap_or(self.info.size);
        let reports = self.pane_folder.reports(self.info.pid).map_err(unreachable)?;
        self.take_reports(&reports.waiting_lines()).await;
        self.server.client().await?.run(&pin_size(self.info.id, size)?).await?;
        self.tty.resize(size).map_err(|cause| Error::shortage("resize the terminal", cause))?;
        let (sender, events) = mpsc::channel(EVENT_CAPACITY);
        let relay = self.tap(resync, sender).await?;
        let (relay, (pid, withheld)) = tokio::try_join!(relay, self.start(&reports))?;
        let (requests, receiver) = Requests::channel();
        let pane = Arc::new(self);
        tokio::spawn(pane.clone().run(relay, reports, receiver));
        let feeder = Feeder::default();
        let control = Box::new(WrappedControl { pane, pid, withheld, feeder, requests });
        Ok(Connection { control, events, size })
    }

    /// Opens a pipe that gets all output from now on, and returns the wait for its relay.
    async fn tap(
        &self,
        resync: bool,
        events: mpsc::Sender<Event>,
    ) -> Result<impl Future<Output = Result<Relay>>> {
        let (home, client) = (&self.server.home, self.server.client().await?);
        if !self.pane_folder.path.exists() {
            self.pane_folder
                .make_parents()
                .and_then(|()| files::private_folder(&self.pane_folder.path))?;
        }
        let tap = PendingTap::new(&self.pane_folder.path)?;
        let open = tap.command(self.info.id, &home.helpers, false);
        let mut pending = Vec::new();
        if resync {
            let snapshot = Snapshot::take(&client, self.info.id, Depth::Drawn, Some(open)).await?;
            let has_run = self.facts.lock().pid.is_some();
            _ = events.send(Event::Resync(snapshot.seed(false, has_run))).await;
            pending = snapshot.pending.into();
        } else {
            client.run(&[open]).await?;
        }
        Ok(async move {
            let started = tap.started(START_TIMEOUT).await;
            let (tap, early) =
                started.ok_or_else(|| Error::shortage("read the pane", "`dd` did not start"))?;
            Ok(Relay::new(tap, [pending, early].concat(), events))
        })
    }

    /// A new relay, if the pipe was closed or its copier killed while the pane lives on.
    async fn tap_again(&self, old: &Relay) -> Option<Relay> {
        if self.closed.load(Ordering::Relaxed) {
            return None;
        }
        self.tap(true, old.events.clone()).await.ok()?.await.ok()
    }

    /// Lets the program start, unless it has. Returns its process id, and which of the caller's
    /// settings it could not be given.
    async fn start(&self, reports: &Fifo) -> Result<(u32, Withheld)> {
        let (wrapper, mut withheld) = (self.info.pid, Withheld::default());
        let pid = || self.facts.lock().pid;
        if pid().is_none() && self.pane_folder.has_launch() {
            // The wrapper waits at the gate, so the program inherits what it is given now.
            self.family.mark(wrapper);
            withheld = self.pane_folder.settings.map(|it| it.give_to(wrapper)).unwrap_or_default();
            let _gate = self.pane_folder.open_gate(wrapper).map_err(unreachable)?;
            self.take_reports(
                &tokio::time::timeout(START_TIMEOUT, reports.lines()).await.unwrap_or_default(),
            )
            .await;
        }
        self.pane_folder.forget_launch();
        let failed = || Error::shortage("find the program", "/bin/sh has not reported its start");
        Ok((pid().ok_or_else(failed)?, withheld))
    }

    /// Takes in what the wrapper has reported, and keeps it for a later owner.
    async fn take_reports(&self, lines: &[u8]) {
        self.facts.lock().take_reports(lines, &self.pane_folder);
        if !lines.is_empty() && self.server.home.is_lasting() {
            let save = [self.facts.lock().save(self.info.id)];
            // If the pane has gone, no later owner needs its facts.
            _ = async { self.server.client().await?.run(&save).await }.await;
        }
    }

    async fn run(
        self: Arc<Self>,
        mut relay: Relay,
        reports: Fifo,
        mut requests: mpsc::UnboundedReceiver<Request>,
    ) {
        let exit = || self.facts.lock().exit;
        // A caller who finds the pane gone is kept waiting until that has been reported.
        let mut waiting = None;
        while exit().is_none() {
            tokio::select! {
                () = relay.fill() => {
                    relay.flush().await;
                }
                lines = reports.lines() => match lines.is_empty() {
                    true => break,
                    false => self.take_reports(&lines).await,
                },
                request = requests.recv() => {
                    let Some(Request { resize, done }) = request else { return };
                    waiting = Some((done, self.serve(&mut relay, resize).await));
                }
            }
            if relay.is_closed {
                let Some(new) = self.tap_again(&relay).await else { break };
                relay = new;
            }
            waiting.take().map(|(done, served)| done.send(served));
        }
        self.take_reports(&reports.waiting_lines()).await;
        // Hold back the output of anything that the program left running, or the pipe would never
        // run dry.
        self.tty.hold_output(true);
        if let Ok(client) = self.server.client().await {
            _ = relay.settle(&client, usize::MAX).await;
            if present(client.run(&[self.info.id.command("pipe-pane")]).await).is_ok() {
                relay.finish().await;
            }
        }
        self.tty.hold_output(false);
        let last = match exit() {
            Some(exit) => Event::Exited(exit),
            None if self.closed.load(Ordering::Relaxed) => Event::Exited(Exit::default()),
            None => Event::Lost(self.loss().await),
        };
        _ = relay.events.send(last).await;
    }

    async fn serve(&self, relay: &mut Relay, resize: Option<Size>) -> Result<()> {
        let mut client = self.server.client().await?;
        match relay.settle(&client, SYNC_LIMIT).await {
            // Someone has just detached the control client.
            Err(TmuxError::Disconnected) => {
                client = self.server.client().await?;
                relay.settle(&client, SYNC_LIMIT).await?;
            }
            settled => settled?,
        }
        let Some(size) = resize else { return Ok(()) };
        client.run(&pin_size(self.info.id, size)?).await?;
        _ = relay.events.send(Event::Resized(size)).await;
        self.tty.resize(size).map_err(|cause| Error::shortage("resize the terminal", cause))
    }

    async fn loss(&self) -> Error {
        self.family.leader_ended();
        self.pane_folder.remove();
        let ping = async { self.server.client().await?.barrier().await };
        let message = match ping.await {
            Ok(()) => "the tmux session was killed",
            Err(_) => "the tmux server has ended",
        };
        Error::backend(message, "close the session and open a new one")
    }
}

#[async_trait]
impl TerminalControl for WrappedControl {
    async fn send(&self, input: Input<'_>) -> Result<()> {
        let WrappedPane { server, info, tty, .. } = &*self.pane;
        let has_ended = || self.requests.has_ended();
        self.feeder.send(server.client(), info.id, Some(tty), input, has_ended).await
    }

    fn term(&self) -> &str {
        *super::launch::TERM
    }

    async fn resize(&self, size: Size) -> Result<()> {
        self.requests.ask(Some(size)).await
    }

    async fn sync(&self) -> Result<()> {
        self.requests.ask(None).await
    }

    fn process(&self) -> Option<Process> {
        Some(Process { pid: self.pid, tty: self.pane.info.tty.clone() })
    }

    async fn signal(&self, signal: Signal) -> Result<()> {
        use rustix::process::{Pid, Signal as Raw, kill_process_group};

        if self.requests.has_ended() {
            return Err(TmuxError::DeadPane.into());
        }
        if !is_stopped(self.pid) {
            return signal_foreground(&Process { pid: self.pid, tty: Default::default() }, signal);
        }
        // While the program is stopped, the wrapper may have the foreground and must give it back.
        let wrapper = self.pane.info.pid;
        let is_held = foreground_group(self.pid) == Some(wrapper);
        let raw = Raw::from_named_raw(signal.number());
        if let Some((group, raw)) = Pid::from_raw(self.pid.cast_signed()).zip(raw) {
            if raw != Raw::CONT || !is_held {
                kill_process_group(group, raw)
                    .map_err(|cause| Error::shortage("send the signal", cause))?;
            }
            if is_held && [Raw::CONT, Raw::KILL].contains(&raw) {
                self.pane.pane_folder.open_gate(wrapper).map_err(unreachable)?;
            }
        }
        Ok(())
    }

    fn family(&self) -> Option<&Family> {
        Some(&self.pane.family)
    }

    fn withheld(&self) -> Withheld {
        self.withheld
    }

    fn image_protocols(&self) -> &'static [Protocol] {
        &[Protocol::Sixel]
    }

    fn cell_pixels(&self) -> (u16, u16) {
        super::tty::CELL_PIXELS
    }

    fn outlives_owner(&self) -> bool {
        self.pane.server.home.is_lasting()
    }

    fn attach_command(&self) -> Option<Vec<String>> {
        self.pane.server.plain.attach_command(&self.pane.info.session)
    }

    async fn close(&self) -> Result<()> {
        let WrappedPane { server, info, family, pane_folder, closed, .. } = &*self.pane;
        if closed.swap(true, Ordering::Relaxed) {
            return Ok(());
        }
        let ended = family.end().await;
        kill_session(server, info).await;
        pane_folder.remove();
        ended
    }
}

impl Drop for WrappedControl {
    fn drop(&mut self) {
        if !self.outlives_owner() && !self.pane.closed.swap(true, Ordering::Relaxed) {
            self.pane.family.end_in_background();
            self.pane.pane_folder.remove();
        }
    }
}
