//! The one way to call the daemon, for the command line, the viewers and MCP.

use futures_util::FutureExt;
use serde_json::{Value, json};
use ttydrive::operation::{CallSite, Operation, Request, read_result};
use ttydrive::{Error, ErrorKind, Result, hint};

use super::control::DaemonStatus;
use super::conventions::STATUS;
use super::link::{ATTEMPTS, AsyncLink, BlockingLink, Link, keeps_stopping};
use super::outgoing::Outgoing;

/// Calls to the daemon about one session. Each call has a connection of its own, so calls can be
/// awaited side by side, and dropping one cancels it.
#[derive(Clone, Copy)]
pub struct Client<'a> {
    session: Option<&'a str>,
    starts_daemon: bool,
}

/// Whether a daemon is running.
pub fn is_running() -> Result<bool> {
    Ok(BlockingLink::if_running()?.is_some())
}

impl<'a> Client<'a> {
    /// A client that starts the daemon when it needs one.
    pub fn new(session: Option<&'a str>) -> Self {
        Self { session, starts_daemon: true }
    }

    /// A client that never starts the daemon, so that a person's `daemon stop` is not undone by
    /// something that only watches.
    pub fn watcher(session: Option<&'a str>) -> Self {
        Self { session, starts_daemon: false }
    }

    /// Prepares `request` in this process, and has the daemon carry it out.
    pub async fn perform<O: Operation>(self, mut request: O) -> Result<O::Output> {
        request.prepare(&CallSite::default())?;
        read_result(self.send(&request).await?)
    }

    /// Like [`perform`](Self::perform), with no runtime.
    pub fn perform_blocking<O: Operation>(self, mut request: O) -> Result<O::Output> {
        request.prepare(&CallSite::default())?;
        read_result(self.send_blocking(&request)?)
    }

    /// Has the daemon carry out a `request` that is prepared already.
    pub async fn send(self, request: &dyn Request) -> Result<Value> {
        Ok(self.call::<AsyncLink>(self.outgoing(request, false)?).await?.0)
    }

    /// Like [`send`](Self::send), with no runtime.
    pub fn send_blocking(self, request: &dyn Request) -> Result<Value> {
        self.call_blocking(self.outgoing(request, false)?)
    }

    /// Sends a `request` that opens the session, and returns the connection with which that ends.
    pub(crate) async fn lease(self, request: &dyn Request) -> Result<AsyncLink> {
        Ok(self.call(self.outgoing(request, true)?).await?.1)
    }

    /// What the daemon says of itself. With `verbose`, that includes its sessions and its queue.
    pub fn daemon_status(self, verbose: bool) -> Result<DaemonStatus> {
        let request = Outgoing::new(STATUS, json!({ "verbose": verbose }), None, false);
        read_result(self.call_blocking(request)?)
    }

    fn outgoing(self, request: &dyn Request, leases: bool) -> Result<Outgoing> {
        Ok(Outgoing::new(request.name(), request.params()?, self.session, leases))
    }

    fn call_blocking(self, request: Outgoing) -> Result<Value> {
        let called = self.call::<BlockingLink>(request).now_or_never();
        Ok(called.expect("a blocking link is never pending")?.0)
    }

    async fn call<L: Link>(self, request: Outgoing) -> Result<(Value, L)> {
        let stopped = || {
            Error::new(
                ErrorKind::Daemon,
                "the daemon has stopped",
                hint!["see what is left with ", Ls],
            )
        };
        for _ in 0..ATTEMPTS {
            let mut link = L::open(self.starts_daemon).await?.ok_or_else(stopped)?;
            match link.exchange(&request).await {
                Ok(Some(result)) => return Ok((result, link)),
                Ok(None) if self.starts_daemon => {}
                Err(error) if self.starts_daemon || error.kind != ErrorKind::Daemon => {
                    return Err(error);
                }
                _ => return Err(stopped()),
            }
        }
        Err(keeps_stopping())
    }
}
