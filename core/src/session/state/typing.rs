//! What has been typed into a session, as far as it bears on echo, readiness and line limits.

use std::time::Instant;

use crate::{Error, ErrorKind, Result};

/// The longest line that the kernel keeps whole for a program that reads lines.
const MAX_LINE: usize = if cfg!(target_os = "linux") { 4095 } else { 1023 };
/// How much typed text is remembered in order to recognise its echo.
const MAX_ECHO: usize = 1 << 20;

/// An input's place among those of one call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Part {
    First,
    /// What the program has printed since the first is a reaction to the call too.
    Later,
}

/// Other modules get only a shared reference to it, so its fields change only as below.
#[derive(Debug, Default)]
pub struct Typing {
    /// The output offset at which the last call began its input.
    pub offset: u64,
    /// The time of the last input.
    pub at: Option<Instant>,
    /// Counts inputs, so that evidence gathered across one can be thrown away.
    pub count: u64,
    /// What `count` was after the last real input. It counts resizes and signals too.
    pub last_sent: u64,
    /// The output offset at the last input that ended a line, until a later input.
    pub submitted_at: Option<u64>,
    /// The count at the last command that a marked shell took.
    count_at_command: u64,
    /// The program has made a query since the last line was entered, and may not read the answer.
    pub after_query: bool,
    /// The last byte sent was Escape, which the next could turn into a chord.
    pub after_escape: bool,
    /// The last key starts a chord in line editors, which would swallow the start of a command.
    pub after_prefix: bool,
    /// The last byte sent was Ctrl+C.
    pub after_interrupt: bool,
    /// The length of the unfinished line that the kernel holds.
    pub held_by_kernel: usize,
    /// Text whose echo may still be on its way, and the output offset before its first byte.
    pub echo: String,
    pub echo_offset: u64,
}

impl Typing {
    /// Notes something that the program may react to, though it is no input.
    pub(super) fn note_stimulus(&mut self, offset: u64) {
        self.count_one(offset);
    }

    fn count_one(&mut self, offset: u64) {
        (self.offset, self.at, self.submitted_at) = (offset, Some(Instant::now()), None);
        self.count += 1;
    }

    /// Notes that the program has printed what a terminal may answer.
    pub(super) fn note_query(&mut self) {
        self.after_query = true;
    }

    /// Notes that a marked shell took `command`, which was offered at `offset`.
    pub(super) fn note_command(&mut self, command: &str, offset: u64) {
        let (count, echo) = (self.count + 1, format!("{command}\n"));
        *self =
            Self { count, count_at_command: count, echo, echo_offset: offset, ..Self::default() };
        (self.offset, self.at, self.submitted_at) = (offset, Some(Instant::now()), Some(offset));
    }

    /// Whether there has been no input since the last command that a marked shell took.
    pub fn is_all_taken(&self) -> bool {
        self.count == self.count_at_command
    }

    /// The text that was typed last, if no Enter followed it.
    pub fn open_text(&self) -> &str {
        self.echo.rsplit('\n').next().unwrap_or_default()
    }

    /// Refuses `bytes` if the kernel, in line mode, would cut a line of them.
    pub fn check_lines(&self, bytes: &[u8]) -> Result<()> {
        held_after(self.held_by_kernel, bytes).map(drop)
    }

    /// Notes `bytes` as sent, unless the kernel would cut a line of them. `echoed` is the text that
    /// the terminal may show for them.
    pub(super) fn note(
        &mut self,
        bytes: &[u8],
        echoed: &str,
        line_mode: bool,
        offset: u64,
        part: Part,
    ) -> Result<()> {
        self.held_by_kernel = if line_mode { held_after(self.held_by_kernel, bytes)? } else { 0 };
        let is_new_line = part == Part::First && self.echo.ends_with('\n');
        if self.echo.is_empty() || is_new_line || echoed.is_empty() {
            self.echo.clear();
            self.echo_offset = offset;
        }
        if self.echo.len() < MAX_ECHO {
            match echoed.contains('\r') {
                true => self.echo += &echoed.replace("\r\n", "\n").replace('\r', "\n"),
                false => self.echo += echoed,
            }
        }
        self.count_one(if part == Part::First { offset } else { self.offset });
        self.last_sent = self.count;
        self.submitted_at = matches!(bytes.last(), Some(b'\r' | b'\n')).then_some(offset);
        self.after_query &= self.submitted_at.is_none();
        self.after_escape = bytes.last() == Some(&0x1b);
        self.after_interrupt = bytes.last() == Some(&0x03);
        self.after_prefix = matches!(bytes.last(), Some(0x1b | 0x16 | 0x18 | 0x1d));
        Ok(())
    }
}

fn held_after(mut held: usize, bytes: &[u8]) -> Result<usize> {
    for byte in bytes {
        held = match byte {
            // Enter, and the keys that send, drop or interrupt a line.
            b'\n' | b'\r' | 0x03 | 0x04 | 0x15 | 0x1a | 0x1c => 0,
            0x7f => held.saturating_sub(1),
            _ if held < MAX_LINE => held + 1,
            _ => {
                return Err(Error::new(
                    ErrorKind::Limit,
                    format!(
                        "the program reads whole lines, which the kernel cuts at {MAX_LINE} bytes; \
                         nothing was sent"
                    ),
                    "break the line, or pass the text through a file",
                ));
            }
        };
    }
    Ok(held)
}
