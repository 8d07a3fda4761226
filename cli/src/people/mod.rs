//! The full-screen and line interfaces for people, and the hidden operations that feed them.

pub mod attach;
pub mod companion;
mod link;

pub mod repl;
mod stamp;
mod terminal;
pub mod view;
mod viewport;

/// The words that name `session` on a command line.
pub fn session_option(session: &str) -> String {
    format!("-s{}{session}", if session.starts_with('-') { "" } else { " " })
}
