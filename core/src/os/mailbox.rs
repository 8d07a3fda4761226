//! The files through which a session talks to its local marked shells.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use rustix::process::geteuid;

use super::files;
use crate::{Error, Result};

/// The files in a session's folder from which its shells fetch commands.
#[derive(Clone, Copy)]
pub struct Mailbox<'a>(pub &'a Path);

impl Mailbox<'_> {
    pub fn path(self) -> PathBuf {
        self.0.join("message")
    }

    /// Leaves `message` for a shell to fetch. A NUL ends it, since emptying the file first is slow.
    pub fn put(self, message: &str) -> Result<()> {
        let path = self.path();
        let existing = File::options().write(true).open(&path).ok();
        let is_ours = |file: &File| file.metadata().is_ok_and(|it| it.uid() == geteuid().as_raw());
        let file = match existing.filter(is_ours) {
            Some(file) => Ok(file),
            None => self.make_folder().map(|()| File::create(&path))?,
        };
        file.and_then(|file| file.write_all_at(format!("{message}\0").as_bytes(), 0))
            .map_err(|cause| Error::file("write", &path, cause))
    }

    /// Makes the folder again if a cleaner of temporary files has removed it, and refuses one that
    /// another user has put in its place.
    fn make_folder(self) -> Result<()> {
        self.0.parent().into_iter().chain([self.0]).try_for_each(files::private_folder)
    }

    /// Writes `command` to a file for a shell to run, and returns its path.
    pub fn put_script(self, command: &str) -> Result<String> {
        self.make_folder()?;
        let path = self.0.join("command");
        // An outer shell may still be reading the last script, so replace the file and do not
        // rewrite it.
        _ = std::fs::remove_file(&path);
        files::write(&path, &[command, "\n"].concat())?;
        Ok(path.to_string_lossy().into_owned())
    }
}

/// Keeps a reply from reaching the shell if its question ends first, as one with a timeout can.
///
/// While this lasts, a file says that a reply is under way. A marked shell looks at that file just
/// after it has marked a command's end, waits for the reply, and throws away what is unread. So once
/// the file is written and the end has still not been marked, nothing sent can run as a command.
pub struct ReplyGuard(Option<File>);

impl ReplyGuard {
    /// Without a file, as on a full disk, the reply goes unguarded.
    pub fn new(mailbox: Mailbox<'_>) -> Self {
        let file = File::create(mailbox.path().with_extension("reply")).ok();
        Self(file.filter(|file| file.write_all_at(b"busy\n", 0).is_ok()))
    }

    /// Says that the program has read all of the reply, so the shell has nothing to throw away.
    pub fn release(mut self) {
        self.0.take().map(|file| file.set_len(0));
    }
}

impl Drop for ReplyGuard {
    fn drop(&mut self) {
        self.0.as_ref().map(|file| file.write_all_at(b"sent\n", 0));
    }
}
