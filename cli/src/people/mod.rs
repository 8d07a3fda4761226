//! The full-screen and line interfaces for people.

mod attach;
mod companion;
mod link;
mod repl;
mod terminal;
mod viewport;

pub use attach::Attach;
pub use companion::Companion;
pub use repl::Repl;
