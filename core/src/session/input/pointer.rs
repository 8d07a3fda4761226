//! The mouse.

use std::time::Duration;

use ttydrive_term::CELL_PIXELS;
use ttydrive_term::input::encode_mouse;

use super::Sent;
use super::burst::Burst;
use super::turn::Next;
use crate::backend::{Input, Origin};
use crate::os::probe::Activity;
use crate::ready::timing::FRAME;
use crate::{
    Error, Gesture, InputSummary, Key, KeyCode, Modifiers, MouseAction, MouseButton, MouseEvent,
    MouseMode, Position, Result, Session, hint,
};

/// How many arrow keys stand for a step of the wheel, as in xterm.
const LINES_A_STEP: usize = 5;

/// The mouse, as the last gesture left it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pointer {
    /// Its cell, if it has been used.
    pub at: Option<Position>,
    /// The buttons that are down, oldest first.
    pub held: Vec<MouseButton>,
}

impl Session {
    /// Where the mouse is, and which buttons are down.
    pub fn pointer(&self) -> Pointer {
        self.0.hands.lock().pointer.clone()
    }

    /// Uses the mouse, with `modifiers` held, if `is_still_right` when the program's turn has come.
    /// Refused if the program does not listen to it.
    pub async fn mouse_if(
        &self,
        gesture: Gesture,
        modifiers: Modifiers,
        is_still_right: impl FnOnce() -> bool,
    ) -> Result<Option<Sent>> {
        let mut burst = Burst::start(self, Duration::ZERO).await;
        let kernel = self
            .await_turn_in(|modes| modes.mouse != MouseMode::Off || modes.alternate_scroll)
            .await?;
        self.state().life().check_alive()?;
        if !is_still_right() {
            return Ok(None);
        }
        let events = self.events_of(gesture, modifiers)?;
        if let Some(arrow) = self.arrow_for(gesture) {
            for _ in 0..events.len() * LINES_A_STEP {
                burst.press(arrow).await?;
            }
            return burst.receipt().map(Some);
        }
        let cell = self.tty().and_then(|tty| tty.cell_size()).unwrap_or(CELL_PIXELS);
        events.iter().try_for_each(|event| self.check_heard(*event, cell))?;
        let is_out_of_sight = kernel.relayed || kernel.activity == Activity::Unknown;
        for (index, event) in events.into_iter().enumerate() {
            if index > 0 {
                burst.await_turn(Next::Encoded).await?;
                if is_out_of_sight {
                    tokio::time::sleep(FRAME).await;
                }
            }
            // A press may have turned the mouse off, and its release must then not reach a shell.
            let bytes = encode_mouse(event, self.modes(), cell)?;
            let is_possible = self.0.hands.lock().pointer.follow(event);
            let origin = if is_possible { Origin::Mouse(event) } else { Origin::Raw };
            burst
                .send(Input { bytes: &bytes, origin }, "", Some(InputSummary::Mouse(event)))
                .await?;
        }
        let count = self.state().typing().count;
        let mut hands = self.0.hands.lock();
        hands.gesture_end = hands.pointer.held.is_empty().then_some(count);
        drop(hands);
        burst.receipt().map(Some)
    }

    fn events_of(&self, gesture: Gesture, modifiers: Modifiers) -> Result<Vec<MouseEvent>> {
        let (size, held) = (self.state().emulator().size(), self.pointer().held);
        let event = |(action, position): (MouseAction, Position)| {
            if position.col >= size.cols || position.row >= size.rows {
                let message = format!("the cell {position} is outside the {size} screen");
                return Err(Error::usage(message, "give the column, then the row, from 0"));
            }
            let action = match (action, held.first()) {
                (MouseAction::Move, Some(button)) => MouseAction::Drag(*button),
                _ => action,
            };
            Ok(MouseEvent { action, position, modifiers })
        };
        gesture.steps().into_iter().map(event).collect()
    }

    /// The key that the wheel presses, if the program has asked for that instead of the mouse.
    fn arrow_for(&self, gesture: Gesture) -> Option<Key> {
        let code = match gesture {
            Gesture::Click { button: MouseButton::WheelUp, .. } => KeyCode::Up,
            Gesture::Click { button: MouseButton::WheelDown, .. } => KeyCode::Down,
            _ => return None,
        };
        let modes = self.modes();
        let is_wanted = modes.alternate_scroll && modes.mouse == MouseMode::Off;
        (is_wanted && self.state().emulator().is_full_screen()).then_some(Key::plain(code))
    }

    fn check_heard(&self, event: MouseEvent, cell: (u16, u16)) -> Result<()> {
        let modes = self.modes();
        let (needed, what) = match event.action {
            MouseAction::Move => (MouseMode::Motion, "mouse movement"),
            MouseAction::Release(button) if self.pointer().held.contains(&button) => return Ok(()),
            MouseAction::Press(button) if button.is_wheel() => (MouseMode::Clicks, "the wheel"),
            _ => (MouseMode::Presses, "the mouse"),
        };
        if modes.mouse < needed {
            return Err(Error::refused(
                format!("the program does not listen to {what}; nothing was sent"),
                hint!["use ", Press, ", or turn on the program's mouse support"],
            ));
        }
        encode_mouse(event, modes, cell).map(drop)
    }
}

impl Pointer {
    /// Returns whether a real mouse could do that: it cannot press a button that is down, or
    /// release one that is up.
    fn follow(&mut self, event: MouseEvent) -> bool {
        self.at = Some(event.position);
        match event.action {
            MouseAction::Press(button) if self.held.contains(&button) => return false,
            MouseAction::Press(button) if !button.is_wheel() => self.held.push(button),
            MouseAction::Release(button) if !self.held.contains(&button) => return false,
            MouseAction::Release(button) => self.held.retain(|held| *held != button),
            _ => {}
        }
        true
    }
}
