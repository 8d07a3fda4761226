//! Typing, pasting, keys and the mouse. Each input waits until the program has taken the one before.

mod burst;
mod keys;
mod patience;
mod pointer;
mod text;
mod turn;

use std::time::Duration;

pub use pointer::Pointer;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::burst::Burst;
use self::patience::Overrun;
use super::Session;
use super::state::{Part, SessionState};
use crate::backend::{Input, Origin};
use crate::form::Form;
use crate::os::tty::{LineModes, Tty};
use crate::ready::looks_secret;
use crate::{InputSummary, Key, Result, limits};

/// The label of a password's field is at most this many rows from the cursor.
const LABEL_REACH: u16 = 4;
/// More than a terminal takes in one write.
const LONG_INPUT: usize = 1024;

/// The receipt for an input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Sent {
    /// The output offset at which it was sent: the program's reaction lies after this.
    pub offset: u64,
    /// It went to a password prompt, so it must not be stored or shown anywhere.
    pub secret: bool,
}

/// What one call's input leaves for the next to go by.
#[derive(Default)]
pub struct InputMemory {
    overrun: Option<Overrun>,
    pointer: Pointer,
    /// The last input was an Escape, which was typed ahead at a busy program.
    is_escape_ahead: bool,
    /// The session's count of inputs when a gesture last ended.
    gesture_end: Option<u64>,
}

impl Session {
    /// Sends bytes as they are and at once, such as those of a person's own terminal.
    pub async fn send_bytes(&self, bytes: &[u8]) -> Result<Sent> {
        limits::check_input("the input", bytes.len())?;
        let mut burst = Burst::start(self, Duration::ZERO).await;
        let text = std::str::from_utf8(bytes).unwrap_or_default();
        burst.send(Input { bytes, origin: Origin::Raw }, text, None).await?;
        burst.receipt()
    }

    /// Returns once the input that is under way has been sent, or has had the time for that.
    pub async fn await_input(&self) {
        _ = tokio::time::timeout(crate::ready::timing::ONE_KEY, self.0.keyboard.lock()).await;
    }

    async fn deliver(
        &self,
        input: Input<'_>,
        echoed: &str,
        named: Option<InputSummary>,
        part: Part,
    ) -> Result<Sent> {
        let (sent, _) = self.note_part(input.bytes, echoed, part)?;
        let chars = (!sent.secret && !echoed.is_empty()).then(|| echoed.chars().count());
        if let (Some(InputSummary::Key(key)), _) | (_, Origin::Key(key)) = (named, input.origin)
            && self.0.shared.are_keys_watched()
        {
            self.note_pressed(key);
        }
        self.note_on_timeline(named.unwrap_or(InputSummary::Text { chars }));
        self.0.control.send(input).await.map(|()| sent)
    }

    fn note_pressed(&self, key: Key) {
        let modes = self.line_modes();
        if !is_at_password_prompt(&mut self.state(), modes) {
            self.0.shared.note_action(|timeline| timeline.note_pressed(key));
        }
    }

    pub(crate) fn note_on_timeline(&self, input: InputSummary) {
        self.0.shared.note_action(|timeline| timeline.note_input(input));
    }

    /// Sends `keys` without noting them as input. The caller holds the keyboard, and notes what it
    /// needs. They are all sent even if the caller goes away meanwhile.
    pub(crate) async fn send_whole(&self, keys: String) -> Result<()> {
        let (wire, session) = (self.0.wire.clone().lock_owned().await, self.clone());
        self.state().note_busy();
        crate::task::to_the_end(async move {
            let _wire = wire;
            session.0.control.send(Input { bytes: keys.as_bytes(), origin: Origin::Raw }).await
        })
        .await
    }

    /// Checks and records input that the caller, who holds the keyboard, is about to send.
    pub(crate) fn note_input(
        &self,
        bytes: &[u8],
        echoed: &str,
    ) -> Result<(Sent, Option<LineModes>)> {
        self.note_part(bytes, echoed, Part::First)
    }

    fn note_part(
        &self,
        bytes: &[u8],
        echoed: &str,
        part: Part,
    ) -> Result<(Sent, Option<LineModes>)> {
        let modes = self.line_modes();
        let mut state = self.state();
        state.life().check_alive()?;
        let offset = state.offset();
        let secret = !echoed.is_empty() && is_at_password_prompt(&mut state, modes);
        let line_mode = modes.is_some_and(|modes| modes.canonical);
        let echoed = if secret { "" } else { echoed };
        state.note_input(bytes, echoed, line_mode, part)?;
        Ok((Sent { offset, secret }, modes))
    }

    pub(crate) fn line_modes(&self) -> Option<LineModes> {
        self.tty()?.modes()
    }

    pub(crate) fn tty(&self) -> Option<Tty> {
        Tty::open(&self.0.control.process()?.tty)
    }

    /// Whether the last input went to a program that was not listening.
    pub(super) fn was_typed_ahead(&self) -> bool {
        self.0.hands.lock().overrun.is_some()
    }
}

fn is_at_password_prompt(state: &mut SessionState, modes: Option<LineModes>) -> bool {
    let far = state.far_evidence().and_then(|far| far.kernel.modes);
    let is_hidden_afar = looks_secret(far, || false);
    let asks_password =
        || is_hidden_afar || Form::read_field(&state.screen_within(LABEL_REACH)).asks_password;
    looks_secret(modes, asks_password)
}
