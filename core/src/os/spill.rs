//! The files that take what sessions keep, once the memory budget is spent.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use rustix::process::{Resource, getrlimit};
use ttydrive_term::spool::Storage;

/// A file that has no name, so that nobody else can open it and it never outlives this process.
#[derive(Debug)]
struct SpillFile(File);

/// Makes such a file. `Spool::new(spill::open)` is a spool that spills to disk.
pub fn open() -> io::Result<Box<dyn Storage>> {
    // On many systems the usual folder for temporary files is itself in memory.
    let file = tempfile::tempfile_in("/var/tmp").or_else(|_| tempfile::tempfile())?;
    Ok(Box::new(SpillFile(file)))
}

impl Storage for SpillFile {
    fn write_at(&mut self, bytes: &[u8], place: u64) -> io::Result<()> {
        // A write past this limit would kill a process that does not expect it.
        let end = place + bytes.len() as u64;
        if getrlimit(Resource::Fsize).current.is_some_and(|most| end > most) {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        self.0.write_all_at(bytes, place)
    }

    fn read_at(&self, buffer: &mut [u8], place: u64) -> io::Result<()> {
        self.0.read_exact_at(buffer, place)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_gives_back_what_was_written_at_a_place() {
        let (mut file, mut read) = (super::open().unwrap(), [0; 3]);
        file.write_at(b"spill", 70_000).unwrap();
        file.read_at(&mut read, 70_002).unwrap();
        assert_eq!(&read, b"ill");
        assert!(file.read_at(&mut read, 70_003).is_err());
    }
}
