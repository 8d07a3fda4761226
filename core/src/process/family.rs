use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rustix::process::{Signal, kill_process};

use super::watchdog::Watchdog;
use super::{pid_of, random_hex};
use crate::{Error, Result};

/// How long processes get to save their state after the hangup.
const GRACE: Duration = Duration::from_secs(1);
/// Most processes have gone this long after it.
const AT_ONCE: Duration = Duration::from_millis(20);
/// Nothing announces the end of a shortage, so it is looked for this often.
const RETRY: Duration = Duration::from_millis(50);

/// A process that we started and all that it starts, including what detaches itself.
///
/// Members are known by their Unix session, by descent, and by a marker that they inherit in the
/// environment variable [`Family::VARIABLE`]. Outside Linux, only the leader's group is known.
#[derive(Clone, Debug)]
pub struct Family {
    marker: String,
    leader: Option<Leader>,
    /// The watchdog's folder, for a family that ends with this process.
    watched_in: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug)]
struct Leader {
    pid: u32,
    /// Tells the leader from a later process with the same id.
    #[cfg(target_os = "linux")]
    started: u64,
}

impl Family {
    /// The environment variable to set to [`marker`](Self::marker) in the first process.
    pub const VARIABLE: &str = "TTYDRIVE_FAMILY";

    /// A new family that is ended when this process ends, even by SIGKILL.
    pub fn watched() -> Result<Self> {
        let watchdog = Watchdog::shared()?;
        let marker = format!("{}{}", watchdog.token, random_hex::<8>());
        Ok(Self { marker, leader: None, watched_in: Some(watchdog.folder.clone()) })
    }

    /// A family that outlives this process. `marker` comes from [`random_hex`], now or earlier.
    pub fn lasting(marker: String) -> Self {
        Self { marker, leader: None, watched_in: None }
    }

    /// The value of [`Family::VARIABLE`] in each member.
    pub fn marker(&self) -> &str {
        &self.marker
    }

    /// Names the first process, which leads a Unix session or process group of its own.
    pub fn set_leader(&mut self, pid: u32) -> Result<()> {
        self.leader = Some(Leader {
            pid,
            #[cfg(target_os = "linux")]
            started: super::table::Stat::of(pid).map_or(0, |stat| stat.started),
        });
        let Some(note) = self.note() else { return Ok(()) };
        std::fs::write(&note, "").map_err(|cause| Error::file("write", &note, cause))
    }

    /// Tells the watchdog, by existing, that the leader's id is ours to signal.
    fn note(&self) -> Option<PathBuf> {
        Some(self.watched_in.as_ref()?.join(format!("leader-{}", self.leader?.pid)))
    }

    /// Says that the leader has ended, so that its id is not signalled once it has been reused.
    pub fn leader_ended(&self) {
        self.note().map(std::fs::remove_file);
    }

    /// Hangs up on every member, kills those that stay, and returns when all are gone.
    ///
    /// Finding them takes file descriptors. With none to be had, this fails at once and goes on in
    /// the background, since the caller may be about to free some.
    pub async fn end(&self) -> Result<()> {
        let family = self.clone();
        let ended = tokio::task::spawn_blocking(move || family.try_end()).await;
        ended.unwrap_or_else(|cause| Err(cause.into())).map_err(|cause| {
            self.end_in_background();
            Error::backend(
                format!("cannot look for the session's processes: {cause}"),
                "they are ended as soon as that works again; check the limit on open files",
            )
        })
    }

    /// Like [`end`](Self::end), but blocks, and waits out a shortage.
    pub fn end_blocking(&self) {
        while self.try_end().is_err() {
            std::thread::sleep(RETRY);
        }
    }

    /// Like [`end`](Self::end), without waiting.
    pub fn end_in_background(&self) {
        let family = self.clone();
        // If no thread can be had, the watchdog ends a watched family with this process.
        _ = std::thread::Builder::new().spawn(move || family.end_blocking());
    }

    fn try_end(&self) -> io::Result<()> {
        // readline remembers only the last of two signals, and an interactive bash ignores TERM.
        let polite: &[_] = &[Signal::TERM, Signal::HUP, Signal::CONT];
        'ending: for signals in [polite, &[Signal::KILL]] {
            let deadline = Instant::now() + GRACE;
            // A member may start another while it goes, so look again until none is found.
            while Instant::now() < deadline {
                let members = self.members()?;
                if members.is_empty() {
                    break 'ending;
                }
                signal_and_wait(&members, signals, deadline);
            }
        }
        self.leader_ended();
        Ok(())
    }

    #[cfg(target_os = "linux")]
    fn members(&self) -> io::Result<Vec<u32>> {
        use super::table::{self, Stat};

        let since = self.leader.map_or(0, |leader| leader.started);
        let mut all = Vec::new();
        for pid in unless_short(table::try_numbered("/proc"))?.into_iter().flatten() {
            all.extend(unless_short(Stat::read(pid))?.filter(|stat| stat.started >= since));
        }
        let reused = |leader: &Leader| {
            all.iter().any(|stat| stat.pid == leader.pid && stat.started != leader.started)
        };
        let leader = self.leader.filter(|leader| !reused(leader)).map(|leader| leader.pid);
        let entry = format!("{}={}", Self::VARIABLE, self.marker);
        let is_marked = |pid| {
            let environment = unless_short(table::read(&format!("/proc/{pid}/environ")))?;
            io::Result::Ok(environment.is_some_and(|all| all.split('\0').any(|it| it == entry)))
        };
        let (mut members, mut others) = (Vec::new(), Vec::new());
        for stat in all.iter().filter(|stat| !stat.is_dead() && stat.pid != std::process::id()) {
            let follows_leader = [Some(stat.session), Some(stat.group)].contains(&leader);
            if follows_leader || is_marked(stat.pid)? { &mut members } else { &mut others }
                .push(stat);
        }
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|stat| stat.pid) {
            members.extend(others.extract_if(.., |stat| stat.parent == parent));
            next += 1;
        }
        Ok(members.iter().map(|stat| stat.pid).collect())
    }

    #[cfg(not(target_os = "linux"))]
    fn members(&self) -> io::Result<Vec<u32>> {
        let Some(leader) = self.leader else { return Ok(Vec::new()) };
        let mut ps = std::process::Command::new("ps");
        let listing = unless_short(ps.args(["-A", "-o", "pid=,pgid=,state="]).output())?;
        let listing = listing.map(|output| output.stdout).unwrap_or_default();
        let member = |line: &str| {
            let [pid, group, state] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            pid.parse().ok().filter(|_| group.parse() == Ok(leader.pid) && !state.starts_with('Z'))
        };
        Ok(String::from_utf8_lossy(&listing).lines().filter_map(member).collect())
    }
}

/// A process that has gone, or is not ours to see, is `None`. A shortage tells nothing of it.
fn unless_short<T>(looked: io::Result<T>) -> io::Result<Option<T>> {
    use libc::{EAGAIN, EMFILE, ENFILE, ENOMEM};

    match looked {
        Err(cause) if matches!(cause.raw_os_error(), Some(EMFILE | ENFILE | ENOMEM | EAGAIN)) => {
            Err(cause)
        }
        looked => Ok(looked.ok()),
    }
}

fn signal_and_wait(members: &[u32], signals: &[Signal], deadline: Instant) {
    let pids = || members.iter().copied().filter_map(pid_of);
    // readline can go back to sleep on a signal until another wakes it. CHLD does no more than that.
    for (signals, until) in [(signals, Instant::now() + AT_ONCE), (&[Signal::CHILD], deadline)] {
        for signal in signals {
            // A member that has gone already, or that runs as another user, cannot be helped.
            pids().for_each(|pid| _ = kill_process(pid, *signal));
        }
        pids()
            .for_each(|pid| wait_until_gone(pid, until.saturating_duration_since(Instant::now())));
    }
}

#[cfg(target_os = "linux")]
fn wait_until_gone(pid: rustix::process::Pid, patience: Duration) {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    if let Ok(process) = pidfd_open(pid, PidfdFlags::empty()) {
        _ = poll(&mut [PollFd::new(&process, PollFlags::IN)], patience.try_into().ok().as_ref());
    }
}

#[cfg(not(target_os = "linux"))]
fn wait_until_gone(_: rustix::process::Pid, patience: Duration) {
    // Paces the listing of members, which is the only way to see them go here.
    std::thread::sleep(patience.min(Duration::from_millis(5)));
}
