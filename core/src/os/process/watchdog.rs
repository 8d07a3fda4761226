//! A `/bin/sh` that outlives this process by a moment, to clean up even after SIGKILL.

use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{ChildStdin, Command, Stdio};
use std::sync::Arc;

use parking_lot::Mutex;
use tempfile::TempDir;

use super::Family;
use crate::os::files::new_private_folder;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Watchdog {
    /// Stands in the marker of each family that it ends.
    pub token: String,
    /// Removed when this process ends.
    pub folder: PathBuf,
    /// Carries news of the families. Its closing tells the watchdog to act.
    news: ChildStdin,
}

impl Watchdog {
    /// This process's watchdog, started on first use.
    pub fn shared() -> Result<Arc<Self>> {
        static SHARED: Mutex<Option<Arc<Watchdog>>> = Mutex::new(None);
        let mut shared = SHARED.lock();
        let watchdog = match shared.take() {
            Some(watchdog) => watchdog,
            None => Arc::new(Self::start()?),
        };
        Ok(shared.insert(watchdog).clone())
    }

    fn start() -> Result<Self> {
        let folder = new_private_folder(&std::env::temp_dir(), "ttydrive-")?;
        let token = super::random_digits(11);
        let mut shell = Command::new("/bin/sh")
            .args(["-c", include_str!("watchdog.sh"), "ttydrive-watchdog"])
            .arg(folder.path())
            .args([Family::VARIABLE, &token])
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap_or("/usr/bin:/bin".into()))
            .current_dir("/")
            .process_group(0)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .map_err(|cause| {
                Error::backend(
                    format!("cannot start /bin/sh: {cause}"),
                    "check the limits on processes and open files",
                )
            })?;
        let news = shell.stdin.take().expect("it is piped");
        // A watchdog that someone has stopped must not hold up this process.
        _ = rustix::io::ioctl_fionbio(&news, true);
        Ok(Self { token, folder: folder.keep(), news })
    }

    /// Sends it one `line` of those that `watchdog.sh` knows.
    pub fn tell(&self, line: &str) {
        _ = rustix::io::write(&self.news, line.as_bytes());
    }
}

/// A new private folder, removed when it is dropped or when this process ends in any way.
pub fn scratch_folder() -> Result<TempDir> {
    new_private_folder(&Watchdog::shared()?.folder, "")
}
