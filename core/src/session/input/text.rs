//! Typing and pasting.

use std::time::Duration;

use ttydrive_term::input::{encode_paste, encode_text, with_line_ends};

use super::burst::Burst;
use super::turn::Next;
use super::{LONG_INPUT, Sent};
use crate::backend::{Input, Origin};
use crate::{Key, Result, Session, limits};

/// How many lines of a text each wait for the program. A longer text is data, whose rest goes in bulk.
const AWAITED_LINES: usize = 64;

impl Session {
    /// Types `text`, in which a newline is Enter, and then presses `key`, as one input. `pace` is a
    /// pause before each character, for programs that take fast typing for a paste.
    pub async fn type_then_press(
        &self,
        text: &str,
        key: Option<Key>,
        pace: Duration,
    ) -> Result<Sent> {
        limits::check_input("the text", text.len())?;
        let text = with_line_ends(text, "\n");
        let mut burst = Burst::start(self, pace).await;
        let is_paced = !pace.is_zero();
        let (body, last) =
            text.strip_suffix('\n').map_or((&*text, None), |body| (body, Some(Key::ENTER)));
        if body.len() > LONG_INPUT && body.contains('\n') {
            // A line that the kernel would cut must be refused before the lines above it are sent.
            let modes = self.await_turn(Next::Plain, Duration::ZERO).await?.modes;
            if modes.is_some_and(|modes| modes.canonical) {
                self.state().typing().check_lines(body.as_bytes())?;
            }
        }
        let lines = body.splitn(if is_paced { usize::MAX } else { AWAITED_LINES + 1 }, '\n');
        for (index, line) in lines.enumerate() {
            if index > 0 {
                burst.press(Key::ENTER).await?;
            }
            match is_paced {
                true => {
                    for piece in line.split_inclusive(|_| true) {
                        burst.type_piece(piece).await?;
                    }
                }
                // A key that opens a command line, as ranger's `:` does, may throw away what waits.
                false
                    if line.starts_with(|ch: char| ch.is_ascii_punctuation())
                        && self.state().is_full_screen() =>
                {
                    burst.type_piece(&line[..1]).await?;
                    burst.type_piece(&line[1..]).await?;
                }
                false => burst.type_piece(line).await?,
            }
        }
        for key in last.into_iter().chain(key) {
            burst.press(key).await?;
        }
        burst.receipt()
    }

    /// Pastes `text`, in brackets if the program asked for them. Its lines end in CR.
    pub async fn paste(&self, text: &str) -> Result<Sent> {
        limits::check_input("the text", text.len())?;
        let mut burst = Burst::start(self, Duration::ZERO).await;
        burst.await_turn(Next::Encoded).await?;
        let is_bracketed = self.modes().bracketed_paste;
        let paste = encode_paste(&with_line_ends(text, "\r"), is_bracketed);
        let origin = if is_bracketed { Origin::Raw } else { Origin::BarePaste };
        burst.send(Input { bytes: paste.as_bytes(), origin }, text, None).await?;
        burst.receipt()
    }
}

impl Burst<'_> {
    async fn type_piece(&mut self, text: &str) -> Result<()> {
        let is_moot = text.len() <= LONG_INPUT && self.is_cut_short();
        if text.is_empty() || is_moot {
            return Ok(());
        }
        self.await_turn(Next::Plain).await?;
        let typed = encode_text(text, self.session.modes());
        self.send(Input { bytes: typed.as_bytes(), origin: Origin::Text(&typed) }, text, None).await
    }
}
