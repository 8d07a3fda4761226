//! Keeps two recordings or traces out of one file, which they would ruin.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use ttydrive_core::os::files::real_path;

use crate::{Error, Result, Step, hint};

/// Each file that this process records into, and its session's name.
static FILES: Mutex<Vec<(PathBuf, String)>> = Mutex::new(Vec::new());

/// The right to a file, until it is dropped.
pub struct FileClaim(PathBuf);

impl FileClaim {
    /// Has `create` make the file at `path` for `session`, unless it is taken. The command `stop`
    /// would free it.
    pub fn take<T>(
        session: &str,
        path: &Path,
        stop: &str,
        create: impl FnOnce() -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut files = FILES.lock();
        if let Some((_, other)) = files.iter().find(|(file, _)| *file == real_path(path)) {
            return Err(Error::refused(
                format!("{other} is being recorded into {}", path.display()),
                hint!["run ", Step::command(stop), " first, or name another file"],
            ));
        }
        let (created, path) = (create()?, real_path(path));
        files.push((path.clone(), session.to_owned()));
        Ok((Self(path), created))
    }

    pub fn is_of(&self, path: &Path) -> bool {
        self.0 == real_path(path)
    }
}

impl Drop for FileClaim {
    fn drop(&mut self) {
        FILES.lock().retain(|(path, _)| *path != self.0);
    }
}
