//! Ending a program together with everything that it has started.

use std::io;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Signal, kill_process, test_kill_process};

use super::members::{self, Leader, ServiceClues, Survivor};
use super::table::Stat;
use super::watchdog::Watchdog;
use super::{pid_of, random_digits};
use crate::os::probe::Sources;
use crate::{Error, Result};

/// How long processes get to save their state after the hangup.
const GRACE: Duration = Duration::from_secs(1);
/// How long a killed process may take to go. Giving back gigabytes takes seconds.
const DYING: Duration = Duration::from_secs(10);
/// Most processes have gone this long after a signal.
const AT_ONCE: Duration = Duration::from_millis(20);
/// Nothing announces the end of a shortage, so it is looked for this often.
const RETRY: Duration = Duration::from_millis(50);
const MARKER_LENGTH: usize = 19;
/// A marker's first digit for our own helper processes, in place of a [`Services`] value. They
/// carry the marker only in the variable, not as a limit.
const HELPERS: u64 = 3;

/// What becomes of the shared services that a session has started: detached processes that serve a
/// Unix socket, such as a tmux server or an ssh-agent. Someone else may be using them by now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Services {
    /// They live on, with all that they have started.
    #[default]
    Spare = 1,
    /// They end like any other process.
    End = 2,
}

/// A process that we started and all that it starts, including what detaches itself.
///
/// Members are known by their Unix session, by descent, and by a marker that they inherit as their
/// limit on file locks, or failing that in the variable [`Family::VARIABLE`]. Outside Linux, only the
/// leader's group is known.
#[derive(Clone, Debug)]
pub struct Family {
    /// Its first digit is its [`Services`], and in a watched family the watchdog's token follows.
    marker: String,
    leader: Option<Leader>,
    has_leader_ended: Arc<AtomicBool>,
    /// The live members that were [named](Self::add_helper).
    helpers: Arc<Mutex<Vec<u32>>>,
    watchdog: Option<Arc<Watchdog>>,
    idle: Arc<Mutex<Vec<Range<Instant>>>>,
    spared: Arc<Mutex<Vec<Survivor>>>,
}

impl Family {
    /// The environment variable to set to [`marker`](Self::marker) in the first process.
    pub const VARIABLE: &str = "TTYDRIVE_FAMILY";

    /// A new family of our own helpers, which are ended when this process ends, even by SIGKILL.
    pub fn watched() -> Result<Self> {
        Self::watched_as(HELPERS)
    }

    /// Like [`watched`](Self::watched), for a program that may start shared `services`.
    /// Its first process must be [marked](Self::mark).
    pub fn watched_with(services: Services) -> Result<Self> {
        Self::watched_as(services as u64)
    }

    fn watched_as(kind: u64) -> Result<Self> {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let watchdog = Watchdog::shared()?;
        let number = COUNT.fetch_add(1, Ordering::Relaxed) % 10_000_000;
        let marker = format!("{kind}{}{number:07}", watchdog.token);
        Ok(Self { watchdog: Some(watchdog), ..Self::lasting(marker) })
    }

    /// A new family that outlives this process.
    pub fn lasting_with(services: Services) -> Self {
        Self::lasting(format!("{}{}", services as u8, random_digits(MARKER_LENGTH as u32 - 1)))
    }

    /// The family that outlives this process and has this [`marker`](Self::marker).
    pub fn lasting(marker: String) -> Self {
        // A lost or damaged marker could match unrelated processes, so use a new one that none has.
        if marker.len() < MARKER_LENGTH || !marker.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Self::lasting_with(Services::Spare);
        }
        let (has_leader_ended, helpers, idle, spared) = Default::default();
        Self { marker, leader: None, has_leader_ended, helpers, watchdog: None, idle, spared }
    }

    /// The value of [`Family::VARIABLE`] in each member.
    pub fn marker(&self) -> &str {
        &self.marker
    }

    /// Marks the process `pid`, or with 0 this one, in the way that no change of environment undoes.
    /// It is safe between fork and exec.
    #[cfg_attr(not(target_os = "linux"), allow(unused_variables))]
    pub fn mark(&self, pid: u32) {
        #[cfg(target_os = "linux")]
        if let Ok(soft) = self.marker.parse() {
            use super::limit::{CARRIER, Limit};
            Limit { soft, ..Limit::of(pid, CARRIER) }.give_to(pid, CARRIER);
        }
    }

    /// Names the first process, which leads a Unix session or process group of its own.
    pub fn set_leader(&mut self, pid: u32) {
        let started = Stat::of(pid).map_or(0, |stat| stat.started);
        self.leader = Some(Leader { pid, started, has_ended: false });
        self.tell_watchdog("started", pid);
    }

    /// Names a member that has just been started in a process group of its own. Where no process's
    /// marker can be read, that is the only way to find it again.
    pub fn add_helper(&self, pid: u32) {
        if cfg!(target_os = "linux") && Sources::here().processes {
            return;
        }
        self.helpers.lock().push(pid);
        self.tell_watchdog("started", pid);
        let family = self.clone();
        // Once it has ended, its id may be given to a stranger.
        _ = std::thread::Builder::new().spawn(move || {
            wait_for_end(pid);
            family.helpers.lock().retain(|helper| *helper != pid);
            family.tell_watchdog("ended", pid);
        });
    }

    /// Says that the leader has ended, so that its id is not signalled once it has been reused.
    pub fn leader_ended(&self) {
        self.has_leader_ended.store(true, Ordering::Relaxed);
        self.leader.inspect(|leader| self.tell_watchdog("ended", leader.pid));
    }

    fn tell_watchdog(&self, news: &str, subject: impl std::fmt::Display) {
        self.watchdog.as_ref().inspect(|watchdog| watchdog.tell(&format!("{news} {subject}\n")));
    }

    fn services(&self) -> Services {
        if kind_of(&self.marker) > Some(Services::Spare as u64) {
            Services::End
        } else {
            Services::Spare
        }
    }

    /// Whether the members with this `marker` carry it as a limit.
    #[cfg(target_os = "linux")]
    pub(super) fn is_carried(marker: &str) -> bool {
        kind_of(marker).is_some_and(|kind| kind != HELPERS)
    }

    /// Records when the session's shell ran no command. A process that began then was not started
    /// by one.
    pub(crate) fn note_idle(&self, times: Vec<Range<Instant>>) {
        *self.idle.lock() = times;
    }

    /// The services that lived on when it was ended.
    pub fn spared(&self) -> Vec<Survivor> {
        self.spared.lock().clone()
    }

    /// Hangs up on the members, kills those that stay, and returns when all are gone.
    ///
    /// Finding them takes file descriptors. With none to be had, this fails at once and goes on in
    /// the background, since the caller may be about to free some.
    pub async fn end(&self) -> Result<()> {
        self.end_with(self.services()).await
    }

    pub(crate) async fn end_with(&self, services: Services) -> Result<()> {
        let family = self.clone();
        let ended = tokio::task::spawn_blocking(move || family.try_end(services)).await;
        let left = ended.unwrap_or_else(|cause| Err(cause.into())).map_err(|cause| {
            self.end_in_background();
            Error::backend(
                format!("cannot look for the session's processes: {cause}"),
                "they are ended as soon as that works again; check the limit on open files",
            )
        })?;
        if left.is_empty() {
            return Ok(());
        }
        let left: Vec<_> = left.iter().map(Survivor::to_string).collect();
        Err(Error::backend(
            format!("the session is closed, but these could not be ended: {}", left.join(", ")),
            "they run as another user, or wait for a device; end them yourself",
        ))
    }

    /// Like [`end`](Self::end), but blocks, and waits out a shortage.
    pub fn end_blocking(&self) {
        while self.try_end(self.services()).is_err() {
            std::thread::sleep(RETRY);
        }
    }

    /// Like [`end`](Self::end), without waiting.
    pub fn end_in_background(&self) {
        let family = self.clone();
        // If no thread can be had, the watchdog ends a watched family with this process.
        _ = std::thread::Builder::new().spawn(move || family.end_blocking());
    }

    /// Returns the members that would not go.
    fn try_end(&self, services: Services) -> io::Result<Vec<Survivor>> {
        let mut clues = ServiceClues { idle: self.idle.lock().clone(), ..ServiceClues::default() };
        let kill_at = Instant::now() + GRACE;
        // A member may start another while it goes, so look again until none is found.
        let members = loop {
            let known = (services == Services::Spare).then_some(&clues);
            let has_ended = self.has_leader_ended.load(Ordering::Relaxed);
            let leader = self.leader.map(|leader| Leader { has_ended, ..leader });
            let mut members = members::find(leader, &self.marker, known)?;
            members.to_end.extend(self.helpers.lock().iter().copied().map(Survivor::unnamed));
            let (mut pids, now): (Vec<_>, _) =
                (members.to_end.iter().map(|it| it.pid).collect(), Instant::now());
            let (signals, until): (&[_], _) = if now < kill_at {
                // HUP comes after TERM, because readline acts only on the last signal, and bash
                // ignores TERM.
                (&[Signal::TERM, Signal::HUP, Signal::CONT], kill_at)
            } else {
                pids.retain(|pid| pid_of(*pid).is_some_and(|pid| test_kill_process(pid).is_ok()));
                (&[Signal::KILL], kill_at + DYING)
            };
            if pids.is_empty() || now >= until {
                break members;
            }
            signal_and_wait(&pids, signals, until);
            clues.signalled.extend(pids);
        };
        self.leader_ended();
        if !members.services.is_empty() {
            self.tell_watchdog("spared", &self.marker);
        }
        *self.spared.lock() = members.services;
        Ok(members.to_end.into_iter().filter(|it| super::is_alive(it.pid)).collect())
    }
}

/// The first digit of a `marker`. One from 0.1.0 is no number, and has none.
fn kind_of(marker: &str) -> Option<u64> {
    marker.parse().ok().map(|number: u64| number / 10_u64.pow(MARKER_LENGTH as u32 - 1))
}

fn signal_and_wait(members: &[u32], signals: &[Signal], deadline: Instant) {
    let pids = || members.iter().copied().filter_map(pid_of);
    // readline may go back to sleep without acting on a signal. CHLD wakes it, and does nothing
    // else.
    for (signals, until) in [(signals, Instant::now() + AT_ONCE), (&[Signal::CHILD], deadline)] {
        for signal in signals {
            // A member that has gone already, or that runs as another user, cannot be helped.
            pids().for_each(|pid| _ = kill_process(pid, *signal));
        }
        pids()
            .for_each(|pid| wait_until_gone(pid, until.saturating_duration_since(Instant::now())));
    }
}

fn wait_for_end(pid: u32) {
    pid_of(pid).inspect(|pid| wait_until_gone(*pid, Duration::MAX));
    while Stat::of(pid).is_some() {
        std::thread::sleep(RETRY);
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
