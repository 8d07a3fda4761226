//! The modes that a program sets to choose how its input is written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The modes, set by the program, that change how input is encoded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Modes {
    /// Cursor keys start with `ESC O`.
    pub application_cursor: bool,
    /// The keypad's keys start with `ESC O`.
    pub application_keypad: bool,
    /// Backspace sends Ctrl+H, and not DEL.
    pub backspace_is_ctrl_h: bool,
    /// Pastes are wrapped in markers.
    pub bracketed_paste: bool,
    /// Enter sends CR LF.
    pub newline: bool,
    /// The kitty keyboard protocol's flags.
    pub kitty_flags: u8,
    /// The level of xterm's `modifyOtherKeys`, from 0 to 2.
    pub modify_other_keys: u8,
    /// The program is told when its window gains or loses the focus.
    pub focus_events: bool,
    /// On the alternate screen, the wheel presses Up and Down if the mouse is off.
    pub alternate_scroll: bool,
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
    /// Presses alone, without the keys that are held.
    Presses,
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
    /// Like `Sgr`, in pixels.
    SgrPixels,
    /// The numbers of `Bytes`, in decimal.
    Urxvt,
}
