//! A backend for a simulated serial console, which gets screens, waits and `exec` for free.

use std::sync::Arc;

use async_trait::async_trait;
use tokio::sync::mpsc;
use ttydrive::backend::{
    Capabilities, Connection, EVENT_CAPACITY, Event, Input, Process, SpawnSpec, TerminalBackend,
    TerminalControl,
};
use ttydrive::limits::WAIT_TIMEOUT;
use ttydrive::{Error, Result, Size};

struct Serial;

struct Console(mpsc::Sender<Event>);

#[async_trait]
impl TerminalBackend for Serial {
    fn name(&self) -> &'static str {
        "serial"
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    async fn spawn(&self, spec: SpawnSpec) -> Result<Connection> {
        let (sender, events) = mpsc::channel(EVENT_CAPACITY);
        let console = Console(sender);
        console.emit(Event::Output("booted\r\nboard# ".into())).await?;
        Ok(Connection { control: Box::new(console), events, size: spec.size })
    }
}

impl Console {
    async fn emit(&self, event: Event) -> Result<()> {
        self.0.send(event).await.map_err(|_| Error::backend("nobody listens", "open it again"))
    }
}

#[async_trait]
impl TerminalControl for Console {
    /// The device echoes each line, and answers with it in capitals.
    async fn send(&self, input: Input<'_>) -> Result<()> {
        let line = String::from_utf8_lossy(input.bytes);
        let answer = format!("{}\r\n{}\r\nboard# ", line.trim(), line.trim().to_uppercase());
        self.emit(Event::Output(answer.into())).await
    }

    async fn resize(&self, size: Size) -> Result<()> {
        self.emit(Event::Resized(size)).await
    }

    /// Nothing is ever in flight: `send` has put its answer in the channel when it returns.
    async fn sync(&self) -> Result<()> {
        Ok(())
    }

    fn process(&self) -> Option<Process> {
        None
    }

    async fn close(&self) -> Result<()> {
        Ok(())
    }
}

#[tokio::main]
async fn main() -> Result<()> {
    let board = ttydrive::shell().on(Arc::new(Serial)).open().await?;
    board.wait_text("booted", WAIT_TIMEOUT).await?;
    assert_eq!(board.exec("hello", WAIT_TIMEOUT).await?.output, "HELLO\n");
    println!("{}", board.screen());
    Ok(())
}
