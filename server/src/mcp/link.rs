//! The tools' calls to the daemon.

use ttydrive::Result;
use ttydrive::operation::{CallSite, Operation, Request};

use crate::daemon::Client;

/// `request`, once it has passed every check that needs no session.
pub fn prepared(mut request: impl Operation) -> Result<Box<dyn Request>> {
    request.prepare(&CallSite::default())?;
    Ok(Box::new(request))
}

pub async fn call<O: Operation>(session: &str, request: O) -> Result<O::Output> {
    Client::new(Some(session)).perform(request).await
}

/// For a request that is about no one session.
pub async fn call_daemon<O: Operation>(request: O) -> Result<O::Output> {
    Client::new(None).perform(request).await
}
