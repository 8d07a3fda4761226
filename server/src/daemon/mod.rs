//! The process that keeps sessions alive between commands, and the way to it.

mod address;
mod client;
mod connection;
mod control;
mod conventions;
mod doorbell;
mod lease;
mod link;
mod liveness;
mod lock;
mod outgoing;
mod server;
mod start;
mod state;
mod stop;

pub use client::{Client, is_running};
pub use control::{DaemonStatus, Details, Inspected};
pub(crate) use link::AsyncLink;
pub use server::serve;
pub use state::Stopped;
pub use stop::stop;
