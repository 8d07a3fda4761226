//! All that asks something of the operating system: files, processes and terminal devices.

pub mod caller;
pub mod files;
pub(crate) mod mailbox;
pub(crate) mod probe;
pub mod process;
pub mod spill;
pub mod terminfo;
pub(crate) mod tty;

pub use probe::Sources;
