//! Watching, taking over, teaching and recording.

pub const OPERATIONS: &[crate::operation::Listed] = &[];
pub const COMMANDS: &[crate::args::Verb] = &[];
