//! Traces: what was done to a terminal and what it showed, as one HTML file.
//!
//! [`Trace`](crate::operations::Trace) makes one of a session. A test runner has
//! [`Driver::start_trace`](crate::Driver::start_trace) cover all the sessions of a test.
//!
//! While steps run, only their places on the timeline are noted. The screens are made by replaying
//! it when the file is written, so a trace that is thrown away costs next to nothing.

mod film;
mod journal;
mod noting;
mod page;
mod secrets;
mod steps;
mod title;
mod tracing;

pub use journal::Cue;
pub(crate) use noting::StepInProgress;
pub use page::Traced;
pub(crate) use secrets::{Neighbours, SessionSecrets};
pub(crate) use tracing::{DriverTrace, SessionTrace};
