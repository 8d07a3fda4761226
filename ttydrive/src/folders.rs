//! Where the command's sockets, state and configuration live: all under
//! `TTYDRIVE_DIR`, or in the usual places.

use std::path::PathBuf;

use ttydrive_core::os::files;

use crate::backend::Environment;
use crate::{Error, Result};

/// Leaves room, within the kernel's limit on a socket's path, for the names inside the folder.
const MAX_RUNTIME_PATH: usize = 70;

/// The variables that say where things are, and that the daemon takes from each caller.
pub const VARIABLES: [&str; 6] =
    ["PATH", "HOME", "TMPDIR", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "TTYDRIVE_TMUX"];

/// This process's values of [`VARIABLES`].
pub fn variables() -> Environment {
    VARIABLES.iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?))).collect()
}

/// The variable `name` among `variables`, as an absolute path.
pub fn path_in(variables: &Environment, name: &str) -> Option<PathBuf> {
    std::path::absolute(variables.get(std::ffi::OsStr::new(name))?).ok()
}

/// `TTYDRIVE_DIR` as an absolute path.
pub fn chosen() -> Option<PathBuf> {
    std::path::absolute(std::env::var_os("TTYDRIVE_DIR")?).ok()
}

fn config(variables: &Environment) -> PathBuf {
    let home = || path_in(variables, "HOME").or_else(std::env::home_dir).unwrap_or_default();
    let usual = || path_in(variables, "XDG_CONFIG_HOME").unwrap_or_else(|| home().join(".config"));
    chosen().unwrap_or_else(|| usual().join("ttydrive"))
}

/// This user's `config.toml`.
pub fn config_file() -> PathBuf {
    config(&variables()).join("config.toml")
}

/// This user's `patterns.json`.
pub fn patterns_file() -> PathBuf {
    patterns_file_for(&variables())
}

/// The patterns file of someone with these `variables`.
pub fn patterns_file_for(variables: &Environment) -> PathBuf {
    config(variables).join("patterns.json")
}

/// The private folder for sockets and the daemon's state, created if need be.
pub fn runtime() -> Result<PathBuf> {
    // It depends on no variable that a client may strip, so that one user meets at one daemon.
    let in_tmp = || PathBuf::from(format!("/tmp/ttydrive-{}", rustix::process::geteuid().as_raw()));
    let folder = chosen().map_or_else(in_tmp, |folder| folder.join("run"));
    if let Some(chosen) =
        chosen().filter(|chosen| chosen.exists() && !is_ours(chosen) && !is_shared(chosen))
    {
        return Err(Error::refused(
            format!("{} belongs to another user", chosen.display()),
            "set TTYDRIVE_DIR to a folder of your own",
        ));
    }
    files::private_folder(&folder)?;
    if folder.as_os_str().len() <= MAX_RUNTIME_PATH {
        return Ok(folder);
    }
    // A long path is reached through a short link.
    let real = folder.canonicalize().map_err(|cause| Error::file("find", &folder, cause))?;
    files::private_folder(&in_tmp())?;
    let link = in_tmp().join(format!("{:016x}", fnv(real.as_os_str().as_encoded_bytes())));
    match std::os::unix::fs::symlink(&real, &link) {
        Err(cause) if !link.read_link().is_ok_and(|target| target == real) => {
            Err(Error::file("create", &link, cause))
        }
        Err(_) => Ok(link),
        Ok(()) => {
            remove_dead_links(&in_tmp());
            Ok(link)
        }
    }
}

/// Folders that are made and deleted for each job would otherwise leave a link each.
fn remove_dead_links(folder: &std::path::Path) {
    for link in std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path()) {
        if link.is_symlink() && matches!(link.try_exists(), Ok(false)) {
            _ = std::fs::remove_file(link);
        }
    }
}

/// Whether `path` exists and belongs to this user.
pub fn is_ours(path: &std::path::Path) -> bool {
    rustix::fs::stat(path).is_ok_and(|it| it.st_uid == rustix::process::geteuid().as_raw())
}

/// Like `/tmp`: root's, and nobody can replace another's entries in it.
fn is_shared(path: &std::path::Path) -> bool {
    rustix::fs::stat(path).is_ok_and(|it| it.st_uid == 0 && it.st_mode & 0o1000 != 0)
}

/// A hash that stays the same from one release to the next, as the standard library's does not.
pub fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
    })
}
