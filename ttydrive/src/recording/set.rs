//! The recordings that are under way in one session.

use std::path::Path;

use tokio::sync::Mutex;

use super::claim::Claim;
use super::recorder::{Recorded, Recorder};
use crate::Result;

#[derive(Default)]
pub struct Recordings(Mutex<Vec<Recording>>);

struct Recording {
    recorder: Recorder,
    file: Claim,
}

impl Recording {
    /// `None` stands for every file.
    fn is_into(&self, path: Option<&Path>) -> bool {
        path.is_none_or(|path| self.file.is_of(path))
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
        let (file, recorder) = Claim::take(session, path, "record stop", start)?;
        own.push(Recording { recorder, file });
        Ok(())
    }

    /// Completes the recording into `path`, or with `None` all.
    pub async fn finish(&self, path: Option<&Path>) -> Result<Vec<Recorded>> {
        // It stays locked, so that whoever closes the session too finds the files complete.
        let mut own = self.0.lock().await;
        let mut results = Vec::new();
        for recording in Vec::from_iter(own.extract_if(.., |it| it.is_into(path))) {
            results.push(recording.recorder.finish().await);
        }
        results.into_iter().collect()
    }
}
