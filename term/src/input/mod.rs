//! Keys, pastes and mouse events, and the bytes that a program reads for each.

mod encode;
mod key;
mod mouse;

pub use encode::{encode_key, encode_paste};
pub use key::{Key, KeyCode, Modifiers};
pub use mouse::encode_mouse;
pub use mouse::{Gesture, MouseAction, MouseButton, MouseEvent};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The modes, set by the program, that change how input is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Modes {
    /// Cursor keys start with `ESC O`.
    pub application_cursor: bool,
    /// Pastes are wrapped in markers.
    pub bracketed_paste: bool,
    /// Enter sends CR LF.
    pub newline: bool,
    /// The kitty keyboard protocol's flags.
    pub kitty_flags: u8,
    /// Which mouse events the program wants.
    pub mouse: MouseMode,
    /// How it wants them written.
    pub mouse_encoding: MouseEncoding,
}

/// Which mouse events a program wants. Each includes the ones before it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum MouseMode {
    /// None.
    #[default]
    Off,
    /// Presses, releases and the wheel.
    Clicks,
    /// Movement while a button is held.
    Drags,
    /// All movement.
    Motion,
}

/// How a mouse event is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum MouseEncoding {
    /// A byte for each number.
    #[default]
    Bytes,
    /// A UTF-8 character for each number.
    Utf8,
    /// Decimal numbers.
    Sgr,
}
