//! Named keys, and the window's focus.

use std::time::Duration;

use ttydrive_term::input::{Terminfo, can_express, encode_key};

use super::Sent;
use super::burst::Burst;
use super::turn::{Next, is_busy};
use crate::backend::{Input, Origin};
use crate::os::probe::KernelView;
use crate::os::terminfo;
use crate::session::state::Part;
use crate::{Error, InputSummary, Key, KeyCode, Modes, Result, Session, hint};

impl Session {
    /// Presses `keys` in turn, each when the program has taken the one before and `pace` has passed.
    pub async fn press_keys(&self, keys: &[Key], pace: Duration) -> Result<Sent> {
        let mut burst = Burst::start(self, pace).await;
        for key in keys {
            burst.press(*key).await?;
        }
        burst.receipt()
    }

    /// Presses Ctrl+C, without waiting behind other input. A command that is on its way into a
    /// shell is first let through whole, or stopped.
    pub async fn interrupt(&self) -> Result<Sent> {
        let (key, bytes) = (Key::INTERRUPT, self.interrupt_key());
        let input = Input { bytes: bytes.as_bytes(), origin: Origin::Key(key) };
        let _handover = self.await_handover().await;
        self.deliver(input, "", InputSummary::of_key(key), Part::First).await
    }

    /// Tells the program that its window has gained or lost the focus. Refused if it has not asked
    /// to be told.
    pub async fn focus(&self, is_focused: bool) -> Result<Sent> {
        let mut burst = Burst::start(self, Duration::ZERO).await;
        self.await_turn_in(|modes| modes.focus_events).await?;
        self.state().life().check_alive()?;
        if !self.modes().focus_events {
            return Err(Error::refused(
                "the program does not listen to changes of focus; nothing was sent",
                "turn on the program's focus reporting",
            ));
        }
        let input =
            Input { bytes: if is_focused { b"\x1b[I" } else { b"\x1b[O" }, origin: Origin::Raw };
        burst.send(input, "", Some(InputSummary::Focus(is_focused))).await?;
        burst.receipt()
    }

    /// A killed editor leaves `modifyOtherKeys` on, and Ctrl+C must work in the shell after it.
    pub(crate) fn interrupt_key(&self) -> String {
        encode_key(Key::INTERRUPT, Modes { modify_other_keys: 0, ..self.modes() })
    }

    /// What the program that `kernel` shows expects for `key`.
    pub(crate) fn key_for(&self, key: Key, kernel: &KernelView) -> String {
        self.terminfo_key(key, kernel).unwrap_or_else(|| encode_key(key, self.modes()))
    }

    /// What the program's terminfo entry has for `key`, if that differs from xterm's.
    fn terminfo_key(&self, key: Key, kernel: &KernelView) -> Option<String> {
        if !Terminfo::bears_on(key, self.modes()) {
            return None;
        }
        let program = kernel.program.as_ref().map(|program| program.pid);
        let entry = terminfo::entry_for(program, self.0.control.term())?;
        String::from_utf8(Terminfo::parse(&entry)?.own_key(key)?.to_vec()).ok()
    }
}

impl Burst<'_> {
    pub async fn press(&mut self, key: Key) -> Result<()> {
        if self.is_cut_short() {
            return Ok(());
        }
        let echoed = if key == Key::ENTER { Some('\r') } else { key.text() };
        let next = match key.code {
            KeyCode::Char('c' | 'z' | '\\') if key.modifiers.ctrl => Next::Urgent,
            KeyCode::Char(_) | KeyCode::Enter if echoed.is_some() => Next::Plain,
            _ => Next::Encoded,
        };
        let kernel = self.await_turn(next).await?;
        let (session, modes) = (self.session, self.session.modes());
        if !can_express(key, modes) {
            return Err(Error::refused(
                format!("the program has turned on no keyboard protocol that can express {key}"),
                hint![
                    "use ",
                    Press,
                    " with another chord; only the pty backend has the kitty protocol"
                ],
            ));
        }
        let (bytes, origin) = match session.terminfo_key(key, &kernel) {
            Some(bytes) => (bytes, Origin::Raw),
            None => (encode_key(key, modes), Origin::Key(key)),
        };
        let input = Input { bytes: bytes.as_bytes(), origin };
        self.send(input, &String::from_iter(echoed), InputSummary::of_key(key)).await?;
        session.0.hands.lock().is_escape_ahead = bytes == "\x1b" && is_busy(&kernel);
        Ok(())
    }
}
