use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use super::Lab;
use crate::cli::output_of;

/// A program from the peers' Python environment, which finds nothing of the user's.
pub fn program(lab: &Lab, name: &str) -> Result<Command> {
    let peers = std::env::var_os("TRIALS_PEERS").context("run this through `cargo xtask bench`")?;
    Ok(isolated(lab, PathBuf::from(peers).join("bin").join(name)))
}

pub fn isolated(lab: &Lab, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(lab.folder())
        .env_clear()
        .envs([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8")]);
    command.envs(["HOME", "TMPDIR", "TMUX_TMPDIR"].map(|name| (name, lab.folder())));
    command
}

/// tui-test's median for `job`, and the job's second figure.
pub fn tui_test(lab: &Lab, job: &str, argument: &str) -> Result<(f64, f64)> {
    let script = lab.write("time_tui_test.py", include_str!("../../peers/time_tui_test.py"))?;
    let printed = output_of(program(lab, "python")?.arg(script).args([job, argument]))?;
    let (time, other) = printed.trim().split_once(' ').context("no figures")?;
    Ok((time.parse()?, other.parse()?))
}

/// A tmux server of the benchmark's own, used with a process for each call.
pub struct Tmux<'a> {
    lab: &'a Lab,
    pub socket: PathBuf,
}

impl<'a> Tmux<'a> {
    /// Starts it with bash in the session `s`.
    pub fn start(lab: &'a Lab) -> Result<Self> {
        let tmux = Self { lab, socket: lab.folder().join(format!("peer-{}", fastrand::u32(..))) };
        tmux.call(&[
            "-f",
            "/dev/null",
            "new-session",
            "-d",
            "-s",
            "s",
            "-x",
            "80",
            "-y",
            "24",
            "bash --norc",
        ])?;
        Ok(tmux)
    }

    pub fn call(&self, words: &[&str]) -> Result<String> {
        output_of(isolated(self.lab, "/usr/bin/tmux").arg("-S").arg(&self.socket).args(words))
    }

    /// The usual recipe: type the command and a signal, wait for that, read the screen.
    pub fn exec(&self, command: &str) -> Result<String> {
        self.call(&[
            "send-keys",
            "-t",
            "s",
            &format!("{command}; tmux wait-for -S done"),
            "Enter",
        ])?;
        self.call(&["wait-for", "done"])?;
        self.call(&["capture-pane", "-p", "-t", "s"])
    }
}

impl Drop for Tmux<'_> {
    fn drop(&mut self) {
        _ = self.call(&["kill-server"]);
    }
}
