//! Cuts a command's output from between its echo and the next prompt, where no marks bound it.

use std::ops::Range;

use memchr::memmem;
use regex::bytes::regex;

use super::echo::{self, EDITOR_ENDS, EDITOR_STARTS};
use super::{Exchange, ExchangeKind};
use crate::limits::LONG_OUTPUT;
use crate::profile::BUILT_IN;
use crate::ready::Prompt;
use crate::session::SessionState;
use ttydrive_term::stream::{Cleaner, clean, news};

/// What a command printed.
#[derive(Default)]
pub struct CutOutput {
    pub text: String,
    /// How many bytes came before it.
    pub skipped: usize,
    pub capped: bool,
    /// What `text` has that a caller has not had, if it has had some.
    pub news: Option<String>,
}

/// An exchange's bytes, and what is known about them.
pub struct RawOutput {
    pub raw: Vec<u8>,
    /// They start with the echo.
    pub has_echo: bool,
    /// They end with this prompt.
    pub prompt: Option<Prompt>,
    /// A caller has had the text of so many of them.
    pub given: Option<usize>,
}

impl Exchange {
    /// Whether the lines from before `output` belong to it once they are redrawn, as a question's do.
    pub(super) fn answers_on_screen(&self, output: &RawOutput) -> bool {
        output.has_echo && !self.is_command()
    }

    /// The text in `output`, whose start `cleaner` has reached.
    pub(super) fn cut(&self, output: &RawOutput, cleaner: Cleaner) -> CutOutput {
        let (has_echo, prompt) = (output.has_echo, output.prompt.as_ref());
        let raw = self.without_hooks(&output.raw);
        let prompt_start = prompt.and_then(|prompt| prompt_start(raw, prompt));
        // An editor that starts again before the command's line has ended only stands by.
        let prompt_start = prompt_start.filter(|at| !has_echo || raw[..*at].contains(&b'\n'));
        let raw = &raw[..prompt_start.unwrap_or(raw.len())];
        let is_unfinished = if self.bracketed {
            memmem::find(raw, EDITOR_ENDS).is_none()
        } else {
            !raw.contains(&b'\n')
        };
        if is_unfinished && prompt.is_some_and(|prompt| prompt.continuation) {
            return CutOutput { skipped: raw.len(), ..CutOutput::default() };
        }
        let start = if has_echo { echo::length(self, raw) } else { traced_start_length(raw) };
        let mut cleaner = cleaner.without_full_screen(self.full_screen);
        cleaner.start_here();
        cleaner.push(&raw[..start]);
        let is_reply = matches!(self.kind, ExchangeKind::Reply | ExchangeKind::Keys);
        let is_drawn_anew =
            || cleaner.has_redrawn_earlier_text() && !echo::is_last_key_again(self, &raw[..start]);
        let mut skipped = start;
        match self.answers_on_screen(output) {
            // A question that is drawn anew with its answer is more than an echo.
            true if is_reply && is_drawn_anew() => skipped = 0,
            true => cleaner.start_here(),
            false => cleaner.forget(),
        }
        let given = output.given.map_or(start, |given| given.clamp(start, raw.len()));
        let left_behind = prompt.and_then(|_| self.prompt_left_behind(&raw[start..]));
        let hole = left_behind.map_or(0..0, |(at, _)| start + at.start..start + at.end);
        let push = |cleaner: &mut Cleaner, part: Range<usize>| {
            let [from, to] = [hole.start, hole.end].map(|at| at.clamp(part.start, part.end));
            [part.start..from, to..part.end].into_iter().for_each(|it| cleaner.push(&raw[it]));
        };
        push(&mut cleaner, start..given);
        let had = (output.given > Some(skipped)).then(|| cleaner.clone().finish());
        push(&mut cleaner, given..raw.len());
        if prompt.is_some() && prompt_start.is_none() {
            cleaner.end_at_cursor();
        }
        let (capped, mut text) = (cleaner.is_capped(), cleaner.finish());
        if let Some(prompt) = prompt {
            if prompt_start.is_none() && !prompt.text.is_empty() {
                self.remove_prompt(&mut text, prompt);
            }
            if prompt.profile.has_blank_line_before_prompt
                && (text == "\n" || text.ends_with("\n\n"))
            {
                text.pop();
            }
        }
        CutOutput { news: had.map(|had| news(&had, &text)), text, skipped, capped }
    }

    /// The prompt that has come back since it was sent, if a callback or another thread has then
    /// printed lines behind that.
    pub(crate) fn overrun_prompt(&self, state: &SessionState) -> Option<String> {
        self.prompt.as_ref().filter(|it| it.profile.redraws_for_each_key)?;
        let from = self.sent.offset.max(state.offset().saturating_sub(LONG_OUTPUT as u64));
        let (from, raw) = state.transcript().read(from..state.offset());
        let (at, text) = self.prompt_left_behind(&raw)?;
        (from > self.sent.offset || at.start >= echo::length(self, &raw)).then_some(text)
    }

    /// The place and text of the last prompt in `raw`, unless it is on the last line. Output could
    /// have the same text, but an editor also moves the cursor before and after it.
    fn prompt_left_behind(&self, raw: &[u8]) -> Option<(Range<usize>, String)> {
        let profile = self.prompt.as_ref()?.profile;
        let drawing =
            regex!(r"(?-u)\x1b\[1G(?:\x1b\[0J)?([^\x1b\r\n]*> )(?:\x1b\[K)?(?:\x1b\[\d+G)+");
        let found = profile.redraws_for_each_key.then(|| drawing.captures_iter(raw).last())??;
        let at = found.get_match().range();
        raw[at.end..].contains(&b'\n').then(|| (at, String::from_utf8_lossy(&found[1]).into()))
    }

    /// `raw` without what the shell printed between the command's end and the mark for it.
    fn without_hooks<'a>(&self, raw: &'a [u8]) -> &'a [u8] {
        let tail = raw.len().saturating_sub(8192);
        let end = match &self.run {
            Some(run) if run.is_late => memmem::rfind(&raw[tail..], EDITOR_STARTS),
            Some(run) if run.is_traced => {
                let hook = regex!(r"(\{|\++) __ttydrive_(done|end|help)");
                hook.find_iter(&raw[tail..]).last().map(|it| it.start())
            }
            _ => None,
        };
        end.map_or(raw, |end| &raw[..tail + end])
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
}

/// The length of what a shell under `set -x` prints for the start of a wrapped command.
fn traced_start_length(raw: &[u8]) -> usize {
    if !raw.starts_with(b"+") {
        return 0;
    }
    regex!(r"(?-u)\A\++ __ttydrive_code\r?\n(\+.*\n){3}").find(raw).map_or(0, |it| it.end())
}

/// Where the prompt that ends `raw` starts, if its editor or shell gave that away.
fn prompt_start(raw: &[u8], prompt: &Prompt) -> Option<usize> {
    let editor_end = memmem::rfind(raw, EDITOR_ENDS).unwrap_or(0);
    let editor = memmem::find(&raw[editor_end..], EDITOR_STARTS).filter(|_| prompt.bracketed);
    let tail = raw.len().saturating_sub(8192);
    // zsh and fish write a sign and a row of spaces to get the prompt onto a line of its own.
    let filler = || regex!(r"(\x1b\[[0-9;]*m)+[%#⏎](\x1b[\[(][0-9;]*[mB]|\x0f)* {8,}\r");
    let filler =
        prompt.profile.is_shell().then(|| filler().find_iter(&raw[tail..]).last()).flatten();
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
                    if flag(4) { ExchangeKind::Reply } else { ExchangeKind::Command },
                    Some(prompt.clone()),
                    "text",
                )
            };
            let (prompt, given) = (flag(7).then_some(prompt), flag(0).then_some(raw.len() / 2));
            let output = RawOutput { raw: raw.to_vec(), has_echo: true, prompt, given };
            let reply =
                exchange.cut(&output, Cleaner::new(crate::Size::new(12, 4), <_>::default()));
            assert!(reply.skipped <= raw.len());
            assert_printable(&reply.text);
        });
    }
}
