use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// The `ttydrive` command, with a daemon and folders of its own.
pub struct Cli {
    binary: PathBuf,
    pub folder: PathBuf,
}

impl Cli {
    /// The binary beside this program, which has every backend, as the packages' has.
    pub fn new(folder: &Path) -> Result<Self> {
        Self::of(std::env::current_exe()?.with_file_name("ttydrive"), folder)
    }

    pub fn of(binary: PathBuf, folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder.join("tmp"))?;
        Ok(Self { binary, folder: folder.to_owned() })
    }

    pub fn command(&self, words: &[&str]) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(words).current_dir(&self.folder).stdin(Stdio::null());
        self.give_environment(&mut command);
        command
    }

    pub fn give_environment(&self, command: &mut Command) {
        command.env_clear().envs([
            ("PATH", "/usr/bin:/bin"),
            ("LANG", "C.UTF-8"),
            ("SHELL", "/bin/bash"),
        ]);
        command.env("HOME", &self.folder).env("TMPDIR", self.folder.join("tmp"));
        command.env("TTYDRIVE_DIR", self.folder.join("state"));
        command.envs(std::env::var_os("TTYDRIVE_TMUX").map(|tmux| ("TTYDRIVE_TMUX", tmux)));
    }

    /// The output of a command that must succeed.
    pub fn ok(&self, words: &[&str]) -> Result<String> {
        output_of(&mut self.command(words))
    }

    pub fn json(&self, words: &[&str]) -> Result<Value> {
        Ok(serde_json::from_str(&self.ok(&[&["--json"], words].concat())?)?)
    }

    pub fn daemon(&self) -> Result<procfs::process::Process> {
        let pid = self.json(&["daemon", "status"])?["pid"]
            .as_i64()
            .context("the daemon is not running")?;
        Ok(procfs::process::Process::new(pid as i32)?)
    }

    pub fn stop(&self) -> Result<()> {
        self.ok(&["close", "--all"]).and_then(|_| self.ok(&["daemon", "stop"])).map(drop)
    }
}

pub fn output_of(command: &mut Command) -> Result<String> {
    let output =
        command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    let (words, complaint) =
        (command.get_args().take(6).collect::<Vec<_>>(), String::from_utf8_lossy(&output.stderr));
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    ensure!(output.status.success(), "{words:?} failed: {complaint}{printed}");
    Ok(printed)
}
