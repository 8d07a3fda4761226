//! Typing a command at a prompt that is known only by its pattern.

use std::collections::VecDeque;

use tokio::time::Instant;

use super::{Exchange, Outcome};
use crate::input::encode_paste;
use crate::patterns::Dialect;
use crate::queue::Action;
use crate::ready::{LineModes, Prompt};
use crate::shell::unmarked_line;
use crate::{Result, Session, State};

impl Session {
    /// Types `command` a line at a time, each once the prompt is back, and joins the replies.
    pub(super) async fn converse(
        &self,
        mut prompt: Prompt,
        command: &str,
        action: &mut Action,
        deadline: Instant,
    ) -> Result<Outcome> {
        let bracketed = self.modes().bracketed_paste;
        let mut lines: VecDeque<_> = match prompt.dialect {
            Dialect::Shell => [unmarked_line(command)].into(),
            Dialect::Python | Dialect::Pasted if bracketed => [command.to_owned()].into(),
            Dialect::Python | Dialect::Pasted => python_lines(command).into(),
            _ => command.split('\n').map(str::to_owned).collect(),
        };
        let is_python = matches!(prompt.dialect, Dialect::Python | Dialect::Pasted);
        let mut may_close_block = is_python && !command.trim_end().ends_with(':');
        let mut earlier: Option<Outcome> = None;
        loop {
            let line = lines.pop_front().unwrap_or_default();
            let keys = self.keys_for(&line, prompt.dialect);
            self.enter(Exchange::at(Some(prompt), &line), keys, None).await?;
            let verdict = self.watch(action, deadline).await;
            let next = verdict.prompt.clone();
            let mut outcome = self.outcome(verdict).await?;
            if let Some(earlier) = earlier {
                outcome.output.insert_str(0, &earlier.output);
                outcome.truncated |= earlier.truncated;
                outcome.capped |= earlier.capped;
                outcome.dropped += earlier.dropped;
                outcome.offset = earlier.offset;
            }
            let in_block = next.as_ref().is_some_and(|next| next.continuation);
            if lines.is_empty() && in_block && std::mem::take(&mut may_close_block) {
                lines.push_back(String::new());
            }
            match next.filter(|_| outcome.state == State::Ready || in_block) {
                Some(next) if !lines.is_empty() => (prompt, earlier) = (next, Some(outcome)),
                _ => return Ok(Outcome { unsent_lines: lines.len() as u64, ..outcome }),
            }
        }
    }

    fn keys_for(&self, line: &str, dialect: Dialect) -> String {
        if self.modes().bracketed_paste && !line.is_empty() {
            encode_paste(line, true) + "\r"
        } else if dialect != Dialect::Lines
            && line.contains('\t')
            && self.line_modes().is_some_and(LineModes::is_raw)
        {
            line.replace('\t', "\x16\t") + "\r"
        } else {
            format!("{line}\r")
        }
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

#[cfg(test)]
mod tests {
    #[test]
    fn blank_lines_go_where_blocks_end() {
        let source = "@d\ndef f():\n    a\n\n    '''x\n\ny'''\nif a: b\nelse: c\nf()";
        let typed = "@d\ndef f():\n    a\n    '''x\n\ny'''\n\nif a: b\nelse: c\n\nf()";
        assert_eq!(super::python_lines(source).join("\n"), typed);
    }
}
