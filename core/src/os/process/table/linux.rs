//! Reads Linux's process table, with as few system calls as the probe's pace needs.

use std::io;
use std::time::{Duration, Instant};

use super::{Stat, read};

/// Bounds the cost of one look at a large build.
const MAX_PROCESSES: usize = 512;

fn tick() -> Duration {
    Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32
}

impl Stat {
    pub fn read(pid: u32) -> io::Result<Self> {
        Self::parse(&read(&format!("/proc/{pid}/stat"))?).ok_or(io::ErrorKind::InvalidData.into())
    }

    fn parse(text: &str) -> Option<Self> {
        let (pid, rest) = text.split_once(" (")?;
        let (name, rest) = rest.rsplit_once(") ")?;
        let fields: Vec<_> = rest.split(' ').take(26).collect();
        let number = |index: usize| fields.get(index)?.parse::<u32>().ok();
        Some(Self {
            pid: pid.parse().ok()?,
            name: name.to_owned(),
            state: *fields.first()?.as_bytes().first()?,
            parent: number(1)?,
            group: number(2)?,
            session: number(3)?,
            tty: number(4)?,
            foreground_group: number(5).filter(|group| *group > 0),
            threads: number(17)?,
            processor_time: (11..15).filter_map(number).map(|ticks| tick() * ticks).sum(),
            started: fields.get(19)?.parse().ok()?,
            // This is where its stack starts.
            image: fields.get(25).and_then(|field| field.parse().ok()).unwrap_or(0),
        })
    }

    /// When it was started, or up to a hundredth of a second later.
    pub fn start_time(&self) -> Option<Instant> {
        let now = rustix::time::clock_gettime(rustix::time::ClockId::Boottime);
        let started = tick().mul_f64(self.started as f64 + 1.0);
        Instant::now().checked_sub(Duration::try_from(now).ok()?.saturating_sub(started))
    }
}

/// Exactly how long the process `pid` has run. This needs no `/proc`, and fails for a thread's id.
pub fn processor_time(pid: u32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec::default());
    // SAFETY: each call only writes to the value that it is given.
    let is_known = unsafe {
        pid > 0
            && libc::clock_getcpuclockid(pid.cast_signed(), &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_known.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// The words that `pid` was started with, each ended by a NUL.
pub fn command_line(pid: u32) -> String {
    read(&format!("/proc/{pid}/cmdline")).unwrap_or_default()
}

pub fn all() -> io::Result<impl Iterator<Item = Stat>> {
    Ok(try_numbered("/proc")?.filter_map(Stat::of))
}

/// The live members of `group` among `root` and its descendants, parents first.
pub fn in_group(root: u32, group: u32) -> Vec<Stat> {
    let mut all = Stat::of(root).map(|root| descendants(root).0).unwrap_or_default();
    all.retain(|stat| stat.group == group && !stat.is_dead());
    all
}

/// `root` and those of its descendants that share its terminal, parents first; and their children
/// that do not.
pub fn descendants(root: Stat) -> (Vec<Stat>, Vec<Stat>) {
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

pub fn has_children(parent: &Stat) -> bool {
    !children(parent).is_empty()
}

pub fn children(parent: &Stat) -> Vec<Stat> {
    let mut listed = String::new();
    for thread in threads(parent) {
        match read(&format!("/proc/{}/task/{thread}/children", parent.pid)) {
            Ok(pids) => listed += &pids,
            // Some kernels are built without that file.
            Err(_) if thread == parent.pid => {
                let all = numbered("/proc").filter_map(Stat::of);
                return all.filter(|stat| stat.parent == parent.pid).collect();
            }
            Err(_) => {}
        }
    }
    listed.split_whitespace().filter_map(|pid| Stat::of(pid.parse().ok()?)).collect()
}

pub fn threads(stat: &Stat) -> Vec<u32> {
    if stat.threads <= 1 {
        return vec![stat.pid];
    }
    numbered(&format!("/proc/{}/task", stat.pid)).collect()
}

/// What the descriptors of `pid` lead to, such as `/dev/null` or `pipe:[7]`.
pub fn open_files(pid: u32) -> io::Result<impl Iterator<Item = std::path::PathBuf>> {
    let entries = std::fs::read_dir(format!("/proc/{pid}/fd"))?.flatten();
    Ok(entries.filter_map(|entry| entry.path().read_link().ok()))
}

/// The entries of `folder` whose names are numbers: processes, threads or descriptors.
pub fn numbered(folder: &str) -> impl Iterator<Item = u32> + use<> {
    try_numbered(folder).into_iter().flatten()
}

pub fn try_numbered(folder: &str) -> io::Result<impl Iterator<Item = u32> + use<>> {
    let entries = std::fs::read_dir(folder)?.flatten();
    Ok(entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()))
}
