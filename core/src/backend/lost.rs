//! The connection to a terminal that is out of reach.

use std::pin::Pin;

use async_trait::async_trait;
use tokio::sync::{Mutex, mpsc};

use super::{Connection, Event, Input, Process, TerminalControl};
use crate::os::process::Family;
use crate::{Error, ErrorKind, Result, Size};

type Closing = Pin<Box<dyn Future<Output = ()> + Send>>;

struct Lost {
    error: Error,
    family: Family,
    closing: Mutex<Option<Closing>>,
}

impl Connection {
    /// A connection that only reports `error`. If that is a refusal, the terminal is still there.
    /// Closing its session ends `family`, and `then` runs.
    pub fn lost(
        error: Error,
        family: Family,
        then: impl Future<Output = ()> + Send + 'static,
    ) -> Self {
        let (sender, events) = mpsc::channel(1);
        _ = sender.try_send(Event::Lost(error.clone()));
        let control = Box::new(Lost { error, family, closing: Mutex::new(Some(Box::pin(then))) });
        Self { control, events, size: Size::default() }
    }
}

#[async_trait]
impl TerminalControl for Lost {
    async fn send(&self, _: Input<'_>) -> Result<()> {
        Err(self.error.clone())
    }

    async fn resize(&self, _: Size) -> Result<()> {
        Err(self.error.clone())
    }

    async fn sync(&self) -> Result<()> {
        Ok(())
    }

    fn process(&self) -> Option<Process> {
        None
    }

    fn family(&self) -> Option<&Family> {
        Some(&self.family)
    }

    fn outlives_owner(&self) -> bool {
        self.error.kind == ErrorKind::Refused
    }

    async fn close(&self) -> Result<()> {
        let Some(then) = self.closing.lock().await.take() else { return Ok(()) };
        let ended = self.family.end().await;
        then.await;
        ended
    }
}
