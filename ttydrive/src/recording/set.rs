//! The recordings that are under way in one session.

use std::path::Path;

use futures_util::future::join_all;
use tokio::sync::Mutex;
use ttydrive_core::Session;

use super::claim::FileClaim;
use super::recorder::{Recorded, Recorder};
use crate::Result;

#[derive(Default)]
pub struct Recordings(Mutex<Vec<Recording>>);

struct Recording {
    recorder: Recorder,
    file: FileClaim,
}

impl Recording {
    async fn finish(self) -> Result<Recorded> {
        self.recorder.finish().await
    }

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
        let (file, recorder) = FileClaim::take(session, path, "record stop", start)?;
        own.push(Recording { recorder, file });
        Ok(())
    }

    /// Pauses the recording into `path`, or with `None` all. Returns whether there was one.
    pub async fn pause(&self, path: Option<&Path>) -> bool {
        let own = self.0.lock().await;
        let meant = own.iter().filter(|it| it.is_into(path));
        !join_all(Vec::from_iter(meant.map(|it| it.recorder.pause()))).await.is_empty()
    }

    /// The opposite of [`pause`](Self::pause).
    pub async fn resume(&self, session: &Session, path: Option<&Path>) -> bool {
        let own = self.0.lock().await;
        let meant = own.iter().filter(|it| it.is_into(path));
        !join_all(Vec::from_iter(meant.map(|it| it.recorder.resume(session)))).await.is_empty()
    }

    /// Completes the recording into `path`, or with `None` all.
    pub async fn finish(&self, path: Option<&Path>) -> Result<Vec<Recorded>> {
        // It stays locked, so that whoever closes the session too finds the files complete.
        let mut own = self.0.lock().await;
        let meant = Vec::from_iter(own.extract_if(.., |it| it.is_into(path)));
        // All stop at once, or one would go on recording while another is encoded.
        join_all(meant.into_iter().map(Recording::finish)).await.into_iter().collect()
    }
}
