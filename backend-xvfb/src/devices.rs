//! The display's keyboard and mouse, worked through enigo.

use std::sync::Arc;

use enigo::{Button, Coordinate, Direction, Enigo, InputResult, Keyboard, Mouse, Settings};
use parking_lot::Mutex;
use ttydrive_core::{MouseButton, Result};
use xcb::x;

use crate::keymap::Chord;
use crate::{on_server, server_failed};

/// One thing to do with the keyboard or the mouse.
#[derive(Clone, Copy)]
pub enum Motion {
    /// Nothing more than holding the keys.
    None,
    /// Put the pointer at a pixel of the display.
    Point(i32, i32),
    Press(MouseButton),
    Release(MouseButton),
}

pub struct Devices(Arc<Mutex<Enigo>>);

impl Devices {
    /// Connects to display `number`. enigo cannot be given a cookie, so `connection` first admits
    /// this user, whom the server knows by the socket's credentials. Blocks.
    pub fn connect(connection: &xcb::Connection, number: u16) -> Result<Self> {
        let user = format!("localuser\0#{}", rustix::process::geteuid().as_raw());
        let admit = x::ChangeHosts {
            mode: x::HostMode::Insert,
            family: x::Family::ServerInterpreted,
            address: user.as_bytes(),
        };
        connection.send_and_check_request(&admit).map_err(server_failed)?;
        let settings = Settings {
            // Without the protocol, a failure would be followed by an attempt over TCP.
            x11_display: Some(format!("unix/:{number}")),
            linux_delay: 0,
            release_keys_when_dropped: false,
            ..Settings::default()
        };
        Ok(Self(Arc::new(Mutex::new(Enigo::new(&settings).map_err(server_failed)?))))
    }

    /// Holds `keys` during `motion`. Returns once the server has passed the events on.
    pub async fn perform(&self, keys: Chord, motion: Motion) -> Result<()> {
        let enigo = self.0.clone();
        on_server(move || {
            let mut enigo = enigo.lock();
            perform(&mut enigo, &keys, motion).map_err(server_failed)
        })
        .await
    }
}

// `Enigo::key` and `Enigo::text` remap spare keycodes, which xterm can see too late.
fn perform(enigo: &mut Enigo, keys: &Chord, motion: Motion) -> InputResult<()> {
    keys.iter().try_for_each(|key| enigo.raw((*key).into(), Direction::Press))?;
    match motion {
        Motion::None => {}
        Motion::Point(x, y) => enigo.move_mouse(x, y, Coordinate::Abs)?,
        Motion::Press(button) => enigo.button(x_button(button), Direction::Press)?,
        Motion::Release(button) => enigo.button(x_button(button), Direction::Release)?,
    }
    keys.iter().rev().try_for_each(|key| enigo.raw((*key).into(), Direction::Release))
}

fn x_button(button: MouseButton) -> Button {
    match button {
        MouseButton::Left => Button::Left,
        MouseButton::Middle => Button::Middle,
        MouseButton::Right => Button::Right,
        MouseButton::WheelUp => Button::ScrollUp,
        MouseButton::WheelDown => Button::ScrollDown,
        MouseButton::WheelLeft => Button::ScrollLeft,
        MouseButton::WheelRight => Button::ScrollRight,
    }
}
