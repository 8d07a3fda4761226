//! Publishes and subscribes to output, frames and events over ZeroMQ.
//!
//! Each [`Message`] is one part of JSON, which any ZeroMQ library can read.
//!
//! ```no_run
//! use ttydrive_transport_zmq::{Kind, Message, PublishOptions, Publisher, Subscriber};
//!
//! # async fn publish(session: ttydrive_core::Session) -> ttydrive_core::Result<()> {
//! let publisher = Publisher::bind("ipc://build.sock", PublishOptions::default())?;
//! publisher.add(&session);
//! # Ok(()) }
//! # fn subscribe() -> ttydrive_core::Result<()> {
//! // In another thread or process:
//! let subscriber = Subscriber::connect("ipc://build.sock", &[Kind::Output])?;
//! while let Some(Message::Output(output)) = subscriber.receive(None)? {
//!     print!("{}", output.data);
//! }
//! # Ok(()) }
//! ```

mod audience;
mod endpoint;
mod feed;
mod message;
mod new_text;
mod outlet;
mod payload;
mod publisher;
mod subscriber;

pub use message::{Action, Change, Code, Event, Frame, Kind, Message, Output};
pub use publisher::{PublishOptions, Publisher};
pub use subscriber::Subscriber;
use ttydrive_core::Error;

fn socket_failure(cause: impl std::fmt::Display) -> Error {
    Error::backend(format!("the ZeroMQ socket failed: {cause}"), "check the limit on open files")
}
