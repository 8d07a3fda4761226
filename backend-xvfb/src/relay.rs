//! The task that owns xterm. It passes the program's events on, and serves requests between them.

use std::sync::{Arc, OnceLock, Weak};

use tokio::sync::{mpsc, oneshot};
use ttydrive_core::backend::{Area, Event, Pixels};
use ttydrive_core::{Error, Key, MouseEvent, Result};

use crate::answers::Program;
use crate::host::Host;
use crate::start::Processes;
use crate::xterm::Xterm;

/// What xterm sent for an input, or `None` if the input cannot be made with its keyboard.
pub type Sent = Option<Vec<u8>>;

/// `CatchUp` and `Capture` are served after the program's events that are waiting.
pub enum Request {
    CatchUp(oneshot::Sender<()>),
    Press(Key, oneshot::Sender<Sent>),
    Type(String, oneshot::Sender<Sent>),
    Mouse(MouseEvent, oneshot::Sender<Sent>),
    Capture(Area, oneshot::Sender<Result<Pixels>>),
}

/// Why the relay has stopped. `None` if the session was closed.
pub type Ending = Arc<OnceLock<Option<Error>>>;

pub struct Relay {
    pub xterm: Xterm,
    pub requests: mpsc::UnboundedReceiver<Request>,
    pub from_program: mpsc::Receiver<Event>,
    /// `None` after the program's last event.
    pub events: Option<mpsc::Sender<Event>>,
    pub ending: Ending,
}

impl Relay {
    /// Runs until the control is dropped or xterm is gone. `reaped` is dropped with the processes.
    pub async fn run(
        mut self,
        mut processes: Processes,
        (program, host): (Weak<Program>, Weak<Host>),
        reaped: oneshot::Sender<()>,
    ) {
        let failure = tokio::select! {
            biased;
            error = processes.ended() => Some(error),
            served = self.serve() => served.err(),
        };
        let failure = self.ending.get_or_init(|| failure).clone();
        drop(self.requests);
        let clean_up = async {
            if let (Some(program), Some(host)) = (program.upgrade(), host.upgrade()) {
                _ = tokio::join!(program.control.close(), host.end());
            }
            processes.reap().await;
            drop(reaped);
        };
        let report = async {
            let Some(events) = self.events else { return };
            match failure {
                Some(error) => _ = events.send(Event::Lost(error)).await,
                None => {
                    while let Some(event) = self.from_program.recv().await {
                        _ = events.send(event).await;
                    }
                }
            }
        };
        tokio::join!(clean_up, report);
    }

    async fn serve(&mut self) -> Result<()> {
        loop {
            tokio::select! {
                event = self.from_program.recv(), if self.events.is_some() => {
                    self.pass(event).await?;
                }
                passed = self.xterm.pass_answer() => passed?,
                request = self.requests.recv() => {
                    let Some(request) = request else { return Ok(()) };
                    self.answer(request).await?;
                }
            }
        }
    }

    async fn pass(&mut self, event: Option<Event>) -> Result<()> {
        if let Some((events, event)) = self.events.as_ref().zip(event.clone()) {
            _ = events.send(event).await;
        }
        match event {
            Some(Event::Output(output)) => self.xterm.show(&output).await,
            Some(Event::Resized(size)) => self.xterm.resize(size).await,
            Some(Event::Resync(_)) => Ok(()),
            Some(Event::Exited(_) | Event::Lost(_)) | None => {
                self.events = None;
                Ok(())
            }
        }
    }

    async fn answer(&mut self, request: Request) -> Result<()> {
        if matches!(request, Request::CatchUp(_) | Request::Capture(..)) {
            // Only those that wait now, or a program that never pauses would starve the request.
            for _ in 0..self.from_program.len() {
                let event = self.from_program.recv().await;
                self.pass(event).await?;
            }
        }
        let xterm = &mut self.xterm;
        match request {
            Request::CatchUp(done) => reply(done, xterm.catch_up()).await,
            Request::Press(key, done) => reply(done, xterm.press(key)).await,
            Request::Type(text, done) => reply(done, xterm.type_text(&text)).await,
            Request::Mouse(event, done) => {
                reply(done, async { xterm.mouse(event).await.map(Some) }).await
            }
            Request::Capture(area, done) => reply(done, xterm.capture(area)).await,
        }
    }
}

async fn reply<T>(done: oneshot::Sender<T>, work: impl Future<Output = Result<T>>) -> Result<()> {
    if !done.is_closed() {
        _ = done.send(work.await?);
    }
    Ok(())
}
