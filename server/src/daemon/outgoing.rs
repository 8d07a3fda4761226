//! A request as our own client sends it, and the response as it reads that.

use std::io;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use ttydrive::operation::Period;
use ttydrive::{Error, ErrorKind, Result, hint};

use super::conventions::VERSION;
use super::liveness::SILENCE;
use crate::introduction::Introduction;
use crate::rpc::{Fault, RETIRING, line};

/// A request as a client sends it.
pub struct Outgoing {
    pub line: Vec<u8>,
    /// How long to wait for the response before looking whether the daemon is still there.
    pub patience: Duration,
}

impl Outgoing {
    /// For `leases`, see [`Message::leases`](crate::rpc::Message::leases).
    pub fn new(method: &str, mut params: Value, session: Option<&str>, leases: bool) -> Self {
        /// A wait that has run out of time needs a moment to say so.
        const MARGIN: Duration = Duration::from_millis(250);
        let timeout = Period::deserialize(&params["timeout"]).ok();
        let patience = timeout.map_or(SILENCE, |timeout| timeout.0.saturating_add(MARGIN));
        if let (Some(params), Some(session)) = (params.as_object_mut(), session) {
            params.insert("session".into(), session.into());
        }
        let line = line([
            ("id", 1.into()),
            ("version", VERSION.into()),
            ("caller", json!(Introduction::of_this_process())),
            ("leases", leases.into()),
            ("method", method.into()),
            ("params", params),
        ]);
        Self { line, patience }
    }
}

/// The result in a response, or `None` if the request should go to a new daemon.
pub fn read_response(line: io::Result<&[u8]>) -> Result<Option<Value>> {
    #[derive(Deserialize)]
    struct Response {
        #[serde(default)]
        result: Value,
        error: Option<Fault>,
    }
    // This is how Linux says that the other side closed without having read all that was sent.
    if line.as_ref().is_err_and(|cause| cause.kind() == io::ErrorKind::ConnectionReset) {
        return Ok(None);
    }
    match serde_json::from_slice(line.unwrap_or_default()) {
        Ok(Response { error: Some(fault), .. }) if fault.code == RETIRING => Ok(None),
        Ok(Response { error: Some(fault), .. }) => Err(fault.into_error()),
        Ok(Response { result, .. }) => Ok(Some(result)),
        Err(_) => Err(Error::new(
            ErrorKind::Daemon,
            "the daemon went away during the call, which may or may not have taken effect",
            hint!["see what is left with ", Ls],
        )),
    }
}
