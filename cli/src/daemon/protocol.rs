//! JSON-RPC 2.0, one message a line.

use std::io;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use ttydrive::{Error, ErrorKind, Result, limits};

use super::caller::Introduction;
use super::liveness::SILENCE;
use crate::values::Span;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// Room for the largest input with every byte escaped, and the rest of its request.
pub const MAX_LINE: usize = 6 * limits::MAX_INPUT + (1 << 20);

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const NO_METHOD: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const FAILED: i32 = -32000;
/// The daemon is going away and did not act. The client starts another and asks again.
pub const RETIRING: i32 = -32001;

#[derive(Deserialize)]
pub struct Request {
    pub id: Option<Value>,
    pub method: String,
    #[serde(default)]
    pub params: Map<String, Value>,
    /// The client's version, which our own clients send.
    pub version: Option<String>,
    pub caller: Option<Introduction>,
    /// The session that this opens is closed when the connection ends, however its client died.
    #[serde(default)]
    pub leases: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Fault {
    pub code: i32,
    pub message: String,
    pub data: Error,
}

impl Fault {
    pub fn new(code: i32, error: Error) -> Box<Self> {
        Box::new(Self { code, message: error.message.clone(), data: error })
    }
}

pub type Answer = std::result::Result<Value, Box<Fault>>;

/// A request as a client sends it.
pub struct Outgoing {
    pub line: Vec<u8>,
    /// How long to wait for the response before looking whether the daemon is still there.
    pub patience: Duration,
}

impl Outgoing {
    /// For `leases`, see [`Request::leases`].
    pub fn new(method: &str, mut params: Value, session: Option<&str>, leases: bool) -> Self {
        /// A wait that has run out of time needs a moment to say so.
        const MARGIN: Duration = Duration::from_millis(250);
        let timeout = Span::deserialize(&params["timeout"]).ok();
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

pub fn response_line(id: Value, answer: Answer) -> Vec<u8> {
    line([
        ("id", id),
        answer.map_or_else(|fault| ("error", json!(fault)), |result| ("result", result)),
    ])
}

fn line<const N: usize>(members: [(&str, Value); N]) -> Vec<u8> {
    let members = [("jsonrpc", "2.0".into())].into_iter().chain(members);
    let message: Map<_, _> = members.map(|(name, value)| (name.to_owned(), value)).collect();
    let mut line = serde_json::to_vec(&message).unwrap_or_default();
    line.push(b'\n');
    line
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
        Ok(Response { error: Some(fault), .. }) => Err(fault.data),
        Ok(Response { result, .. }) => Ok(Some(result)),
        Err(_) => Err(Error::new(
            ErrorKind::Daemon,
            "the daemon went away during the call, which may or may not have taken effect",
            "see what is left with `ls`",
        )),
    }
}
