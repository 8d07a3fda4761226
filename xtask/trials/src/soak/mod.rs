//! A seeded mix of operations on every backend, each checked, while things are made to fail.

mod faults;
mod worker;

use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use rustix::process::{WaitOptions, getpid, getppid, set_child_subreaper, wait};
use ttydrive::Backend;

use self::worker::Worker;
use crate::cli::{Cli, output_of};
use crate::processes::descendants;

/// Check a seeded mix of operations on all backends, while killing and starving things
#[derive(clap::Args)]
pub struct Soak {
    #[arg(long, default_value_t = 100_000)]
    operations: u64,
    #[arg(long, default_value_t = 1000)]
    faults: u64,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Fail if the run has not finished after this many minutes
    #[arg(long, default_value_t = 60)]
    minutes: u64,
    #[arg(long, hide = true)]
    inside: Option<PathBuf>,
}

/// What the workers and the fault maker share.
pub struct Run {
    pub cli: Cli,
    /// Every process of the run descends from this one.
    pub ancestor: i32,
    pub operations: AtomicU64,
    /// Goes up as a fault starts and again as it ends, so it is odd during one.
    pub fault_clock: AtomicU64,
    pub excused: AtomicU64,
    pub failed: AtomicBool,
    pub deadline: Instant,
}

impl Soak {
    pub fn run(self) -> Result<()> {
        match &self.inside {
            None => supervise(),
            Some(folder) => {
                // A disk that is small and ours alone can be filled without harm.
                output_of(
                    Command::new("mount")
                        .args(["-t", "tmpfs", "-o", "size=32m,mode=700", "soak"])
                        .arg(folder),
                )?;
                let run = Run {
                    cli: Cli::new(folder)?,
                    ancestor: getppid().context("no parent")?.as_raw_pid(),
                    operations: 0.into(),
                    fault_clock: 0.into(),
                    excused: 0.into(),
                    failed: false.into(),
                    deadline: Instant::now() + Duration::from_secs(self.minutes * 60),
                };
                let soaked = self.soak(&run);
                let log = run.log();
                let soaked = soaked.and(run.cli.stop()).and_then(|()| check_nothing_is_left(&run));
                soaked.or_else(|error| self.keep(&format!("{error:#}\n\nThe daemon's log:\n{log}")))
            }
        }
    }

    /// Fails with `message`, which also goes into a file, since a terminal or a CI log may cut it.
    fn keep(&self, message: &str) -> Result<()> {
        let file = std::env::current_exe()?.with_file_name(format!("soak-{}.txt", self.seed));
        std::fs::write(&file, message)?;
        bail!("{message}\nAll of this is in {}", file.display())
    }

    fn soak(&self, run: &Run) -> Result<()> {
        let (started, mut random) = (Instant::now(), fastrand::Rng::with_seed(self.seed));
        let backends = [Backend::Pty, Backend::Tmux, Backend::Xvfb, Backend::Pty, Backend::Tmux];
        let mut workers: Vec<_> =
            (0..).zip(backends).map(|(id, it)| Worker::new(id, it, random.fork())).collect();
        let mut sizes = Vec::new();
        // One daemon lives through all but the first stretch, so that growth would show.
        for percent in [50, 60, 70, 80, 90, 100] {
            let kills_daemon = sizes.is_empty();
            let (operations, faults) =
                (self.operations * percent / 100, self.faults * percent / 100);
            std::thread::scope(|scope| {
                let stopping =
                    |result: Result<()>| result.inspect_err(|_| run.failed.store(true, SeqCst));
                let working = workers
                    .iter_mut()
                    .map(|it| scope.spawn(move || stopping(it.work(run, operations, faults))));
                let working: Vec<_> = working.collect();
                let injected =
                    stopping(faults::inject(run, &mut random, operations, faults, kills_daemon));
                let results = working.into_iter().map(|it| it.join().expect("a worker panicked"));
                let failures = results.chain([injected]).filter_map(Result::err);
                let failures: Vec<_> = failures.map(|error| format!("{error:?}")).collect();
                ensure!(failures.is_empty(), "{}", failures.join("\n\n"));
                Ok(())
            })?;
            workers.iter_mut().try_for_each(|worker| worker.rest(run))?;
            run.cli.ok(&["close", "--all"])?;
            let daemon = run.cli.daemon()?;
            let size = (heap_megabytes(&daemon)?, daemon.fd_count()?);
            println!(
                "{:>7} operations, {:>4} faults, {:>4} honest errors, {:>4.0?}; the daemon holds {:.0} MB and {} files",
                run.operations.load(SeqCst),
                run.fault_clock.load(SeqCst) / 2,
                run.excused.load(SeqCst),
                started.elapsed(),
                size.0,
                size.1,
            );
            sizes.push(size);
        }
        let ((memory, files), (later_memory, later_files)) = (sizes[1], sizes[sizes.len() - 1]);
        ensure!(later_files <= files + 8, "the daemon leaks descriptors");
        ensure!(later_memory <= memory * 1.25 + 16.0, "the daemon leaks memory");
        ensure!(!run.cli.folder.join("too-late").exists(), "a cancelled call took effect");
        run.check_no_panic()
    }
}

impl Run {
    fn log(&self) -> String {
        std::fs::read_to_string(self.cli.folder.join("state/run/daemon.log")).unwrap_or_default()
    }

    pub fn check_no_panic(&self) -> Result<()> {
        let log = self.log();
        ensure!(!log.contains("panicked"), "the daemon panicked:\n{log}");
        Ok(())
    }
}

/// The memory that is not the binary and its fonts. The daemon gives back what a close freed a
/// moment after it has answered, so this looks until the figure has stopped falling.
fn heap_megabytes(daemon: &procfs::process::Process) -> Result<f64> {
    const QUIET: Duration = Duration::from_millis(200);
    let (mut least, mut fell) = (u64::MAX, Instant::now());
    while fell.elapsed() < QUIET {
        let now = daemon.status()?.rssanon.unwrap_or_default();
        if now < least {
            (least, fell) = (now, Instant::now());
        }
        std::thread::sleep(QUIET / 10);
    }
    Ok(least as f64 * 1024e-6)
}

/// Runs the soak in a mount namespace of its own, and adopts whatever it orphans.
fn supervise() -> Result<()> {
    set_child_subreaper(Some(getpid()))?;
    let folder = tempfile::tempdir()?;
    let mut unshare = Command::new("unshare");
    unshare
        .args((!rustix::process::geteuid().is_root()).then_some("--map-root-user"))
        .arg("--mount");
    unshare
        .arg(std::env::current_exe()?)
        .args(std::env::args_os().skip(1))
        .arg("--inside")
        .arg(folder.path());
    let inner = unshare.spawn()?.id();
    loop {
        match wait(WaitOptions::empty())? {
            Some((pid, status)) if pid.as_raw_pid() as u32 == inner => {
                ensure!(status.exit_status() == Some(0), "the soak run failed");
                println!("no wrong answer, hang, panic, orphan, stray file or growth");
                return Ok(());
            }
            _ => {}
        }
    }
}

fn check_nothing_is_left(run: &Run) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(15);
    loop {
        let others =
            descendants(run.ancestor)?.into_iter().filter(|stat| stat.pid != getpid().as_raw_pid());
        let orphans: Vec<_> = others.map(|stat| format!("{} {}", stat.pid, stat.comm)).collect();
        let mut find = Command::new("find");
        find.args(["tmp", "state", "-not", "-type", "d", "-o", "-path", "tmp/*"]);
        find.args(["-o", "-path", "state/run/ttydrive-*"]);
        // It fails if the watchdog removes a folder under it, which counts as not clean yet.
        let listed =
            output_of(find.current_dir(&run.cli.folder)).unwrap_or_else(|it| it.to_string());
        let is_kept = |path: &&str| {
            [".lock", "daemon.log", "patterns.json"].iter().any(|end| path.ends_with(end))
        };
        let strays: Vec<_> = listed.lines().filter(|path| !is_kept(path)).collect();
        if orphans.is_empty() && strays.is_empty() {
            return Ok(());
        } else if Instant::now() > deadline {
            bail!("left behind: the processes {orphans:?} and the files {strays:?}");
        }
        std::thread::sleep(Duration::from_millis(100));
    }
}
