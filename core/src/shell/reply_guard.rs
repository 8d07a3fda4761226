//! Keeps a reply from reaching the shell if its question ends first, as one with a timeout can.
//!
//! A marked shell looks at a file just after it has marked a command's end. If that says that a reply
//! is under way, the shell waits for it, and throws away what is unread. So once the file is written
//! and the end has still not been marked, nothing that is sent can run as a command.

use std::fs::File;
use std::os::unix::fs::FileExt;

use super::Mailbox;

/// A reply is under way for as long as this lasts.
pub struct ReplyGuard(Option<File>);

impl ReplyGuard {
    /// Without a file, as on a full disk, the reply goes unguarded.
    pub fn new(mailbox: Mailbox<'_>) -> Self {
        let file = File::create(mailbox.path().with_extension("reply")).ok();
        Self(file.filter(|file| file.write_all_at(b"busy\n", 0).is_ok()))
    }

    /// Ends it with all of the reply read, so that the shell has nothing to throw away.
    pub fn release(mut self) {
        self.0.take().map(|file| file.set_len(0));
    }
}

impl Drop for ReplyGuard {
    fn drop(&mut self) {
        self.0.as_ref().map(|file| file.write_all_at(b"sent\n", 0));
    }
}
