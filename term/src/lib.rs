//! The part of ttydrive that needs no operating system: a terminal's bytes as screens and text, and
//! keys as bytes.
//!
//! Output goes through a [`stream::Filter`] to an [`emulator::Emulator`], which gives a [`Screen`],
//! and to a [`stream::Transcript`], which a [`Cleaner`] turns into text. [`Replay`] is the short way
//! from bytes to a screen. Most users want the `ttydrive` crate, which drives real programs.

#![forbid(unsafe_code)]

mod budget;
pub mod emulator;
mod error;
mod geometry;
mod hint;
pub mod images;
pub mod input;
pub mod limits;
mod locator;
pub mod markup;
mod pixels;
mod screen;
pub mod spool;
pub mod stream;
mod text_form;
mod theme;
mod widths;

pub use emulator::Replay;
pub use error::{Error, ErrorKind, Result};
pub use geometry::{CELL_PIXELS, Position, Size};
pub use hint::{Hint, HintPart, Step};
pub use input::{
    Gesture, Key, KeyCode, Modes, Modifiers, MouseAction, MouseButton, MouseEncoding, MouseEvent,
    MouseMode,
};
pub use locator::{Locator, Resolution, Scope};
pub use pixels::{Area, CellGrid, Pixels};
pub use screen::{
    Cell, Color, Colors, Cursor, CursorShape, Link, Match, Needle, Palette, Region, Row, Screen,
    Span, Style, Underline, compile_regex,
};
pub use spool::Spool;
pub use stream::Cleaner;
pub use theme::Theme;
pub use widths::Widths;
