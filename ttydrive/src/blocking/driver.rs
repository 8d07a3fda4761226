use super::runtime::{Canceller, block_on};
use super::session::Session;
use crate::operation::Operation;
use crate::{Result, Services};

/// A [`crate::Driver`] for code that is not async. When `drop` returns, its sessions are gone.
///
/// ```
/// use ttydrive::operations::{Listing, Ls, Open};
///
/// let driver = ttydrive::blocking::Driver::default();
/// driver.perform(Some("build"), Open { hermetic: true, ..Open::default() })?;
/// assert_eq!(driver.session("build")?.exec("echo hi")?.output, "hi\n");
/// assert!(matches!(driver.perform(None, Ls::default())?, Listing::Sessions(all) if all.len() == 1));
/// driver.session("build")?.close()?;
/// assert!(driver.session("build").is_err());
/// # Ok::<(), ttydrive::Error>(())
/// ```
#[derive(Default)]
pub struct Driver {
    inner: crate::Driver,
    canceller: Canceller,
}

impl From<crate::Driver> for Driver {
    fn from(inner: crate::Driver) -> Self {
        Self { inner, canceller: Canceller::default() }
    }
}

impl Driver {
    /// The same driver, whose futures [`run`](Self::run) can wait for.
    pub fn as_async(&self) -> &crate::Driver {
        &self.inner
    }

    /// What ends its calls, and those of its sessions, from another thread.
    pub fn canceller(&self) -> Canceller {
        self.canceller.clone()
    }

    /// Waits for `work`. It fails only if it is cancelled.
    pub fn run<T: Send>(&self, work: impl Future<Output = T> + Send) -> Result<T> {
        self.canceller.run(work)
    }

    /// Carries out any operation, in the session called `session` or else `default`.
    pub fn perform<O: Operation>(&self, session: Option<&str>, request: O) -> Result<O::Output> {
        self.run(self.inner.perform(session, request))?
    }

    /// The session with exactly this name. It stays open when the result is dropped.
    pub fn session(&self, name: &str) -> Result<Session> {
        Ok(Session::shared(self.inner.session(name)?, self.canceller()))
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // A caller who wants the error closes the sessions first.
        _ = block_on(self.inner.close_where(|it| !it.outlives_owner(), Services::Spare));
    }
}
