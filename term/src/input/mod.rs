//! Keys, pastes and mouse events, and the bytes that a program reads for each.

mod encode;
mod key;
mod kitty;
mod layout;
mod modes;
mod mouse;
mod terminfo;
mod text;
mod xterm;

pub use encode::{can_express, encode_key};
pub use key::{Key, KeyCode, Modifiers};
pub use modes::{Modes, MouseEncoding, MouseMode};
pub use mouse::{Gesture, MouseAction, MouseButton, MouseEvent, encode_mouse};
pub use terminfo::Terminfo;
pub use text::{encode_paste, encode_text, with_line_ends};
