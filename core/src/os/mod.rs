//! All that asks something of the operating system.

pub mod caller;
pub mod files;
pub mod process;
pub mod spill;
