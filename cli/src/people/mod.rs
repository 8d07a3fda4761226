//! Watching, taking over, teaching and recording.

pub mod cast;
mod paint;
pub mod record;
pub mod recorder;

use crate::operation::Listed;

pub const OPERATIONS: &[Listed] = &[Listed::of::<record::Record>()];
pub const COMMANDS: &[crate::args::Verb] = &[];
