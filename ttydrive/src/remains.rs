//! Notes of the sessions that are open, so that the next process can say which were lost.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use tokio::sync::mpsc;

use crate::backend::{
    Capabilities, Connection, Event, Input, Process, Recovered, SpawnSpec, TerminalBackend,
    TerminalControl,
};
use crate::{Backend, Error, Result, Size};

/// The notes of one backend's sessions. As a backend, it recovers each as a lost terminal.
pub struct Remains {
    backend: Backend,
    folder: PathBuf,
}

impl Remains {
    pub fn new(state_folder: &Path, backend: Backend) -> Self {
        Self { backend, folder: state_folder.join("open").join(backend.name()) }
    }

    /// The note is a courtesy to a later process, so a full disk does not fail the session.
    pub fn note(&self, session: &str) {
        _ = crate::files::private_folder(&self.folder)
            .map(|()| std::fs::write(self.folder.join(session), ""));
    }

    pub fn forget(&self, session: &str) {
        _ = std::fs::remove_file(self.folder.join(session));
    }
}

fn lost(backend: Backend) -> Error {
    if backend == Backend::Tmux {
        return Error::backend("the tmux session was lost while no daemon ran", "open it again");
    }
    Error::backend(
        "the session was lost when the daemon that held it died",
        "open it again; sessions opened with `--backend tmux` outlive the daemon",
    )
}

#[async_trait]
impl TerminalBackend for Remains {
    fn name(&self) -> &'static str {
        self.backend.name()
    }

    fn capabilities(&self) -> Capabilities {
        Capabilities::default()
    }

    async fn spawn(&self, _: SpawnSpec) -> Result<Connection> {
        Err(lost(self.backend))
    }

    async fn recover(&self) -> Result<Vec<Recovered>> {
        let notes = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let recovered = notes.filter_map(|note| {
            let (sender, events) = mpsc::channel(1);
            sender.try_send(Event::Lost(lost(self.backend))).ok()?;
            let connection =
                Connection { control: Box::new(Gone(self.backend)), events, size: Size::default() };
            Some(Recovered {
                name: note.file_name().into_string().ok()?,
                label: String::new(),
                connection,
            })
        });
        Ok(recovered.collect())
    }
}

struct Gone(Backend);

#[async_trait]
impl TerminalControl for Gone {
    async fn send(&self, _: Input<'_>) -> Result<()> {
        Err(lost(self.0))
    }

    async fn resize(&self, _: Size) -> Result<()> {
        Err(lost(self.0))
    }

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
