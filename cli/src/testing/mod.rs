//! Snapshots, assertions and the test runner.

pub const OPERATIONS: &[crate::operation::Listed] = &[];
pub const COMMANDS: &[crate::args::Verb] = &[];
