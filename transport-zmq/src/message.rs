//! The messages. `type` and `session` come first, so that a subscription can filter by either.

use std::time::{Instant, SystemTime, UNIX_EPOCH};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use ttydrive_core::{Cursor, Error, Result, Size, State, check_name};

use crate::payload;

/// Anything that is published.
///
/// Each has a `seq`, counted from 1 for each session and type, in which a loss shows as a gap. Each
/// `timestamp` is in Unix seconds, and tells when the thing happened, not when it was sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    /// Subscribers that were written for tmux expect this name, so every backend uses it.
    #[serde(rename = "tmux_output")]
    Output(Output),
    /// The screen.
    Frame(Frame),
    /// A change in a session's life.
    Event(Event),
    /// A file that someone sent.
    Code(Code),
}

/// The type of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Kind {
    Output,
    Frame,
    Event,
    Code,
}

/// Text that a program printed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Output {
    pub session: String,
    pub seq: u64,
    /// New text only, with no escape sequences. It need not end at a line's end.
    pub data: String,
    pub timestamp: f64,
}

/// A session's screen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Frame {
    pub session: String,
    pub seq: u64,
    pub timestamp: f64,
    pub size: Size,
    pub cursor: Cursor,
    pub text: String,
    /// A picture, if one was asked for. On the wire it is base64.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "payload::picture")]
    pub png: Option<Vec<u8>>,
}

/// A change in a session's life.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Event {
    pub session: String,
    pub seq: u64,
    pub timestamp: f64,
    #[serde(flatten)]
    pub change: Change,
}

/// What an [`Event`] tells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Change {
    Opened {
        backend: String,
        size: Size,
    },
    Resized {
        size: Size,
    },
    StateChanged {
        state: State,
    },
    Exited {
        exit_code: Option<i32>,
    },
    /// The terminal went away without its program being seen to exit.
    Lost {
        reason: String,
    },
    /// The session's last message.
    Closed,
    /// The publisher itself missed some output here, or shortened runs in what it has just sent.
    Gap,
}

/// A file, and what the subscriber is asked to do with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Code {
    pub session: String,
    pub seq: u64,
    pub timestamp: f64,
    pub file_path: String,
    /// The file's bytes. On the wire they are base64 of zlib.
    #[serde(with = "payload::compressed")]
    pub code: Vec<u8>,
    pub action: Action,
    pub metadata: Map<String, Value>,
}

/// What to do with a [`Code`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action {
    Analyze,
    Edit,
    Debug,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Output, Self::Frame, Self::Event, Self::Code];

    /// The value of the field `type`.
    pub fn name(self) -> &'static str {
        ["tmux_output", "frame", "event", "code"][self as usize]
    }

    /// How messages of this kind start, for one session or for any.
    pub(crate) fn prefix(self, session: Option<&str>) -> String {
        let session = session.map(|name| format!(r#","session":"{name}""#)).unwrap_or_default();
        format!(r#"{{"type":"{}"{session}"#, self.name())
    }
}

impl Message {
    /// Its type, its session, and its number among the messages with those two.
    pub fn place(&self) -> (Kind, &str, u64) {
        match self {
            Self::Output(it) => (Kind::Output, &it.session, it.seq),
            Self::Frame(it) => (Kind::Frame, &it.session, it.seq),
            Self::Event(it) => (Kind::Event, &it.session, it.seq),
            Self::Code(it) => (Kind::Code, &it.session, it.seq),
        }
    }

    /// The message as it goes over the wire.
    pub fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Reads a message from any sender. A payload is refused once it inflates past the limit on
    /// inputs, and the session's name is one that is safe in a file name.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        let message: Self = serde_json::from_slice(bytes).map_err(malformed)?;
        check_name(message.place().1).map_err(malformed)?;
        Ok(message)
    }
}

pub fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::usage(format!("malformed message: {cause:.200}"), "check what publishes there")
}

pub fn now() -> f64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

/// A past `moment` in Unix seconds.
pub fn unix_time(moment: Instant) -> f64 {
    // The two clocks are not read at the same instant. Without a fixed pair to count from, that
    // jitter could put two messages out of order.
    static ANCHOR: Mutex<Option<(Instant, f64)>> = Mutex::new(None);
    let convert = |(instant, unix): (Instant, f64), moment: Instant| {
        unix + (moment - instant).as_secs_f64() - (instant - moment).as_secs_f64()
    };
    let (mut anchor, fresh) = (ANCHOR.lock(), (Instant::now(), now()));
    // The system's clock may be set, or the machine may sleep.
    anchor.take_if(|old| (convert(*old, fresh.0) - fresh.1).abs() > 0.01);
    convert(*anchor.get_or_insert(fresh), moment)
}

#[cfg(test)]
mod tests {
    use ttydrive_core::limits::MAX_INPUT;

    use super::*;

    fn code(session: &str, length: usize) -> Message {
        Message::Code(Code {
            session: session.into(),
            seq: 1,
            timestamp: 1.5,
            file_path: "a.py".into(),
            code: vec![0; length],
            action: Action::Edit,
            metadata: Map::new(),
        })
    }

    #[test]
    fn a_message_starts_with_its_prefix_and_reads_back() {
        let message = code("job", MAX_INPUT);
        let encoded = message.encode();
        assert!(encoded.starts_with(&Kind::Code.prefix(Some("job"))));
        assert!(Message::decode(encoded.as_bytes()).unwrap() == message);
    }

    #[test]
    fn fuzz_any_message_is_refused_or_reads_back() {
        let starts = Kind::ALL.map(|kind| kind.prefix(Some("a")) + r#","seq":1,"timestamp":1.5"#);
        let rest = [
            r#","data":"x"}"#,
            r#","event":"resized","size":{"cols":2,"rows":1}}"#,
            r#","file_path":"a","action":"edit","metadata":{},"code":"eJxLBAAAYgBi"}"#,
        ];
        let words: Vec<_> = starts.iter().map(String::as_str).chain(rest).collect();
        ttydrive_fuzz::check(&words, |bytes| {
            if let Ok(message) = Message::decode(bytes) {
                let (encoded, (kind, session, _)) = (message.encode(), message.place());
                assert!(encoded.starts_with(&kind.prefix(Some(session))));
                assert_eq!(Message::decode(encoded.as_bytes()).unwrap().place(), message.place());
            }
        });
    }

    #[test]
    fn too_much_code_and_odd_names_are_refused() {
        let refusal = |message: Message| Message::decode(message.encode().as_bytes()).err();
        assert!(refusal(code("job", MAX_INPUT + 1)).unwrap().message.contains("16 MiB"));
        assert!(refusal(code("a/b", 1)).is_some());
    }
}
