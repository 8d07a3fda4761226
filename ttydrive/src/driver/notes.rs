//! Notes of the sessions that are open, so that the next process can say which were lost.

use std::path::{Path, PathBuf};

use async_trait::async_trait;
use ttydrive_core::Session;
use ttydrive_core::os::process::Family;

use crate::backend::{Capabilities, Connection, Recovered, SpawnSpec, TerminalBackend};
use crate::{Backend, Error, Result, Step, hint};

/// The notes of one backend's sessions. As a backend, it recovers each as a lost terminal.
pub struct SessionNotes {
    backend: Backend,
    folder: PathBuf,
}

impl SessionNotes {
    /// Holds the notes, within the state folder.
    pub const FOLDER: &str = "open";

    pub fn new(state_folder: &Path, backend: Backend) -> Self {
        Self { backend, folder: state_folder.join(Self::FOLDER).join(backend.name()) }
    }

    fn of(state_folder: Option<&Path>, session: &Session) -> Option<Self> {
        Some(Self::new(state_folder?, session.backend().parse().ok()?))
    }

    /// The note is a courtesy to a later process, so a full disk does not fail the session.
    pub fn note(state_folder: Option<&Path>, session: &Session) {
        // Only a pane on our own tmux server has a command that attaches to it.
        let is_adopted = session.outlives_owner() && session.attach_command().is_none();
        if let Some(Self { folder, .. }) = Self::of(state_folder, session).filter(|_| !is_adopted) {
            _ = ttydrive_core::os::files::private_folder(&folder).map(|()| {
                std::fs::write(folder.join(session.name()), session.marker().unwrap_or_default())
            });
        }
    }

    /// What calls [`forget`](Self::forget) later.
    pub fn forgetter(state_folder: Option<&Path>) -> impl Fn(&Session) + use<> {
        let state_folder = state_folder.map(Path::to_owned);
        move |session| Self::forget(state_folder.as_deref(), session)
    }

    pub fn forget(state_folder: Option<&Path>, session: &Session) {
        Self::of(state_folder, session)
            .map(|it| std::fs::remove_file(it.folder.join(session.name())));
    }
}

fn lost(backend: Backend) -> Error {
    if backend == Backend::Tmux {
        return Error::backend("the tmux session was lost while no daemon ran", "open it again");
    }
    Error::backend(
        "the session was lost when the daemon that held it died",
        hint![
            "open it again; sessions whose ",
            Step::option("backend"),
            " is tmux outlive the daemon"
        ],
    )
}

#[async_trait]
impl TerminalBackend for SessionNotes {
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
            // What it had detached may be running still.
            let family = Family::lasting(std::fs::read_to_string(note.path()).unwrap_or_default());
            let connection = Connection::lost(lost(self.backend), family, async {});
            Some(Recovered {
                name: note.file_name().into_string().ok()?,
                label: String::new(),
                connection,
            })
        });
        Ok(recovered.collect())
    }
}
