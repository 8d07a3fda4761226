//! The script that turns a `/bin/sh` into the program, with exactly its folder and environment.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::LazyLock;

use ttydrive_core::backend::Environment;
use ttydrive_core::os::process::{Family, Settings, find_program};
use ttydrive_core::os::{caller, terminfo};
use ttydrive_core::{Error, Result};

/// The best description of tmux that this system's programs can find.
pub static TERM: LazyLock<&str> = LazyLock::new(|| {
    const BEST: &str = "tmux-256color";
    if terminfo::entry_for(None, BEST).is_some() { BEST } else { "screen-256color" }
});

/// A program to run in a pane.
pub struct Launch<'a> {
    /// The program and its arguments.
    pub command: Vec<OsString>,
    /// Where to run it, unless that is left to tmux.
    pub cwd: Option<&'a Path>,
    pub env: &'a Environment,
    pub label: &'a str,
}

impl Launch<'_> {
    /// Whether the program is an interactive shell, which will make a process group of its own.
    pub fn has_job_control(&self) -> bool {
        let arguments = || self.command[1..].iter().map(|word| word.as_bytes());
        let is_named_so = self.command[0].as_bytes().ends_with(b"sh");
        arguments().next_back() == Some(b"-i")
            || is_named_so && arguments().all(|word| word.starts_with(b"-"))
    }

    /// The script. Its descriptors 3 to 5 come from `wrapper.sh`.
    pub fn script(&self, family: &Family) -> Result<Vec<u8>> {
        let mut env = Environment::from([("TERM".into(), (*TERM).into())]);
        env.extend(self.env.clone());
        env.insert(Family::VARIABLE.into(), family.marker().into());
        let mut script = b"exec 2>&5 4>&- 5>&-\necho \"pid $$\" >&3\n".to_vec();
        // The server has the umask that this process had when it started that.
        if let Some(settings) = caller::settings().or_else(|| Settings::of(std::process::id())) {
            script.extend(format!("umask {:03o}\n", settings.umask & 0o777).as_bytes());
        }
        if let Some(cwd) = self.cwd {
            script.extend([b"cd -P ", &quote(cwd)[..], b" || exit 126\n"].concat());
        }
        // A shell adds variables and drops those with unusual names, and `env NAME=value` would
        // show the values to every user. So `env -S` copies each from a variable with a plain name.
        let mut assignments = b"--".to_vec();
        for (index, (name, value)) in env.iter().enumerate() {
            script.extend([format!("export v{index}=").as_bytes(), &quote(value), b"\n"].concat());
            assignments.extend(b" '");
            for byte in name.as_bytes() {
                assignments.extend(b"\\'".contains(byte).then_some(b'\\'));
                assignments.push(*byte);
            }
            assignments.extend(format!("='${{v{index}}}").as_bytes());
        }
        // tmux starts a pane with TTIN and TTOU ignored, and the program must not inherit that.
        // dash has restored them by now. bash cannot, so there `env` does it, if it has the option.
        script.extend(b"heed=--default-signal=TTIN,TTOU\n");
        script.extend(b"[ \"$BASH\" ] && /usr/bin/env $heed /bin/sh -c : 2>/dev/null || heed=\n");
        // uutils' `env` takes the string only joined to its flag.
        script.extend(b"exec 3>&- /usr/bin/env $heed -i -S");
        script.extend(quote(OsStr::from_bytes(&assignments)));
        if self.command[0].as_bytes().contains(&b'=') {
            // `env` would take a path with `=` for one more variable, so a harmless command goes
            // first.
            script.extend(b" /usr/bin/nice -n 0");
        }
        for word in &self.command {
            script.push(b' ');
            script.extend(quote(word));
        }
        if script.contains(&0) {
            let cause = "a NUL byte is in its arguments or environment";
            return Err(Error::cannot_start(self.command[0].as_ref(), cause));
        }
        Ok(script)
    }
}

/// `word` as one word for a POSIX shell.
pub fn quote(word: impl AsRef<OsStr>) -> Vec<u8> {
    let parts: Vec<_> = word.as_ref().as_bytes().split(|byte| *byte == b'\'').collect();
    [b"'", &parts.join(&b"'\\''"[..])[..], b"'"].concat()
}

/// Refuses a program that cannot start. A shell could only say so on the screen, and too late.
pub fn check_runnable(program: &Path, cwd: &Path) -> Result<()> {
    let is_runnable = |file: &Path| find_program(cwd.join(file).as_ref(), None, cwd).is_some();
    if !cwd.is_dir() {
        return Err(Error::cannot_start(program, format!("{} is not a folder", cwd.display())));
    }
    if !is_runnable(program) {
        return Err(Error::cannot_start(program, "no such executable"));
    }
    let mut head = Vec::new();
    _ = std::fs::File::open(program).and_then(|file| file.take(256).read_to_end(&mut head));
    let line = head.strip_prefix(b"#!").and_then(|rest| rest.split(|byte| *byte == b'\n').next());
    let mut words = line.unwrap_or_default().split(|byte| b" \t".contains(byte));
    match words.find(|word| !word.is_empty()).map(OsStr::from_bytes) {
        Some(interpreter) if !is_runnable(interpreter.as_ref()) => {
            Err(Error::cannot_start(program, format!("its interpreter {interpreter:?} is missing")))
        }
        _ => Ok(()),
    }
}
