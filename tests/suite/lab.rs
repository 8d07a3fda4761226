//! What the tests work with.

// Some of it serves only the tests that need Linux.
#![cfg_attr(not(target_os = "linux"), allow(dead_code))]

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Once;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal};
use serde_json::Value;
use tempfile::TempDir;
use ttydrive::{Backend, Builder, Session};

/// Long enough for anything on a loaded machine. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(40);
/// The same for a walk through a long list, which reads the screen anew after each of its keys.
pub const WALK: Duration = Duration::from_secs(150);
pub const BINARY: &str = env!("CARGO_BIN_EXE_ttydrive");

/// Runs each `async fn(Lab)` named on every backend that is compiled in.
macro_rules! conformance {
    ($($case:ident),* $(,)?) => { conformance!(@backends [$($case)*] "bash"); };
    (@backends $cases:tt $shell:literal) => {
        conformance!(@on pty Pty $cases $shell);
        #[cfg(feature = "tmux")]
        conformance!(@on tmux Tmux $cases $shell);
        #[cfg(feature = "xvfb")]
        conformance!(@on xvfb Xvfb $cases $shell);
    };
    (@on $module:ident $backend:ident [$($case:ident)*] $shell:literal) => {
        mod $module {
            $(#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
            async fn $case() -> ttydrive::Result<()> {
                let mut lab = $crate::lab::Lab::new(ttydrive::Backend::$backend);
                lab.shell = $shell;
                super::$case(lab).await
            })*
        }
    };
}

/// Like `conformance!`, and in each shell too.
macro_rules! in_every_shell {
    ($($case:ident),* $(,)?) => {
        in_every_shell!(@in bash "bash" [$($case)*]);
        in_every_shell!(@in zsh "zsh" [$($case)*]);
        in_every_shell!(@in fish "fish" [$($case)*]);
        in_every_shell!(@in dash "dash" [$($case)*]);
    };
    (@in $module:ident $shell:literal $cases:tt) => {
        mod $module {
            use super::*;
            conformance!(@backends $cases $shell);
        }
    };
}

/// A backend to test, and a folder to work in.
pub struct Lab {
    pub backend: Backend,
    pub shell: &'static str,
    folder: TempDir,
}

impl Lab {
    pub fn new(backend: Backend) -> Self {
        tell_of_failures_at_once();
        Self { backend, shell: "bash", folder: tempfile::tempdir().unwrap() }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|cause| panic!("{name}: {cause}"))
    }

    pub fn prepare(&self, builder: Builder) -> Builder {
        builder.backend(self.backend).hermetic(true).cwd(self.folder()).env("PATH", search_path())
    }

    pub async fn shell(&self) -> ttydrive::Result<Session> {
        self.prepare(ttydrive::shell().shell(self.shell)).open().await
    }

    pub async fn run(&self, command: &[&str]) -> ttydrive::Result<Session> {
        self.prepare(ttydrive::command(command)).open().await
    }

    pub async fn sh(&self, script: &str) -> ttydrive::Result<Session> {
        self.run(&["sh", "-c", script]).await
    }

    /// A raw-mode program that prints `prelude`, and then saves `count` bytes of input as `got`.
    pub async fn reader(&self, prelude: &str, count: usize) -> ttydrive::Result<Session> {
        let session = self
            .sh(&format!("stty raw -echo; printf '{prelude}reading'; head -c {count} > got"))
            .await?;
        session.wait_text("reading", PATIENCE).await?;
        Ok(session)
    }

    /// What a [`reader`](Self::reader) got.
    pub async fn got(&self, reader: &Session) -> ttydrive::Result<String> {
        reader.wait_exit(PATIENCE).await?;
        Ok(self.read("got"))
    }

    /// The `ttydrive` command, with a daemon of its own and this backend as the default.
    pub fn cli(&self) -> Cli {
        let mut cli = Cli {
            cwd: self.folder().to_owned(),
            env: Vec::new(),
            through: Vec::new(),
            state: tempfile::tempdir().unwrap(),
        };
        cli.set("TTYDRIVE_DIR", cli.state.path().to_owned());
        cli.set("TTYDRIVE_BACKEND", self.backend.name());
        cli.set("HOME", self.folder());
        cli.set("SHELL", self.shell);
        cli.set("PATH", search_path());
        cli.set("LANG", "C.UTF-8");
        cli
    }
}

/// The harness keeps a failure's message for the end of the run, which a cut log may lack.
fn tell_of_failures_at_once() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let usual = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            _ = writeln!(std::io::stderr(), "{panic}");
            usual(panic);
        }));
    });
}

/// The system's own programs come first: version managers' shims are slow, and need a home folder.
pub fn search_path() -> String {
    let other =
        std::env::var("TTYDRIVE_TEST_PROGRAMS").map(|folder| folder + ":").unwrap_or_default();
    format!("{other}/usr/bin:/bin:{}", std::env::var("PATH").unwrap())
}

/// The reduced view of the kernel that `cargo xtask test --view` has set up, or `full`.
pub fn kernel_view() -> String {
    std::env::var("TTYDRIVE_KERNEL_VIEW").unwrap_or("full".into())
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub struct Cli {
    pub cwd: PathBuf,
    env: Vec<(String, std::ffi::OsString)>,
    /// A program and its arguments, which run every command.
    pub through: Vec<String>,
    /// `TTYDRIVE_DIR`.
    pub state: TempDir,
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.code, 0, "{self:?}");
        self
    }

    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:?}"))
    }
}

impl Cli {
    pub fn set(&mut self, name: &str, value: impl Into<std::ffi::OsString>) {
        self.env.push((name.to_owned(), value.into()));
    }

    /// `line` is split into words as a shell would.
    pub fn command(&self, line: &str) -> Command {
        self.program(&[BINARY], line)
    }

    /// Runs `line` from a bash that has first run `setup`, which ends in `exec` or a program's name.
    pub fn run_after(&self, setup: &str, line: &str) -> Ran {
        let script = format!("{setup} \"$0\" \"$@\"");
        Ran::of(self.program(&["bash", "-c", &script, BINARY], line).spawn().unwrap())
    }

    /// The output of a shell `script` that must succeed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let ran = Ran::of(self.program(&["sh", "-ec", script], "").spawn().unwrap());
        assert_eq!(ran.code, 0, "{script}: {ran:?}");
        ran.stdout
    }

    fn program(&self, start: &[&str], line: &str) -> Command {
        let mut words = self.through.iter().map(String::as_str).chain(start.iter().copied());
        let mut command = self.prepare(Command::new(words.next().unwrap()));
        command.args(words).args(shlex::split(line).unwrap());
        command
    }

    pub fn unset(&mut self, name: &str) {
        self.env.retain(|(known, _)| known != name);
    }

    /// Gives another program the same folder and environment.
    pub fn prepare(&self, mut command: Command) -> Command {
        command.current_dir(&self.cwd).env_clear();
        for name in ["TTYDRIVE_TMUX", "TTYDRIVE_KERNEL_VIEW"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command.envs(self.env.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn spawn(&self, line: &str) -> Child {
        self.command(line).spawn().unwrap()
    }

    pub fn run(&self, line: &str) -> Ran {
        Ran::of(self.spawn(line))
    }

    pub fn run_with_input(&self, line: &str, input: &[u8]) -> Ran {
        let mut child = self.command(line).stdin(Stdio::piped()).spawn().unwrap();
        // A refusal may come before all of the input has been read.
        _ = child.stdin.take().unwrap().write_all(input);
        Ran::of(child)
    }

    /// The output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.code, 0, "{line}\n{}{}", ran.stdout, ran.stderr);
        ran.stdout
    }

    /// The number in a file that a program writes, once it is there.
    #[track_caller]
    pub fn number_in(&self, name: &str) -> u32 {
        let read = || std::fs::read_to_string(self.cwd.join(name)).ok()?.trim().parse().ok();
        // The file may be empty again at a second look.
        let number = std::cell::Cell::new(None);
        eventually(name, || {
            number.set(read());
            number.get().is_some()
        });
        number.get().unwrap()
    }

    /// The result or error of a command, whatever its exit code.
    pub fn json(&self, line: &str) -> Value {
        self.run(&format!("--json {line}")).json()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, mention: &str) {
        let ran = self.run(line);
        assert!(ran.code == code && ran.stderr.contains(mention), "{line}: {ran:?}");
    }

    pub fn daemon_pid(&self) -> u32 {
        self.json("daemon status")["pid"].as_u64().expect("the daemon runs") as u32
    }

    /// A connection to the daemon.
    pub fn rpc(&self) -> Rpc {
        let status = self.json("daemon start");
        let stream = UnixStream::connect(status["socket"].as_str().unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Rpc(BufReader::new(stream))
    }
}

pub struct Rpc(BufReader<UnixStream>);

impl Rpc {
    /// The response to one line.
    #[track_caller]
    pub fn call(&mut self, request: impl AsRef<[u8]>) -> Value {
        let mut response = String::new();
        self.0.get_mut().write_all(&[request.as_ref(), b"\n"].concat()).unwrap();
        self.0.read_line(&mut response).unwrap();
        serde_json::from_str(&response).unwrap()
    }
}

impl Drop for Cli {
    fn drop(&mut self) {
        if self.state.path().read_dir().is_ok_and(|mut files| files.next().is_some()) {
            self.run("close --all");
        }
        self.run("daemon stop --force");
    }
}

/// Waits for a condition that has no event to wait on.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < PATIENCE, "never true: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn is_running(pid: u32) -> bool {
    let listed =
        Command::new("ps").args(["-o", "state=", "-p", &pid.to_string()]).output().unwrap();
    listed.stdout.trim_ascii().first().is_some_and(|state| *state != b'Z')
}

/// Signals a process that this test started.
pub fn signal(pid: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(pid as i32).unwrap(), signal).unwrap();
}

/// Kills a process that this test started.
pub fn kill(pid: u32) {
    signal(pid, Signal::KILL);
    eventually("the process dies", || !is_running(pid));
}
