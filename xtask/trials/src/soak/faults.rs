use std::io::Write;
use std::os::unix::net::UnixStream;
use std::sync::atomic::Ordering::SeqCst;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fastrand::Rng;
use procfs::process::{LimitValue, Process};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process, prlimit};

use super::Run;
use crate::processes::descendants;

/// How long a shortage or a stall lasts.
const LASTS: Duration = Duration::from_millis(60);

const FEW_FILES: u64 = 16;

/// Makes faults until there have been `faults`, spread over the run up to `operations`.
pub fn inject(
    run: &Run,
    random: &mut Rng,
    operations: u64,
    faults: u64,
    kills_daemon: bool,
) -> Result<()> {
    while run.fault_clock.load(SeqCst) / 2 < faults && !run.failed.load(SeqCst) {
        let (done, made) = (run.operations.load(SeqCst), run.fault_clock.load(SeqCst) / 2);
        // Some work comes between any two faults, so that recovery is checked as well.
        let due = done + (operations.saturating_sub(done) / (faults - made)).max(20);
        while run.operations.load(SeqCst) < due && !run.failed.load(SeqCst) {
            std::thread::sleep(Duration::from_millis(1));
        }
        run.check_no_panic()?;
        run.fault_clock.fetch_add(1, SeqCst);
        while !strike(run, random, kills_daemon)? && !run.failed.load(SeqCst) {
            std::thread::yield_now();
        }
        run.fault_clock.fetch_add(1, SeqCst);
    }
    Ok(())
}

/// Tries one kind of fault. Returns whether there was something to strike.
fn strike(run: &Run, random: &mut Rng, kills_daemon: bool) -> Result<bool> {
    let is_daemon = |words: &[String]| words.get(2).is_some_and(|word| word == "serve");
    let kind = random.u8(0..12);
    let mut victim = |chosen: &dyn Fn(&str, &[String]) -> bool| -> Result<Option<Pid>> {
        let mut ours = descendants(run.ancestor)?;
        ours.retain(|stat| {
            Process::new(stat.pid)
                .and_then(|it| it.cmdline())
                .is_ok_and(|words| chosen(&stat.comm, &words))
        });
        Ok(random.choice(ours).and_then(|stat| Pid::from_raw(stat.pid)))
    };
    let target = match kind {
        0 if kills_daemon => victim(&|_, words| is_daemon(words))?,
        1 => victim(&|name, _| name == "tmux: server")?,
        2 => victim(&|name, _| name == "tmux: client")?,
        3 => victim(&|name, _| name == "Xvfb")?,
        4 => victim(&|name, _| name == "xterm")?,
        5 => victim(&|name, words| name == "bash" && words.iter().any(|word| word == "-i"))?,
        6 => victim(&|name, words| {
            name == "ttydrive" && words.iter().any(|word| word == "--json") && !is_daemon(words)
        })?,
        7 => return stall_a_reader(run),
        8 => return fill_the_disk(run),
        9 => {
            return victim(&|_, words| is_daemon(words))?
                .map_or(Ok(false), |daemon| take_descriptors(run, daemon));
        }
        10 => {
            // It fails if a file is made meanwhile, which leaves the folder half deleted.
            _ = std::fs::remove_dir_all(run.cli.folder.join("state/run"));
            std::thread::sleep(LASTS);
            return Ok(true);
        }
        11 => {
            return victim(&|_, words| is_daemon(words))?
                .map_or(Ok(false), |daemon| stop_the_daemon(run, daemon));
        }
        _ => None,
    };
    let killed = target.is_some_and(|pid| kill_process(pid, Signal::KILL).is_ok());
    if killed {
        // Its death is part of the fault until those who depend on it can have noticed.
        std::thread::sleep(LASTS);
    }
    Ok(killed)
}

/// Asks for more than a socket holds, and reads none of it.
fn stall_a_reader(run: &Run) -> Result<bool> {
    let Ok(mut stream) = UnixStream::connect(run.cli.folder.join("state/run/daemon.sock")) else {
        return Ok(false);
    };
    let request = r#"{"id":1,"method":"screenshot","params":{"session":"w0"}}"#;
    stream.set_nonblocking(true)?;
    _ = stream.write_all(format!("{request}\n").repeat(200).as_bytes());
    std::thread::sleep(LASTS);
    Ok(true)
}

/// A call to a stopped daemon must fail in its time, and must not take effect later.
fn stop_the_daemon(run: &Run, daemon: Pid) -> Result<bool> {
    let pid = daemon.as_raw_pid();
    if !run.cli.daemon().is_ok_and(|it| it.pid == pid)
        || kill_process(daemon, Signal::STOP).is_err()
    {
        return Ok(false);
    }
    let runs = |thread: procfs::process::Task| thread.stat().is_ok_and(|it| it.state != 'T');
    while Process::new(pid)?.tasks()?.flatten().any(runs) {
        ensure!(Instant::now() < run.deadline, "the daemon does not stop");
        std::thread::sleep(Duration::from_millis(1));
    }
    let (command, started) =
        (["exec", "-s", "w0", "--timeout", "50ms", ": > too-late"], Instant::now());
    let called = run.cli.ok(&command);
    kill_process(daemon, Signal::CONT)?;
    let is_told = called.as_ref().is_err_and(|it| it.to_string().contains("stopped by a signal"));
    ensure!(is_told, "a call to a stopped daemon gave {called:?}");
    ensure!(started.elapsed().as_secs() < 5, "a call to a stopped daemon outlasted its time");
    Ok(true)
}

fn fill_the_disk(run: &Run) -> Result<bool> {
    let mut ballast = tempfile::tempfile_in(&run.cli.folder)?;
    while ballast.write_all(&[0; 64 << 10]).is_ok() {}
    std::thread::sleep(LASTS);
    // Closing alone frees nothing while a process that is just starting shares the file.
    ballast.set_len(0)?;
    Ok(true)
}

fn take_descriptors(run: &Run, daemon: Pid) -> Result<bool> {
    let maximum = rustix::process::getrlimit(Resource::Nofile).maximum;
    let Ok(before) =
        prlimit(Some(daemon), Resource::Nofile, Rlimit { current: Some(FEW_FILES), maximum })
    else {
        return Ok(false);
    };
    std::thread::sleep(LASTS);
    // A real shortage is not inherited, as this one is by a server that was started during it.
    for _ in 0..2 {
        for pid in descendants(run.ancestor)?.iter().filter_map(|stat| Pid::from_raw(stat.pid)) {
            let limits = Process::new(pid.as_raw_pid()).and_then(|process| process.limits());
            if limits.is_ok_and(|it| {
                matches!(it.max_open_files.soft_limit, LimitValue::Value(FEW_FILES))
            }) {
                _ = prlimit(Some(pid), Resource::Nofile, before);
            }
        }
    }
    Ok(true)
}
