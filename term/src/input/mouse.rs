//! Mouse gestures, and the bytes that a program reads for them.

use super::{Modes, Modifiers, MouseEncoding, MouseMode};
use crate::{Error, Position, Result};

/// A mouse button, or a direction of the wheel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum MouseButton {
    #[default]
    Left,
    Middle,
    Right,
    WheelUp,
    WheelDown,
    WheelLeft,
    WheelRight,
}

/// What the mouse does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MouseAction {
    /// A button goes down, or the wheel turns one step, which has no release.
    Press(MouseButton),
    /// A button comes up.
    Release(MouseButton),
    /// The pointer moves with this button held.
    Drag(MouseButton),
    /// The pointer moves with no button held.
    Move,
}

/// One thing that the mouse does, at a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MouseEvent {
    /// What happens.
    pub action: MouseAction,
    /// Where.
    pub position: Position,
    /// The keys held meanwhile.
    pub modifiers: Modifiers,
}

/// Something that a person does with the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Gesture {
    /// Clicks a button, or turns the wheel, `times` times.
    Click { at: Position, button: MouseButton, times: u8 },
    /// Moves the pointer.
    Move { to: Position },
    /// Holds a button from one cell to another.
    Drag { from: Position, to: Position, button: MouseButton },
}

impl Gesture {
    /// One click of the left button.
    pub fn click(at: Position) -> Self {
        Self::Click { at, button: MouseButton::Left, times: 1 }
    }

    /// The events that it consists of, in order.
    pub fn steps(self) -> Vec<(MouseAction, Position)> {
        use MouseAction::{Drag, Move, Press, Release};
        match self {
            Self::Click { at, button, times } => {
                let click = [(Press(button), at), (Release(button), at)];
                let is_wheel = button as u8 >= MouseButton::WheelUp as u8;
                click[..if is_wheel { 1 } else { 2 }].repeat(times.into())
            }
            Self::Move { to } => vec![(Move, to)],
            Self::Drag { from, to, button } => {
                vec![(Press(button), from), (Drag(button), to), (Release(button), to)]
            }
        }
    }
}

/// What a program reads for `event`: nothing, if its mode leaves such events out.
pub fn encode_mouse(event: MouseEvent, modes: Modes) -> Result<Vec<u8>> {
    const NO_BUTTON: u32 = 3;
    const MOTION: u32 = 32;
    let number = |button| [0, 1, 2, 64, 65, 66, 67][button as usize];
    let sgr = modes.mouse_encoding == MouseEncoding::Sgr;
    let (needs, code) = match event.action {
        MouseAction::Release(_) if !sgr => (MouseMode::Clicks, NO_BUTTON),
        MouseAction::Press(button) | MouseAction::Release(button) => {
            (MouseMode::Clicks, number(button))
        }
        MouseAction::Drag(button) => (MouseMode::Drags, MOTION + number(button)),
        MouseAction::Move => (MouseMode::Motion, MOTION + NO_BUTTON),
    };
    if modes.mouse < needs {
        return Ok(Vec::new());
    }
    let Modifiers { shift, alt, ctrl } = event.modifiers;
    let code = code + 4 * u32::from(shift) + 8 * u32::from(alt) + 16 * u32::from(ctrl);
    let (col, row) = (u32::from(event.position.col) + 1, u32::from(event.position.row) + 1);
    let numbers = [code, col, row].map(|number| number + 32);
    Ok(match modes.mouse_encoding {
        MouseEncoding::Sgr => {
            let last = if matches!(event.action, MouseAction::Release(_)) { 'm' } else { 'M' };
            format!("\x1b[<{code};{col};{row}{last}").into()
        }
        MouseEncoding::Utf8 => {
            let numbers = numbers.into_iter().filter_map(char::from_u32);
            "\x1b[M".chars().chain(numbers).collect::<String>().into()
        }
        MouseEncoding::Bytes if numbers.iter().any(|number| *number > 255) => {
            return Err(Error::refused(
                format!("the program's mouse mode cannot express the cell {}", event.position),
                "it reaches columns and rows up to 222; use a smaller terminal",
            ));
        }
        MouseEncoding::Bytes => [*b"\x1b[M", numbers.map(|number| number as u8)].concat(),
    })
}
