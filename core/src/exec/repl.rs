//! Typing a command at a prompt that is known only by its pattern.

use std::collections::VecDeque;
use std::sync::atomic::Ordering;

use memchr::memmem;
use tokio::time::Instant;

use super::blocks::{opens_a_block, python_lines, statements};
use super::pieces::{NODE_EDITOR, javascript_pieces, node_editor_keys, ruby_pieces};
use super::ready_check::HeldPrompt;
use super::{Exchange, ExchangeKind, Outcome};
use crate::os::probe::Program;
use crate::os::tty::LineModes;
use crate::profile::{LineEntry, Profile};
use crate::queue::Action;
use crate::ready::Prompt;
use crate::ready::timing::ONE_KEY;
use crate::{Error, Needle, Result, Session, State, hint};
use ttydrive_term::input::encode_paste;

/// Alt+Enter, which starts a new line and runs nothing.
const NEW_LINE_AT_IRB: &str = "\x1b\r";

impl Session {
    /// Types `command` a line at a time, each once the prompt is back, and joins the replies.
    pub(super) async fn exec_at_unmarked_prompt(
        &self,
        mut ready: HeldPrompt,
        command: &str,
        until: Option<&Needle>,
        action: &mut Action,
        deadline: Instant,
    ) -> Result<Outcome> {
        let entry = ready.prompt.profile.entry;
        let single_lines = || command.split('\n').map(str::to_owned).collect();
        let mut lines: VecDeque<_> = match entry {
            LineEntry::IndentedBlocks if !self.modes().bracketed_paste => {
                python_lines(command).into()
            }
            LineEntry::IndentedBlocks | LineEntry::Shell => [command.to_owned()].into(),
            LineEntry::Statements if self.modes().bracketed_paste => statements(command).into(),
            LineEntry::JavaScript
                if command.contains('\n') && self.has_node_editor(&ready.prompt) =>
            {
                javascript_pieces(command).into()
            }
            LineEntry::Ruby => match ruby_pieces(command) {
                pieces
                    if !pieces.iter().any(|it| it.contains('\n'))
                        || self.has_irb_editor().await? =>
                {
                    pieces.into()
                }
                _ => single_lines(),
            },
            LineEntry::Statements | LineEntry::JavaScript | LineEntry::Lines => single_lines(),
        };
        let modes = self.line_modes();
        for line in lines.iter().filter(|_| entry != LineEntry::Shell) {
            self.keys_for(line, ready.prompt.profile, modes)?;
        }
        let has_blocks = entry == LineEntry::IndentedBlocks;
        // Any other REPL may end its blocks with a blank line too, which does no harm if it does not.
        let ends_indented = lines.back().is_some_and(|line| line.starts_with([' ', '\t']));
        let last_line = command.trim_end().lines().last().unwrap_or_default();
        let mut may_close_block = (has_blocks || ends_indented) && !opens_a_block(last_line);
        let mut earlier: Option<Outcome> = None;
        // While a prompt is held, this count stands still.
        let interrupts = || self.0.interrupts_let_through.load(Ordering::Relaxed);
        let interrupts_at_first = interrupts();
        loop {
            if let Err(error) = self.enter_line(ready, &lines.pop_front().unwrap_or_default()).await
            {
                // An error would say that nothing has run.
                let unsent_lines = lines.len() as u64 + 1;
                return earlier.map(|ran| Outcome { unsent_lines, ..ran }).ok_or(error);
            }
            let until = until.filter(|_| lines.is_empty());
            let readiness = self.unless_printed(until, self.watch(action, deadline)).await;
            let (next, inputs) = (readiness.prompt.clone(), readiness.inputs);
            let mut outcome = self.outcome(readiness).await?;
            if let Some(earlier) = earlier {
                outcome.output.insert_str(0, &earlier.output);
                outcome.truncated |= earlier.truncated;
                outcome.capped |= earlier.capped;
                outcome.dropped += earlier.dropped;
                outcome.offset = earlier.offset;
            }
            let in_block = next.as_ref().is_some_and(|next| next.continuation);
            let is_open = in_block && (has_blocks || outcome.state != State::Ready);
            if lines.is_empty() && is_open && std::mem::take(&mut may_close_block) {
                lines.push_back(String::new());
            }
            // The rest of a REPL's lines are not for the shell that it has left to.
            let next = next.filter(|next| !next.profile.is_shell() && !lines.is_empty());
            let next = match next.filter(|_| outcome.state == State::Ready || in_block) {
                Some(next) => self.hold_through_resizes(next, inputs, action, deadline).await,
                None => None,
            };
            // An interrupt drops an open block, and the rest of it would run on its own.
            match next.filter(|_| interrupts() == interrupts_at_first) {
                Some(next) => (ready, earlier) = (next, Some(outcome)),
                None => return Ok(Outcome { unsent_lines: lines.len() as u64, ..outcome }),
            }
        }
    }

    /// Whether `prompt` is that of Node itself, and no script's that only looks like it.
    fn has_node_editor(&self, prompt: &Prompt) -> bool {
        let kernel = self.probe();
        let has_no_script = |it: &Program| it.arguments.iter().all(|word| word.starts_with('-'));
        !prompt.continuation
            && !kernel.relayed
            && kernel.modes.is_some_and(LineModes::is_raw)
            && kernel.program.as_ref().is_some_and(has_no_script)
    }

    /// Whether irb's editor can hold several lines. One that is set to hold one looks just the same,
    /// so this starts a new line and takes it back. The caller holds the keyboard.
    async fn has_irb_editor(&self) -> Result<bool> {
        let line = || {
            let mut state = self.state();
            (state.cursor_position().row, state.printing().last_line_start())
        };
        let (first, seen) = (line(), self.offset());
        // Unlike readline, to which that key means something else, it asks where the cursor is.
        let (_, drawing) = self.state().transcript().read(first.1..seen);
        if self.modes().bracketed_paste || memmem::find(&drawing, b"\x1b[6n").is_none() {
            return Ok(self.modes().bracketed_paste);
        }
        self.await_drawing_for(NEW_LINE_AT_IRB).await?;
        let has_new_line = line() != first;
        if has_new_line {
            self.await_drawing_for("\x7f").await?;
        }
        Ok(has_new_line)
    }

    async fn await_drawing_for(&self, key: &str) -> Result<()> {
        let seen = self.offset();
        self.send_whole(key.to_owned()).await?;
        _ = self.wait_for(ONE_KEY, String::new, || (self.offset() > seen).then_some(())).await;
        self.await_last_reaction().await
    }

    /// Holds `prompt`, which was seen after so many `inputs`. After a resize, it is looked for again.
    async fn hold_through_resizes(
        &self,
        mut prompt: Prompt,
        mut inputs: u64,
        action: &mut Action,
        deadline: Instant,
    ) -> Option<HeldPrompt> {
        loop {
            if let Some(held) = self.hold_prompt(prompt.clone(), inputs).await {
                return Some(held);
            } else if self.state().is_exchange_typed_over() || Instant::now() >= deadline {
                return None;
            }
            let readiness = self.watch(action, deadline).await;
            let is_same = |now: &Prompt| {
                (now.profile, now.continuation) == (prompt.profile, prompt.continuation)
            };
            (prompt, inputs) = (readiness.prompt.filter(is_same)?, readiness.inputs);
        }
    }

    async fn enter_line(&self, ready: HeldPrompt, line: &str) -> Result<()> {
        let prefix = self.clear_line(&ready, self.line_modes()).await?;
        // A stray Escape shows nothing, but the editor would join it to our first key.
        let is_chord_pending = {
            let state = self.state();
            state.typing().after_prefix
                && state.printing().last_line_start() <= state.typing().offset
        };
        if is_chord_pending {
            self.cancel_line().await?;
        }
        let prompt = ready.prompt.clone();
        if prompt.profile.is_shell() {
            return self.enter_unmarked(prompt, line, &prefix).await;
        }
        self.state().shells_mut().survived_interrupts();
        let keys = prefix + &self.keys_for(line, prompt.profile, self.line_modes())?;
        self.enter(Exchange::new(ExchangeKind::Command, Some(prompt), line), keys, None)
            .await
            .map(drop)
    }

    /// The keys that enter `line`, unless it would not arrive as it is.
    fn keys_for(&self, line: &str, profile: &Profile, modes: Option<LineModes>) -> Result<String> {
        let refusal = || {
            Error::refused(
                "the command was not typed: the program reads keys, and may complete a word at a tab",
                hint![r"write spaces, or an escape such as \t; or send it with ", Type],
            )
        };
        if profile.entry == LineEntry::JavaScript && line.starts_with(NODE_EDITOR) {
            return Ok(node_editor_keys(line));
        } else if self.modes().bracketed_paste && !line.is_empty() {
            let is_safe = profile.takes_pasted_tabs || !line.contains('\t');
            return is_safe.then(|| encode_paste(line, true) + "\r").ok_or_else(refusal);
        } else if modes.is_some_and(|modes| modes.canonical) {
            self.state().typing().check_lines(line.as_bytes())?;
        }
        if !modes.is_some_and(LineModes::is_raw) {
            return Ok(format!("{line}\r"));
        }
        let tab = profile.tab.or((!line.contains('\t')).then_some("")).ok_or_else(refusal)?;
        let line_end = if profile.entry == LineEntry::Ruby { NEW_LINE_AT_IRB } else { "\n" };
        Ok(line.replace('\t', tab).replace('\n', line_end) + "\r")
    }
}
