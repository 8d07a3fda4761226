use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use async_trait::async_trait;
use tokio::sync::mpsc;
use ttydrive_core::backend::{Connection, Input, Process, Requests, SpawnSpec, TerminalControl};
use ttydrive_core::limits::INPUT_STALL;
use ttydrive_core::process::Family;
use ttydrive_core::{Error, Result, Size};

use crate::Pty;
use crate::launch::launch;
use crate::reader::Reader;

struct PtyControl {
    pty: Arc<Pty>,
    pid: u32,
    family: Family,
    requests: Requests,
    closed: AtomicBool,
}

pub fn connect(spec: &SpawnSpec, capacity: usize) -> Result<Connection> {
    let mut family = Family::watched()?;
    let pty =
        Arc::new(Pty::open(spec.size).map_err(|cause| Error::shortage("open a terminal", cause))?);
    let child =
        launch(spec, &pty, &family).map_err(|cause| Error::cannot_start(&spec.program, cause))?;
    let pid = child.id().expect("a child has an id until it is awaited");
    family.set_leader(pid).inspect_err(|_| family.end_in_background())?;
    let (sender, events) = mpsc::channel(capacity);
    let (requests, receiver) = Requests::channel();
    let reader = Reader {
        pty: pty.clone(),
        child,
        family: family.clone(),
        events: sender,
        requests: receiver,
    };
    tokio::spawn(reader.run());
    let control = Box::new(PtyControl { pty, pid, family, requests, closed: false.into() });
    Ok(Connection { control, events, size: spec.size })
}

#[async_trait]
impl TerminalControl for PtyControl {
    async fn send(&self, input: Input<'_>) -> Result<()> {
        let (mut sent, total) = (0, input.bytes.len());
        while sent < total {
            let written = tokio::select! {
                biased;
                written = self.pty.write(&input.bytes[sent..]) => written,
                () = self.requests.ended() => return Err(Error::input_ended(sent, total)),
                () = tokio::time::sleep(INPUT_STALL) => return Err(Error::input_stalled(sent, total)),
            };
            sent += written.map_err(|cause| Error::shortage("write to the terminal", cause))?;
        }
        Ok(())
    }

    async fn resize(&self, size: Size) -> Result<()> {
        self.requests.ask(Some(size)).await
    }

    async fn sync(&self) -> Result<()> {
        self.requests.ask(None).await
    }

    fn process(&self) -> Option<Process> {
        Some(Process { pid: self.pid, tty: self.pty.path().to_owned() })
    }

    async fn close(&self) -> Result<()> {
        if self.closed.swap(true, Ordering::Relaxed) { Ok(()) } else { self.family.end().await }
    }
}

impl Drop for PtyControl {
    fn drop(&mut self) {
        if !*self.closed.get_mut() {
            self.family.end_in_background();
        }
    }
}
