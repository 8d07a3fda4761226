//! The trace that is under way in a session, and the one that covers a whole driver.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use ttydrive_core::os::{caller, files};

use super::journal::{Cue, Journal};
use super::page::{self, Traced};
use crate::driver::Driver;
use crate::recording::FileClaim;
use crate::session::Session;
use crate::{Error, Result, Step, hint};

type Shared = Arc<Mutex<Journal>>;

#[derive(Default)]
pub struct SessionTrace {
    current: Mutex<Option<Current>>,
    /// Held while the file is written, so that whoever closes the session too finds it complete.
    writing: tokio::sync::Mutex<()>,
}

struct Current {
    journal: Shared,
    path: PathBuf,
    _claim: FileClaim,
}

impl SessionTrace {
    pub(super) fn journal(&self) -> Option<Shared> {
        Some(self.current.lock().as_ref()?.journal.clone())
    }

    /// Begins a trace of `session`, whose own this is.
    pub fn start(&self, session: &Session, path: &Path) -> Result<()> {
        let mut current = self.current.lock();
        if let Some(Current { path, .. }) = &*current {
            return Err(Error::refused(
                format!("{} is being traced into {}", session.name(), path.display()),
                hint!["run ", Step::command("trace stop"), " first"],
            ));
        }
        let (claim, ()) = FileClaim::take(session.name(), path, "trace stop", || {
            let written = files::create(path)?.write_all(page::placeholder().as_bytes());
            written.map_err(|cause| Error::file("write", path, cause))
        })?;
        let mut journal = Journal::new();
        let index = journal.terminal(session);
        let terminal = &mut journal.terminals[index];
        terminal.start = Some(terminal.cut(session, true));
        let (journal, path) = (Arc::new(Mutex::new(journal)), path.to_owned());
        *current = Some(Current { journal, path, _claim: claim });
        Ok(())
    }

    /// Writes the trace, if one is under way, with the `failure` of its test.
    pub async fn finish(&self, failure: Option<Error>) -> Result<Option<Traced>> {
        let _writing = self.writing.lock().await;
        let Some(current) = self.current.lock().take() else { return Ok(None) };
        failure.into_iter().for_each(|error| current.journal.lock().fail(error, None));
        write_off_thread(move || current.write()).await.map(Some)
    }

    /// Ends the trace and deletes its file. Returns whether one was under way.
    pub fn discard(&self) -> bool {
        let current = self.current.lock().take();
        current.inspect(|current| _ = std::fs::remove_file(&current.path)).is_some()
    }
}

impl Current {
    fn write(self) -> Result<Traced> {
        let title = self.path.file_stem().unwrap_or_default().to_string_lossy();
        page::write(take(&self.journal), &self.path, &title)
    }
}

impl Drop for SessionTrace {
    fn drop(&mut self) {
        // A session that is dropped, as by a test's panic, has nobody to tell of a failure.
        _ = self.current.get_mut().take().map(Current::write);
    }
}

/// Steps that are still under way go on noting into what is left.
fn take(journal: &Shared) -> Journal {
    std::mem::replace(&mut journal.lock(), Journal::new())
}

/// Runs `write` on a thread where it holds up no session, for the same caller.
async fn write_off_thread(
    write: impl FnOnce() -> Result<Traced> + Send + 'static,
) -> Result<Traced> {
    ttydrive_core::joined(caller::spawn_blocking(write).await)
}

#[derive(Default)]
pub struct DriverTrace {
    journal: Mutex<Option<Shared>>,
    cue: Mutex<Option<Cue>>,
}

impl DriverTrace {
    pub(super) fn journal_and_cue(&self) -> (Option<Shared>, Option<Cue>) {
        (self.journal.lock().clone(), self.cue.lock().take())
    }
}

impl Driver {
    /// Notes each later operation, in whatever session, for [`save_trace`](Self::save_trace).
    pub fn start_trace(&self) {
        *self.trace.journal.lock() = Some(Arc::new(Mutex::new(Journal::new())));
    }

    /// Tells any trace which line of a script comes next.
    pub fn cue(&self, cue: Cue) {
        *self.trace.cue.lock() = Some(cue);
    }

    /// Ends the trace that [`start_trace`](Self::start_trace) began, and writes it under the heading
    /// `title`. It opens on the test's `failure`. The sessions may have been closed.
    pub async fn save_trace(
        &self,
        path: &Path,
        title: &str,
        failure: Option<Error>,
    ) -> Result<Traced> {
        let missing = || Error::usage("no trace was begun", "call `Driver::start_trace` first");
        let mut journal = take(&self.trace.journal.lock().take().ok_or_else(missing)?);
        failure.into_iter().for_each(|error| journal.fail(error, self.trace.cue.lock().take()));
        let (path, title) = (path.to_owned(), title.to_owned());
        write_off_thread(move || page::write(journal, &path, &title)).await
    }
}
