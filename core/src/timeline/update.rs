//! What a timeline tells its readers.

use crate::backend::Exit;
use crate::os::process::Signal;
use crate::{Error, ErrorKind, Key, KeyCode, MouseEvent, Size, State};

/// Something that happened in a session.
///
/// `Input`, `Began` and `Ended` go only to a subscription that is
/// [`with_actions`](crate::Subscription::with_actions).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Update {
    /// The program wrote these bytes. They are cut between characters and escape sequences.
    Output(Vec<u8>),
    /// Some output or updates are missing here.
    Gap,
    /// The screen changed in a way that the output does not show.
    Redrawn,
    /// The size changed.
    Resized(Size),
    /// The state changed, as far as a shell's marks or a caller's wait have shown.
    State(State),
    /// The program ended.
    Exited(Exit),
    /// The terminal is gone.
    Lost(Error),
    /// The session was closed. This is the last update, even if an operation has not ended.
    Closed,
    /// The program was given input.
    Input(InputSummary),
    /// A key was pressed, and not at a password prompt. Only a subscription that is
    /// [`with_keys`](crate::Subscription::with_keys) gets it.
    Pressed(Key),
    /// An operation began.
    Began {
        /// Pairs it with its end. No other operation of the session has it.
        id: u64,
        /// The operation's name.
        operation: &'static str,
        /// The file that it names, if any. A text or a command is never here.
        subject: String,
    },
    /// An operation ended.
    Ended {
        /// The `id` with which it began.
        id: u64,
        /// How it failed, if it did.
        failure: Option<ErrorKind>,
    },
}

/// As much of an input as can be told without giving away what was typed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputSummary {
    /// A named key, or a chord with Ctrl, Alt or Super.
    Key(Key),
    /// A mouse event.
    Mouse(MouseEvent),
    /// The window gained the focus, or lost it.
    Focus(bool),
    /// A signal.
    Signal(Signal),
    /// Typed or pasted text, a command, a reply, or the key of a plain character.
    Text {
        /// How many characters it had. `None` at a password prompt, and for bytes that are no text.
        chars: Option<usize>,
    },
}

impl InputSummary {
    /// `None` for the key of a plain character, which counts as text.
    pub(crate) fn of_key(key: Key) -> Option<Self> {
        let is_text = matches!(key.code, KeyCode::Char(_) | KeyCode::Keypad('*'..));
        (key.is_chord() || !is_text).then_some(Self::Key(key))
    }
}
