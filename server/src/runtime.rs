//! The threads on which sessions and calls run.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use tokio::runtime::{Builder, Runtime};
use ttydrive::{Error, Result};

/// A long call occupies one thread, and its session's output may wait for it on a second.
const FEWEST_WORKERS: usize = 4;
/// How often busy workers are checked on. Other calls wait for twice this at most.
const ROUND: Duration = Duration::from_millis(8);

/// A runtime for sessions, with a thread for each core.
pub fn runtime() -> Result<Runtime> {
    Runtime::new().map_err(no_threads)
}

/// A runtime for the rest of the process's life, on which one long call holds up no other.
///
/// The worker that tokio wakes for a socket or a timer runs the task itself, and no other watches
/// sockets and timers until it is done. So a thread looks on, and wakes a second worker for that.
pub fn serving_runtime() -> Result<Runtime> {
    let count = std::thread::available_parallelism().map_or(1, usize::from).max(FEWEST_WORKERS);
    let workers = Arc::new(Workers { awake: count.into(), wakings: 0.into() });
    let (send_handle, handle) = std::sync::mpsc::channel::<tokio::runtime::Handle>();
    let (watched, sleeping) = (workers.clone(), workers.clone());
    let watch =
        move || handle.recv().map(|runtime| watched.watch(|| drop(runtime.spawn(async {}))));
    let onlooker = std::thread::Builder::new().spawn(watch).map_err(no_threads)?;
    let runtime = Builder::new_multi_thread()
        .enable_all()
        .worker_threads(count)
        .on_thread_park(move || _ = sleeping.awake.fetch_sub(1, SeqCst))
        .on_thread_unpark(move || {
            workers.wakings.fetch_add(1, SeqCst);
            workers.awake.fetch_add(1, SeqCst);
            onlooker.thread().unpark();
        })
        .build()
        .map_err(no_threads)?;
    _ = send_handle.send(runtime.handle().clone());
    Ok(runtime)
}

struct Workers {
    awake: AtomicUsize,
    wakings: AtomicUsize,
}

impl Workers {
    /// Calls `wake_another` after each round that a worker has worked through with none waking. It
    /// sleeps while they all do, so idle sessions cost nothing.
    fn watch(&self, wake_another: impl Fn()) {
        loop {
            let before = self.wakings.load(SeqCst);
            std::thread::sleep(ROUND);
            match self.awake.load(SeqCst) {
                _ if self.wakings.load(SeqCst) != before => {}
                0 => std::thread::park(),
                _ => wake_another(),
            }
        }
    }
}

fn no_threads(cause: io::Error) -> Error {
    Error::backend(
        format!("cannot start threads: {cause}"),
        "check the limits on processes and open files",
    )
}

#[cfg(test)]
mod tests {
    use std::io::Write;
    use std::os::unix::net::UnixStream;
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn a_task_that_keeps_its_thread_does_not_keep_sockets_from_being_watched() {
        let runtime = serving_runtime().unwrap();
        let _inside = runtime.enter();
        let pair = || {
            let (ours, theirs) = UnixStream::pair().unwrap();
            theirs.set_nonblocking(true).unwrap();
            (ours, tokio::net::UnixStream::from_std(theirs).unwrap())
        };
        let ((mut first, for_slow), (mut second, for_quick)) = (pair(), pair());
        let (done, is_done) = channel();
        runtime.spawn(async move { for_quick.readable().await.map(|()| done.send(())) });
        let slow = runtime.spawn(async move {
            for_slow.readable().await.unwrap();
            second.write_all(b"x").unwrap();
            is_done.recv_timeout(Duration::from_secs(40))
        });
        let metrics = runtime.metrics();
        // The count is odd while a worker sleeps.
        let is_asleep = |worker| metrics.worker_park_unpark_count(worker) % 2 == 1;
        while !(0..metrics.num_workers()).all(is_asleep) {
            std::thread::yield_now();
        }
        first.write_all(b"x").unwrap();
        assert_eq!(runtime.block_on(slow).unwrap(), Ok(()));
    }
}
