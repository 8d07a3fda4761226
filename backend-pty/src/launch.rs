//! The child process, and what it inherits.

use std::io;

use tokio::process::{Child, Command};
use ttydrive_core::backend::SpawnSpec;
use ttydrive_core::os::caller;
use ttydrive_core::os::process::{Family, Withheld, restore_defaults};

use crate::Pty;

/// Starts the program of `spec` as the leader of a new Unix session on `pty`.
pub fn launch(spec: &SpawnSpec, pty: &Pty, family: &Family) -> io::Result<(Child, Withheld)> {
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
    let family = family.clone();
    let set_up = move || {
        rustix::process::setsid()?;
        rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?;
        restore_defaults();
        family.mark(0);
        Ok(())
    };
    // SAFETY: it makes only system calls that are safe between fork and exec.
    unsafe { command.pre_exec(set_up) };
    let withheld = caller::settings().map(|it| it.pass_to(command.as_std_mut())).transpose()?;
    Ok((command.spawn()?, withheld.map(|read| read()).unwrap_or_default()))
}
