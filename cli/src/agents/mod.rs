//! The MCP server, the guide and ZMQ publishing.

mod guide;
mod lease;
mod mcp;
mod publish;
#[cfg(feature = "zmq")]
mod publishing;
mod send_code;
mod subscribe;

use crate::args::Verb;
use crate::commands::listed;
use crate::operation::Listed;

pub const OPERATIONS: &[Listed] = &[
    Listed::of::<lease::Lease>(),
    Listed::of::<publish::Publish>(),
    Listed::of::<send_code::SendCode>(),
];
pub const COMMANDS: &[Verb] =
    &[listed::<subscribe::Subscribe>(), listed::<mcp::Mcp>(), listed::<guide::Guide>()];
