//! Reads Linux's process table, with as few system calls as the probe's pace needs.

use std::fs::File;
use std::io::{self, Read};

/// The fields of a process's or thread's `stat` file that we use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stat {
    pub pid: u32,
    pub name: String,
    pub state: u8,
    pub parent: u32,
    pub group: u32,
    pub session: u32,
    pub tty: u32,
    pub foreground_group: Option<u32>,
    pub threads: u32,
    /// The clock ticks for which it, and the children that it has reaped, have run.
    pub ticks: u64,
    pub started: u64,
    /// Where its stack starts, which `exec` changes. Zero if we may not know.
    pub stack: u64,
}

impl Stat {
    pub fn of(pid: u32) -> Option<Self> {
        Self::read(pid).ok()
    }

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
            foreground_group: number(5),
            threads: number(17)?,
            ticks: (11..15).filter_map(number).map(u64::from).sum(),
            started: fields.get(19)?.parse().ok()?,
            stack: fields.get(25).and_then(|field| field.parse().ok()).unwrap_or(0),
        })
    }

    /// When it was started, or up to a hundredth of a second later.
    #[cfg(target_os = "linux")]
    pub fn start_time(&self) -> Option<std::time::Instant> {
        use std::time::{Duration, Instant};

        let now = rustix::time::clock_gettime(rustix::time::ClockId::Boottime);
        let tick = Duration::from_secs(1) / rustix::param::clock_ticks_per_second() as u32;
        let started = tick.mul_f64(self.started as f64 + 1.0);
        Instant::now().checked_sub(Duration::try_from(now).ok()?.saturating_sub(started))
    }

    #[cfg(target_os = "linux")]
    pub fn processor_time(&self) -> std::time::Duration {
        std::time::Duration::from_millis(
            self.ticks * 1000 / rustix::param::clock_ticks_per_second(),
        )
    }

    pub fn is_dead(&self) -> bool {
        matches!(self.state, b'Z' | b'X') && self.threads <= 1
    }
}

/// Reads a small file under `/proc`.
pub fn read(path: &str) -> io::Result<String> {
    let mut bytes = Vec::with_capacity(2048);
    // `take` keeps the standard library from asking for a size, which these files lack.
    File::open(path)?.take(1 << 22).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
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
