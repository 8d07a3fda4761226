//! Tells what a sleeping Linux thread waits for, without reading its memory.
//!
//! A thread's *wait channel* names the kernel function in which it sleeps. Unlike its system call,
//! that is shown under Yama too, and is the same on every architecture.

use super::Wait;
use super::tally::Blocked;

const READS: [&str; 3] = ["wait_woken", "n_tty_read", "tty_read"];
const EPOLLS: [&str; 2] = ["ep_poll", "epoll"];
/// A call that was resumed after a stop, or a ring, may be waiting for anything.
const OPAQUE: [&str; 2] = ["restart", "io_"];
/// The most descriptors that `select` takes. A larger first argument is the address of a `poll`'s
/// list.
const SELECT_LIMIT: u64 = 1024;

/// What a descriptor leads to. Files that never make a reader wait are left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    /// The terminal in question.
    Terminal,
    /// The far end of another terminal.
    Master,
    Pipe,
    /// A socket, a device or an event queue. A read of it may sleep just as one of a terminal does.
    Other,
}

#[derive(Debug, Default)]
pub struct Files {
    pub open: Vec<(u64, File)>,
    /// The descriptors that its epoll instances watch.
    pub epolled: Vec<u64>,
}

impl Files {
    pub fn has(&self, kind: File) -> bool {
        self.open.iter().any(|(_, it)| *it == kind)
    }

    fn is_terminal(&self, descriptor: u64) -> bool {
        self.open.contains(&(descriptor, File::Terminal))
    }
}

/// `arguments` are those of the thread's system call, if they are known. `files` are those of its
/// process, and are only asked for where they matter.
pub fn blocked_on<F: std::borrow::Borrow<Files>>(
    channel: &str,
    arguments: Option<[u64; 5]>,
    is_main_thread: bool,
    files: impl FnOnce() -> F,
) -> Blocked {
    let is_in = |names: &[&str]| names.iter().any(|name| channel.contains(name));
    let (is_read, is_epoll) = (is_in(&READS), is_in(&EPOLLS));
    if matches!(channel, "" | "0") || is_in(&OPAQUE) && !channel.contains("io_sched") {
        return Blocked::Hidden;
    } else if !is_read && !is_in(&["poll", "select"]) {
        return Blocked::Elsewhere;
    }
    let files = files();
    let files = files.borrow();
    let loosely = Wait { timed: true, hosts_a_terminal: files.has(File::Master), ..<_>::default() };
    let reading = Wait { sole: is_main_thread, reading: true, ..Wait::default() };
    let below = |count: u64| files.open.iter().filter(move |(descriptor, _)| *descriptor < count);
    let has_only_terminals = |count| below(count).all(|(_, kind)| *kind == File::Terminal);
    match arguments {
        _ if !files.has(File::Terminal) => Blocked::Elsewhere,
        _ if is_epoll && files.epolled.iter().any(|it| files.is_terminal(*it)) => {
            Blocked::Terminal(loosely)
        }
        _ if is_epoll => Blocked::Elsewhere,
        Some([descriptor, _, size, ..]) if is_read => match files.is_terminal(descriptor) {
            true => Blocked::Terminal(Wait { read_size: Some(size), ..reading }),
            false => Blocked::Elsewhere,
        },
        None if is_read && !files.has(File::Other) && !files.has(File::Master) => {
            Blocked::Terminal(reading)
        }
        // With nothing to watch, `select` and `poll` only sleep.
        Some([0, ..] | [_, 0, ..]) => Blocked::Elsewhere,
        Some([count @ ..=SELECT_LIMIT, _, _, _, timeout]) if has_only_terminals(count) => {
            match below(count).next() {
                Some(_) => {
                    Blocked::Terminal(Wait { sole: is_main_thread, timed: timeout != 0, ..loosely })
                }
                None => Blocked::Elsewhere,
            }
        }
        _ if has_only_terminals(u64::MAX) => Blocked::Terminal(loosely),
        _ => Blocked::Hidden,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blocked(channel: &str, arguments: Option<[u64; 5]>, other: Option<File>) -> Blocked {
        let open = [(0, File::Terminal)].into_iter().chain(other.map(|kind| (3, kind))).collect();
        blocked_on(channel, arguments, true, || Files { open, epolled: vec![3] })
    }

    #[test]
    fn a_wait_that_may_be_for_a_socket_is_not_taken_for_the_terminals() {
        let socket = Some(File::Other);
        assert!(matches!(blocked("wait_woken", None, Some(File::Pipe)), Blocked::Terminal(_)));
        assert_eq!(blocked("wait_woken", None, socket), Blocked::Hidden);
        assert_eq!(blocked("wait_woken", Some([3, 1, 9, 0, 0]), socket), Blocked::Elsewhere);
        assert_eq!(blocked("do_select", Some([4, 1, 0, 0, 0]), socket), Blocked::Hidden);
        assert_eq!(blocked("do_poll.constprop.0", None, socket), Blocked::Hidden);
        assert_eq!(blocked("do_epoll_wait", None, socket), Blocked::Elsewhere);
        assert_eq!(blocked("do_select", Some([0, 0, 0, 0, 1]), None), Blocked::Elsewhere);
        assert_eq!(blocked("0", None, None), Blocked::Hidden);
    }
}
