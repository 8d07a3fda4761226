//! A temporary folder for the sessions of one run of a script.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;
use ttydrive::operations::Open;
use ttydrive::{Error, Result};
use ttydrive_core::os::files::real_path;

/// It is removed when it is dropped.
pub struct ScratchFolder(TempDir);

impl ScratchFolder {
    /// A folder with a copy of each file among `paths`, and of the content of each folder.
    pub fn with(paths: &[PathBuf]) -> Result<Self> {
        let made = tempfile::Builder::new().prefix("scratch-").tempdir();
        let folder =
            made.map_err(|cause| Error::file("create a folder in", &std::env::temp_dir(), cause))?;
        let scratch = Self(folder);
        for path in paths {
            let name = path.file_name().filter(|_| !path.is_dir()).unwrap_or_default();
            scratch.copy(&real_path(path), &scratch.0.path().join(name))?;
        }
        Ok(scratch)
    }

    fn copy(&self, from: &Path, to: &Path) -> Result<()> {
        let failed = |cause| Error::file("copy", from, cause);
        let source = from.symlink_metadata().map_err(failed)?;
        // An earlier copy may be a link, through which this one would change the original.
        _ = fs::remove_file(to);
        if source.is_symlink() {
            symlink(from.read_link().map_err(failed)?, to).map_err(failed)
        } else if source.is_file() {
            fs::copy(from, to).map_err(failed)?;
            let writable = fs::Permissions::from_mode(source.permissions().mode() | 0o200);
            fs::set_permissions(to, writable).map_err(failed)
        } else if !source.is_dir() {
            Err(Error::file("copy", from, "it is no file or folder"))
        } else if from == real_path(self.0.path()) {
            Ok(())
        } else {
            fs::create_dir_all(to).map_err(failed)?;
            from.read_dir().map_err(failed)?.try_for_each(|entry| {
                let entry = entry.map_err(failed)?;
                self.copy(&entry.path(), &to.join(entry.file_name()))
            })
        }
    }

    /// `open`, from a file in `folder`, with this in that folder's place. A program that was not
    /// copied here is still found there.
    pub fn move_in(&self, mut open: Open, folder: &Path) -> Open {
        let cwd = open.cwd.take().unwrap_or_default();
        let goes_down = |rest: &&Path| rest.components().all(|it| it != Component::ParentDir);
        let rest = cwd.strip_prefix(folder).ok().filter(goes_down);
        let moved = rest.map_or(cwd.clone(), |rest| self.0.path().join(rest));
        if let Some(program) = open.command.first_mut().map(|word| &mut word.0)
            && program.as_encoded_bytes().contains(&b'/')
            && !moved.join(&program).exists()
        {
            *program = cwd.join(&program).into();
        }
        Open { cwd: Some(moved), ..open }
    }
}
