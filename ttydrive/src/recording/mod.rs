//! A session's timeline as an asciicast, an animated GIF or a video.
//!
//! [`Record`](crate::operations::Record) is the usual way to make one. [`cast::start`] can also
//! write down what a session has shown already.

pub(crate) mod animation;
pub mod cast;
mod claim;
mod clock;
mod gif;
mod recorder;
mod set;
mod shown_input;
mod tape;
mod video;

pub(crate) use claim::FileClaim;
pub(crate) use clock::Clock;
pub(crate) use gif::Gif;
pub use recorder::{Recorded, Recorder};
pub(crate) use set::Recordings;
pub(crate) use video::{Container, Encoder, Video};
