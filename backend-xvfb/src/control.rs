//! The [`TerminalControl`] of a program that is shown in xterm.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::AbortHandle;
use ttydrive_backend_pty::PtyBackend;
use ttydrive_core::backend::{
    Area, Connection, EVENT_CAPACITY, Input, Origin, Pixels, Process, SpawnSpec, TerminalControl,
};
use ttydrive_core::images::Protocol;
use ttydrive_core::os::process::{Family, Withheld};
use ttydrive_core::{Result, Size};

use crate::answers::{self, Answers, Program};
use crate::host::Host;
use crate::layout::Layout;
use crate::relay::{Ending, Relay, Request, Sent};
use crate::xterm::Xterm;
use crate::{XvfbBackend, lost, start};

/// A longer text goes straight to the program: key by key, 16 MiB would take many minutes.
const MAX_TYPED: usize = 4096;

struct XtermControl {
    program: Arc<Program>,
    host: Arc<Host>,
    layout: Layout,
    requests: mpsc::UnboundedSender<Request>,
    ending: Ending,
    answers: Answers,
    delivery: AbortHandle,
    /// Held for the whole of one input, since some of it may go through xterm and some straight to
    /// the program.
    sending: Mutex<()>,
    reaped: Mutex<Option<oneshot::Receiver<()>>>,
}

pub async fn connect(backend: &XvfbBackend, spec: SpawnSpec) -> Result<Connection> {
    let host = Arc::new(Host::new()?);
    let connected = connect_on(&host, backend, spec).await;
    if connected.is_err() {
        // The first failure is the one to report.
        _ = host.end().await;
    }
    connected
}

async fn connect_on(
    host: &Arc<Host>,
    backend: &XvfbBackend,
    spec: SpawnSpec,
) -> Result<Connection> {
    let (parts, processes) = start::start(backend, host, &spec.display, &spec.palette).await?;
    let layout = parts.layout;
    let (size, extent) = match spec.display.pixels {
        Some(_) => (layout.size_in(parts.display)?, parts.display),
        None => (spec.size, layout.window_for(spec.size)?),
    };
    let (answers, backlog) = answers::queue();
    let mut xterm = Xterm::new(parts, answers.clone());
    xterm.set_extent(extent).await?;

    // Keys wait for the output before them, so little of it may queue up ahead of xterm.
    let inner = PtyBackend.spawn_paced(&SpawnSpec { size, ..spec }, 1, layout.cell_pixels())?;
    let program = Arc::new(Program::new(inner.control));
    let (sender, events) = mpsc::channel(EVENT_CAPACITY);
    let (requests, receiver) = mpsc::unbounded_channel();
    let (reaping, reaped) = oneshot::channel();
    let ending = Ending::default();
    let relay = Relay {
        xterm,
        requests: receiver,
        from_program: inner.events,
        events: Some(sender),
        ending: ending.clone(),
    };
    tokio::spawn(relay.run(processes, (Arc::downgrade(&program), Arc::downgrade(host)), reaping));
    let control = XtermControl {
        delivery: backlog.deliver_to(&program),
        program,
        host: host.clone(),
        layout,
        requests,
        ending,
        answers,
        sending: Mutex::new(()),
        reaped: Mutex::new(Some(reaped)),
    };
    Ok(Connection { control: Box::new(control), events, size })
}

impl XtermControl {
    async fn ask<T>(&self, request: impl FnOnce(oneshot::Sender<T>) -> Request) -> Result<T> {
        let (done, answer) = oneshot::channel();
        _ = self.requests.send(request(done));
        if let Ok(answer) = answer.await {
            return Ok(answer);
        }
        // The relay records why it stops before it closes this channel.
        self.requests.closed().await;
        Err(self.ending.get().cloned().flatten().unwrap_or_else(|| lost("xterm has been closed")))
    }

    /// Gives the program what xterm sends for `request`, or `otherwise` if it has no such keys.
    async fn through_xterm(
        &self,
        request: impl FnOnce(oneshot::Sender<Sent>) -> Request,
        otherwise: &[u8],
    ) -> Result<()> {
        let sent = self.ask(request).await?;
        self.program.write(sent.as_deref().unwrap_or(otherwise)).await
    }

    async fn type_text(&self, text: &str) -> Result<()> {
        let has_key = |byte: &u8| matches!(byte, b' '..=b'~');
        for run in text.as_bytes().chunk_by(|one, next| has_key(one) == has_key(next)) {
            if has_key(&run[0]) {
                let typed = String::from_utf8_lossy(run).into_owned();
                self.through_xterm(|done| Request::Type(typed, done), run).await?;
            } else {
                self.program.write(run).await?;
            }
        }
        Ok(())
    }
}

#[async_trait]
impl TerminalControl for XtermControl {
    async fn send(&self, Input { bytes, origin }: Input<'_>) -> Result<()> {
        let _turn = self.sending.lock().await;
        // The modes that the program has set must apply, and its answers come first.
        self.sync().await?;
        match origin {
            Origin::Key(key) => self.through_xterm(|done| Request::Press(key, done), bytes).await,
            Origin::Mouse(event) => {
                self.through_xterm(|done| Request::Mouse(event, done), bytes).await
            }
            Origin::Text(text) if text.len() <= MAX_TYPED => self.type_text(text).await,
            Origin::Text(_) | Origin::Raw | Origin::BarePaste => self.program.write(bytes).await,
        }
    }

    fn delivers_at_once(&self) -> bool {
        true
    }

    async fn resize(&self, size: Size) -> Result<()> {
        self.layout.window_for(size)?;
        self.program.control.resize(size).await?;
        self.ask(Request::CatchUp).await
    }

    async fn sync(&self) -> Result<()> {
        self.program.control.sync().await?;
        self.ask(Request::CatchUp).await?;
        self.answers.flush().await;
        Ok(())
    }

    fn foreground_group(&self) -> Option<u32> {
        self.program.control.foreground_group()
    }

    fn process(&self) -> Option<Process> {
        self.program.control.process()
    }

    fn family(&self) -> Option<&Family> {
        self.program.control.family()
    }

    fn withheld(&self) -> Withheld {
        self.program.control.withheld()
    }

    fn image_protocols(&self) -> &'static [Protocol] {
        &[Protocol::Sixel]
    }

    fn cell_pixels(&self) -> (u16, u16) {
        self.layout.cell_pixels()
    }

    async fn screenshot(&self, area: Area) -> Result<Option<Pixels>> {
        self.program.control.sync().await?;
        self.ask(|done| Request::Capture(area, done)).await?.map(Some)
    }

    async fn close(&self) -> Result<()> {
        let mut reaped = self.reaped.lock().await;
        _ = self.ending.set(None);
        let closed = self.program.control.close().await;
        self.host.end().await?;
        if let Some(reaped) = reaped.take() {
            _ = reaped.await;
        }
        closed
    }
}

impl Drop for XtermControl {
    fn drop(&mut self) {
        _ = self.ending.set(None);
        // A write that is stuck would keep the program alive.
        self.delivery.abort();
    }
}
