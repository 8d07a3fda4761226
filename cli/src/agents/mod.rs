//! The MCP server, the guide and ZMQ publishing.

pub const OPERATIONS: &[crate::operation::Listed] = &[];
pub const COMMANDS: &[crate::args::Verb] = &[];
