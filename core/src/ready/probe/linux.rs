use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use super::syscall::{Blocked, blocked_on};
use super::{Activity, Program, Sight, Wait, is_relay};
use crate::backend::Process;
use crate::process::table::{self, Stat};
use crate::ready::tty::Tty;

/// Bounds the cost of one look at a large build.
const MAX_PROCESSES: usize = 512;
/// How many terminals within terminals are followed.
const MAX_DEPTH: usize = 4;

/// Looks at the foreground of the terminal that `process` runs in.
pub fn probe(process: &Process, full_screen: bool) -> Sight {
    look(process.pid, &process.tty, full_screen, MAX_DEPTH).unwrap_or_default()
}

fn look(root: u32, device: &Path, full_screen: bool, depth: usize) -> Option<Sight> {
    let tty = Tty::open(device)?;
    // Asked first: a thread seen blocked after its input was gone has taken it and come back.
    let has_input = tty.has_input();
    let root = Stat::of(root)?;
    if rustix::fs::fstat(&tty.0).ok()?.st_rdev != u64::from(root.tty) {
        return None;
    }
    let (group, device) = (root.foreground_group?, root.tty);
    let (here, elsewhere) = descendants(root);
    let foreground: Vec<_> =
        here.iter().filter(|stat| stat.group == group && !stat.is_dead()).collect();

    let (mut waiter, mut running, mut hidden) = (None::<(&Stat, u32, Wait)>, false, false);
    for stat in &foreground {
        for thread in threads(stat) {
            match blocked_on(stat.pid, thread, device.into()) {
                Blocked::Terminal(wait)
                    if stat.state != b'T'
                        && waiter.is_none_or(|(.., best)| wait.sole || !best.sole) =>
                {
                    waiter = Some((stat, thread, wait));
                }
                Blocked::No => running = true,
                Blocked::Hidden => {
                    hidden = true;
                    running |= matches!(stat.state, b'R' | b'D');
                }
                _ => {}
            }
        }
    }
    if waiter.is_none() && hidden && has_blocked_reader(&tty) {
        let reader =
            |stat: &&Stat| Wait { sole: stat.threads == 1, reading: true, ..Wait::default() };
        waiter = foreground.last().map(|stat| (*stat, stat.pid, reader(stat)));
    }
    let activity = match waiter {
        Some((.., wait)) if !has_input && (wait.sole || !running) => Activity::Waiting(wait),
        Some(_) => Activity::Working,
        None if running || foreground.is_empty() => Activity::Working,
        None if hidden && !has_input => Activity::Unknown,
        None => Activity::Elsewhere,
    };
    let leader = if hidden { foreground.last() } else { foreground.first() };
    let stat = waiter.map(|(stat, ..)| stat).or(leader.copied());
    let program = stat.map(describe);
    let modes = tty.modes();
    let reads_itself = waiter.is_some_and(|(.., wait)| wait.sole && wait.reading);
    let is_named_relay =
        program.iter().flat_map(|it| it.names.iter().take(2)).any(|name| is_relay(name));
    let mut sight = Sight {
        activity,
        program,
        modes,
        relayed: is_named_relay && !reads_itself,
        wakeups: waiter.map_or(0, |(stat, thread, _)| wakeups(stat.pid, thread)),
    };
    if sight.activity == Activity::Elsewhere && sight.relayed && modes.is_some_and(|it| it.is_raw())
    {
        // A multiplexer's client hands the terminal to its server, which does the reading.
        sight.activity = Activity::Unknown;
    }

    // `script` and `sudo` pass the terminal on to one of their own. So does an editor with a shell
    // in a window, but that is a full-screen program in its own right.
    let inner = elsewhere
        .iter()
        .find(|child| child.tty != 0 && foreground.iter().any(|stat| stat.pid == child.parent));
    let passes_on =
        matches!(activity, Activity::Waiting(Wait { sole: false, .. }) | Activity::Unknown);
    if let Some(inner) = inner.filter(|_| passes_on && !full_screen && depth > 0) {
        match terminal_of(inner).and_then(|device| look(inner.pid, &device, full_screen, depth - 1))
        {
            Some(inner) => return Some(Sight { wakeups: sight.wakeups + inner.wakeups, ..inner }),
            None => sight.relayed = true,
        }
    } else if !full_screen && waiter.is_some_and(|(.., wait)| wait.hosts_a_terminal) {
        // The program that it hosts is starting, ending, or out of sight.
        sight.activity = Activity::Unknown;
    }
    Some(sight)
}

/// A way to open the terminal of `process`, whose device file may be in another mount namespace.
fn terminal_of(process: &Stat) -> Option<PathBuf> {
    let folder = format!("/proc/{}/fd", process.pid);
    let mut files =
        table::numbered(&folder).map(|descriptor| PathBuf::from(format!("{folder}/{descriptor}")));
    files.find(|file| file.metadata().is_ok_and(|file| file.rdev() == u64::from(process.tty)))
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
    // Only an interpreter's argument is a program: `less python` is no Python.
    let interpreters = ["python", "ruby", "node", "perl"];
    if names.iter().any(|name| interpreters.contains(&crate::patterns::unversioned(name))) {
        names.extend(files.next());
    }
    let arguments = command.split_terminator('\0').skip(1).take(8).map(str::to_owned).collect();
    Program { pid: stat.pid, names, arguments }
}

fn wakeups(pid: u32, thread: u32) -> u64 {
    let status = table::read(&format!("/proc/{pid}/task/{thread}/status")).unwrap_or_default();
    let counts = status.lines().rev().filter_map(|line| line.split_once("ctxt_switches:"));
    counts.take(2).filter_map(|(_, count)| count.trim().parse::<u64>().ok()).sum()
}

/// A read of nothing fails at once while someone else is blocked in a read, and needs no right to
/// inspect that someone.
fn has_blocked_reader(tty: &Tty) -> bool {
    // Two such reads at once would take each other for that someone.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    rustix::io::read(&tty.0, &mut [0_u8; 0]) == Err(rustix::io::Errno::AGAIN)
}
