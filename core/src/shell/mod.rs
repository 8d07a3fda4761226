//! Shell integration: teaching a shell to mark its prompts and take our commands, and following
//! those marks.

mod delivery;
mod kind;
mod reply_guard;
mod script;
mod stack;

pub use delivery::{Delivery, KEY, Mailbox, armoured_line, encode_payload, plain_line};
pub use kind::ShellKind;
pub use reply_guard::ReplyGuard;
pub use script::{Setup, inject};
pub use stack::{Phase, Run, Shell, Shells};
