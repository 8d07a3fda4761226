//! The task that turns a program's output and end into events.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::process::Child;
use tokio::sync::mpsc;
use ttydrive_core::Error;
use ttydrive_core::backend::{Event, Request};
use ttydrive_core::os::process::Family;

use crate::Pty;

/// More than the kernel holds for one terminal, so that one full batch empties it.
const BATCH: usize = 128 << 10;
/// This much output without a `PAUSE` is a flood, which is read in batches of `FLOOD_BATCH`.
const FLOOD: usize = 256 << 10;
const PAUSE: Duration = Duration::from_millis(5);
const FLOOD_BATCH: Duration = Duration::from_millis(2);

pub struct Reader {
    pub pty: Arc<Pty>,
    pub child: Child,
    pub family: Family,
    pub events: mpsc::Sender<Event>,
    pub requests: mpsc::UnboundedReceiver<Request>,
}

impl Reader {
    pub async fn run(mut self) {
        let last = self.relay().await.unwrap_or_else(|cause| {
            let message = format!("cannot read the terminal: {cause}");
            Event::Lost(Error::backend(message, "close the session and open a new one"))
        });
        self.send(last).await;
    }

    async fn relay(&mut self) -> io::Result<Event> {
        let mut buffer = Vec::with_capacity(BATCH);
        let (mut streak, mut last_read) = (0, Instant::now());
        loop {
            tokio::select! {
                read = self.pty.read(&mut buffer) => {
                    if last_read.elapsed() > PAUSE {
                        streak = 0;
                    }
                    let is_full = read? >= 2048;
                    if streak > FLOOD {
                        let pty = self.pty.clone();
                        let read_on = move || {
                            pty.read_flood(&mut buffer, FLOOD_BATCH);
                            buffer
                        };
                        buffer = tokio::task::spawn_blocking(read_on).await?;
                    } else if is_full {
                        self.fill(&mut buffer);
                    }
                    streak = if buffer.len() < 2048 { streak / 2 } else { streak + buffer.len() }.min(2 * FLOOD);
                    last_read = Instant::now();
                    self.flush(&mut buffer).await;
                }
                Some(Request { resize, done }) = self.requests.recv() => {
                    self.fill(&mut buffer);
                    self.flush(&mut buffer).await;
                    if let Some(size) = resize {
                        self.send(Event::Resized(size)).await;
                    }
                    let resized = resize.map_or(Ok(()), |size| self.pty.resize(size));
                    _ = done.send(resized.map_err(|it| Error::shortage("resize the terminal", it)));
                }
                status = self.child.wait() => {
                    self.family.leader_ended();
                    self.fill(&mut buffer);
                    self.flush(&mut buffer).await;
                    return Ok(Event::Exited(status?.into()));
                }
            }
        }
    }

    fn fill(&self, buffer: &mut Vec<u8>) {
        while buffer.len() < BATCH && self.pty.try_read(buffer).is_ok_and(|read| read > 0) {}
    }

    async fn flush(&self, buffer: &mut Vec<u8>) {
        if !buffer.is_empty() {
            self.send(Event::Output(Bytes::copy_from_slice(buffer))).await;
            buffer.clear();
        }
    }

    /// Sends `event`. If nobody listens the task still goes on, because the child must be reaped.
    async fn send(&self, event: Event) {
        _ = self.events.send(event).await;
    }
}
