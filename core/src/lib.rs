//! Everything in ttydrive that interprets a terminal's bytes, independent of where they come from.
//!
//! Most users want the `ttydrive` crate, which adds backends, pictures and snapshots. Depend on
//! this one to write a [`backend::TerminalBackend`] of your own.

pub mod backend;
mod budget;
mod emulator;
mod error;
mod exec;
mod form;
mod geometry;
mod hint;
mod input;
pub mod limits;
pub mod os;
pub mod patterns;
mod profile;
pub mod queue;
mod ready;
mod screen;
pub mod secrets;
mod session;
mod shell;
mod spool;
mod stream;
mod text_form;
mod timeline;

pub use emulator::Replay;
pub use error::{Error, ErrorKind, Result};
pub use exec::Outcome;
pub use geometry::{Position, Size};
pub use hint::{Hint, HintPart, Step};
pub use input::{
    Gesture, Key, KeyCode, Modes, Modifiers, MouseAction, MouseButton, MouseEncoding, MouseEvent,
    MouseMode,
};
pub use ready::{DecidedBy, State};
pub use screen::{
    Cell, Color, Cursor, CursorShape, Match, Needle, Row, Screen, Span, Style, Underline,
};
pub use session::{
    Context, Format, OpenOptions, Page, Printed, Sent, Session, Status, Subscription, Underway,
    check_name,
};
pub use spool::Spool;
pub use stream::Cleaner;
pub use timeline::{InputSummary, Update};

/// The result of a task that nobody aborts. Its panic becomes the caller's.
#[doc(hidden)]
pub fn joined<T>(task: std::result::Result<T, tokio::task::JoinError>) -> T {
    task.unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
