//! The recordings that are under way in one session.

use std::path::{Path, PathBuf};

use tokio::sync::Mutex;
use ttydrive_core::os::files::real_path;

use super::recorder::{Recorded, Recorder};
use crate::{Error, Result, Step, hint};

/// Each file that this process records into, and its session's name. Two recordings into one file
/// would ruin it, whichever sessions they are of.
static FILES: parking_lot::Mutex<Vec<(PathBuf, String)>> = parking_lot::Mutex::new(Vec::new());

#[derive(Default)]
pub struct Recordings(Mutex<Vec<Recording>>);

struct Recording {
    recorder: Recorder,
    file: ListedFile,
}

/// Takes its file out of [`FILES`] when it is dropped.
struct ListedFile(PathBuf);

impl Drop for ListedFile {
    fn drop(&mut self) {
        FILES.lock().retain(|(path, _)| *path != self.0);
    }
}

impl Recordings {
    /// Adds the recording of `session` into `path` that `start` begins.
    pub async fn add(
        &self,
        session: &str,
        path: &Path,
        start: impl FnOnce() -> Result<Recorder>,
    ) -> Result<()> {
        let mut own = self.0.lock().await;
        let mut files = FILES.lock();
        if let Some((_, other)) = files.iter().find(|(file, _)| *file == real_path(path)) {
            return Err(Error::refused(
                format!("{other} is being recorded into {}", path.display()),
                hint!["run ", Step::command("record stop"), " first, or name another file"],
            ));
        }
        let (recorder, file) = (start()?, ListedFile(real_path(path)));
        files.push((file.0.clone(), session.to_owned()));
        own.push(Recording { recorder, file });
        Ok(())
    }

    pub async fn finish_all(&self) -> Result<Vec<Recorded>> {
        self.finish(None).await
    }

    /// Completes the recording into `path`, or with `None` all.
    pub async fn finish(&self, path: Option<&Path>) -> Result<Vec<Recorded>> {
        // It stays locked, so that whoever closes the session too finds the files complete.
        let (mut own, path) = (self.0.lock().await, path.map(real_path));
        let is_meant = |it: &mut Recording| path.as_ref().is_none_or(|path| *path == it.file.0);
        let mut results = Vec::new();
        for recording in Vec::from_iter(own.extract_if(.., is_meant)) {
            results.push(recording.recorder.finish().await);
        }
        results.into_iter().collect()
    }
}
