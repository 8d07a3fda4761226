//! Finds processes where Linux lists none, because `/proc` is hidden. Ids are handed out in order,
//! and the kernel answers some questions about any id.

use super::table::processor_time;

/// A program starts its threads among the first this many ids after its own.
const NEAR: u32 = 256;

/// Whether a process in the process `group` has more than one thread.
pub fn has_threads(group: u32) -> bool {
    // SAFETY: the call takes and gives only numbers.
    let is_member = |id: u32| unsafe { libc::getpgid(id.cast_signed()) } == group.cast_signed();
    (group..group + NEAR).any(|id| is_member(id) && processor_time(id).is_none())
}

/// The live processes in the Unix session or process group of `leader`.
#[cfg(target_os = "linux")]
pub fn followers(leader: u32) -> std::io::Result<Vec<u32>> {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};
    use rustix::process::{PidfdFlags, pidfd_open};

    /// The highest id that Linux can hand out.
    const HIGHEST: u32 = 1 << 22;
    // SAFETY: these calls take and give only numbers.
    let follows = |id: &u32| unsafe {
        libc::getsid(id.cast_signed()) == leader.cast_signed()
            || libc::getpgid(id.cast_signed()) == leader.cast_signed()
    };
    // SAFETY: as above. glibc has a function for this only since 2.30.
    let own_id = || unsafe { libc::syscall(libc::SYS_gettid) } as u32;
    let newest = std::thread::Builder::new().spawn(own_id)?.join().unwrap_or(HIGHEST);
    // A thread has no such descriptor, and that of a process which has ended is readable.
    let lives = |id: &u32| {
        let process = super::pid_of(*id).and_then(|id| pidfd_open(id, PidfdFlags::empty()).ok());
        let no_wait = Some(&Timespec { tv_sec: 0, tv_nsec: 0 });
        process.is_some_and(|it| poll(&mut [PollFd::new(&it, PollFlags::IN)], no_wait) == Ok(0))
    };
    let ids = if newest > leader { leader..newest } else { 2..HIGHEST };
    Ok(ids.filter(follows).filter(lives).collect())
}
