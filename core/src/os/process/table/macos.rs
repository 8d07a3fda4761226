//! Reads macOS's process table. It shows only this user's processes.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::time::{Duration, Instant, UNIX_EPOCH};

use super::Stat;

/// Bounds the cost of one look at a large build.
const MAX_PROCESSES: usize = 512;

impl Stat {
    pub fn read(pid: u32) -> io::Result<Self> {
        let libc::proc_taskallinfo { pbsd: process, ptinfo: task } = entry(pid)?;
        let name = process.pbi_comm.iter().map(|byte| *byte as u8).take_while(|byte| *byte != 0);
        Ok(Self {
            pid,
            name: String::from_utf8_lossy(&Vec::from_iter(name)).into_owned(),
            state: match process.pbi_status {
                libc::SSTOP => b'T',
                _ if task.pti_numrunning > 0 => b'R',
                _ => b'S',
            },
            parent: process.pbi_ppid,
            group: process.pbi_pgid,
            session: 0,
            tty: process.e_tdev,
            foreground_group: Some(process.e_tpgid).filter(|group| *group > 0),
            threads: task.pti_threadnum.cast_unsigned(),
            processor_time: ticks(task.pti_total_user + task.pti_total_system),
            started: process.pbi_start_tvsec * 1_000_000 + process.pbi_start_tvusec,
            image: BuildHasherDefault::<DefaultHasher>::new().hash_one(command_line(pid)),
        })
    }

    pub fn start_time(&self) -> Option<Instant> {
        let age = (UNIX_EPOCH + Duration::from_micros(self.started)).elapsed().ok()?;
        Instant::now().checked_sub(age)
    }
}

/// Fails for a process that has ended, even if nobody has reaped it.
fn entry(pid: u32) -> io::Result<libc::proc_taskallinfo> {
    // SAFETY: the structure is valid when all zero, and the call writes no more than its size.
    unsafe {
        let mut entry: libc::proc_taskallinfo = std::mem::zeroed();
        let (buffer, size) = ((&raw mut entry).cast(), size_of_val(&entry) as i32);
        match libc::proc_pidinfo(pid.cast_signed(), libc::PROC_PIDTASKALLINFO, 0, buffer, size) {
            filled if filled == size => Ok(entry),
            _ => Err(io::Error::last_os_error()),
        }
    }
}

/// The kernel counts at 24 MHz on Apple's processors, and in nanoseconds on Intel's.
fn ticks(count: u64) -> Duration {
    Duration::from_nanos(if cfg!(target_arch = "aarch64") { count * 125 / 3 } else { count })
}

/// Exactly how long the process `pid` has run.
pub fn processor_time(pid: u32) -> Option<Duration> {
    entry(pid).ok().map(|it| ticks(it.ptinfo.pti_total_user + it.ptinfo.pti_total_system))
}

/// The words that `pid` was started with, each ended by a NUL.
pub fn command_line(pid: u32) -> String {
    let mut name = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid.cast_signed()];
    let mut ask = |buffer: *mut u8, mut size: usize| {
        let nothing = std::ptr::null_mut();
        // SAFETY: the buffer is null, which asks for the size, or has the size given.
        let failed =
            unsafe { libc::sysctl(name.as_mut_ptr(), 3, buffer.cast(), &mut size, nothing, 0) };
        if failed == 0 { size } else { 0 }
    };
    let mut bytes = vec![0; ask(std::ptr::null_mut(), 0)];
    let size = ask(bytes.as_mut_ptr(), bytes.len()).min(bytes.len());
    // It holds the number of words, the executable's path, padding, the words and the environment.
    let Some((count, rest)) = bytes[..size].split_first_chunk() else { return String::new() };
    let words = rest.split(|byte| *byte == 0).skip(1).skip_while(|word| word.is_empty());
    let words = words.take(u32::from_ne_bytes(*count) as usize);
    words.map(|word| format!("{}\0", String::from_utf8_lossy(word))).collect()
}

pub fn has_children(parent: &Stat) -> bool {
    let mut child = 0_u32;
    // SAFETY: the call writes no more than the size of `child`.
    unsafe { libc::proc_listchildpids(parent.pid.cast_signed(), (&raw mut child).cast(), 4) };
    child != 0
}

pub fn all() -> io::Result<impl Iterator<Item = Stat>> {
    /// More processes than macOS allows.
    const MOST: usize = 1 << 15;
    let mut pids = vec![0_u32; MOST];
    // SAFETY: the call writes no more than the buffer's size.
    let count = unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), (MOST * 4) as i32) };
    pids.truncate(usize::try_from(count).map_err(|_| io::Error::last_os_error())?);
    Ok(pids.into_iter().filter_map(Stat::of))
}

/// The live members of `group`, oldest first.
pub fn in_group(_root: u32, group: u32) -> Vec<Stat> {
    let mut pids = [0_u32; MAX_PROCESSES];
    let (buffer, size) = (pids.as_mut_ptr().cast(), size_of_val(&pids) as i32);
    // SAFETY: the call writes no more than the buffer's size.
    unsafe { libc::proc_listpgrppids(group.cast_signed(), buffer, size) };
    let mut members: Vec<_> =
        pids.into_iter().filter(|pid| *pid > 0).filter_map(Stat::of).collect();
    members.sort_by_key(|stat| stat.started);
    members
}
