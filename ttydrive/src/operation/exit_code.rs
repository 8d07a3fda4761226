//! The command line's exit codes.

/// A wait or an assertion was not met.
pub const UNMET: u8 = 1;
/// The request is wrong, past a limit, or refused.
pub const USAGE: u8 = 2;
/// No session has that name.
pub const NO_SESSION: u8 = 3;
/// The backend or the daemon failed.
pub const BROKEN: u8 = 4;
/// The command ended before it printed the text that was awaited.
pub const ENDED_FIRST: u8 = 121;
/// A shell command ended with an unknown code.
pub const CODE_UNKNOWN: u8 = 122;
/// The command needs input.
pub const NEEDS_INPUT: u8 = 123;
/// The command is still running.
pub const STILL_RUNNING: u8 = 124;
/// Any failure of an operation that otherwise passes on a command's own code.
pub const OUR_FAILURE: u8 = 125;
