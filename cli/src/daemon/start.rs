use std::io::Read;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};

use ttydrive::Result;

use super::{LOG, failure};
use crate::folders;

/// All that the daemon needs of its first caller's environment. Sessions get their own caller's.
const KEPT: [&str; 6] =
    ["PATH", "HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "TTYDRIVE_TMUX"];

/// Starts a daemon for the runtime `folder`, and returns when it listens.
pub fn start(folder: &Path) -> Result<()> {
    let failed = |cause| failure("start the daemon", cause);
    let log = std::fs::File::create(folder.join(LOG)).map_err(failed)?;
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command
        .args(["daemon", "serve", "--json"])
        .env_clear()
        .envs(std::env::vars_os().filter(|(name, _)| KEPT.iter().any(|kept| name == kept)))
        .envs(folders::chosen().map(|chosen| ("TTYDRIVE_DIR", chosen)))
        .current_dir("/")
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(log);
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    let mut daemon = command.spawn().map_err(failed)?;

    // It closes its output once it listens, or prints its error there.
    let mut complaint = Vec::new();
    daemon
        .stdout
        .take()
        .map(|mut output| output.read_to_end(&mut complaint))
        .transpose()
        .map_err(failed)?;
    // A caller that lives long must not collect zombies.
    _ = std::thread::Builder::new().spawn(move || daemon.wait());
    let complaint: serde_json::Value = serde_json::from_slice(&complaint).unwrap_or_default();
    serde_json::from_value::<ttydrive::Error>(complaint["error"].clone()).map_or(Ok(()), Err)
}
