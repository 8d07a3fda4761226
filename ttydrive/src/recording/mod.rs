//! A session's timeline as an asciicast or an animated GIF.
//!
//! [`Record`](crate::operations::Record) is the usual way to make one. [`cast::start`] can also
//! write down what a session has shown already.

pub mod cast;
mod claim;
pub(crate) mod gif;
mod recorder;
mod set;
mod tape;

pub(crate) use claim::Claim;
pub use recorder::{Recorded, Recorder};
pub(crate) use set::Recordings;
