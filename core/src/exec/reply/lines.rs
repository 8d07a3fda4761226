//! Answering a program that leaves the editing of its line to the kernel.

use ttydrive_term::emulator::CursorLine;

use super::dialogue::{Dialogue, Effect, Ending};
use super::typing::SINGLE_KEYS;
use crate::Result;
use crate::form::{Form, asks};

impl Dialogue<'_> {
    /// The kernel holds the text until the Enter, so it can still be taken back.
    pub async fn answer_in_line_mode(&mut self, text: &str) -> Result<Ending> {
        let kill = String::from_iter(self.asked.kernel.modes.and_then(|modes| modes.kill_key));
        // What has been handed over cannot be taken back when the rest turns out too long.
        self.session.state().typing().check_lines(format!("{kill}{text}").as_bytes())?;
        let mut rest = text;
        if let Some(push) = self.push_key_for(text) {
            self.send(&kill).await?;
            // Each key is handed over alone, since the program may want no more than that one. What
            // it left, even the Enter, would go to the next question or to the shell.
            // Far away each takes a round trip, so one that reads on is taken to want the whole line.
            let size = self.asked.kernel.wait().and_then(|wait| wait.read_size);
            let far = size.filter(|_| self.asked.kernel.is_far).map(|size| size as usize + 1);
            for (at, key) in text.char_indices().take(far.unwrap_or(SINGLE_KEYS).min(SINGLE_KEYS)) {
                let typed = &text[..at + key.len_utf8()];
                self.send(&key.to_string()).await?;
                if !self.has_command_ended() {
                    self.session.send_whole(push.into()).await?;
                }
                rest = &text[typed.len()..];
                if !self.step("", Effect::Doubtful, |_| true).await? || self.asks_anew(typed) {
                    return Ok(Ending::Stopped {
                        unsent: rest.chars().count(),
                        is_still_asking: false,
                    });
                }
            }
        }
        self.step(&format!("{kill}{rest}"), Effect::Doubtful, |_| true).await?;
        let (session, is_paced) = (self.session, !self.pace.is_zero());
        let line = || session.state().cursor_line().before;
        let typed_at = line();
        // If the question changes during a pause, the kernel would hand the text to the next one.
        let is_unmoved = |_: &Form| !is_paced || line() == typed_at;
        let is_asked = self.form.is_some() && !self.asks_anew(text);
        if is_asked
            && self.confirm(self.exchange.typed.clone(), is_unmoved).await? == Ending::Entered
        {
            return Ok(Ending::Entered);
        } else if self.session.line_modes().is_some_and(|modes| modes.canonical) {
            // The kill key alone would erase as many characters of the next question from the screen.
            self.session.tty().inspect(|tty| tty.drop_input());
            self.send(&kill).await?;
        }
        Ok(Ending::Stopped { unsent: rest.chars().count(), is_still_asking: false })
    }

    /// The key that hands over part of a line, if the program asks for too few bytes to get `text`
    /// and its Enter in one read.
    fn push_key_for(&self, text: &str) -> Option<char> {
        let size = self.asked.kernel.wait()?.read_size?;
        // A control key in the text could leave the line empty, and pushing that ends the input.
        let is_plain = !text.contains(char::is_control);
        self.asked.kernel.modes?.push_key.filter(|_| is_plain && size <= text.len() as _)
    }

    /// Whether the cursor is at another question than the one at which `typed` was typed.
    fn asks_anew(&self, typed: &str) -> bool {
        let (now, asked) = (self.session.state().cursor_line(), &self.asked.line);
        let Some(question) = now.before.strip_suffix(typed) else {
            let end = typed.split_whitespace().last().unwrap_or_default();
            let line = &now.before;
            return *line != asked.before && !line.trim_end().ends_with(end) && asks(line);
        };
        // The next question may have come just before the text did. A number may be counting down.
        let letters = |text: &str| text.replace(|ch: char| !ch.is_alphabetic(), "");
        let is_wrapped =
            |line: &CursorLine| !line.above.is_empty() && line.before.contains(line.above.trim());
        // A long answer pushes the row above off the screen.
        let has_scrolled = now.above.is_empty() && self.session.screen().rows[0].wrapped;
        let is_on_another_row =
            now.above != asked.above && !(is_wrapped(&now) || is_wrapped(asked) || has_scrolled);
        // The line may have held an earlier answer, which has been erased.
        asks(question)
            && (!letters(&asked.before).starts_with(&letters(question)) || is_on_another_row)
    }
}
