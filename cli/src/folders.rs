//! Where sockets, state and configuration live: all under `TTYDRIVE_DIR`, or in the XDG folders.

use std::path::PathBuf;

use ttydrive::{Error, Result, files};

/// Leaves room, within the kernel's limit on a socket's path, for the names inside the folder.
const MAX_RUNTIME_PATH: usize = 70;

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).and_then(|value| std::path::absolute(value).ok())
}

/// `TTYDRIVE_DIR` as an absolute path.
pub fn chosen() -> Option<PathBuf> {
    variable("TTYDRIVE_DIR")
}

fn config() -> PathBuf {
    chosen().unwrap_or_else(|| {
        let usual = || std::env::home_dir().unwrap_or_default().join(".config");
        variable("XDG_CONFIG_HOME").unwrap_or_else(usual).join("ttydrive")
    })
}

pub fn config_file() -> PathBuf {
    config().join("config.toml")
}

pub fn patterns_file() -> PathBuf {
    config().join("patterns.json")
}

/// The private folder for sockets and the daemon's state, created if need be.
pub fn runtime() -> Result<PathBuf> {
    // Not `TMPDIR`: callers that differ in it must still meet at one daemon.
    let in_tmp = || PathBuf::from(format!("/tmp/ttydrive-{}", rustix::process::geteuid().as_raw()));
    let folder = (chosen().map(|folder| folder.join("run")))
        .or_else(|| Some(variable("XDG_RUNTIME_DIR").filter(|it| is_ours(it))?.join("ttydrive")))
        .unwrap_or_else(in_tmp);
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

fn is_ours(path: &std::path::Path) -> bool {
    rustix::fs::stat(path).is_ok_and(|it| it.st_uid == rustix::process::geteuid().as_raw())
}

/// Like `/tmp`: root's, and nobody can replace another's entries in it.
fn is_shared(path: &std::path::Path) -> bool {
    rustix::fs::stat(path).is_ok_and(|it| it.st_uid == 0 && it.st_mode & 0o1000 != 0)
}

/// A hash that stays the same from one release to the next, as the standard library's does not.
fn fnv(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3)
    })
}
