//! Looks at a terminal's foreground processes through `/proc`.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;

use super::syscall::{awaits_input_signal, blocked_on, is_native};
use super::tally::{Blocked, Tally, Waiter};
use super::{Activity, Effort, KernelView, Program, Sources, Wait};
use crate::backend::Process;
use crate::os::process::is_alive;
use crate::os::process::table::{self, Stat, descendants, threads};
use crate::os::tty::Tty;

/// A terminal is among the first files that a process opens.
const MAX_DESCRIPTORS: usize = 64;
/// How many terminals within terminals are followed.
const MAX_DEPTH: usize = 4;

/// Looks at the foreground of the terminal that `process` runs in. Gives nothing if `/proc` does not
/// show that foreground, so that a coarser look can be taken.
pub fn probe(process: &Process, full_screen: bool) -> Option<KernelView> {
    let Sources { wait_channels, system_calls, .. } = Sources::here();
    if !wait_channels && !system_calls {
        return None;
    }
    look(process.pid, &process.tty, full_screen, MAX_DEPTH)
}

fn look(root: u32, device: &Path, full_screen: bool, depth: usize) -> Option<KernelView> {
    let tty = Tty::open(device)?;
    // This must be asked first. If the input is gone and a thread is found blocked afterwards, that
    // thread has read the input and come back for more.
    let has_input = tty.has_input();
    let root = Stat::of(root)?;
    if rustix::fs::fstat(&tty.0).ok()?.st_rdev != u64::from(root.tty) {
        return Some(KernelView::default());
    }
    let (group, device) = (root.foreground_group?, root.tty);
    let (here, elsewhere) = descendants(root);
    let foreground: Vec<_> =
        here.iter().filter(|stat| stat.group == group && !stat.is_dead()).collect();
    // Under `hidepid`, another user's process is not listed at all.
    if foreground.is_empty() && Stat::of(group).is_none() && is_alive(group) {
        return None;
    }

    let modes = tty.modes();
    let mut seen = tally(&foreground, device);
    let mut outsiders = Vec::new();
    let is_unconfirmed = |it: Waiter| it.wait.reading && it.wait.read_size.is_none();
    if seen.waiter.is_some_and(is_unconfirmed) && !tty.has_blocked_reader() {
        // A write that waits for room sleeps in the same place as a read.
        seen.hidden = seen.waiter.take().map(|it| it.pid);
    }
    if seen.waiter.is_none() && seen.running.is_empty() {
        // No foreground thread is seen to wait or to run. The reader may be a process that we may
        // not inspect, or one outside the foreground. Either shows in the terminal itself: as a
        // blocked read, or as line mode turned off.
        let has_reader = tty.has_blocked_reader();
        let takes_keys = modes.is_some_and(|modes| !modes.canonical);
        let hidden = foreground.iter().find(|stat| Some(stat.pid) == seen.hidden);
        if let Some(stat) = hidden.filter(|_| has_reader) {
            let wait = Wait { sole: stat.threads == 1, reading: true, ..Wait::default() };
            seen.add(stat.pid, stat.pid, Blocked::Terminal(wait));
        } else if let Some(stat) =
            foreground.iter().find(|it| takes_keys && awaits_input_signal(it, device))
        {
            seen.add(stat.pid, stat.pid, Blocked::Terminal(Wait { timed: true, ..<_>::default() }));
        } else if has_reader || takes_keys {
            outsiders
                .extend(foreground.first().into_iter().flat_map(|it| outsiders_since(it, device)));
            let outside = tally(&Vec::from_iter(&outsiders), device);
            // An outside reader that is handling a key, or waits for a processor, counts as
            // working.
            if outside.waiter.is_none() {
                seen.running = outside.running;
            }
            seen.hidden = seen.hidden.or(outside.hidden.and(foreground.last().map(|it| it.pid)));
            seen.waiter = outside.waiter;
        }
    }
    let activity = if foreground.is_empty() { Activity::Working } else { seen.activity(has_input) };
    let (waiter, mut known) = (seen.waiter, foreground.iter().copied().chain(&outsiders));
    let pid = waiter.map(|it| it.pid).or(seen.hidden);
    let stat = known.find(|stat| pid.is_none_or(|pid| stat.pid == pid));
    let mut kernel = KernelView {
        activity,
        program: stat.map(Program::of),
        is_childless: activity == Activity::Unknown
            && stat.is_some_and(|it| !table::has_children(it)),
        modes,
        wakeups: waiter.map_or(0, |it| wakeups(it.pid, it.thread)),
        effort: Effort {
            has_input,
            is_running: !seen.running.is_empty(),
            processor_time: foreground.iter().map(|stat| stat.processor_time).sum(),
            started: stat.and_then(Stat::start_time),
            threads: stat.map_or(0, |stat| stat.threads),
        },
        ..KernelView::default()
    };
    kernel.note_any_relay();

    // `script` and `sudo` pass the terminal on to one of their own. So does an editor with a shell
    // in a window, but that is a full-screen program in its own right.
    let inner = elsewhere
        .iter()
        .find(|child| child.tty != 0 && foreground.iter().any(|stat| stat.pid == child.parent));
    let passes_on =
        matches!(activity, Activity::Waiting(Wait { sole: false, .. }) | Activity::Unknown);
    // A shell is never followed inwards: a terminal below it belongs to a worker of its prompt's
    // theme.
    if kernel.is_shell() {
        return Some(kernel);
    } else if let Some(inner) = inner.filter(|_| passes_on && !full_screen && depth > 0) {
        match descriptor_for(inner.pid, inner.tty)
            .and_then(|device| look(inner.pid, &device, full_screen, depth - 1))
            .filter(|inner| inner.modes.is_some())
        {
            Some(inner) => {
                return Some(KernelView {
                    wakeups: kernel.wakeups + inner.wakeups,
                    is_inner: true,
                    has_timed_host: inner.has_timed_host
                        || activity.wait().is_some_and(|wait| wait.timed),
                    ..inner
                });
            }
            None => kernel.relayed = true,
        }
    } else if !full_screen && waiter.is_some_and(|it| it.wait.hosts_a_terminal) {
        // The program that it hosts is starting, ending, or out of sight.
        (kernel.activity, kernel.relayed) = (Activity::Unknown, true);
    }
    Some(kernel)
}

/// What the threads of `processes` are doing about `device`.
fn tally(processes: &[&Stat], device: u32) -> Tally {
    // Threads are looked at one by one. Each may be found asleep while they hand work to each
    // other, which shows only in the time that they use meanwhile.
    let used = |stat: &&Stat| table::processor_time(stat.pid);
    let are_several = processes.iter().map(|stat| stat.threads).sum::<u32>() > 1;
    let before: Vec<Option<Duration>> =
        processes.iter().filter(|_| are_several).map(used).collect();
    let mut seen = Tally::default();
    for stat in processes {
        let is_native = is_native(stat.pid);
        for thread in threads(stat) {
            match blocked_on(stat, thread, device.into(), is_native) {
                Blocked::Terminal(_) if stat.state == b'T' => {}
                Blocked::Hidden if stat.is_running() => seen.add(stat.pid, thread, Blocked::No),
                blocked => seen.add(stat.pid, thread, blocked),
            }
        }
    }
    let has_run = |(stat, before): &(&&Stat, _)| used(stat) != *before;
    seen.running.extend(processes.iter().zip(before).filter(has_run).map(|(stat, _)| stat.pid));
    seen
}

/// The processes that are no older than `leader` and have the terminal open without belonging to
/// it, such as the password dialog that an agent starts for its client.
fn outsiders_since(leader: &Stat, device: u32) -> Vec<Stat> {
    /// The process that was last found reading each terminal from outside. Searching all processes
    /// again can take longer than such a dialog sleeps at a time, so that it is never seen at rest.
    static READERS: Mutex<BTreeMap<u32, u32>> = Mutex::new(BTreeMap::new());
    let is_outsider = |stat: &Stat| {
        stat.started >= leader.started
            && stat.tty != device
            && descriptor_for(stat.pid, device).is_some()
    };
    let known = READERS.lock().get(&device).copied();
    if let Some(reader) = known.and_then(Stat::of).filter(is_outsider) {
        let Tally { waiter, running, .. } = tally(&[&reader], device);
        if waiter.is_some() || !running.is_empty() {
            return vec![reader];
        }
    }
    let all: Vec<_> = table::numbered("/proc").filter_map(Stat::of).filter(is_outsider).collect();
    let reader = tally(&Vec::from_iter(&all), device).waiter.map(|it| it.pid);
    match reader {
        Some(reader) => READERS.lock().insert(device, reader),
        None => READERS.lock().remove(&device),
    };
    all
}

/// A way to open the `device` that `pid` has open, whose file may be in another mount namespace.
fn descriptor_for(pid: u32, device: u32) -> Option<PathBuf> {
    let folder = format!("/proc/{pid}/fd");
    let files = table::numbered(&folder).take(MAX_DESCRIPTORS);
    let mut files = files.map(|descriptor| PathBuf::from(format!("{folder}/{descriptor}")));
    files.find(|file| file.metadata().is_ok_and(|file| file.rdev() == u64::from(device)))
}

fn wakeups(pid: u32, thread: u32) -> u64 {
    let status = table::read(&format!("/proc/{pid}/task/{thread}/status")).unwrap_or_default();
    let counts = status.lines().rev().filter_map(|line| line.split_once("ctxt_switches:"));
    counts.take(2).filter_map(|(_, count)| count.trim().parse::<u64>().ok()).sum()
}
