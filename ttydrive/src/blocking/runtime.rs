//! Waiting for a future on a thread that is not async, and ending that wait from another.

use std::sync::{Arc, LazyLock};

use tokio::runtime::{Handle, Runtime};
use tokio::sync::Notify;

use crate::{Error, ErrorKind, Result};

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Runtime::new().expect("the system lets this process start threads"));

/// Runs `future` on the runtime that all blocking sessions share.
pub fn block_on<T: Send>(future: impl Future<Output = T> + Send) -> T {
    if Handle::try_current().is_err() {
        return RUNTIME.block_on(future);
    }
    // Tokio panics if a thread of one runtime enters another, and a panic in `drop` can abort.
    let finished = std::thread::scope(|scope| scope.spawn(|| RUNTIME.block_on(future)).join());
    finished.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Ends the blocking calls of a session or a driver from another thread.
///
/// ```
/// use ttydrive::ErrorKind;
///
/// let app = ttydrive::command(["cat"]).open_blocking()?;
/// let canceller = app.canceller();
/// let waiting = std::thread::spawn(move || app.wait_text("never"));
/// while !waiting.is_finished() {
///     canceller.cancel();
/// }
/// assert_eq!(waiting.join().unwrap().unwrap_err().kind, ErrorKind::Cancelled);
/// # Ok::<(), ttydrive::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Canceller(Arc<Notify>);

impl Canceller {
    /// Makes the calls that are under way now fail with [`ErrorKind::Cancelled`]. Later calls work
    /// as usual, and a command that was typed keeps running.
    pub fn cancel(&self) {
        self.0.notify_waiters();
    }

    pub(super) fn run<T: Send>(&self, work: impl Future<Output = T> + Send) -> Result<T> {
        let cancelled = self.0.notified();
        block_on(async {
            tokio::select! {
                biased;
                done = work => Ok(done),
                () = cancelled => Err(Error::new(
                    ErrorKind::Cancelled,
                    "the call was cancelled, and may have taken effect",
                    crate::hint!["see how things stand with ", Screen],
                )),
            }
        })
    }
}
