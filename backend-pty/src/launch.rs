use std::io;

use tokio::process::{Child, Command};
use ttydrive_core::backend::SpawnSpec;
use ttydrive_core::process::Family;

use crate::Pty;

/// Starts the program of `spec` as the leader of a new Unix session on `pty`.
pub fn launch(spec: &SpawnSpec, pty: &Pty, family: &Family) -> io::Result<Child> {
    let terminal = || pty.slave().try_clone_to_owned();
    let mut command = Command::new(&spec.program);
    command
        .args(&spec.args)
        .current_dir(&spec.cwd)
        .env_clear()
        .env("TERM", "xterm-256color")
        .envs(&spec.env)
        .env(Family::VARIABLE, family.marker())
        .stdin(terminal()?)
        .stdout(terminal()?)
        .stderr(terminal()?);
    // SAFETY: `take_terminal` only makes system calls that are safe between fork and exec.
    unsafe { command.pre_exec(take_terminal) };
    command.spawn()
}

fn take_terminal() -> io::Result<()> {
    rustix::process::setsid()?;
    rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?;
    // A caller under `nohup` or `&` ignores some of these, and the program would inherit that.
    use libc::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU};
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGTTIN, SIGTTOU] {
        // SAFETY: restoring the default action involves no handler and no memory.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    Ok(())
}
