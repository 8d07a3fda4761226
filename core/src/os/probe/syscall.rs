//! Whether a thread's system call waits for a terminal, by the descriptors that the call names.

use std::fs::File;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::LazyLock;

use super::call::{Awaits, SystemCall};
use super::channel::{self, Files};
use super::tally::Blocked;
use super::{Sources, Wait};
use crate::os::process::table::{self, Stat};

/// `/dev/tty`, which is each process's own terminal.
pub const OWN_TERMINAL: u64 = 5 << 8;
/// `/dev/ptmx`, which the far end of every pseudo-terminal is.
const TERMINAL_MASTER: u64 = 5 << 8 | 2;
/// The major number of `/dev/null`, `/dev/urandom` and the like.
pub const MEMORY_DEVICES: u32 = 1;
/// A thread that watches more descriptors than this is a server, and is not examined.
const MAX_WATCHED: usize = 256;

/// Whether `pid` runs a program of our own word size and machine. Others number their system calls
/// differently.
pub fn is_native(pid: u32) -> bool {
    static OURS: LazyLock<Option<[u8; 3]>> = LazyLock::new(|| class_and_machine("self"));
    class_and_machine(&pid.to_string()).zip(*OURS).is_none_or(|(its, ours)| its == ours)
}

fn class_and_machine(process: &str) -> Option<[u8; 3]> {
    let mut header = [0; 20];
    File::open(format!("/proc/{process}/exe")).ok()?.read_exact_at(&mut header, 0).ok()?;
    Some([header[4], header[18], header[19]])
}

/// What a `thread` of the process `stat` does about `device`.
pub fn blocked_on(stat: &Stat, thread: u32, device: u64, is_native: bool) -> Blocked {
    let pid = stat.pid;
    // `/dev/tty` stands for the device only in a process that is attached to it.
    let is_ours = |it: &u64| *it == device || u64::from(stat.tty) == device && *it == OWN_TERMINAL;
    let read = |file| table::read(&format!("/proc/{pid}/task/{thread}/{file}")).ok();
    let Some(line) = (is_native && Sources::here().system_calls).then(|| read("syscall")).flatten()
    else {
        let is_running = || Stat::of(thread).is_none_or(|it| it.is_running());
        return match read("wchan").unwrap_or_default().as_str() {
            "" | "0" if is_running() => Blocked::No,
            name => channel::blocked_on(name, None, thread == pid, || files(pid, is_ours)),
        };
    };
    let Some(call) = SystemCall::parse(&line) else { return Blocked::No };
    let [first, second, third, ..] = call.arguments;
    let watched = match call.awaits {
        Awaits::Read => Some(vec![first]),
        Awaits::Select => selected(pid, first, second),
        Awaits::Poll => polled(pid, first, second),
        Awaits::Epoll => epolled(pid, first),
        Awaits::Unknown => None,
        Awaits::Kin | Awaits::Other => return Blocked::Elsewhere,
    };
    let Some(watched) = watched else { return Blocked::Hidden };
    let device_of = |descriptor: &u64| {
        let file = std::fs::metadata(format!("/proc/{pid}/fd/{descriptor}")).ok()?;
        (file.mode() & libc::S_IFMT == libc::S_IFCHR).then(|| file.rdev())
    };
    let devices: Vec<_> = watched.iter().take(MAX_WATCHED).filter_map(device_of).collect();
    if !devices.iter().any(is_ours) {
        return Blocked::Elsewhere;
    }
    Blocked::Terminal(Wait {
        sole: watched.len() == 1 && thread == pid,
        timed: call.is_timed,
        reading: call.awaits == Awaits::Read,
        hosts_a_terminal: devices.contains(&TERMINAL_MASTER),
        read_size: (call.number == libc::SYS_read).then_some(third),
        has_busy_company: false,
    })
}

/// Whether the process `stat` has asked for SIGIO when `device` has input, so that no thread needs
/// to watch it.
pub fn awaits_input_signal(stat: &Stat, device: u32) -> bool {
    let is_async = |descriptor: u64| {
        let facts = table::read(&format!("/proc/{}/fdinfo/{descriptor}", stat.pid)).ok()?;
        let flags = facts.lines().find_map(|line| line.strip_prefix("flags:"))?;
        Some(libc::c_int::from_str_radix(flags.trim(), 8).ok()? & libc::O_ASYNC != 0)
    };
    let open = files(stat.pid, |it| [device.into(), OWN_TERMINAL].contains(it)).open;
    // Emacs keeps that signal on while it does nothing but wait for a child or its output.
    let channel = table::read(&format!("/proc/{}/wchan", stat.pid)).unwrap_or_default();
    stat.state != b'T'
        && !["pipe_read", "do_wait"].iter().any(|name| channel.contains(name))
        && open.into_iter().any(|(descriptor, kind)| {
            kind == channel::File::Terminal && is_async(descriptor) == Some(true)
        })
}

/// The descriptors of `pid` that can make it wait.
fn files(pid: u32, is_ours: impl Fn(&u64) -> bool) -> Files {
    let mut files = Files::default();
    for descriptor in table::numbered(&format!("/proc/{pid}/fd")).take(MAX_WATCHED).map(u64::from) {
        let Ok(file) = std::fs::metadata(format!("/proc/{pid}/fd/{descriptor}")) else { continue };
        let kind = match file.mode() & libc::S_IFMT {
            libc::S_IFREG | libc::S_IFDIR => continue,
            libc::S_IFCHR if libc::major(file.rdev()) == MEMORY_DEVICES => continue,
            libc::S_IFCHR if is_ours(&file.rdev()) => channel::File::Terminal,
            libc::S_IFCHR if file.rdev() == TERMINAL_MASTER => channel::File::Master,
            libc::S_IFIFO => channel::File::Pipe,
            _ => {
                files.epolled.extend(epolled(pid, descriptor).unwrap_or_default());
                channel::File::Other
            }
        };
        files.open.push((descriptor, kind));
    }
    files
}

fn memory(pid: u32, address: u64, length: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; if address == 0 { 0 } else { length as usize }];
    File::open(format!("/proc/{pid}/mem")).ok()?.read_exact_at(&mut bytes, address).ok()?;
    Some(bytes)
}

/// The descriptors in the read set of a `select`.
fn selected(pid: u32, count: u64, set: u64) -> Option<Vec<u64>> {
    let count = u64::from(count as u32).min(1024);
    let words = memory(pid, set, count.div_ceil(64) * 8)?;
    let word = |index: u64| {
        words.as_chunks().0.get(index as usize).map_or(0, |it| u64::from_ne_bytes(*it))
    };
    Some(
        (0..count)
            .filter(|descriptor| word(descriptor / 64) >> (descriptor % 64) & 1 == 1)
            .collect(),
    )
}

/// The descriptors that a `poll` wants to read.
fn polled(pid: u32, list: u64, count: u64) -> Option<Vec<u64>> {
    let entries = memory(pid, list, count.min(MAX_WATCHED as u64) * 8)?;
    let wanted = entries.as_chunks().0.iter().filter_map(|&[a, b, c, d, e, f, _, _]| {
        let readable = i16::from_ne_bytes([e, f]) & (libc::POLLIN | libc::POLLRDNORM) != 0;
        u64::try_from(i32::from_ne_bytes([a, b, c, d])).ok().filter(|_| readable)
    });
    Some(wanted.collect())
}

/// The descriptors that an epoll instance wants to read.
pub fn epolled(pid: u32, instance: u64) -> Option<Vec<u64>> {
    let listing = table::read(&format!("/proc/{pid}/fdinfo/{instance}")).ok()?;
    let wanted = listing.lines().filter_map(|line| {
        let mut words = line.strip_prefix("tfd:")?.split_whitespace();
        let (descriptor, events) = (words.next()?.parse().ok()?, words.nth(1)?);
        (u32::from_str_radix(events, 16).ok()? & libc::EPOLLIN as u32 != 0).then_some(descriptor)
    });
    Some(wanted.collect())
}
