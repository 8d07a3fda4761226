//! The file of a recording, which is whole at every moment.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::{Path, PathBuf};

use ttydrive_core::os::process::Settings;
use ttydrive_core::os::{caller, files};

use crate::{Error, Result};

pub struct Tape {
    file: File,
    path: PathBuf,
    /// Of what is there for good.
    length: u64,
    /// What follows that for now, and makes the file complete.
    ending: Vec<u8>,
    /// Those of the caller whose recording this is.
    settings: Option<Settings>,
}

impl Tape {
    pub fn create(path: &Path) -> Result<Self> {
        let (file, settings) = (files::create(path)?, caller::settings());
        Ok(Self { file, path: path.to_owned(), length: 0, ending: Vec::new(), settings })
    }

    /// Adds `bytes` for good, and `ending` until the next call. It is one unbuffered write, so that
    /// a crash leaves no part of either.
    pub fn write(&mut self, bytes: &[u8], ending: &[u8]) -> Result<()> {
        let written = self.replace_ending(&[bytes, ending].concat());
        if let Err(cause) = written {
            // The first failure is the one to report.
            _ = self.replace_ending(&self.ending);
            _ = self.file.set_len(self.length + self.ending.len() as u64);
            return Err(Error::file("write", &self.path, cause));
        }
        self.length += bytes.len() as u64;
        self.ending = ending.to_vec();
        Ok(())
    }

    fn replace_ending(&self, bytes: &[u8]) -> std::io::Result<()> {
        let length = self.length + bytes.len() as u64;
        files::check_size(self.settings, length)?;
        self.file.write_all_at(bytes, self.length)?;
        if bytes.len() < self.ending.len() { self.file.set_len(length) } else { Ok(()) }
    }

    /// Fails if what was written is not at its path.
    pub fn close(self) -> Result<()> {
        let identity = |file: std::fs::Metadata| (file.dev(), file.ino());
        if self.path.metadata().map(identity).ok() == self.file.metadata().map(identity).ok() {
            return Ok(());
        }
        let error =
            Error::file("complete", &self.path, "it was deleted or moved during the recording");
        Err(Error {
            hint: "record it again, and leave the file until `record stop`".into(),
            ..error
        })
    }
}
