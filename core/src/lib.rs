//! Everything in ttydrive that interprets a terminal's bytes, independent of where they come from.
//!
//! Most users want the `ttydrive` crate, which adds backends, pictures and snapshots. Depend on
//! this one to write a [`backend::TerminalBackend`] of your own.

pub mod backend;
mod error;
pub mod files;
mod geometry;
mod input;
pub mod limits;
pub mod process;
mod screen;

pub use error::{Error, ErrorKind, Result};
pub use geometry::{Position, Size};
pub use input::{Key, KeyCode, Modifiers, MouseAction, MouseButton, MouseEvent};
pub use screen::{Cell, Color, Cursor, CursorShape, Row, Screen, Style, Underline};
