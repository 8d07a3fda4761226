//! Starting a program on a pseudo-terminal, and acting on it.

use std::sync::Arc;

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::sync::{OnceCell, mpsc};
use ttydrive_core::backend::{Connection, Input, Process, Requests, SpawnSpec, TerminalControl};
use ttydrive_core::limits::INPUT_STALL;
use ttydrive_core::os::process::{Family, Withheld};
use ttydrive_core::{Error, Result, Size};

use crate::Pty;
use crate::launch::launch;
use crate::reader::Reader;

struct PtyControl {
    pty: Arc<Pty>,
    pid: u32,
    family: Family,
    requests: Requests,
    withheld: Withheld,
    closed: OnceCell<Result<()>>,
    /// The rest of the character in which a write ended. If that input is given up, the next starts
    /// with this, so that the program gets no broken text.
    unfinished: Mutex<Vec<u8>>,
}

pub fn connect(spec: &SpawnSpec, capacity: usize, cell: (u16, u16)) -> Result<Connection> {
    let mut family = Family::watched_with(spec.services)?;
    let pty = Arc::new(
        Pty::with_cells(spec.size, cell)
            .map_err(|cause| Error::shortage("open a terminal", cause))?,
    );
    let (child, withheld) =
        launch(spec, &pty, &family).map_err(|cause| Error::cannot_start(&spec.program, cause))?;
    let pid = child.id().expect("a child has an id until it is awaited");
    family.set_leader(pid);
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
    let control = Box::new(PtyControl {
        pty,
        pid,
        family,
        requests,
        withheld,
        closed: OnceCell::new(),
        unfinished: Mutex::default(),
    });
    Ok(Connection { control, events, size: spec.size })
}

#[async_trait]
impl TerminalControl for PtyControl {
    async fn send(&self, input: Input<'_>) -> Result<()> {
        let owed = self.unfinished.lock().clone();
        let bytes = if owed.is_empty() { input.bytes } else { &[&owed, input.bytes].concat() };
        let (mut written_so_far, total) = (0, input.bytes.len());
        while written_so_far < bytes.len() {
            let sent = written_so_far.saturating_sub(owed.len());
            let written = tokio::select! {
                biased;
                written = self.pty.write(&bytes[written_so_far..]) => written,
                () = self.requests.ended() => return Err(Error::input_ended(sent, total)),
                () = tokio::time::sleep(INPUT_STALL) => return Err(Error::input_stalled(sent, total)),
            };
            written_so_far +=
                written.map_err(|cause| Error::shortage("write to the terminal", cause))?;
            let rest = bytes[written_so_far..].iter().copied().take(3);
            *self.unfinished.lock() = rest.take_while(|byte| byte & 0xc0 == 0x80).collect();
        }
        Ok(())
    }

    fn delivers_at_once(&self) -> bool {
        true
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

    fn foreground_group(&self) -> Option<u32> {
        self.pty.foreground_group()
    }

    fn family(&self) -> Option<&Family> {
        Some(&self.family)
    }

    fn withheld(&self) -> Withheld {
        self.withheld
    }

    async fn close(&self) -> Result<()> {
        self.closed.get_or_init(|| self.family.end()).await.clone()
    }
}

impl Drop for PtyControl {
    fn drop(&mut self) {
        if !self.closed.initialized() {
            self.family.end_in_background();
        }
    }
}
