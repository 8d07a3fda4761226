//! The floor: a program on a pseudo-terminal, whose output is read and not interpreted.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use anyhow::{Result, ensure};
use rustix::pty::{OpenptFlags, ioctl_tiocgptpeer, openpt, unlockpt};
use rustix::termios::{Winsize, tcsetwinsize};

pub struct Bare {
    master: File,
    child: Child,
    buffer: Vec<u8>,
}

impl Bare {
    pub fn start(words: &[&str]) -> Result<Self> {
        let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
        let master = openpt(flags)?;
        unlockpt(&master)?;
        tcsetwinsize(&master, Winsize { ws_col: 80, ws_row: 24, ws_xpixel: 0, ws_ypixel: 0 })?;
        let slave = ioctl_tiocgptpeer(&master, flags)?;
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .env_clear()
            .stdin(slave.try_clone()?)
            .stdout(slave.try_clone()?)
            .stderr(slave);
        command.envs([
            ("PATH", "/usr/bin:/bin"),
            ("TERM", "xterm-256color"),
            ("LANG", "C.UTF-8"),
            ("PS1", "$ "),
            ("HISTFILE", ""),
        ]);
        let take_terminal = || {
            Ok(rustix::process::setsid()
                .and_then(|_| rustix::process::ioctl_tiocsctty(rustix::stdio::stdin()))?)
        };
        // SAFETY: both are plain system calls, which are safe between fork and exec.
        let child = unsafe { command.pre_exec(take_terminal) }.spawn()?;
        Ok(Self { master: master.into(), child, buffer: vec![0; 4096] })
    }

    /// bash at its first prompt.
    pub fn bash() -> Result<Self> {
        let mut bash = Self::start(&["/bin/bash", "--norc", "--noprofile"])?;
        bash.read_until("$ ").map(|()| bash)
    }

    pub fn send(&mut self, text: &str) -> Result<()> {
        Ok(self.master.write_all(text.as_bytes())?)
    }

    pub fn read_until(&mut self, end: &str) -> Result<()> {
        let mut tail = Vec::new();
        while !tail.ends_with(end.as_bytes()) {
            let read = self.master.read(&mut self.buffer)?;
            ensure!(read > 0, "the program ended");
            tail.drain(..tail.len().saturating_sub(end.len()));
            tail.extend(&self.buffer[read.saturating_sub(end.len())..read]);
        }
        Ok(())
    }
}

impl Drop for Bare {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
