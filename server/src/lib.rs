//! The ways in which other processes reach ttydrive's operations: a daemon and its client, JSON-RPC
//! on standard input and output, and the Model Context Protocol. They only carry requests.

pub mod daemon;
mod introduction;
pub mod mcp;
mod memory;
mod rpc;
mod runtime;
mod signals;
pub mod stdio;
mod unreceived;

pub use runtime::runtime;
pub use signals::take_charge_of_signals;
