//! Shell integration: teaching a shell to mark its prompts and take our commands, and following
//! those marks.
//!
//! A *mark* is an escape sequence with which the shell reports a prompt, or a command's start or
//! end. It carries the session's random *nonce*, so that no output can imitate one.

mod delivery;
mod kind;
mod notices;
mod script;
mod stack;

pub use delivery::{Delivery, KEY, LineMode, armoured_line, encode_payload, plain_line};
pub use kind::ShellKind;
pub use notices::find_printed;
pub use script::{Setup, forget_typed, inject};
pub use stack::{Phase, Run, Shell, Shells};
