//! Sessions that end with the client that opened them, however it dies.
//!
//! Its connection shows that. A tmux session can outlive the daemon and so the connection, so a note
//! tells the next daemon which process to watch.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use ttydrive::{Driver, Session};
use ttydrive_core::os::files;
use ttydrive_core::os::process::is_alive;

use crate::memory;

const FOLDER: &str = "leases";
/// How often the client of a session from an earlier daemon is looked for.
const LOOK_AGAIN: Duration = Duration::from_millis(500);

pub struct Lease {
    name: String,
    /// Tells the session from a later one of the same name. `None` while it is being opened.
    id: Option<u64>,
    note: PathBuf,
}

impl Lease {
    /// On the session that is about to be opened as `name`, in the daemon at `runtime`.
    pub fn new(runtime: &Path, name: &str) -> Self {
        Self { name: name.to_owned(), id: None, note: runtime.join(FOLDER).join(name) }
    }

    /// Ties it to the `session` that the process `client` has opened.
    pub fn settle(&mut self, session: &Session, client: Option<u32>) {
        self.id = Some(session.id());
        if let (true, Some(client), Some(marker)) =
            (session.outlives_owner(), client, session.marker())
        {
            // Without the note, the session is left open only if the daemon is replaced.
            self.note.parent().map(files::private_folder);
            _ = std::fs::write(&self.note, format!("{client} {marker}"));
        }
    }

    /// Closes its session, unless that has been closed or replaced.
    pub async fn end(self, driver: &Driver) {
        let is_there = |id| driver.session(&self.name).is_ok_and(|it| it.id() == id);
        if self.id.is_none_or(is_there) {
            _ = driver.close(&self.name).await;
            memory::give_back();
        }
        if driver.session(&self.name).is_err() {
            _ = std::fs::remove_file(self.note);
        }
    }

    /// Takes up the leases of an earlier daemon. Those whose client has gone are ended at once.
    pub async fn resume_all(runtime: &Path, driver: &Arc<Driver>) {
        for note in std::fs::read_dir(runtime.join(FOLDER)).into_iter().flatten().flatten() {
            let Some((lease, client)) = Self::read(note.path(), driver) else {
                _ = std::fs::remove_file(note.path());
                continue;
            };
            if !is_alive(client) {
                lease.end(driver).await;
                continue;
            }
            let driver = driver.clone();
            tokio::spawn(async move {
                while is_alive(client) && driver.session(&lease.name).is_ok() {
                    tokio::time::sleep(LOOK_AGAIN).await;
                }
                lease.end(&driver).await;
            });
        }
    }

    /// The lease in `note` and its client's process id, if its session is still there.
    fn read(note: PathBuf, driver: &Driver) -> Option<(Self, u32)> {
        let (text, name) =
            (std::fs::read_to_string(&note).ok()?, note.file_name()?.to_str()?.to_owned());
        let (client, marker) = text.split_once(' ')?;
        let session = driver.session(&name).ok().filter(|it| it.marker() == Some(marker))?;
        Some((Self { name, id: Some(session.id()), note }, client.parse().ok()?))
    }
}
