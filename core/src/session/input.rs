//! Typing, pasting, keys and the mouse.

use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::backend::{Input, Origin};
use crate::form::Form;
use crate::os::tty::{LineModes, Tty};
use crate::ready::looks_secret;
use crate::ready::timing::{ESCAPE_GAP, PROBE_INTERVAL, TAKING_INPUT};
use crate::{
    Error, Gesture, InputSummary, Key, KeyCode, Modifiers, MouseAction, MouseEvent, MouseMode,
    Result, hint, limits,
};
use ttydrive_term::input::{encode_key, encode_mouse, encode_paste};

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

impl Session {
    /// Types `text`. The program reads exactly its bytes; nothing in it names a key.
    pub async fn type_text(&self, text: &str) -> Result<Sent> {
        self.type_paced(text, Duration::ZERO).await
    }

    /// Types `text` with a pause before each character, for programs that take fast typing for a
    /// paste.
    pub async fn type_paced(&self, text: &str, pace: Duration) -> Result<Sent> {
        limits::check_input("the text", text.len())?;
        let _keyboard = self.0.keyboard.lock().await;
        let mut first = None;
        for piece in text.split_inclusive(|_| !pace.is_zero()) {
            self.pause(pace).await?;
            let input = Input { bytes: piece.as_bytes(), origin: Origin::Text(piece) };
            first.get_or_insert(self.deliver(input, piece).await?);
        }
        self.receipt(first)
    }

    /// Pastes `text`, in brackets if the program asked for them.
    pub async fn paste(&self, text: &str) -> Result<Sent> {
        limits::check_input("the text", text.len())?;
        let _keyboard = self.0.keyboard.lock().await;
        self.pause(Duration::ZERO).await?;
        let paste = encode_paste(text, self.modes().bracketed_paste);
        self.deliver(Input { bytes: paste.as_bytes(), origin: Origin::Raw }, text).await
    }

    /// Sends bytes as they are, such as those of a person's own terminal.
    pub async fn send_bytes(&self, bytes: &[u8]) -> Result<Sent> {
        limits::check_input("the input", bytes.len())?;
        let _keyboard = self.0.keyboard.lock().await;
        let text = std::str::from_utf8(bytes).unwrap_or_default();
        self.deliver(Input { bytes, origin: Origin::Raw }, text).await
    }

    /// Presses the keys named in `keys`, separated by spaces, such as `Ctrl+X Down Enter`.
    pub async fn press(&self, keys: &str) -> Result<Sent> {
        let keys = keys.split_whitespace().map(str::parse).collect::<Result<Vec<_>>>()?;
        self.press_keys(&keys, Duration::ZERO).await
    }

    /// Presses `keys` in turn, with a pause of `pace` before each.
    pub async fn press_keys(&self, keys: &[Key], pace: Duration) -> Result<Sent> {
        let _keyboard = self.0.keyboard.lock().await;
        let mut first = None;
        for key in keys {
            self.pause(pace).await?;
            first.get_or_insert(self.deliver_key(*key).await?);
        }
        self.receipt(first)
    }

    /// Presses Ctrl+C, without waiting behind other input. A command that is on its way into a
    /// shell is first let through whole, or stopped.
    pub async fn interrupt(&self) -> Result<Sent> {
        self.deliver_key(Key::INTERRUPT).await
    }

    /// Uses the mouse, with `modifiers` held. Refused if the program does not listen to it.
    pub async fn mouse(&self, gesture: Gesture, modifiers: Modifiers) -> Result<Sent> {
        let _keyboard = self.0.keyboard.lock().await;
        self.pause(Duration::ZERO).await?;
        self.sync().await?;
        self.state().life().check_alive()?;
        let (modes, size) = (self.modes(), self.state().emulator().size());
        let mut steps = Vec::new();
        for (action, position) in gesture.steps() {
            if position.col >= size.cols || position.row >= size.rows {
                let message = format!("the cell {position} is outside the {size} screen");
                return Err(Error::usage(message, "give the column, then the row, from 0"));
            }
            let needed =
                if action == MouseAction::Move { MouseMode::Motion } else { MouseMode::Clicks };
            if modes.mouse < needed {
                let what = if action == MouseAction::Move { "mouse movement" } else { "the mouse" };
                return Err(Error::refused(
                    format!("the program does not listen to {what}; nothing was sent"),
                    hint!["use ", Press, ", or turn on the program's mouse support"],
                ));
            }
            let event = MouseEvent { action, position, modifiers };
            steps.push((event, encode_mouse(event, modes)?));
        }
        let mut first = None;
        for (event, bytes) in &steps {
            first.get_or_insert(
                self.deliver(Input { bytes, origin: Origin::Mouse(*event) }, "").await?,
            );
        }
        self.receipt(first)
    }

    async fn deliver_key(&self, key: Key) -> Result<Sent> {
        let encoded = encode_key(key, self.modes());
        let is_text = matches!(key.code, KeyCode::Char(_) | KeyCode::Enter);
        let echoed = if is_text && key == Key::plain(key.code) { encoded.as_str() } else { "" };
        let input = Input { bytes: encoded.as_bytes(), origin: Origin::Key(key) };
        if key != Key::INTERRUPT {
            return self.deliver(input, echoed).await;
        }
        let _handover = self.await_handover().await;
        self.deliver_at_once(input, echoed).await
    }

    async fn deliver(&self, input: Input<'_>, echoed: &str) -> Result<Sent> {
        let _wire = self.0.wire.lock().await;
        self.deliver_at_once(input, echoed).await
    }

    async fn deliver_at_once(&self, input: Input<'_>, echoed: &str) -> Result<Sent> {
        let (sent, _) = self.note_input(input.bytes, echoed)?;
        let named = match input.origin {
            Origin::Key(key) => InputSummary::of_key(key),
            Origin::Mouse(event) => Some(InputSummary::Mouse(event)),
            Origin::Text(_) | Origin::Raw => None,
        };
        let chars = (!sent.secret && !echoed.is_empty()).then(|| echoed.chars().count());
        self.note_on_timeline(named.unwrap_or(InputSummary::Text { chars }));
        self.0.control.send(input).await.map(|()| sent)
    }

    pub(crate) fn note_on_timeline(&self, input: InputSummary) {
        self.0.shared.note_action(|timeline| timeline.note_input(input));
    }

    /// Sends `keys` without noting them as input. The caller holds the keyboard, and notes what it
    /// needs. They are all sent even if the caller goes away meanwhile.
    pub(crate) async fn send_whole(&self, keys: String) -> Result<()> {
        let (wire, session) = (self.0.wire.clone().lock_owned().await, self.clone());
        self.state().note_busy();
        let is_long = keys.len() > LONG_INPUT;
        let send = async move {
            let _wire = wire;
            session.0.control.send(Input { bytes: keys.as_bytes(), origin: Origin::Raw }).await
        };
        if is_long { crate::joined(tokio::spawn(send).await) } else { send.await }
    }

    /// Checks and records input that the caller, who holds the keyboard, is about to send.
    pub(crate) fn note_input(
        &self,
        bytes: &[u8],
        echoed: &str,
    ) -> Result<(Sent, Option<LineModes>)> {
        let modes = self.line_modes();
        let mut state = self.state();
        state.life().check_alive()?;
        let offset = state.offset();
        let asks_password = || Form::read_field(&state.screen_within(LABEL_REACH)).asks_password;
        let secret = !echoed.is_empty() && looks_secret(modes, asks_password);
        let line_mode = modes.is_some_and(|modes| modes.canonical);
        let echoed = if secret { "" } else { echoed };
        state.note_input(bytes, echoed, line_mode)?;
        Ok((Sent { offset, secret }, modes))
    }

    pub(crate) fn line_modes(&self) -> Option<LineModes> {
        self.tty()?.modes()
    }

    pub(crate) fn tty(&self) -> Option<Tty> {
        Tty::open(&self.0.control.process()?.tty)
    }

    fn receipt(&self, first: Option<Sent>) -> Result<Sent> {
        let nothing = || {
            let state = self.state();
            state.life().check_alive().map(|()| Sent { offset: state.offset(), secret: false })
        };
        first.map_or_else(nothing, Ok)
    }

    /// Waits out `pace`, and keeps the next input from joining an Escape that was just sent.
    pub(crate) async fn pause(&self, pace: Duration) -> Result<()> {
        let escape_at = {
            let state = self.state();
            state.typing().at.filter(|_| state.typing().after_escape)
        };
        let gap = if escape_at.is_some() { pace.max(ESCAPE_GAP) } else { pace };
        if gap.is_zero() {
            return Ok(());
        }
        // The program must notice the gap, so it starts only when the program has read the last
        // input.
        let mut seen = self.await_reading().await?;
        if pace.is_zero() && !seen.had_to_wait {
            seen.at = escape_at.unwrap_or(seen.at);
        }
        if !(pace.is_zero() && seen.waits_for_more) {
            tokio::time::sleep(gap.saturating_sub(seen.at.elapsed())).await;
        }
        Ok(())
    }

    async fn await_reading(&self) -> Result<Reading> {
        let started = Instant::now();
        let mut had_to_wait = false;
        loop {
            self.sync().await?;
            let kernel = self.probe();
            if !kernel.activity.is_working() || started.elapsed() > TAKING_INPUT {
                let waits_for_more = kernel.activity.waits_without_timeout();
                return Ok(Reading { at: Instant::now(), had_to_wait, waits_for_more });
            }
            had_to_wait = true;
            tokio::time::sleep(PROBE_INTERVAL).await;
        }
    }
}

/// The moment at which a program was seen to have taken its input.
struct Reading {
    at: Instant,
    had_to_wait: bool,
    /// It waits with no timeout, so it has already decided that an Escape was no chord.
    waits_for_more: bool,
}
