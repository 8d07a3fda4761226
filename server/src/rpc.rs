//! JSON-RPC 2.0, one message a line: what the daemon and the stdio server have in common.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value, json};
use ttydrive::operation::{Call, CallSite, Entry, SessionUse};
use ttydrive::{Driver, Error, ErrorKind, Hint, HintPart, Step, hint, limits, operations};

use crate::introduction::Introduction;
use crate::memory;

/// Room for the largest input with every byte escaped, and the rest of its request.
pub const MAX_LINE: usize = 6 * limits::MAX_INPUT + (1 << 20);

pub const PARSE_ERROR: i32 = -32700;
pub const INVALID_REQUEST: i32 = -32600;
pub const NO_METHOD: i32 = -32601;
pub const INVALID_PARAMS: i32 = -32602;
pub const FAILED: i32 = -32000;
/// The daemon is going away and did not act. The client starts another and asks again.
pub const RETIRING: i32 = -32001;
pub const CANCELLED: i32 = -32800;

/// A request, or without an `id` a notification. The last three fields are for the daemon.
#[derive(Deserialize)]
pub struct Message {
    #[serde(default, deserialize_with = "present")]
    pub id: Option<Value>,
    pub method: String,
    #[serde(default, deserialize_with = "null_as_empty")]
    pub params: Map<String, Value>,
    /// The client's version, which our own clients send.
    pub version: Option<String>,
    pub caller: Option<Introduction>,
    /// The session that this opens is closed when the connection ends, however its client died.
    #[serde(default)]
    pub leases: bool,
}

/// A null id is an id all the same.
fn present<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(from).map(Some)
}

fn null_as_empty<'de, D: Deserializer<'de>>(from: D) -> Result<Map<String, Value>, D::Error> {
    Option::deserialize(from).map(Option::unwrap_or_default)
}

impl Message {
    /// Reads a `line` of at most [`MAX_LINE`] bytes. One of just that length was cut short. A failure
    /// comes with the id to answer it under, which is null if none can be read.
    pub fn parse(line: &[u8]) -> Result<Self, (Value, Box<Fault>)> {
        #[derive(Deserialize)]
        struct OnlyId {
            id: Value,
        }
        let refusal = |code, cause: &dyn std::fmt::Display| {
            let hint = r#"send one line like {"jsonrpc":"2.0","id":1,"method":"ls","params":{}}"#;
            Fault::new(code, Error::usage(format!("malformed request: {cause}"), hint))
        };
        if line.len() == MAX_LINE
            && let Err(error) = limits::check_input("the request", line.len())
        {
            return Err((Value::Null, Fault::new(INVALID_REQUEST, error)));
        } else if line.trim_ascii_start().starts_with(b"[") {
            return Err((Value::Null, refusal(INVALID_REQUEST, &"batches are not supported")));
        }
        serde_json::from_slice(line).map_err(|cause| {
            let code = if cause.is_data() { INVALID_REQUEST } else { PARSE_ERROR };
            let id = serde_json::from_slice(line).map_or(Value::Null, |OnlyId { id }| id);
            (id, refusal(code, &cause))
        })
    }

    /// Takes the session's name out of its parameters.
    pub fn take_session(&mut self) -> ttydrive::Result<Option<String>> {
        match self.params.remove("session") {
            Some(Value::String(name)) => Ok(Some(name)),
            None | Some(Value::Null) => Ok(None),
            Some(_) => Err(Error::usage("the session is not a string", "give its name")),
        }
    }

    /// The operation that it names.
    pub fn entry(&self) -> Result<&'static Entry, Box<Fault>> {
        operations::named(&self.method).ok_or_else(|| {
            let hint = hint![Step::command("schema").in_full(), " lists the methods"];
            Fault::new(NO_METHOD, Error::usage(format!("unknown method {:?}", self.method), hint))
        })
    }

    /// Has `driver` carry out the operation that it names, prepared for `site` if one is given.
    pub async fn perform(mut self, driver: &Driver, site: Option<&CallSite>) -> Answer {
        let (session, entry) = (self.take_session()?, self.entry()?);
        let request = (entry.from_params)(self.params.into(), site)?;
        let sessions_before =
            matches!(entry.effects.session, SessionUse::Opens | SessionUse::Closes)
                .then(|| driver.sessions());
        let response = request.perform(Call::OnDriver(driver, session.as_deref())).await;
        if sessions_before.into_iter().flatten().any(|session| session.is_closed()) {
            memory::give_back();
        }
        Ok(response?.json())
    }
}

/// JSON-RPC's error object.
#[derive(Clone, Serialize, Deserialize)]
pub struct Fault {
    pub code: i32,
    message: String,
    data: FaultData,
}

#[derive(Clone, Serialize, Deserialize)]
struct FaultData {
    #[serde(flatten)]
    error: Error,
    /// An error's own JSON has only the hint's text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hint_parts: Vec<HintPart>,
}

impl Fault {
    pub fn new(code: i32, error: Error) -> Box<Self> {
        let hint_parts = if error.hint.has_steps() { error.hint.parts() } else { Vec::new() };
        Box::new(Self {
            code,
            message: error.message.clone(),
            data: FaultData { error, hint_parts },
        })
    }

    pub fn kind(&self) -> ErrorKind {
        self.data.error.kind
    }

    pub fn into_error(self) -> Error {
        match self.data {
            FaultData { error, hint_parts } if hint_parts.is_empty() => error,
            FaultData { error, hint_parts } => Error { hint: Hint::from_iter(hint_parts), ..error },
        }
    }
}

impl From<Error> for Box<Fault> {
    fn from(error: Error) -> Self {
        let code = match error.kind {
            ErrorKind::Usage => INVALID_PARAMS,
            ErrorKind::Cancelled => CANCELLED,
            _ => FAILED,
        };
        Fault::new(code, error)
    }
}

pub type Answer = Result<Value, Box<Fault>>;

pub fn response_line(id: Value, answer: Answer) -> Vec<u8> {
    line([
        ("id", id),
        answer.map_or_else(|fault| ("error", json!(fault)), |result| ("result", result)),
    ])
}

pub fn line<const N: usize>(members: [(&str, Value); N]) -> Vec<u8> {
    let members = [("jsonrpc", "2.0".into())].into_iter().chain(members);
    let message: Map<_, _> = members.map(|(name, value)| (name.to_owned(), value)).collect();
    let mut line = serde_json::to_vec(&message).unwrap_or_default();
    line.push(b'\n');
    line
}
