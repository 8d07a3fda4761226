//! Receiving what a publisher sends.

use std::time::{Duration, Instant};

use ttydrive_core::{Result, check_name};

use crate::audience::PNG_TOPIC;
use crate::message::{Kind, Message, malformed};
use crate::{endpoint, socket_failure};

/// Receives messages. It blocks, and needs no runtime.
///
/// It may start before the publisher, and connects again whenever the publisher comes back.
pub struct Subscriber(zmq::Socket);

impl Subscriber {
    /// Subscribes to `kinds` for every session.
    pub fn connect(endpoint: &str, kinds: &[Kind]) -> Result<Self> {
        let socket = zmq::Context::new().socket(zmq::SUB).map_err(socket_failure)?;
        socket.set_linger(0).map_err(socket_failure)?;
        endpoint::connect(&socket, endpoint)?;
        let subscriber = Self(socket);
        kinds.iter().try_for_each(|kind| subscriber.subscribe(*kind, None))?;
        Ok(subscriber)
    }

    /// Also subscribes to `kind`, for one session or for all.
    pub fn subscribe(&self, kind: Kind, session: Option<&str>) -> Result<()> {
        session.map(check_name).transpose()?;
        self.0.set_subscribe(kind.prefix(session).as_bytes()).map_err(socket_failure)
    }

    /// Has the publisher put a PNG in each frame, for as long as this is connected.
    pub fn ask_for_png(&self) -> Result<()> {
        self.0.set_subscribe(PNG_TOPIC.as_bytes()).map_err(socket_failure)
    }

    /// The next message, or `None` if `timeout` passes first.
    ///
    /// A malformed message is an error of kind [`Usage`](ttydrive_core::ErrorKind::Usage), after
    /// which the next call carries on.
    pub fn receive(&self, timeout: Option<Duration>) -> Result<Option<Message>> {
        let started = Instant::now();
        loop {
            let left = timeout.map(|timeout| timeout.saturating_sub(started.elapsed()));
            let milliseconds = left
                .map_or(-1, |left| left.as_micros().div_ceil(1000).min(i32::MAX as u128) as i32);
            self.0.set_rcvtimeo(milliseconds).map_err(socket_failure)?;
            return match self.0.recv_multipart(0).as_deref() {
                Ok([only]) => Message::decode(only).map(Some),
                Ok(_) => Err(malformed("it has several parts")),
                Err(zmq::Error::EAGAIN) => Ok(None),
                Err(zmq::Error::EINTR) => continue,
                Err(cause) => Err(socket_failure(cause)),
            };
        }
    }
}
