//! The system call in which a Linux thread is blocked, as its `syscall` file shows it.

use std::ffi::c_long;

pub struct SystemCall {
    pub number: c_long,
    pub arguments: [u64; 5],
    pub awaits: Awaits,
    /// It has a time limit. This is known only for what awaits descriptors or [`Awaits::Kin`].
    pub is_timed: bool,
}

/// What ends a call, besides a signal and its time limit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaits {
    /// Input from one descriptor, which it reads.
    Read,
    /// Any of several descriptors, which each of these three lists in its own way.
    Select,
    Poll,
    Epoll,
    /// Another thread, or a child's end.
    Kin,
    /// It may be anything, the terminal too.
    Unknown,
    /// Something else, such as a clock or a lock on a file.
    Other,
}

impl SystemCall {
    /// `None` if the `line` of that file says that the thread is in no call.
    pub fn parse(line: &str) -> Option<Self> {
        let mut words = line.split_whitespace();
        let number: c_long = words.next()?.parse().ok().filter(|number| *number >= 0)?;
        let hex = |word: &str| u64::from_str_radix(word.trim_start_matches("0x"), 16).ok();
        let arguments = *Vec::from_iter(words.filter_map(hex)).first_chunk()?;
        let [_, _, third, fourth, fifth] = arguments;
        let has_milliseconds = |timeout: u64| timeout as i32 >= 0;
        let (awaits, is_timed) = match number {
            libc::SYS_read | libc::SYS_readv => (Awaits::Read, false),
            // `cat` moves its input this way when its output is a pipe.
            libc::SYS_splice => (Awaits::Read, false),
            libc::SYS_pselect6 => (Awaits::Select, fifth != 0),
            libc::SYS_ppoll => (Awaits::Poll, third != 0),
            libc::SYS_epoll_pwait => (Awaits::Epoll, has_milliseconds(fourth)),
            libc::SYS_epoll_pwait2 => (Awaits::Epoll, fourth != 0),
            libc::SYS_futex => (Awaits::Kin, fourth != 0),
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => (Awaits::Kin, false),
            libc::SYS_rt_sigtimedwait => (Awaits::Kin, third != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (Awaits::Select, fifth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (Awaits::Poll, has_milliseconds(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (Awaits::Epoll, has_milliseconds(fourth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_pause => (Awaits::Kin, false),
            // A call resumed after a stop no longer says which it was.
            libc::SYS_restart_syscall | libc::SYS_io_uring_enter => (Awaits::Unknown, false),
            _ => (Awaits::Other, false),
        };
        Some(Self { number, arguments, awaits, is_timed })
    }
}
