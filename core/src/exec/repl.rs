//! Typing a command at a prompt that is known only by its pattern.

use std::collections::VecDeque;

use tokio::time::Instant;

use super::ready_check::HeldPrompt;
use super::{Exchange, ExchangeKind, Outcome};
use crate::os::tty::LineModes;
use crate::profile::{LineEntry, Profile};
use crate::queue::Action;
use crate::{Error, Needle, Result, Session, State, hint};
use ttydrive_term::input::encode_paste;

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
        let mut lines: VecDeque<_> = match entry {
            LineEntry::IndentedBlocks if !self.modes().bracketed_paste => {
                python_lines(command).into()
            }
            LineEntry::IndentedBlocks | LineEntry::Shell => [command.to_owned()].into(),
            LineEntry::Statements if self.modes().bracketed_paste => statements(command).into(),
            LineEntry::Statements | LineEntry::Lines => {
                command.split('\n').map(str::to_owned).collect()
            }
        };
        let modes = self.line_modes();
        for line in lines.iter().filter(|_| entry != LineEntry::Shell) {
            self.keys_for(line, ready.prompt.profile, modes)?;
        }
        let has_blocks = entry == LineEntry::IndentedBlocks;
        // Any other REPL may end its blocks with a blank line too, which does no harm if it does not.
        let ends_indented = lines.back().is_some_and(|line| line.starts_with([' ', '\t']));
        let mut may_close_block =
            (has_blocks || ends_indented) && !command.trim_end().ends_with(':');
        let mut earlier: Option<Outcome> = None;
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
                Some(next) => self.hold_prompt(next, inputs).await,
                None => None,
            };
            match next {
                Some(next) => (ready, earlier) = (next, Some(outcome)),
                None => return Ok(Outcome { unsent_lines: lines.len() as u64, ..outcome }),
            }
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
        if self.modes().bracketed_paste && !line.is_empty() {
            return Ok(encode_paste(line, true) + "\r");
        } else if modes.is_some_and(|modes| modes.canonical) {
            self.state().typing().check_lines(line.as_bytes())?;
        }
        if !line.contains('\t') || !modes.is_some_and(LineModes::is_raw) {
            return Ok(format!("{line}\r"));
        }
        let tab = profile.tab.ok_or_else(|| {
            Error::refused(
                "the command was not typed: the program reads keys, and may complete a word at a tab",
                hint![r"write spaces, or an escape such as \t; or send it with ", Type],
            )
        })?;
        Ok(line.replace('\t', tab) + "\r")
    }
}

/// The lines to type so that Python's plain prompt reads `source` as it would read a file. There,
/// a blank line ends a block, and nothing else does.
fn python_lines(source: &str) -> Vec<String> {
    let (mut lines, mut in_block, mut in_string) = (Vec::<String>::new(), false, false);
    for line in source.split('\n') {
        if !in_string {
            if line.trim().is_empty() {
                continue;
            }
            let word = line
                .split(|ch: char| !ch.is_alphanumeric() && ch != '_')
                .next()
                .unwrap_or_default();
            let goes_on = line.starts_with([' ', '\t', ')', ']', '}', '#'])
                || ["else", "elif", "except", "finally"].contains(&word)
                || lines.last().is_some_and(|last| last.starts_with('@') || last.ends_with('\\'));
            if !goes_on && std::mem::take(&mut in_block) {
                lines.push(String::new());
            }
            in_block |= ["if", "for", "while", "with", "try", "def", "class", "async", "match"]
                .contains(&word);
        }
        in_string ^= (line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1;
        lines.push(line.to_owned());
    }
    lines
}

/// The lines of `source`, with those of each indented block as one that ends in a blank line.
fn statements(source: &str) -> Vec<String> {
    let (mut statements, mut is_in_block) = (Vec::<String>::new(), false);
    for line in python_lines(source) {
        match statements.last_mut().filter(|_| is_in_block) {
            Some(block) => *block += &format!("{line}\n"),
            None if line.trim_end().ends_with(':') => statements.push(format!("{line}\n")),
            None => statements.push(line.clone()),
        }
        is_in_block = !line.is_empty() && statements.last().is_some_and(|it| it.ends_with('\n'));
    }
    statements.retain(|statement| !statement.is_empty());
    statements
}

#[cfg(test)]
mod tests {
    #[test]
    fn blank_lines_go_where_blocks_end() {
        let source = "@d\ndef f():\n    a\n\n    '''x\n\ny'''\nif a: b\nelse: c\nf()";
        let typed = "@d\ndef f():\n    a\n    '''x\n\ny'''\n\nif a: b\nelse: c\n\nf()";
        assert_eq!(super::python_lines(source).join("\n"), typed);
    }
}
