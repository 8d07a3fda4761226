//! The MCP server, the guide and ZMQ publishing.

mod guide;
mod lease;
mod mcp;

use crate::args::Verb;
use crate::commands::listed;
use crate::operation::Listed;

pub const OPERATIONS: &[Listed] = &[Listed::of::<lease::Lease>()];
pub const COMMANDS: &[Verb] = &[listed::<mcp::Mcp>(), listed::<guide::Guide>()];
