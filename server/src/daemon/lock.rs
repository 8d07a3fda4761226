use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::{Duration, Instant};

use ttydrive::Result;

use super::conventions::failure;

/// Waits until the lock file at `path` is ours, for no longer than `patience`.
pub fn take_lock(path: &Path, patience: Duration) -> Result<File> {
    let failed = |cause| failure(&format!("lock {}", path.display()), cause);
    let (file, started) = (File::create(path).map_err(failed)?, Instant::now());
    // A wait for a lock can have no time limit, so it is tried again and again.
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(failed(cause)),
            Err(_) if started.elapsed() >= patience => {
                return Err(failed(std::io::Error::other("another ttydrive keeps holding it")));
            }
            Err(_) => std::thread::sleep(started.elapsed() / 16 + Duration::from_micros(200)),
        }
    }
}
