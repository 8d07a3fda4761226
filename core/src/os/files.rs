//! Private folders, and files that are never seen half written.

use std::fs::{DirBuilder, File, Permissions};
use std::io::{self, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::os::caller;
use crate::os::process::Settings;
use crate::{Error, Result, limits};

/// Makes `path` a folder that only this user can enter, and refuses one that another user owns.
pub fn private_folder(path: &Path) -> Result<()> {
    let failed = |cause| Error::file("create the folder", path, cause);
    DirBuilder::new().recursive(true).mode(0o700).create(path).map_err(failed)?;
    let user = rustix::process::geteuid().as_raw();
    let folder = path.metadata().map_err(failed)?;
    if folder.uid() != user || path.symlink_metadata().map_err(failed)?.uid() != user {
        return Err(Error::refused(
            format!("{} belongs to another user", path.display()),
            "set TTYDRIVE_DIR to a folder of your own",
        ));
    }
    if folder.mode() & 0o077 != 0 {
        std::fs::set_permissions(path, Permissions::from_mode(0o700)).map_err(failed)?;
    }
    Ok(())
}

/// A new folder in `parent` that only this user can enter. Dropping the result removes it.
pub(crate) fn new_private_folder(parent: &Path, prefix: &str) -> Result<TempDir> {
    let mut folder = tempfile::Builder::new();
    folder.prefix(prefix).permissions(Permissions::from_mode(0o700));
    // A cleaner of temporary files may have removed the parent of a long-lived process.
    (DirBuilder::new().recursive(true).mode(0o700).create(parent))
        .and_then(|()| folder.tempdir_in(parent))
        .map_err(|cause| Error::file("create a folder in", parent, cause.kind()))
}

/// Creates the folder `path` inside a private one.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir(path).map_err(|cause| Error::file("create", path, cause))
}

/// Removes as much of the folder `path` as it can.
pub(crate) fn remove_folder(path: &Path) {
    _ = std::fs::remove_dir_all(path);
}

/// The paths of what can be seen in `folder`.
pub(crate) fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// `path` as an absolute one, if it is a folder.
pub(crate) fn existing_folder(path: &Path) -> Option<PathBuf> {
    std::path::absolute(path).ok().filter(|path| path.is_dir())
}

/// Creates `folder` if need be, and holds a lock on it until the result is dropped.
pub(crate) fn lock_folder(folder: &Path) -> Result<File> {
    create_folders(folder)
        .and_then(|()| File::open(folder))
        .and_then(|folder| folder.lock().map(|()| folder))
        .map_err(|cause| Error::file("lock", folder, cause))
}

/// Differs whenever the content at a path may differ, so it tells when to read a file again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Revision {
    pub size: u64,
    device_and_inode: (u64, u64),
    changed: (i64, i64),
}

impl Revision {
    /// `None` if there is no such file.
    pub fn of(path: &Path) -> Option<Self> {
        let file = path.metadata().ok()?;
        let changed = (file.ctime(), file.ctime_nsec());
        Some(Self { size: file.size(), device_and_inode: (file.dev(), file.ino()), changed })
    }
}

/// Reads a file whose size the caller has checked.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::file("read", path, cause))
}

/// Writes a file inside a private folder.
pub(crate) fn write(path: &Path, content: &str) -> Result<()> {
    std::fs::write(path, content).map_err(|cause| Error::file("write", path, cause))
}

/// `path` with its symbolic links resolved, or as it is if there is no such file.
pub fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// What the umask of the [caller] leaves of `mode`. For this process, the system sees to that.
fn callers_mode(mode: u32) -> Option<Permissions> {
    caller::settings().map(|settings| Permissions::from_mode(mode & !settings.umask))
}

/// Refuses a file of `size` bytes for a caller whose `settings` allow less.
pub fn check_size(settings: Option<Settings>, size: u64) -> io::Result<()> {
    match settings {
        Some(settings) if size > settings.file_size() => Err(io::ErrorKind::FileTooLarge.into()),
        _ => Ok(()),
    }
}

/// Creates the folder `path` and those above it, as the [caller] would.
pub fn create_folders(path: &Path) -> io::Result<()> {
    let missing: Vec<_> = path.ancestors().take_while(|it| !it.exists()).collect();
    std::fs::create_dir_all(path)?;
    for folder in missing {
        callers_mode(0o777).map(|mode| std::fs::set_permissions(folder, mode));
    }
    Ok(())
}

/// Opens an empty file at `path`, as the [caller] would. A pipe or a device is refused, since it
/// could block for ever.
pub fn create(path: &Path) -> Result<File> {
    let old = path.metadata().ok();
    if old.as_ref().is_some_and(|it| !it.is_file()) {
        return Err(Error::file("write", path, "it is not a regular file"));
    }
    let file = File::create(path).map_err(|cause| Error::file("write", path, cause))?;
    callers_mode(0o666).filter(|_| old.is_none()).map(|mode| file.set_permissions(mode));
    Ok(file)
}

/// Replaces the file at `path` in one step, so that a reader or a crash finds the old content or
/// the new. A symbolic link is followed, and an existing file keeps its permissions.
pub fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || {
        let target = real_path(path);
        let folder = target.parent().filter(|folder| *folder != Path::new(""));
        check_size(caller::settings(), content.len() as u64)?;
        let mode = target.metadata().map(|old| old.permissions()).ok().or(callers_mode(0o666));
        let mut draft = tempfile::Builder::new()
            .permissions(mode.clone().unwrap_or(Permissions::from_mode(0o666)))
            .tempfile_in(folder.unwrap_or(Path::new(".")))?;
        // Some file systems have no permissions to set.
        mode.map(|mode| draft.as_file().set_permissions(mode));
        draft.write_all(content)?;
        draft.persist(&target).map(drop).map_err(|failure| failure.error)
    };
    // The full error would name the draft, which the user never asked for.
    write().map_err(|cause: std::io::Error| Error::file("write", path, cause.kind()))
}

/// Reads all of `source`, which is called `name`, unless it is longer than [`limits::MAX_INPUT`].
pub fn read_bounded(source: std::io::Result<impl Read>, name: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(limits::MAX_INPUT as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| Error::file("read", name, cause))?;
    limits::check_input(&name.display().to_string(), bytes.len()).map(|()| bytes)
}

/// Reads a UTF-8 file of at most [`limits::MAX_INPUT`] bytes, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_bounded(File::open(path), path)?;
    let text = std::str::from_utf8(&bytes).map_err(|cause| {
        Error::usage(format!("{} is not UTF-8: {cause}", path.display()), "save it as UTF-8")
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
