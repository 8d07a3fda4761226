use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::Mode;
use rustix::process::{Pid, PidfdFlags, Resource, Rlimit, getrlimit, pidfd_open, setrlimit, umask};
use serde_json::{Value, json};
use ttydrive::Backend;

use super::Run;

/// Longer than any timeout that a call is given.
const HANG: Duration = Duration::from_secs(45);

/// A call said truthfully that it could not do its job. That is right only after a fault.
#[derive(Debug)]
struct Declined(String);

impl std::fmt::Display for Declined {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Declined {}

/// Drives one session.
pub struct Worker {
    name: String,
    backend: Backend,
    random: Rng,
    /// Of the caller that it plays, who is another for each session.
    umask: u32,
    open_files: u64,
    /// The fault clock just before the session was opened, if it is fit for use.
    opened: Option<u64>,
    /// The patterns whose addition was confirmed.
    taught: Vec<String>,
}

impl Worker {
    pub fn new(id: u32, backend: Backend, random: Rng) -> Self {
        let (name, taught) = (format!("w{id}"), Vec::new());
        Self { name, backend, random, umask: 0o022, open_files: 256, opened: None, taught }
    }

    pub fn work(&mut self, run: &Run, operations: u64, faults: u64) -> Result<()> {
        let is_done = || {
            run.operations.load(SeqCst) >= operations && run.fault_clock.load(SeqCst) / 2 >= faults
        };
        while !is_done() && !run.failed.load(SeqCst) {
            ensure!(Instant::now() < run.deadline, "the time is up");
            let since = self.opened.unwrap_or(run.fault_clock.load(SeqCst));
            let step = if self.opened.is_some() { self.step(run) } else { self.open(run) };
            match step {
                Err(error)
                    if error.is::<Declined>()
                        && (since % 2 == 1 || since != run.fault_clock.load(SeqCst)) =>
                {
                    run.excused.fetch_add(1, SeqCst);
                    self.opened = None;
                }
                step => step.with_context(|| {
                    let screen = run.cli.ok(&["screen", "-s", &self.name]).unwrap_or_default();
                    format!("{} on {}, showing:\n{screen}", self.name, self.backend)
                })?,
            }
        }
        Ok(())
    }

    /// Checks that no confirmed pattern was lost, and lets go of the session.
    pub fn rest(&mut self, run: &Run) -> Result<()> {
        self.opened = None;
        let listed = run.cli.json(&["patterns", "list"])?["patterns"][&self.name]["ready"].clone();
        let is_listed =
            |pattern: &&String| listed.as_array().is_some_and(|all| all.contains(&json!(pattern)));
        self.taught
            .iter()
            .find(|it| !is_listed(it))
            .map_or(Ok(()), |lost| bail!("the pattern {lost} was lost"))
    }

    fn open(&mut self, run: &Run) -> Result<()> {
        let before = run.fault_clock.load(SeqCst);
        self.umask = self.random.choice([0, 0o002, 0o022, 0o027, 0o077]).unwrap_or_default();
        self.open_files = self.random.u64(100..1000);
        let opened =
            self.call(run, &["open", "--replace", "--hermetic", "--backend", self.backend.name()])?;
        expect_state(&opened, "ready")?;
        // A shell born in a shortage inherits it, and would truthfully report its own troubles.
        self.opened =
            (before.is_multiple_of(2) && before == run.fault_clock.load(SeqCst)).then_some(before);
        Ok(())
    }

    fn step(&mut self, run: &Run) -> Result<()> {
        let (token, number) = (format!("t{:08x}", self.random.u32(..)), self.random.u32(0..100));
        match self.random.u8(0..100) {
            0..3 => {
                let inherited = format!("{:04o}\n{}\n", self.umask, self.open_files);
                self.exec(run, "umask; ulimit -n", &inherited, 0)?;
            }
            3 => self.close_twice(run)?,
            4 => {
                self.opened = None;
                let ended = self.call(run, &["exec", &format!("exit {number}")])?;
                expect_state(&ended, "exited")?;
                expect_code(&ended, number)?;
            }
            5..45 => self.exec(
                run,
                &format!("echo {token}; (exit {number})"),
                &format!("{token}\n"),
                number,
            )?,
            45..50 => {
                let lines: String = (1..=number * 40).map(|line| format!("{line}\n")).collect();
                self.exec(run, &format!("seq {}", number * 40), &lines, 0)?;
            }
            50..60 => {
                expect_state(
                    &self.call(run, &["exec", "read -p 'Name? ' n; echo \"<$n>\""])?,
                    "needs_input",
                )?;
                expect_result(&self.call(run, &["reply", &token])?, &format!("<{token}>\n"), 0)?;
            }
            60..70 => {
                self.call(run, &["type", &format!("echo {token}é | tr t T")])?;
                self.call(run, &["press", "Enter"])?;
                self.call(run, &["wait", "output", &token.replace('t', "T")])?;
                expect_result(
                    &self.call(run, &["wait", "ready"])?,
                    &format!("{}é\n", token.replace('t', "T")),
                    0,
                )?;
            }
            70..80 => {
                self.exec(
                    run,
                    &format!("printf '\\033[H\\033[J{token}\\n'"),
                    &format!("{token}\n"),
                    0,
                )?;
                let screen = self.call(run, &["screen"])?["text"].clone();
                ensure!(
                    screen == format!("{token}\n$") || self.is_disturbed(run)?,
                    "the screen is {screen}"
                );
            }
            80..85 => {
                let file = format!("{}.png", self.name);
                let path = run.cli.folder.join(&file);
                _ = std::fs::remove_file(&path);
                self.call(run, &["screenshot", &file])?;
                ttydrive::render::decode_png(&std::fs::read(&path)?)?;
                let mode = path.metadata()?.permissions().mode() & 0o777;
                ensure!(mode == 0o666 & !self.umask, "a screenshot has the mode {mode:o}");
            }
            85..89 => {
                let (cols, rows) = (60 + number, 10 + number / 4);
                self.call(run, &["resize", &format!("{cols}x{rows}")])?;
                self.exec(run, "stty size", &format!("{rows} {cols}\n"), 0)?;
            }
            89..93 => {
                expect_state(&self.call(run, &["exec", "cat"])?, "needs_input")?;
                self.call(run, &["interrupt"])?;
                expect_result(&self.call(run, &["wait", "ready"])?, "^C\n", 130)?;
            }
            93..95 => {
                if self.taught.len() == 20 {
                    let oldest = self.taught.remove(0);
                    self.call(run, &["patterns", "remove", &self.name, "ready", &oldest])?;
                }
                self.call(run, &["patterns", "add", &self.name, "ready", &token])?;
                self.taught.push(token);
            }
            95..98 => _ = self.call(run, &["ls"])?,
            _ => {
                self.call(run, &["close"])?;
                self.opened = None;
            }
        }
        Ok(())
    }

    /// Ends a shell that is slow to go by two calls at once. Each that succeeds must find it gone.
    fn close_twice(&mut self, run: &Run) -> Result<()> {
        let before = self.opened.take();
        self.exec(run, "trap 'read -t 0.02; exit' HUP", "", 0)?;
        let pid = self.call(run, &["status"])?["pid"].as_i64().unwrap_or_default();
        let replace = ["open", "--replace", "--backend", self.backend.name(), "--", "cat"];
        let other: &[&str] = if self.random.bool() { &["close"] } else { &replace };
        let calls = [&["close"], other].map(|words| (words, self.start(run, words)));
        let mut failures = Vec::new();
        for (words, child) in calls {
            let result = finish(words, child?);
            let shell = procfs::process::Process::new(pid as i32).and_then(|it| it.stat());
            // The watchdog of a daemon that was killed ends its sessions in its own time.
            let may_live = result.is_err() || before != Some(run.fault_clock.load(SeqCst));
            ensure!(may_live || !shell.is_ok_and(|it| it.state != 'Z'), "{words:?} left the shell");
            failures.extend(result.err());
        }
        // A `close` that comes after the other finds nothing.
        failures.retain(|error| !error.to_string().contains("no_session"));
        failures.pop().map_or(Ok(()), Err)
    }

    /// A session that was lost keeps its name, and truthfully shows another screen.
    fn is_disturbed(&self, run: &Run) -> Result<bool> {
        expect_state(&self.call(run, &["status"])?, "ready").map(|()| false)
    }

    fn exec(&self, run: &Run, command: &str, output: &str, code: u32) -> Result<()> {
        expect_result(&self.call(run, &["exec", command])?, output, code)
            .context(command.to_owned())
    }

    fn call(&self, run: &Run, words: &[&str]) -> Result<Value> {
        finish(words, self.start(run, words)?)
    }

    fn start(&self, run: &Run, words: &[&str]) -> Result<Child> {
        run.operations.fetch_add(1, SeqCst);
        let mut command = run.cli.command(&[&["--json", "-s", &self.name], words].concat());
        let mask = Mode::from_bits_truncate(self.umask);
        let limit = Rlimit { current: Some(self.open_files), ..getrlimit(Resource::Nofile) };
        let take_on = move || {
            umask(mask);
            Ok(setrlimit(Resource::Nofile, limit)?)
        };
        // SAFETY: both system calls are safe between fork and exec.
        unsafe { command.pre_exec(take_on) };
        Ok(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?)
    }
}

/// The result of the call that `child` makes.
fn finish(words: &[&str], mut child: Child) -> Result<Value> {
    // No answer here is longer than a pipe holds.
    let exit = pidfd_open(Pid::from_child(&child), PidfdFlags::empty())?;
    if poll(&mut [PollFd::new(&exit, PollFlags::IN)], Some(&HANG.try_into()?))? == 0 {
        child.kill()?;
        bail!("{words:?} hangs");
    }
    let output = child.wait_with_output()?;
    if output.status.code().is_none() {
        bail!(Declined(format!("{words:?} was killed")));
    }
    let result: Value = serde_json::from_slice(&output.stdout)
        .with_context(|| format!("{words:?} gave {output:?}"))?;
    if !result["error"].is_null() {
        bail!(Declined(format!("{words:?} gave {result}")));
    }
    Ok(result)
}

fn expect_state(result: &Value, state: &str) -> Result<()> {
    if result["state"] != state {
        // A reply that could not see its question says how much of it was not sent.
        let is_unanswered = result["unsent_chars"].is_number() || result["enter_withheld"] == true;
        ensure!(
            result["state"] != "needs_input" || is_unanswered,
            "nothing was asked, yet: {result}"
        );
        bail!(Declined(format!("not {state}: {result}")));
    }
    Ok(())
}

fn expect_result(result: &Value, output: &str, code: u32) -> Result<()> {
    expect_state(result, "ready")?;
    if result["truncated"] == true {
        bail!(Declined(format!("not all is known: {result}")));
    }
    expect_code(result, code)?;
    ensure!(result["output"] == output, "wrong output: {result}");
    Ok(())
}

fn expect_code(result: &Value, code: u32) -> Result<()> {
    // Killing a shell is a fault like any other, and its code tells of it.
    if result["exit_code"].is_null() || result["exit_code"] == 137 {
        bail!(Declined(format!("the code is not the command's: {result}")));
    }
    ensure!(result["exit_code"] == code, "wrong code: {result}");
    Ok(())
}
