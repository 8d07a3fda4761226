//! Proves that nothing but input can wake any process on a terminal.
//!
//! Every thread must be blocked with no time limit, and no process may hold anything else that could
//! wake it: a timer, a connection to a stranger, a watch on files. What is not known counts against it.

use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::time::Duration;

use rustix::process::{Pid, PidfdFlags, PidfdGetfdFlags, pidfd_getfd, pidfd_open};
use rustix::termios::{LocalModes, SpecialCodeIndex, tcgetattr};

use super::Sources;
use super::call::{Awaits, SystemCall};
use super::syscall::{MEMORY_DEVICES, OWN_TERMINAL, epolled, is_native};
use crate::backend::Process;
use crate::os::process::peer_of;
use crate::os::process::table::{self, Stat};
use crate::os::tty::Tty;

/// With more processes than this, something is surely at work, and a look would be costly.
const MAX_PROCESSES: usize = 32;

/// Processes that were all found asleep, and how long each had run. If a later look gives the same,
/// none has run in between, and none will by itself.
#[derive(Debug, PartialEq, Eq)]
pub struct Stillness(Vec<(u32, Duration)>);

impl Stillness {
    /// Of the terminal that `root` runs in. `None` if something may happen there without input.
    pub fn of(root: &Process) -> Option<Self> {
        let tty = Tty::open(&root.tty).filter(|_| Sources::here().system_calls)?;
        let settings = tcgetattr(&tty.0).ok()?;
        // With these settings a plain `read` has a time limit, as in curses' `halfdelay`.
        let reads_give_up = !settings.local_modes.contains(LocalModes::ICANON)
            && settings.special_codes[SpecialCodeIndex::VMIN] == 0
            && settings.special_codes[SpecialCodeIndex::VTIME] > 0;
        if reads_give_up || tty.has_input() {
            return None;
        }
        let device = rustix::fs::fstat(&tty.0).ok()?.st_rdev;
        let root = Stat::of(root.pid).filter(|it| !it.is_dead() && u64::from(it.tty) == device)?;
        let all = processes(root)?;
        let look = |stat: &Stat| {
            let used = table::processor_time(stat.pid)?;
            let awaits = |thread| awaits(stat.pid, thread);
            let threads: Vec<_> =
                table::threads(stat).into_iter().map(awaits).collect::<Option<_>>()?;
            let is_still = is_native(stat.pid)
                && !may_have_alarm(stat.pid)
                && (threads.iter().all(|it| *it == Awaits::Kin)
                    || is_closed_off(stat, device, &all));
            is_still.then_some((stat.pid, used))
        };
        all.iter().map(look).collect::<Option<_>>().map(Self)
    }
}

/// The live processes in the session of `root`, also the orphans, and all that descend from them.
fn processes(root: Stat) -> Option<Vec<Stat>> {
    // SAFETY: it only reads a number. One such call for each process costs far less than `/proc`.
    let session_of = |pid: u32| unsafe { libc::getsid(pid.cast_signed()) }.cast_unsigned();
    let listed = table::try_numbered("/proc").ok()?.filter(|pid| session_of(*pid) == root.session);
    let mut all: Vec<_> = listed.take(MAX_PROCESSES + 1).filter_map(Stat::of).collect();
    let mut next = 0;
    while next < all.len() && all.len() <= MAX_PROCESSES {
        let children = table::children(&all[next]);
        all.extend(children.into_iter().filter(|child| child.session != root.session));
        next += 1;
    }
    let is_whole = next == all.len() && all.iter().any(|stat| stat.pid == root.pid);
    all.retain(|stat| !stat.is_dead());
    is_whole.then_some(all)
}

/// What the thread sleeps for. `None` if it runs, or its sleep has a time limit, or may have one.
fn awaits(pid: u32, thread: u32) -> Option<Awaits> {
    let line = table::read(&format!("/proc/{pid}/task/{thread}/syscall")).ok()?;
    let SystemCall { awaits, is_timed, .. } = SystemCall::parse(&line)?;
    (!is_timed && !matches!(awaits, Awaits::Unknown | Awaits::Other)).then_some(awaits)
}

/// The kernel lists a process's POSIX timers, but not whether it has called `alarm`. A handler for
/// that signal is the sign of it, unless it is one of many, as in a shell that cleans up after any.
fn may_have_alarm(pid: u32) -> bool {
    let read = |file| table::read(&format!("/proc/{pid}/{file}")).unwrap_or_default();
    let status = read("status");
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:"));
    let Some(caught) = caught.and_then(|it| u64::from_str_radix(it.trim(), 16).ok()) else {
        return true;
    };
    let catches = |signal: i32| caught >> (signal - 1) & 1 == 1;
    catches(libc::SIGALRM) && !(catches(libc::SIGUSR1) && catches(libc::SIGUSR2))
        || !read("timers").is_empty()
}

/// Whether only the terminal `device` and the processes `all` can make a descriptor of `stat` ready.
fn is_closed_off(stat: &Stat, device: u64, all: &[Stat]) -> bool {
    let pid = stat.pid;
    let Ok(descriptors) = table::try_numbered(&format!("/proc/{pid}/fd")) else { return false };
    let (mut rings, mut watched) = (Vec::new(), Vec::new());
    let is_harmless = |descriptor: u32| {
        let path = format!("/proc/{pid}/fd/{descriptor}");
        let target = std::fs::read_link(&path).ok()?;
        Some(match target.to_string_lossy().split_once(':').unwrap_or_default() {
            ("pipe", _) | ("anon_inode", "[eventfd]" | "[signalfd]") => true,
            ("socket", _) => {
                peer(pid, descriptor).is_some_and(|peer| all.iter().any(|it| it.pid == peer))
            }
            ("anon_inode", "[eventpoll]") => {
                watched.extend(epolled(pid, descriptor.into())?);
                true
            }
            ("anon_inode", "[io_uring]") => {
                rings.push(u64::from(descriptor));
                true
            }
            ("anon_inode", "[timerfd]") => table::read(&format!("/proc/{pid}/fdinfo/{descriptor}"))
                .is_ok_and(|info| info.contains("it_value: (0, 0)")),
            ("anon_inode", _) => false,
            _ => {
                let file = std::fs::metadata(&path).ok()?;
                let is_known_device = [device, OWN_TERMINAL].contains(&file.rdev())
                    || libc::major(file.rdev()) == MEMORY_DEVICES;
                file.is_file()
                    || file.is_dir()
                    || file.file_type().is_char_device() && is_known_device
            }
        })
    };
    // libuv has a ring that it never waits for.
    descriptors.map(is_harmless).all(|it| it == Some(true))
        && rings.iter().all(|ring| !watched.contains(ring))
}

/// The process that made the far end of a local socket which `pid` holds.
fn peer(pid: u32, descriptor: u32) -> Option<u32> {
    let process = pidfd_open(Pid::from_raw(pid.cast_signed())?, PidfdFlags::empty()).ok()?;
    let socket = pidfd_getfd(process, descriptor.cast_signed(), PidfdGetfdFlags::empty()).ok()?;
    Some(peer_of(socket)?.pid.cast_unsigned())
}
