//! Finds a reply between the echo of its command and the next prompt, where no marks bound it.

use std::sync::LazyLock;

use memchr::memmem;
use regex::bytes::Regex;

use super::{Exchange, Kind};
use crate::profile::BUILT_IN;
use crate::ready::Prompt;
use ttydrive_term::stream::{Cleaner, clean, line_ends, moves_up};

/// Line editors turn bracketed paste on while they read, which bounds echo and prompt exactly.
const EDITOR_STARTS: &[u8] = b"\x1b[?2004h";
const EDITOR_ENDS: &[u8] = b"\x1b[?2004l";
/// How many lines of an editor's redrawing are searched for the echo.
const MAX_REDRAWN: usize = 2000;

/// What a command printed.
#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// How many bytes came before it.
    pub skipped: usize,
    pub capped: bool,
}

impl Exchange {
    /// The reply in `raw`, which starts with the echo if `has_echo`, and ends with any `prompt`.
    pub(super) fn cut(&self, raw: &[u8], has_echo: bool, prompt: Option<&Prompt>) -> Reply {
        let raw = self.without_hooks(raw);
        let prompt_start = prompt.and_then(|prompt| prompt_start(raw, prompt));
        let raw = &raw[..prompt_start.unwrap_or(raw.len())];
        let is_unfinished = if self.bracketed {
            memmem::find(raw, EDITOR_ENDS).is_none()
        } else {
            !raw.contains(&b'\n')
        };
        if is_unfinished && prompt.is_some_and(|prompt| prompt.continuation) {
            return Reply { skipped: raw.len(), ..Reply::default() };
        }
        let start = if has_echo { self.echo_length(raw) } else { traced_start_length(raw) };
        let cleaner = self.cleaner_with(&raw[start..]);
        let (capped, mut text) = (cleaner.is_capped(), cleaner.finish());
        if let Some(prompt) = prompt {
            if prompt_start.is_none() {
                self.remove_prompt(&mut text, prompt);
            }
            if prompt.profile.has_blank_line_before_prompt
                && (text == "\n" || text.ends_with("\n\n"))
            {
                text.pop();
            }
        }
        Reply { text, skipped: start, capped }
    }

    /// `raw` without what the shell printed between the command's end and the mark for it.
    fn without_hooks<'a>(&self, raw: &'a [u8]) -> &'a [u8] {
        static HOOK: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(\{|\++) __ttydrive_(done|end|help)").expect("it is valid")
        });
        let tail = raw.len().saturating_sub(8192);
        let end = match &self.run {
            Some(run) if run.is_late => memmem::rfind(&raw[tail..], EDITOR_STARTS),
            Some(run) if run.is_traced => HOOK.find_iter(&raw[tail..]).last().map(|it| it.start()),
            _ => None,
        };
        end.map_or(raw, |end| &raw[..tail + end])
    }

    fn echo_length(&self, raw: &[u8]) -> usize {
        if let Some(length) = self.announced_echo_length(raw) {
            return length;
        }
        let line_end =
            |from: usize| line_ends(&raw[from..]).next().map_or(raw.len(), |end| from + end);
        // A program may leave paste mode on after its question, as fish does until it exits.
        let is_after_output = |at: usize| {
            let later = raw.get(line_end(0)..at).filter(|_| !self.is_command());
            later.is_some_and(|later| !moves_up(&raw[..at]) && !self.text(later).trim().is_empty())
        };
        let editor_end =
            memmem::find(raw, EDITOR_ENDS).filter(|_| self.bracketed && !self.full_screen);
        if editor_end.is_some_and(is_after_output) {
            return line_end(0);
        } else if let Some(at) = editor_end {
            // Some editors end the line before they switch modes, and some after.
            let ends_later = !self.text(&raw[..at]).ends_with('\n')
                && self.text(&raw[at..line_end(at)]).trim().is_empty();
            let end = if ends_later { line_end(at) } else { at + EDITOR_ENDS.len() };
            return end + self.parting_echo_length(&raw[end..]).unwrap_or(0);
        }
        let may_echo = self.modes.is_none_or(|modes| modes.echo || !modes.canonical);
        if self.is_command() && may_echo {
            let drawn = self.redrawn_echo_length(raw).or_else(|| self.fish_echo_length(raw));
            return drawn.or_else(|| self.wrapped_echo_length(raw)).unwrap_or_else(|| line_end(0));
        }
        let (first, typed) =
            (self.text(&raw[..line_end(0)]), self.typed.lines().next().unwrap_or_default().trim());
        let kernel_echoes = self.modes.is_some_and(|modes| modes.echo);
        let is_typed = if self.kind == Kind::Keys {
            kernel_echoes && first.trim() == typed
        } else {
            may_echo && !typed.is_empty() && first.trim_end().ends_with(typed)
        };
        let is_echo = is_typed || first.trim_matches(['*', ' ', '\n']).is_empty();
        if is_echo && first.ends_with('\n') {
            line_end(0)
        } else if kernel_echoes && raw.starts_with(typed.as_bytes()) {
            typed.len()
        } else {
            0
        }
    }

    /// For a shell that tells terminals where a command's output starts, as fish 4 does.
    fn announced_echo_length(&self, raw: &[u8]) -> Option<usize> {
        let at = memmem::find(raw, b"\x1b]133;C").filter(|_| self.is_command())?;
        let typed = unspaced(&self.typed);
        let end = &typed[typed.char_indices().nth_back(7).map_or(0, |(at, _)| at)..];
        // Output can hold that sequence too, but not straight after the echo.
        let before = self.text(&raw[..at]);
        let last = unspaced(before.trim_end().lines().last()?);
        // A prompt on the right may follow the echo, and a wrapped one may leave less on its last row.
        (last.contains(end) || end.ends_with(&last)).then_some(at)
    }

    /// For an editor that erases its line once more when it has been entered, and draws it anew.
    fn parting_echo_length(&self, raw: &[u8]) -> Option<usize> {
        static ERASES: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?-u)\A(\x1b[\[(][0-9;?>=]*[a-zA-Z]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|[\r\x08\x0f])*?\x1b(M|\[[0-9]*[AJK])")
                .expect("it is valid")
        });
        let typed = unspaced(&self.typed);
        if typed.is_empty() || !self.is_command() || !ERASES.is_match(raw) {
            return None;
        }
        let ends = line_ends(raw).take_while(|end| *end < 4 * self.typed.len() + 4096);
        ends.take(MAX_REDRAWN).find(|end| unspaced(&self.text(&raw[..*end])).ends_with(&typed))
    }

    /// For an editor that draws the prompt and the whole statement again for each key.
    fn redrawn_echo_length(&self, raw: &[u8]) -> Option<usize> {
        let prompt = self.prompt.as_ref().filter(|prompt| prompt.profile.redraws_for_each_key)?;
        let lead = prompt.text.get(..4)?;
        // It wraps a long statement by itself, so one drawing can span lines.
        let (typed, mut drawing, mut start) = (unspaced(&self.typed), None::<String>, 0);
        let is_echo = |end: &usize| {
            // irb erases a row that it has just drawn, if a wide character does not fit at its end.
            let row = String::from_utf8_lossy(&raw[std::mem::replace(&mut start, *end)..*end]);
            for line in clean(row.replace("\x1b[1G\x1b[K", "\r").as_bytes()).lines() {
                drawing.take_if(|it| it.len() > prompt.text.len() + typed.len());
                if line.starts_with(lead) {
                    drawing = Some(unspaced(line));
                } else if let Some(drawing) = &mut drawing {
                    *drawing += &unspaced(line);
                }
            }
            drawing.take_if(|it| it.ends_with(&typed)).is_some()
        };
        line_ends(raw).take(MAX_REDRAWN).filter(is_echo).last()
    }

    /// For an editor that breaks a long line by itself.
    fn wrapped_echo_length(&self, raw: &[u8]) -> Option<usize> {
        let typed = unspaced(&self.typed);
        let echoes =
            line_ends(raw).take(MAX_REDRAWN).map(|end| (end, unspaced(&self.text(&raw[..end]))));
        let mut echoes = echoes.take_while(|(_, echo)| !echo.is_empty() && typed.starts_with(echo));
        echoes.find(|(_, echo)| *echo == typed).map(|(end, _)| end)
    }

    /// For a fish with no paste mode, which goes up and down a wrapped command as it draws it.
    fn fish_echo_length(&self, raw: &[u8]) -> Option<usize> {
        // It resets the colours and sets the title just before it runs the command.
        static RUNS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"\n\x1b\[30m(\x1b\(B)?\x1b\[m\x0f?\x1b\]0;").expect("it is valid")
        });
        let is_shell = self.prompt.as_ref()?.profile.is_shell();
        let has_editor = self.modes.is_none_or(|modes| !modes.canonical);
        if !(is_shell && has_editor) {
            return None;
        }
        RUNS.find(raw).map(|it| it.start() + 1)
    }

    /// Takes `prompt` off the end of `text`, sparing output that ran into it.
    fn remove_prompt(&self, text: &mut String, prompt: &Prompt) {
        let line_start = text.rfind('\n').map_or(0, |feed| feed + 1);
        let earlier = self.prompt.as_ref().map_or("", |earlier| earlier.text.trim_end());
        let fixed = BUILT_IN.iter().map(|profile| profile.fixed_prompt);
        let mut known = [earlier].into_iter().chain(fixed).filter(|it| !it.is_empty());
        let before = known.find_map(|it| text[line_start..].trim_end().strip_suffix(it));
        let kept = before.filter(|before| before.len() < prompt.text.len()).map_or(0, str::len);
        text.truncate(line_start + kept);
    }

    fn text(&self, raw: &[u8]) -> String {
        self.cleaner_with(raw).finish()
    }

    fn cleaner_with(&self, raw: &[u8]) -> Cleaner {
        let mut cleaner = Cleaner::without_full_screen(self.full_screen);
        cleaner.push(raw);
        cleaner
    }
}

/// The length of what a shell under `set -x` prints for the start of a wrapped command.
fn traced_start_length(raw: &[u8]) -> usize {
    static TRACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\A\++ __ttydrive_code\r?\n(\+.*\n){3}").expect("it is valid")
    });
    if raw.starts_with(b"+") { TRACE.find(raw).map_or(0, |it| it.end()) } else { 0 }
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}

/// Where the prompt that ends `raw` starts, if its editor or shell gave that away.
fn prompt_start(raw: &[u8], prompt: &Prompt) -> Option<usize> {
    // zsh and fish write a sign and a row of spaces to get the prompt onto a line of its own.
    static FILLER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(\x1b\[[0-9;]*m)+[%#⏎](\x1b[\[(][0-9;]*[mB]|\x0f)* {8,}\r")
            .expect("it is valid")
    });
    let editor_end = memmem::rfind(raw, EDITOR_ENDS).unwrap_or(0);
    let editor = memmem::find(&raw[editor_end..], EDITOR_STARTS).filter(|_| prompt.bracketed);
    let tail = raw.len().saturating_sub(8192);
    let filler = prompt.profile.is_shell().then(|| FILLER.find_iter(&raw[tail..]).last()).flatten();
    let start = editor
        .map(|at| editor_end + at)
        .into_iter()
        .chain(filler.map(|it| tail + it.start()))
        .min()?;
    // Some editors switch modes only after they have drawn their prompt.
    (!clean(&raw[start..]).trim().is_empty()).then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;
    use ttydrive_fuzz::output::{WORDS, assert_printable};

    #[test]
    fn fuzz_a_reply_lies_within_its_output() {
        ttydrive_fuzz::check(WORDS, |input| {
            let [flags, raw @ ..] = input else { return };
            let flag = |bit: u8| flags >> bit & 1 == 1;
            let profile = BUILT_IN[[0, 1, 7, 8][usize::from(flags & 3)]];
            let prompt = Prompt {
                bracketed: flag(2),
                continuation: flag(3),
                ..Prompt::new("日本 $ ".into(), profile)
            };
            let exchange = Exchange {
                bracketed: flag(5),
                full_screen: flag(6),
                ..Exchange::new(
                    if flag(4) { Kind::Reply } else { Kind::Command },
                    Some(prompt.clone()),
                    "text",
                )
            };
            let reply = exchange.cut(raw, true, flag(7).then_some(&prompt));
            assert!(reply.skipped <= raw.len());
            assert_printable(&reply.text);
        });
    }
}
