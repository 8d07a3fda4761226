//! Sessions with real terminal programs: their timeline, input, waits, `exec` and readiness, on any
//! backend.
//!
//! Most users want the `ttydrive` crate, which adds backends, pictures and snapshots. Depend on
//! this one to write a [`backend::TerminalBackend`] of your own. It re-exports the values of
//! `ttydrive-term`, such as [`Screen`] and [`Error`].

pub mod backend;
mod exec;
mod form;
pub mod os;
pub mod patterns;
mod profile;
pub mod queue;
mod ready;
pub mod secrets;
mod session;
mod shell;
mod task;
mod timeline;

pub use exec::Outcome;
pub use form::ShownMenu;
pub use ready::{DecidedBy, State};
pub use session::{
    Aim, Before, Context, Format, LastEnd, Moment, OpenOptions, Page, Passage, Pointer, Printed,
    ReadEnd, ReadTags, Sent, Session, Status, Subscription, TimedInput, Underway, check_name,
};
pub use task::joined;
pub use timeline::{InputSummary, Update};
pub use ttydrive_term::stream::{Layout, common_lines, lines_lacking};
pub use ttydrive_term::{
    CELL_PIXELS, Cell, Cleaner, Color, Colors, Cursor, CursorShape, Error, ErrorKind, Gesture,
    Hint, HintPart, Key, KeyCode, Link, Locator, Match, Modes, Modifiers, MouseAction, MouseButton,
    MouseEncoding, MouseEvent, MouseMode, Needle, Palette, Position, Region, Replay, Resolution,
    Result, Row, Scope, Screen, Size, Span, Spool, Step, Style, Theme, Underline, Widths, hint,
    images, limits, markup, text_form,
};
