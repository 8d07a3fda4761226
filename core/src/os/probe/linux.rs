//! Looks at a terminal's foreground processes through `/proc`.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::syscall::{Blocked, blocked_on, is_native};
use super::{Activity, Effort, KernelView, Program, Wait};
use crate::backend::Process;
use crate::os::process::table::{self, Stat};
use crate::os::tty::Tty;
use crate::profile::{is_interpreter, is_relay};
use crate::shell::ShellKind;

/// Bounds the cost of one look at a large build.
const MAX_PROCESSES: usize = 512;
/// A terminal is among the first files that a process opens.
const MAX_DESCRIPTORS: usize = 64;
/// How many terminals within terminals are followed.
const MAX_DEPTH: usize = 4;

/// Looks at the foreground of the terminal that `process` runs in.
pub fn probe(process: &Process, full_screen: bool) -> KernelView {
    look(process.pid, &process.tty, full_screen, MAX_DEPTH).unwrap_or_default()
}

fn look(root: u32, device: &Path, full_screen: bool, depth: usize) -> Option<KernelView> {
    let tty = Tty::open(device)?;
    // This must be asked first. If the input is gone and a thread is found blocked afterwards, that
    // thread has read the input and come back for more.
    let has_input = tty.has_input();
    let root = Stat::of(root)?;
    if rustix::fs::fstat(&tty.0).ok()?.st_rdev != u64::from(root.tty) {
        return None;
    }
    let (group, device) = (root.foreground_group?, root.tty);
    let (here, elsewhere) = descendants(root);
    let foreground: Vec<_> =
        here.iter().filter(|stat| stat.group == group && !stat.is_dead()).collect();

    let modes = tty.modes();
    let mut seen = Threads::of(&foreground, device);
    let outsiders;
    if seen.waiter.is_none() && seen.running.is_empty() {
        // No foreground thread is seen to wait or to run. The reader may be a process that we may
        // not inspect, or one outside the foreground. Either shows in the terminal itself: as a
        // blocked read, or as line mode turned off.
        let has_reader = has_blocked_reader(&tty);
        if seen.hidden && has_reader {
            let reader =
                |stat: &Stat| Wait { sole: stat.threads == 1, reading: true, ..<_>::default() };
            seen.waiter = foreground.last().map(|stat| (*stat, stat.pid, reader(stat)));
        } else if has_reader || modes.is_some_and(|modes| !modes.canonical) {
            outsiders =
                foreground.first().map(|it| outsiders_since(it, device)).unwrap_or_default();
            let outside = Threads::of(&outsiders.iter().collect::<Vec<_>>(), device);
            // An outside reader that is handling a key, or waits for a processor, counts as
            // working.
            if outside.waiter.is_none() {
                seen.running = outside.running;
            }
            seen.waiter = outside.waiter;
        }
    }
    let Threads { waiter, running, hidden } = seen;
    let activity = match waiter {
        Some((stat, _, wait)) if !has_input && (wait.sole || !running.contains(&stat.pid)) => {
            Activity::Waiting(Wait { has_busy_company: !running.is_empty(), ..wait })
        }
        Some(_) => Activity::Working,
        None if !running.is_empty() || foreground.is_empty() => Activity::Working,
        None if hidden && !has_input => Activity::Unknown,
        None => Activity::Elsewhere,
    };
    let leader = if hidden { foreground.last() } else { foreground.first() };
    let stat = waiter.map(|(stat, ..)| stat).or(leader.copied());
    let program = stat.map(describe);
    let reads_itself = waiter.is_some_and(|(.., wait)| wait.sole && wait.reading);
    let is_named_relay =
        program.iter().flat_map(|it| it.names.iter().take(2)).any(|name| is_relay(name));
    let mut kernel = KernelView {
        activity,
        program,
        modes,
        relayed: is_named_relay && !reads_itself,
        wakeups: waiter.map_or(0, |(stat, thread, _)| wakeups(stat.pid, thread)),
        effort: Effort {
            has_input,
            is_running: !running.is_empty(),
            processor_time: foreground.iter().map(|stat| stat.processor_time()).sum(),
            started: stat.and_then(Stat::start_time),
            threads: stat.map_or(0, |stat| stat.threads),
        },
    };
    if kernel.activity == Activity::Elsewhere
        && kernel.relayed
        && modes.is_some_and(|it| it.is_raw())
    {
        // A multiplexer's client hands the terminal to its server, which does the reading.
        kernel.activity = Activity::Unknown;
    }

    // `script` and `sudo` pass the terminal on to one of their own. So does an editor with a shell
    // in a window, but that is a full-screen program in its own right.
    let inner = elsewhere
        .iter()
        .find(|child| child.tty != 0 && foreground.iter().any(|stat| stat.pid == child.parent));
    let passes_on =
        matches!(activity, Activity::Waiting(Wait { sole: false, .. }) | Activity::Unknown);
    // A shell is never followed inwards: a terminal below it belongs to a worker of its prompt's
    // theme.
    let mut names = kernel.program.iter().flat_map(|program| &program.names);
    let is_shell = names.any(|name| ShellKind::named(name).is_some());
    if is_shell {
        return Some(kernel);
    } else if let Some(inner) = inner.filter(|_| passes_on && !full_screen && depth > 0) {
        match descriptor_for(inner.pid, inner.tty)
            .and_then(|device| look(inner.pid, &device, full_screen, depth - 1))
        {
            Some(inner) => {
                return Some(KernelView { wakeups: kernel.wakeups + inner.wakeups, ..inner });
            }
            None => kernel.relayed = true,
        }
    } else if !full_screen && waiter.is_some_and(|(.., wait)| wait.hosts_a_terminal) {
        // The program that it hosts is starting, ending, or out of sight.
        kernel.activity = Activity::Unknown;
    }
    Some(kernel)
}

/// What the threads of some processes are doing.
#[derive(Default)]
struct Threads<'a> {
    /// The process and thread that waits for the terminal, and how.
    waiter: Option<(&'a Stat, u32, Wait)>,
    /// The processes that have a thread on the processor.
    running: Vec<u32>,
    /// There is a thread that we may not inspect.
    hidden: bool,
}

impl<'a> Threads<'a> {
    fn of(processes: &[&'a Stat], device: u32) -> Self {
        let mut seen = Self::default();
        for stat in processes {
            let is_native = is_native(stat.pid);
            for thread in threads(stat) {
                let blocked = match is_native {
                    true => blocked_on(stat.pid, thread, device.into(), stat.tty == device),
                    false => Blocked::Hidden,
                };
                match blocked {
                    Blocked::Terminal(wait)
                        if stat.state != b'T'
                            && seen.waiter.is_none_or(|(.., best)| wait.sole || !best.sole) =>
                    {
                        seen.waiter = Some((stat, thread, wait));
                    }
                    Blocked::No => seen.running.push(stat.pid),
                    Blocked::Hidden => {
                        seen.hidden = true;
                        seen.running.extend(matches!(stat.state, b'R' | b'D').then_some(stat.pid));
                    }
                    _ => {}
                }
            }
        }
        seen
    }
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
        let Threads { waiter, running, .. } = Threads::of(&[&reader], device);
        if waiter.is_some() || !running.is_empty() {
            return vec![reader];
        }
    }
    let all: Vec<_> = table::numbered("/proc").filter_map(Stat::of).filter(is_outsider).collect();
    let reader = Threads::of(&Vec::from_iter(&all), device).waiter.map(|(stat, ..)| stat.pid);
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

/// `root` and those of its descendants that share its terminal, parents first; and their children
/// that do not.
fn descendants(root: Stat) -> (Vec<Stat>, Vec<Stat>) {
    let (tty, mut here, mut elsewhere) = (root.tty, vec![root], Vec::new());
    let mut next = 0;
    while next < here.len().min(MAX_PROCESSES) {
        for child in children(&here[next]) {
            if child.tty == tty { here.push(child) } else { elsewhere.push(child) }
        }
        next += 1;
    }
    (here, elsewhere)
}

fn children(parent: &Stat) -> Vec<Stat> {
    let mut listed = String::new();
    for thread in threads(parent) {
        match table::read(&format!("/proc/{}/task/{thread}/children", parent.pid)) {
            Ok(pids) => listed += &pids,
            // Some kernels are built without that file.
            Err(_) if thread == parent.pid => {
                let all = table::numbered("/proc").filter_map(Stat::of);
                return all.filter(|stat| stat.parent == parent.pid).collect();
            }
            Err(_) => {}
        }
    }
    listed.split_whitespace().filter_map(|pid| Stat::of(pid.parse().ok()?)).collect()
}

fn threads(stat: &Stat) -> Vec<u32> {
    if stat.threads <= 1 {
        return vec![stat.pid];
    }
    table::numbered(&format!("/proc/{}/task", stat.pid)).collect()
}

fn describe(stat: &Stat) -> Program {
    let command = table::read(&format!("/proc/{}/cmdline", stat.pid)).unwrap_or_default();
    let words = command.split('\0').take(2).enumerate();
    let files = words.filter(|(index, word)| *index == 0 || !word.starts_with('-'));
    let files = files.filter_map(|(_, word)| word.trim_start_matches('-').rsplit('/').next());
    let mut names = vec![stat.name.replace(char::is_control, "?")];
    let mut files = files.filter(|name| !name.is_empty()).map(str::to_owned);
    names.extend(files.next());
    if names.iter().any(|name| is_interpreter(name)) {
        names.extend(files.next());
    }
    // A shell may go by any name, such as `sh`.
    let executable = std::fs::read_link(format!("/proc/{}/exe", stat.pid));
    let shell = executable.ok().and_then(|file| ShellKind::by_name(&file));
    names.extend(shell.map(|shell| shell.name().to_owned()));
    let arguments = command.split_terminator('\0').skip(1).take(8).map(str::to_owned).collect();
    Program { pid: stat.pid, image: stat.stack, names, arguments }
}

fn wakeups(pid: u32, thread: u32) -> u64 {
    let status = table::read(&format!("/proc/{pid}/task/{thread}/status")).unwrap_or_default();
    let counts = status.lines().rev().filter_map(|line| line.split_once("ctxt_switches:"));
    counts.take(2).filter_map(|(_, count)| count.trim().parse::<u64>().ok()).sum()
}

/// Whether some process is blocked in a read of `tty`. A read of zero bytes fails at once in that
/// case, and this test needs no right to inspect the process.
fn has_blocked_reader(tty: &Tty) -> bool {
    // Two such tests at once would each take the other for a blocked reader.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    rustix::io::read(&tty.0, &mut [0_u8; 0]) == Err(rustix::io::Errno::AGAIN)
}
