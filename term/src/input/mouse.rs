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

impl MouseButton {
    /// Whether it is a direction of the wheel, which cannot be held.
    pub fn is_wheel(self) -> bool {
        !matches!(self, Self::Left | Self::Middle | Self::Right)
    }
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

impl MouseAction {
    /// The least mode in which a program is told of it.
    pub fn needs(self) -> MouseMode {
        match self {
            Self::Press(_) => MouseMode::Presses,
            Self::Release(_) => MouseMode::Clicks,
            Self::Drag(_) => MouseMode::Drags,
            Self::Move => MouseMode::Motion,
        }
    }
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
    /// Moves the pointer, which is a drag while a button is down.
    Move { to: Position },
    /// Holds a button from one cell to another.
    Drag { from: Position, to: Position, button: MouseButton },
    /// Puts a button down, and leaves it there.
    Down { at: Position, button: MouseButton },
    /// Lets a button up.
    Up { at: Position, button: MouseButton },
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
                click[..if button.is_wheel() { 1 } else { 2 }].repeat(times.into())
            }
            Self::Down { at, button } => vec![(Press(button), at)],
            Self::Up { at, button } => vec![(Release(button), at)],
            Self::Move { to } => vec![(Move, to)],
            Self::Drag { from, to, button } => {
                vec![(Press(button), from), (Drag(button), to), (Release(button), to)]
            }
        }
    }
}

/// What a program reads for `event`: nothing, if its mode leaves such events out. `cell` is the
/// width and height of a cell in pixels.
pub fn encode_mouse(event: MouseEvent, modes: Modes, cell: (u16, u16)) -> Result<Vec<u8>> {
    const NO_BUTTON: u32 = 3;
    const MOTION: u32 = 32;
    let number = |button| [0, 1, 2, 64, 65, 66, 67][button as usize];
    let sgr = matches!(modes.mouse_encoding, MouseEncoding::Sgr | MouseEncoding::SgrPixels);
    let code = match event.action {
        _ if modes.mouse < event.action.needs() => return Ok(Vec::new()),
        MouseAction::Release(_) if !sgr => NO_BUTTON,
        MouseAction::Press(button) | MouseAction::Release(button) => number(button),
        MouseAction::Drag(button) => MOTION + number(button),
        MouseAction::Move => MOTION + NO_BUTTON,
    };
    let Modifiers { shift, alt, ctrl } = event.modifiers;
    let held = 4 * u32::from(shift) + 8 * u32::from(alt) + 16 * u32::from(ctrl);
    let code = if modes.mouse == MouseMode::Presses { code } else { code + held };
    let (width, height) =
        if modes.mouse_encoding == MouseEncoding::SgrPixels { cell } else { (1, 1) };
    let middle =
        |index: u16, side: u16| u32::from(index) * u32::from(side) + u32::from(side / 2) + 1;
    let (x, y) = (middle(event.position.col, width), middle(event.position.row, height));
    let numbers = [code, x, y].map(|number| number + 32);
    Ok(match modes.mouse_encoding {
        MouseEncoding::Sgr | MouseEncoding::SgrPixels => {
            let last = if matches!(event.action, MouseAction::Release(_)) { 'm' } else { 'M' };
            format!("\x1b[<{code};{x};{y}{last}").into()
        }
        MouseEncoding::Urxvt => format!("\x1b[{};{x};{y}M", numbers[0]).into(),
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
