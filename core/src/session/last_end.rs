//! The newest end in a session: its program's, or that of a command at its shell.

use std::ops::Range;

use super::{End, Session};

/// How a session's program has ended, or else its shell's last command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LastEnd {
    /// It is that of a command, and the shell goes on.
    pub is_command: bool,
    /// The exit code, if it is known.
    pub code: Option<i32>,
    /// The offsets of the output that may say why.
    pub last_words: Range<u64>,
}

impl Session {
    /// `None` if nothing has ended, or only a shell that passes on its last command's code.
    pub fn last_end(&self) -> Option<LastEnd> {
        let was_typed_ahead = self.was_typed_ahead();
        let state = self.state();
        let (typing, run) = (state.typing(), state.shells().last_run());
        match state.life().end() {
            Some(End::Exited(exit)) if run.is_none_or(|run| run.code != exit.code) => {
                // A program that went on to wait for input has survived all that it printed before.
                let start = if was_typed_ahead { 0 } else { typing.offset };
                Some(LastEnd {
                    is_command: false,
                    code: exit.code,
                    last_words: start..state.offset(),
                })
            }
            None => {
                let (run, end) = (run?, run?.ended_at?);
                // An empty line runs nothing, and the shell repeats an older code.
                let was_typed = typing.offset <= end && !typing.echo.trim().is_empty();
                let start = run.started_at.or(was_typed.then_some(typing.offset))?;
                Some(LastEnd { is_command: true, code: run.code, last_words: start.min(end)..end })
            }
            _ => None,
        }
    }
}
