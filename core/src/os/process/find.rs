//! Finding an executable by its name.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// Finds the executable `program` as a shell would, given the folder `cwd` and a `PATH` value.
pub fn find_program(program: &OsStr, path: Option<&OsStr>, cwd: &Path) -> Option<PathBuf> {
    let runnable = |file: &PathBuf| {
        file.is_file() && rustix::fs::access(file, rustix::fs::Access::EXEC_OK).is_ok()
    };
    if program.as_encoded_bytes().contains(&b'/') {
        return Some(cwd.join(program)).filter(runnable);
    }
    std::env::split_paths(path.unwrap_or("/usr/local/bin:/usr/bin:/bin".as_ref()))
        .map(|folder| cwd.join(folder).join(program))
        .find(runnable)
}
