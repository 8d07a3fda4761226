//! `.tty` scripts, which are the command line's verbs one a line, and the runner that makes tests of
//! them.
//!
//! Nothing here knows an operation by its name. A line is any
//! [`Request`](ttydrive::operation::Request), and is treated by the effects that it declares.

mod deaths;
mod directives;
mod ending;
mod grammar;
mod line;
mod pasted;
mod scratch;
mod script;
mod settings;
mod source;
pub mod testing;

pub use ending::Ending;
pub use grammar::{Globals, Grammar, Invocation, Verb, verb_in, wants_json};
pub use line::Line;
pub use scratch::ScratchFolder;
pub use script::{Failure, Script, StepResult};
pub use source::Place;
