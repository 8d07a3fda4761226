//! Work that runs apart from its caller.

use std::pin::Pin;

use tokio::runtime::Handle;
use tokio::task::JoinError;

/// The result of a task that nobody aborts. Its panic becomes the caller's.
#[doc(hidden)]
pub fn joined<T>(task: Result<T, JoinError>) -> T {
    task.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}

/// Awaits `work` that must not stop half-way. If the caller goes away, the rest is done in the
/// background. Until then it costs no task.
pub async fn to_the_end<T: Send + 'static>(work: impl Future<Output = T> + Send + 'static) -> T {
    let mut rest = Rest { work: Some(Box::pin(work)), runtime: Handle::current() };
    let result = rest.work.as_mut().expect("it was just put there").await;
    rest.work = None;
    result
}

struct Rest<T: Send + 'static> {
    work: Option<Pin<Box<dyn Future<Output = T> + Send>>>,
    runtime: Handle,
}

impl<T: Send + 'static> Drop for Rest<T> {
    fn drop(&mut self) {
        if let Some(work) = self.work.take().filter(|_| !std::thread::panicking()) {
            self.runtime.spawn(work);
        }
    }
}
