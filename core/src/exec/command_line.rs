//! What may lie on a command line already: a person's text, which is never touched, or debris.
//!
//! *Debris* is what nobody meant to type there, such as the terminal's answer to a query that a
//! program left unread.

use std::time::Duration;

use super::ExchangeKind;
use super::ready_check::HeldPrompt;
use crate::backend::{Input, Origin};
use crate::os::tty::LineModes;
use crate::ready::timing::OVERDUE;
use crate::ready::{Readiness, is_terminals_answer};
use crate::session::deadline;
use crate::{Error, Format, Result, Session, State, hint};

/// Drops the line so far, in every line editor and in the kernel.
pub const KILL_LINE: &str = "\x15";
/// Enters a line that runs nothing. A shell with no editor may already have read a terminal's
/// answer, where the kill key cannot reach it. After such an answer this is a syntax error, and
/// alone it is a comment. Unlike Ctrl+C, the comment keeps `$?`.
const DROP_ANSWER: &str = "#) dropping unread input\r";
/// fish now and then misses a Ctrl+C that comes as it redraws, so it is pressed again.
const INTERRUPTS: usize = 3;

impl Session {
    /// Whether `text`, which lies on a command line, is debris and may be dropped.
    pub(super) fn is_debris(&self, text: &str) -> bool {
        let state = self.state();
        let typing = state.typing();
        let last = state.undisturbed_exchange();
        let is_our_reply = last.is_some_and(|it| it.kind == ExchangeKind::Keys);
        let is_an_answer =
            typing.after_query && is_terminals_answer(text) && !typing.open_text().ends_with(text);
        // The kernel shows a control key as `^X`.
        let is_only_keys = text.as_bytes().chunks(2).all(|key| matches!(key, [b'^', b'@'..=b'_']));
        is_only_keys
            || text.trim().is_empty()
            || is_our_reply
            || is_an_answer
            || last.is_some() && !state.others_can_type()
    }

    /// For a program that cannot say what is on its line: refuses if someone has typed there.
    /// Otherwise returns the keys that drop any debris, which are to go ahead of the command.
    pub(super) async fn clear_line(
        &self,
        ready: &HeldPrompt,
        modes: Option<LineModes>,
    ) -> Result<String> {
        let (line, ours, may_be_typed, after_query) = {
            let mut state = self.state();
            let line = state.cursor_line().before;
            let is_changed = line != ready.prompt.text && state.others_can_type();
            let typing = state.typing();
            let may_be_typed = is_changed || typing.held_by_kernel > 0;
            (line, typing.open_text().to_owned(), may_be_typed, typing.after_query)
        };
        let typed = match modes.and_then(|modes| modes.reprint_key) {
            _ if ready.shell.is_none() => ready.prompt.half_typed.clone(),
            _ if !ours.is_empty() && line.ends_with(&ours) => Some(ours),
            _ if !may_be_typed => None,
            Some(key) => Some(self.reprinted_line(key).await?),
            None => Some(line.strip_prefix(&ready.prompt.text).map_or(ours, str::to_owned)),
        };
        if typed.as_deref().is_some_and(|typed| !self.is_debris(typed)) {
            return Err(half_typed().with_screen(self.screen().text()));
        }
        let kill_key = modes.and_then(|modes| modes.kill_key).map(String::from);
        let is_shell = ready.prompt.profile.is_shell() && !ready.prompt.continuation;
        if let Some(key) = kill_key.as_ref().filter(|_| after_query && is_shell) {
            self.await_next_prompt(&format!("{key}{DROP_ANSWER}")).await?;
        }
        // A far shell's echo of a stray key may not have arrived yet, so assume that one is there.
        let is_far = ready.shell.as_ref().is_some_and(|shell| shell.traits.is_far);
        let has_debris = typed.is_some_and(|typed| !typed.is_empty())
            || is_far && !self.state().typing().is_all_taken();
        Ok(kill_key.or(has_debris.then(|| KILL_LINE.to_owned())).unwrap_or_default())
    }

    /// The unfinished line that the kernel holds. Output can look the same, and can follow it at
    /// once, so the kernel is made to print it twice: what stands between the two keys is the line.
    async fn reprinted_line(&self, key: char) -> Result<String> {
        let (offset, echo) = (self.offset(), format!("^{}\n", char::from(key as u8 ^ 0x40)));
        // After a Ctrl+V the first key is taken as text, so a second try may be needed.
        for _ in 0..2 {
            self.send_whole(String::from_iter([key, key])).await?;
            self.sync().await?;
            // Asking makes the kernel finish with the keys, and so echo the line.
            self.tty().map(|tty| tty.has_input());
            self.sync().await?;
            let printed = self.output(offset, None, Format::Clean).output;
            if let [_, .., line, _] = printed.split(&echo).collect::<Vec<_>>()[..] {
                return Ok(line.to_owned());
            }
        }
        // This terminal does not show control keys.
        Ok(self.state().cursor_line().before)
    }

    /// Presses Ctrl+C at a prompt, and waits for the next. The caller keeps other input away.
    pub(super) async fn cancel_line(&self) -> Result<()> {
        for _ in 0..INTERRUPTS {
            if self.await_next_prompt(&self.interrupt_key()).await? {
                break;
            }
        }
        Ok(())
    }

    /// Sends `keys`, and says whether a new prompt has come.
    async fn await_next_prompt(&self, keys: &str) -> Result<bool> {
        let (sent, _) = self.note_input(keys.as_bytes(), "")?;
        self.0.control.send(Input { bytes: keys.as_bytes(), origin: Origin::Raw }).await?;
        let is_back = |it: &Readiness| it.state == State::Ready && self.offset() > sent.offset;
        Ok(is_back(&self.settle(Duration::ZERO, deadline(OVERDUE), is_back).await))
    }
}

pub fn half_typed() -> Error {
    Error::refused(
        "the command was not typed: there is half-typed text at the prompt",
        hint!["finish it with ", PressEnter, ", or drop it with ", Interrupt],
    )
}
