//! Finds the terminfo entry that a program goes by.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

const SYSTEM_FOLDERS: [&str; 4] =
    ["/etc/terminfo", "/lib/terminfo", "/usr/share/terminfo", "/usr/lib/terminfo"];
/// The format allows no larger entry.
const MAX_ENTRY: u64 = 32 << 10;

/// The compiled entry for the `TERM` that process `pid` was started with, or for `otherwise` if that
/// cannot be seen. It is searched for as ncurses would in that process.
pub fn entry_for(pid: Option<u32>, otherwise: &str) -> Option<Vec<u8>> {
    let variables = pid.map(super::process::variables_of).unwrap_or_default();
    let variable = |name: &str| variables.get(OsStr::new(name)).map(|value| value.as_os_str());
    let name = variable("TERM").and_then(OsStr::to_str).unwrap_or(otherwise);
    let initial = name.chars().next().filter(|_| !name.contains('/'))?;
    let own = [
        variable("TERMINFO").map(PathBuf::from),
        variable("HOME").map(|home| Path::new(home).join(".terminfo")),
    ];
    let listed = variable("TERMINFO_DIRS").into_iter().flat_map(std::env::split_paths);
    let folders = own.into_iter().flatten().chain(listed).chain(SYSTEM_FOLDERS.map(PathBuf::from));
    // Where file names ignore case, the subfolder is named by the initial's code.
    let subfolders = [initial.to_string(), format!("{:02x}", u32::from(initial))];
    folders
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| subfolders.iter().find_map(|it| read(&folder.join(it).join(name))))
}

/// The program chooses the path, so it may be a pipe or a device, which must not hold us up.
fn read(path: &Path) -> Option<Vec<u8>> {
    path.is_file().then_some(())?;
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOCTTY | OFlags::CLOEXEC;
    let (file, mut entry) = (rustix::fs::open(path, flags, Mode::empty()).ok()?, Vec::new());
    File::from(file).take(MAX_ENTRY).read_to_end(&mut entry).ok()?;
    Some(entry)
}
