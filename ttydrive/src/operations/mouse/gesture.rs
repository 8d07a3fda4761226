//! Between a request's words and the gesture that they stand for.

use ttydrive_core::Pointer;

use super::{Button, GestureKind, Mouse};
use crate::{Error, Gesture, Key, Modifiers, MouseButton, Position, Result, Step, hint};

const BUTTONS: [(Button, MouseButton); 3] = [
    (Button::Left, MouseButton::Left),
    (Button::Middle, MouseButton::Middle),
    (Button::Right, MouseButton::Right),
];
const WHEELS: [(&str, MouseButton); 4] = [
    ("up", MouseButton::WheelUp),
    ("down", MouseButton::WheelDown),
    ("left", MouseButton::WheelLeft),
    ("right", MouseButton::WheelRight),
];

impl Mouse {
    /// The request for `gesture`, with `modifiers` held.
    pub fn of(gesture: Gesture, Modifiers { shift, alt, ctrl }: Modifiers) -> Self {
        let (action, cells, button, times) = match gesture {
            Gesture::Click { at, button, times } => {
                (GestureKind::Click, vec![at], Some(button), Some(times))
            }
            Gesture::Move { to } => (GestureKind::Move, vec![to], None, None),
            Gesture::Down { at, button } => (GestureKind::Down, vec![at], Some(button), None),
            Gesture::Up { at, button } => (GestureKind::Up, vec![at], Some(button), None),
            Gesture::Drag { from, to, button } => {
                (GestureKind::Drag, vec![from, to], Some(button), None)
            }
        };
        let wheel = WHEELS.iter().find(|(_, wheel)| Some(*wheel) == button).map(|(name, _)| name);
        let held = [("ctrl", ctrl), ("alt", alt), ("shift", shift)];
        let held =
            Vec::from_iter(held.into_iter().filter_map(|(key, is_held)| is_held.then_some(key)));
        Self {
            action: if wheel.is_some() { GestureKind::Scroll } else { action },
            at: wheel
                .map(ToString::to_string)
                .into_iter()
                .chain(cells.iter().map(ToString::to_string))
                .collect(),
            button: BUTTONS.iter().find(|(_, it)| Some(*it) == button).map(|(name, _)| *name),
            times,
            hold: (!held.is_empty()).then(|| held.join("+")),
            ..Self::default()
        }
    }

    /// The gesture, given the label's cell, the screen's middle and the mouse as it is.
    pub(super) fn gesture(
        &self,
        label: Option<Position>,
        middle: Position,
        pointer: &Pointer,
    ) -> Result<Gesture> {
        let wrong = |what: &str| {
            Error::usage(format!("mouse needs {what}"), hint!["see ", Step::help("mouse")])
        };
        let mut words: Vec<_> =
            self.at.iter().flat_map(|word| word.split(',')).map(str::trim).collect();
        let wheel = WHEELS
            .iter()
            .find(|(name, _)| words.iter().any(|word| word.eq_ignore_ascii_case(name)));
        words.retain(|word| {
            !word.is_empty() && wheel.is_none_or(|(name, _)| !word.eq_ignore_ascii_case(name))
        });
        let numbers =
            words.iter().map(|word| word.parse()).collect::<std::result::Result<Vec<u16>, _>>();
        let numbers = numbers.ok().filter(|numbers| numbers.len() % 2 == 0);
        let numbers = numbers.ok_or_else(|| wrong("cells as a column and a row, such as 10,4"))?;
        let cells: Vec<_> = label
            .into_iter()
            .chain(numbers.chunks(2).map(|it| Position::new(it[0], it[1])))
            .collect();
        let (button, times) =
            (BUTTONS[self.button.unwrap_or(Button::Left) as usize].1, self.times.unwrap_or(1));
        let here = || {
            let at = cells.first().copied().or(pointer.at);
            at.ok_or_else(|| wrong("a cell or a text to aim at, as it has not been anywhere yet"))
        };
        match (self.action, wheel, &cells[..]) {
            (GestureKind::Click, None, &[at]) => Ok(Gesture::Click { at, button, times }),
            (GestureKind::Move, None, &[to]) => Ok(Gesture::Move { to }),
            (GestureKind::Drag, None, &[from, to]) => Ok(Gesture::Drag { from, to, button }),
            (GestureKind::Down, None, [] | [_]) => Ok(Gesture::Down { at: here()?, button }),
            (GestureKind::Up, None, [] | [_]) => {
                let held = pointer.held.last().filter(|_| self.button.is_none());
                Ok(Gesture::Up { at: here()?, button: held.copied().unwrap_or(button) })
            }
            (GestureKind::Scroll, Some(&(_, button)), [] | [_]) => {
                Ok(Gesture::Click { at: cells.first().copied().unwrap_or(middle), button, times })
            }
            (GestureKind::Scroll, ..) => {
                Err(wrong("a direction to scroll in, and at most one cell"))
            }
            (GestureKind::Drag, ..) => Err(wrong("two places to drag between")),
            _ => Err(wrong("one cell, or a text to aim at")),
        }
    }

    pub(super) fn modifiers(&self) -> Result<Modifiers> {
        let Some(held) = &self.hold else { return Ok(Modifiers::default()) };
        let chord = format!("{held}+Up").parse::<Key>();
        chord
            .ok()
            .filter(|key| !key.super_key)
            .map(|key| key.modifiers)
            .ok_or_else(|| Error::usage(format!("cannot hold {held:?}"), "use ctrl, alt or shift"))
    }
}
