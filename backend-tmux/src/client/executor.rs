//! The one place where tmux is started.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::Stdio;

use async_trait::async_trait;
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::process::Command;
use ttydrive_core::backend::{Environment, Exit};
use ttydrive_core::os::caller;
use ttydrive_core::os::process::{find_program, restore_defaults};

/// Starts tmux for a [`TmuxClient`](super::TmuxClient), which reaches it in no other way.
#[async_trait]
pub trait Executor: Send + Sync {
    /// Runs a client to its end. Dropping the future kills it.
    async fn run(&self, invocation: Invocation) -> io::Result<Finished>;

    /// Starts a client in control mode.
    fn connect(&self, invocation: Invocation) -> io::Result<Pipes>;

    /// Starts a server that stays in the foreground, and that may outlive this process.
    fn serve(&self, invocation: Invocation) -> io::Result<()>;

    /// The executable, as a person would name it.
    fn program(&self) -> PathBuf {
        "tmux".into()
    }
}

/// One start of tmux.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Invocation {
    /// The arguments, without the executable's name.
    pub args: Vec<OsString>,
    /// The whole environment, or `None` for this process's, less `TMUX` and `TMUX_PANE`.
    pub env: Option<Environment>,
    /// The working folder, or `None` for this process's.
    pub cwd: Option<PathBuf>,
    /// What [`Executor::run`] gives it to read.
    pub stdin: Vec<u8>,
}

/// What a client left behind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Finished {
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
    /// Its exit code.
    pub code: i32,
}

/// A running client in control mode.
pub struct Pipes {
    /// Takes commands.
    pub stdin: Box<dyn AsyncWrite + Send + Unpin>,
    /// Gives replies and notifications.
    pub stdout: Box<dyn AsyncRead + Send + Unpin>,
    /// Ends the client when it is dropped.
    pub guard: Box<dyn Send>,
}

/// Runs the real tmux.
#[derive(Clone, Debug)]
pub struct SystemExecutor {
    program: PathBuf,
}

impl Default for SystemExecutor {
    /// Runs the executable that `TTYDRIVE_TMUX` names, or else `tmux` on the `PATH`.
    fn default() -> Self {
        let named = caller::variable("TTYDRIVE_TMUX").filter(|name| !name.is_empty());
        Self::new(named.unwrap_or("tmux".into()))
    }
}

impl SystemExecutor {
    /// Runs `program`, which is a path or a name on the `PATH`.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into() }
    }

    /// Where the executable is.
    pub fn locate(&self) -> io::Result<PathBuf> {
        let cwd = std::env::current_dir().unwrap_or("/".into());
        find_program(self.program.as_ref(), caller::variable("PATH").as_deref(), &cwd).ok_or_else(
            || {
                let message = format!("{}: no such executable", self.program.display());
                io::Error::new(io::ErrorKind::NotFound, message)
            },
        )
    }

    fn command(&self, invocation: &Invocation) -> io::Result<Command> {
        let mut command = Command::new(self.locate()?);
        command.args(&invocation.args).stdin(Stdio::piped()).stdout(Stdio::piped());
        match &invocation.env {
            Some(env) => command.env_clear().envs(env),
            None => command.env_remove("TMUX").env_remove("TMUX_PANE"),
        };
        if let Some(cwd) = &invocation.cwd {
            command.current_dir(cwd);
        }
        Ok(command)
    }
}

#[async_trait]
impl Executor for SystemExecutor {
    async fn run(&self, invocation: Invocation) -> io::Result<Finished> {
        let mut command = self.command(&invocation)?;
        let mut child = command.stderr(Stdio::piped()).kill_on_drop(true).spawn()?;
        let mut stdin = child.stdin.take().expect("stdin is piped");
        // A client that fails early reads nothing, and its message says more than a broken pipe.
        let feed = async move { _ = stdin.write_all(&invocation.stdin).await };
        let output = tokio::join!(feed, child.wait_with_output()).1?;
        let code = Exit::from(output.status).code.unwrap_or(1);
        Ok(Finished { stdout: output.stdout, stderr: output.stderr, code })
    }

    fn connect(&self, invocation: Invocation) -> io::Result<Pipes> {
        let mut command = self.command(&invocation)?;
        // In a group of its own, it is spared the Ctrl+C that is meant for this process.
        let mut child =
            command.stderr(Stdio::null()).process_group(0).kill_on_drop(true).spawn()?;
        Ok(Pipes {
            stdin: Box::new(child.stdin.take().expect("stdin is piped")),
            stdout: Box::new(child.stdout.take().expect("stdout is piped")),
            guard: Box::new(child),
        })
    }

    fn serve(&self, invocation: Invocation) -> io::Result<()> {
        let mut command = self.command(&invocation)?;
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let detach = || {
            // Its programs would inherit the signals that this process ignores.
            restore_defaults();
            Ok(rustix::process::setsid().map(drop)?)
        };
        // SAFETY: it makes only system calls that are safe between fork and exec.
        unsafe { command.pre_exec(detach) };
        let mut server = command.spawn()?;
        tokio::spawn(async move { server.wait().await });
        Ok(())
    }

    fn program(&self) -> PathBuf {
        self.program.clone()
    }
}
