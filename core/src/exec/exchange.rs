//! One line sent and what came back: where its output starts and ends, between echo and prompt.

use std::sync::LazyLock;

use memchr::memmem;

use super::Outcome;
use crate::patterns::Dialect;
use crate::ready::{LineModes, Prompt, Verdict};
use crate::session::{End, Record};
use crate::shell::{Run, ShellKind};
use crate::stream::{Cleaner, clean};
use crate::{DecidedBy, Result, Sent, Session, State};

const EDITOR_STARTS: &[u8] = b"\x1b[?2004h";
const EDITOR_ENDS: &[u8] = b"\x1b[?2004l";

#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The prompt that it was typed at.
    pub prompt: Option<Prompt>,
    pub typed: String,
    pub is_reply: bool,
    /// It holds no command, so the shell reports the code of the one before.
    pub is_comment: bool,
    /// The receipt for its text, if that went ahead of the Enter.
    pub typed_from: Option<Sent>,
    pub sent: Sent,
    pub modes: Option<LineModes>,
    pub bracketed: bool,
    pub full_screen: bool,
    /// The session's count of inputs, this one included.
    pub inputs: u64,
    /// The count of inputs when the caller was last told that it is still running.
    pub left_running_at: Option<u64>,
    /// The first command that a shell has finished since.
    pub run: Option<Run>,
    /// Its result has been handed out.
    pub collected: bool,
}

impl Exchange {
    pub fn at(prompt: Option<Prompt>, typed: &str) -> Self {
        Self { prompt, typed: typed.to_owned(), ..Self::default() }
    }

    pub fn begin(&mut self, sent: Sent, modes: Option<LineModes>, record: &Record) {
        self.sent = self.typed_from.unwrap_or(sent);
        self.modes = modes;
        self.bracketed = record.emulator.modes().bracketed_paste;
        self.full_screen = record.emulator.is_full_screen();
        self.inputs = record.typing.count;
        if self.sent.secret {
            self.typed.clear();
        }
    }

    /// The text in `raw`, which starts when this was sent, that follows its echo; and how many
    /// bytes come before that.
    fn after_echo(&self, raw: &[u8]) -> (usize, String) {
        let editor_end =
            memmem::find(raw, EDITOR_ENDS).filter(|_| self.bracketed && !self.full_screen);
        let next_line =
            |from: usize| memchr::memchr(b'\n', &raw[from..]).map_or(raw.len(), |at| from + at + 1);
        let is_echoed = self.modes.is_none_or(|modes| modes.echo || !modes.canonical);
        let start = match editor_end {
            Some(at) if self.text(&raw[..at]).ends_with('\n') => at + EDITOR_ENDS.len(),
            Some(at) if self.text(&raw[at..next_line(at)]).trim().is_empty() => next_line(at),
            Some(at) => at + EDITOR_ENDS.len(),
            None if !self.is_reply && is_echoed => {
                self.redrawn_echo(raw).unwrap_or_else(|| next_line(0))
            }
            None => {
                let first = self.text(&raw[..next_line(0)]);
                let typed = self.typed.lines().next().unwrap_or_default().trim();
                let is_echo = first.trim_matches(['*', ' ', '\n']).is_empty()
                    || !typed.is_empty() && first.trim_end().ends_with(typed) && is_echoed;
                if is_echo && first.ends_with('\n') {
                    next_line(0)
                } else if self.modes.is_some_and(|modes| modes.echo)
                    && raw.starts_with(typed.as_bytes())
                {
                    typed.len()
                } else {
                    0
                }
            }
        };
        (start, self.text(&raw[start..]))
    }

    /// Where the echo ends if the editor drew the prompt and the line again, on later lines.
    fn redrawn_echo(&self, raw: &[u8]) -> Option<usize> {
        let prompt = self.prompt.as_ref().filter(|prompt| prompt.dialect == Dialect::Lines)?;
        let lead: String = prompt.text.chars().take(4).collect();
        let (mut start, mut end) = (0, None);
        for feed in memchr::memchr_iter(b'\n', raw).take(400) {
            let line = clean(&raw[start..feed]);
            let last = line.lines().last().unwrap_or_default();
            start = feed + 1;
            if lead.len() > 2
                && last.starts_with(&lead)
                && last.trim_end().ends_with(self.typed.trim())
            {
                end = Some(start);
            }
        }
        end
    }

    fn text(&self, raw: &[u8]) -> String {
        let mut cleaner = Cleaner::without_full_screen(self.full_screen);
        cleaner.push(raw);
        cleaner.finish()
    }
}

/// Where the prompt that ends `raw` starts, if its editor or shell gave that away.
fn prompt_start(raw: &[u8], prompt: &Prompt) -> Option<usize> {
    // zsh and fish write a sign and a row of spaces to get the prompt onto a line of its own.
    static FILLER: LazyLock<regex::bytes::Regex> = LazyLock::new(|| {
        regex::bytes::Regex::new(r"(\x1b\[[0-9;]*m)+[%#⏎](\x1b[\[(][0-9;]*[mB])* {8,}\r")
            .expect("it is valid")
    });
    let editor_end = memmem::rfind(raw, EDITOR_ENDS).unwrap_or(0);
    let editor = memmem::find(&raw[editor_end..], EDITOR_STARTS)
        .map(|at| editor_end + at)
        .filter(|_| prompt.bracketed);
    let filler = (prompt.dialect == Dialect::Shell).then(|| {
        let from = raw.len().saturating_sub(8192);
        FILLER.find_iter(&raw[from..]).last().map(|found| from + found.start())
    });
    let start = [editor, filler.flatten()].into_iter().flatten().min()?;
    // Some editors switch modes only after they have drawn their prompt.
    (!clean(&raw[start..]).trim().is_empty()).then_some(start)
}

impl Session {
    /// The result of the last exchange, given the verdict on where the program stands.
    pub(super) fn outcome(&self, verdict: Verdict) -> Result<Outcome> {
        if let Some(failure) = self.failure_at_end() {
            return Err(failure);
        }
        let root = self.0.control.process().map(|process| process.pid);
        let mut record = self.record();
        let (inputs, is_over) =
            (record.typing.count, matches!(verdict.state, State::Ready | State::Exited));
        let exchange = match &mut record.exchange {
            Some(exchange) if !exchange.collected || exchange.inputs == inputs => {
                exchange.left_running_at = (verdict.state == State::Running).then_some(inputs);
                exchange.collected = is_over;
                exchange.clone()
            }
            // The last command was typed key by key, so only the shell knows where it started.
            _ => {
                let run = record
                    .shell
                    .last_run
                    .clone()
                    .filter(|run| run.ended_at >= Some(record.typing.offset));
                let offset = if run.is_some() || record.typing.at.is_some() {
                    record.typing.offset
                } else {
                    record.transcript.end()
                };
                let run = run.filter(|run| {
                    run.started_at.is_some() || record.shell.kind == Some(ShellKind::Dash)
                });
                Exchange {
                    run,
                    sent: Sent { offset, secret: false },
                    is_reply: true,
                    ..<_>::default()
                }
            }
        };
        let run = exchange.run.clone().unwrap_or_else(|| record.shell.run.clone());
        let marked_start = run.started_at.filter(|start| *start >= exchange.sent.offset);
        let from = marked_start.unwrap_or(exchange.sent.offset);
        let to = run.ended_at.filter(|end| *end >= from).unwrap_or(record.transcript.end());
        let (kept_from, mut raw) = record.transcript.read(from..to);
        let has_gap = record.gaps.iter().any(|gap| *gap > from && *gap <= to);
        let shows_screen = !is_over
            && (record.emulator.is_full_screen()
                || !record.emulator.cursor_line().visible
                || verdict.decided_by == DecidedBy::Unknown);
        let screen = shows_screen.then(|| record.emulator.screen().text());
        let (end, shell) = (record.end.clone(), record.shell.kind);
        drop(record);

        let mut unmarked = verdict
            .prompt
            .as_ref()
            .filter(|prompt| prompt.marked.is_none() && run.ended_at.is_none());
        if let Some(start) = unmarked.and_then(|prompt| prompt_start(&raw, prompt)) {
            raw.truncate(start);
            unmarked = None;
        }
        let is_still_editing = exchange.bracketed
            && verdict.prompt.as_ref().is_some_and(|prompt| prompt.continuation)
            && memmem::find(&raw, EDITOR_ENDS).is_none();
        let (skipped, mut output) = match marked_start {
            None if is_still_editing => (raw.len(), String::new()),
            None if kept_from == from => exchange.after_echo(&raw),
            _ => (0, exchange.text(&raw)),
        };
        if let Some(prompt) = unmarked {
            remove_prompt(&mut output, prompt, exchange.prompt.as_ref());
        }
        if verdict.prompt.as_ref().is_some_and(|prompt| prompt.dialect == Dialect::Pasted)
            && (output == "\n" || output.ends_with("\n\n"))
        {
            // IPython sets its prompts apart with a blank line.
            output.pop();
        }

        let ended_by_marks = verdict.state == State::Ready && exchange.run.is_some();
        let exit_code = match end {
            Some(End::Exited(exit)) => exit.code,
            _ if !ended_by_marks => None,
            _ if run.started_at.is_some() => run.code,
            _ if exchange.is_comment => Some(0),
            // The others keep an older code when they reject a line.
            _ => run.code.filter(|_| matches!(shell, Some(ShellKind::Bash | ShellKind::Dash))),
        };
        let typed_at = exchange.prompt.as_ref().map(|prompt| prompt.pid.or(root));
        let back_at_shell = verdict.prompt.as_ref().is_some_and(|prompt| {
            // A shell that the command itself started is no sign that the command has ended.
            let is_nested = prompt.marked.is_none()
                && typed_at
                    .flatten()
                    .is_some_and(|pid| Some(pid) != prompt.pid && crate::process::is_alive(pid));
            prompt.dialect == Dialect::Shell && !is_nested
        });
        Ok(Outcome {
            state: verdict.state,
            exit_code,
            output,
            foreground: verdict.foreground,
            secret: verdict.secret,
            decided_by: verdict.decided_by,
            truncated: kept_from > from || has_gap,
            offset: kept_from + skipped as u64,
            next_offset: kept_from + raw.len() as u64,
            dropped: kept_from - from,
            code_unknown: exit_code.is_none()
                && (verdict.state == State::Exited || is_over && back_at_shell),
            unsent_lines: 0,
            approximate: self.0.control.is_approximate(),
            sent_secret: exchange.sent.secret,
            screen,
            warning: verdict.warning,
        })
    }
}

/// Takes `prompt` off the end of `output`, sparing output that ran into it.
fn remove_prompt(output: &mut String, prompt: &Prompt, earlier: Option<&Prompt>) {
    let line_start = output.rfind('\n').map_or(0, |feed| feed + 1);
    let last_line = output[line_start..].trim_end();
    let known =
        [earlier.map_or("", |earlier| earlier.text.as_str()), ">>>", "(Pdb)", "(gdb)", "(lldb)"];
    let before = known
        .iter()
        .map(|it| it.trim_end())
        .filter(|it| !it.is_empty())
        .find_map(|it| last_line.strip_suffix(it));
    let kept = before.filter(|before| before.len() < prompt.text.len()).map_or(0, str::len);
    output.truncate(line_start + kept);
}
