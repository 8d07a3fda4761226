//! Calls to the daemon that block nothing. Each has its own connection, so dropping one cancels it.

use serde_json::Value;
use ttydrive::Result;

use crate::caller::Caller;
use crate::daemon::AsyncClient;
use crate::daemon::protocol::Outgoing;
use crate::operation::{Operation, Request, read_result};

/// A request that has passed every check that needs no session.
pub struct Prepared {
    verb: &'static str,
    params: Value,
}

impl Prepared {
    pub fn new(mut request: impl Operation) -> Result<Self> {
        request.prepare(&Caller::default())?;
        Ok(Self { verb: request.verb(), params: request.params()? })
    }

    pub async fn send(self, session: Option<&str>) -> Result<Value> {
        Ok(AsyncClient::call(&Outgoing::new(self.verb, self.params, session, false)).await?.0)
    }

    /// Sends it, and returns the connection with which `session` then ends.
    pub async fn lease(self, session: &str) -> Result<AsyncClient> {
        Ok(AsyncClient::call(&Outgoing::new(self.verb, self.params, Some(session), true)).await?.1)
    }
}

pub async fn call<O: Operation>(session: &str, request: O) -> Result<O::Output> {
    read_result(Prepared::new(request)?.send(Some(session)).await?)
}

/// For a request that is about no one session.
pub async fn call_daemon<O: Operation>(request: O) -> Result<O::Output> {
    read_result(Prepared::new(request)?.send(None).await?)
}
