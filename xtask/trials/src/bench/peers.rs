use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::Lab;
use crate::cli::output_of;

/// A program from the peers' Python environment, which finds nothing of the user's.
pub fn program(lab: &Lab, name: &str) -> Result<Command> {
    Ok(isolated(lab.folder(), installed("TRIALS_PEERS")?.join("bin").join(name)))
}

/// A folder that xtask has installed something in, and names in `variable`.
pub fn installed(variable: &str) -> Result<PathBuf> {
    Ok(std::env::var_os(variable).context("run this through `cargo xtask bench`")?.into())
}

/// The peer MCP server, which reaches only `tmux`.
pub fn libtmux(lab: &Lab, tmux: &Tmux) -> Result<Command> {
    let mut command = program(lab, "libtmux-mcp")?;
    command.env("LIBTMUX_SOCKET_PATH", &tmux.socket).env("FASTMCP_CHECK_FOR_UPDATES", "off");
    Ok(command)
}

pub fn isolated(folder: &Path, program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder).env_clear().envs([("PATH", "/usr/bin:/bin"), ("LANG", "C.UTF-8")]);
    command.envs(["HOME", "TMPDIR", "TMUX_TMPDIR"].map(|name| (name, folder)));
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
pub struct Tmux {
    folder: PathBuf,
    pub socket: PathBuf,
}

impl Tmux {
    /// Its socket, for a peer that starts the server itself.
    pub fn unstarted(lab: &Lab) -> Self {
        let socket = lab.folder().join(format!("peer-{}", fastrand::u32(..)));
        Self { folder: lab.folder().to_owned(), socket }
    }

    /// Starts it with bash in the session `s`.
    pub fn start(lab: &Lab) -> Result<Self> {
        let tmux = Self::unstarted(lab);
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
        output_of(isolated(&self.folder, "/usr/bin/tmux").arg("-S").arg(&self.socket).args(words))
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

impl Drop for Tmux {
    fn drop(&mut self) {
        _ = self.call(&["kill-server"]);
    }
}
