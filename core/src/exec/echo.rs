//! Finds where the echo of a typed line ends, when no mark says so.
//!
//! Each line editor echoes in its own way, so there is a rule for each way. They are tried from the
//! most exact to the least.

use memchr::memmem;
use regex::bytes::regex;
use ttydrive_term::stream::{Cleaner, clean, line_ends, moves_up};

use super::pieces::NODE_EDITOR;
use super::{Exchange, ExchangeKind};

/// Line editors turn bracketed paste on while they read, which bounds echo and prompt exactly.
pub const EDITOR_STARTS: &[u8] = b"\x1b[?2004h";
pub const EDITOR_ENDS: &[u8] = b"\x1b[?2004l";
/// How many lines of an editor's redrawing are searched for the echo.
const MAX_REDRAWN: usize = 2000;

/// How many bytes at the start of `raw` are the echo of `exchange`.
pub fn length(exchange: &Exchange, raw: &[u8]) -> usize {
    let echo = Echo { exchange, raw, typed: unspaced(&exchange.typed) };
    let exact = echo
        .until_editor_closes()
        .or_else(|| echo.until_start_sequence())
        .or_else(|| echo.until_paste_mode_ends());
    exact.unwrap_or_else(|| match exchange.is_command() && echo.is_possible() {
        true => (echo.redrawn_for_each_key())
            .or_else(|| echo.until_doubled_return())
            .or_else(|| echo.drawn_by_address())
            .or_else(|| echo.until_fish_runs())
            .or_else(|| echo.wrapped_by_editor())
            .or_else(|| echo.followed_on_its_row())
            .unwrap_or_else(|| echo.line_end(0)),
        false => echo.of_an_answer(),
    })
}

/// Whether `raw` only draws the last character of an answer again, as readline does for one that
/// fills its row.
pub fn is_last_key_again(exchange: &Exchange, raw: &[u8]) -> bool {
    let is_last_key = |text: &str| text.chars().count() == 1 && exchange.typed.ends_with(text);
    moves_up(raw) && is_last_key(clean(raw).trim())
}

struct Echo<'a> {
    exchange: &'a Exchange,
    raw: &'a [u8],
    /// What was typed, without the white space that wrapping and redrawing change.
    typed: String,
}

impl Echo<'_> {
    /// For Node's editor, which doubles the carriage return after each line and after the Ctrl+D.
    fn until_editor_closes(&self) -> Option<usize> {
        let typed = Some(&self.exchange.typed).filter(|it| it.starts_with(NODE_EDITOR))?;
        let end = memmem::find_iter(self.raw, b"\r\r\n").nth(typed.split('\n').count());
        Some(end.map_or(self.raw.len(), |at| at + 3))
    }

    /// For a shell that tells terminals where a command's output starts, as fish 4 does.
    fn until_start_sequence(&self) -> Option<usize> {
        let at = memmem::find(self.raw, b"\x1b]133;C").filter(|_| self.exchange.is_command())?;
        let end = &self.typed[self.typed.char_indices().nth_back(7).map_or(0, |(at, _)| at)..];
        // Output can hold that sequence too, but not straight after the echo.
        let last = unspaced(self.text(0..at).trim_end().lines().last()?);
        // A prompt on the right may follow the echo, and a wrapped one may leave less on its last row.
        (last.contains(end) || end.ends_with(&last)).then_some(at)
    }

    /// For an editor that turns bracketed paste off when it has read its line.
    fn until_paste_mode_ends(&self) -> Option<usize> {
        let Self { exchange, raw, .. } = self;
        let at = memmem::find(raw, EDITOR_ENDS)
            .filter(|_| exchange.bracketed && !exchange.full_screen)?;
        // A program may leave paste mode on after its question, as fish does until it exits.
        let first_end = self.line_end(0);
        let is_after_output = !exchange.is_command()
            && first_end <= at
            && !moves_up(&raw[..at])
            && !self.text(first_end..at).trim().is_empty();
        if is_after_output {
            return Some(first_end);
        }
        // Some editors end the line before they switch modes, and some after.
        let ends_later =
            !self.text(0..at).ends_with('\n') && self.text(at..self.line_end(at)).trim().is_empty();
        let end = if ends_later { self.line_end(at) } else { at + EDITOR_ENDS.len() };
        Some(self.drawn_again_from(end).unwrap_or(end))
    }

    /// For an editor that erases its line once more when it has been entered, and draws it anew.
    fn drawn_again_from(&self, start: usize) -> Option<usize> {
        if self.typed.is_empty() || !self.exchange.is_command() {
            return None;
        }
        let erases = regex!(
            r"(?-u)\A(\x1b[\[(][0-9;?>=]*[a-zA-Z]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|[\r\x08\x0f])*?\x1b(M|\[[0-9]*[AJK])"
        );
        if !erases.is_match(&self.raw[start..]) {
            return None;
        }
        let reach = start + 4 * self.exchange.typed.len() + 4096;
        (self.line_ends(start).take_while(|end| *end < reach))
            .find(|end| unspaced(&self.text(start..*end)).ends_with(&self.typed))
    }

    /// For an editor that draws the prompt and the whole statement again for each key.
    fn redrawn_for_each_key(&self) -> Option<usize> {
        let Self { exchange, raw, .. } = self;
        // Each line has a prompt of its own.
        let typed = &unspaced(exchange.typed.lines().next_back().unwrap_or_default());
        let prompt = exchange.prompt.as_ref().filter(|it| it.profile.redraws_for_each_key)?;
        let leads = match prompt.text.as_str() {
            ">> " => vec![">> ", "?> "],
            text => vec![text.get(..4)?],
        };
        // It wraps a long statement by itself, so one drawing can span lines.
        let (mut drawing, mut start) = (None::<String>, 0);
        let is_echo = |end: &usize| {
            // irb erases a row that it has just drawn, if a wide character does not fit at its end.
            let row = String::from_utf8_lossy(&raw[std::mem::replace(&mut start, *end)..*end]);
            for line in clean(row.replace("\x1b[1G\x1b[K", "\r").as_bytes()).lines() {
                drawing.take_if(|it| it.len() > prompt.text.len() + typed.len());
                if leads.iter().any(|lead| line.starts_with(lead)) {
                    drawing = Some(unspaced(line));
                } else if let Some(drawing) = &mut drawing {
                    *drawing += &unspaced(line);
                }
            }
            drawing.take_if(|it| it.ends_with(typed)).is_some()
        };
        self.line_ends(0).filter(is_echo).last()
    }

    /// For such an editor with a prompt too short to go by, as Node's are. It ends only the entered
    /// line with a carriage return of its own, to which the kernel adds a second.
    fn until_doubled_return(&self) -> Option<usize> {
        self.exchange.prompt.as_ref().filter(|it| it.profile.redraws_for_each_key)?;
        let end = memmem::find(self.raw, b"\r\r\n")? + 3;
        let is_redrawn = moves_up(&self.raw[..end]);
        (is_redrawn && unspaced(&self.text(0..end)).ends_with(&self.typed)).then_some(end)
    }

    /// For an editor that ends no line, and goes to each row by its number.
    fn drawn_by_address(&self) -> Option<usize> {
        let line = unspaced(&self.exchange.prompt.as_ref()?.text) + &self.typed;
        let moves = regex!(r"\x1b\[[0-9]+;1H").find_iter(self.raw).take(MAX_REDRAWN);
        let moves = Vec::from_iter(moves);
        let mut rows = moves.array_windows();
        rows.rfind(|[start, next]| unspaced(&self.text(start.end()..next.start())) == line)
            .map(|[_, next]| next.end())
    }

    /// For a fish with no paste mode, which goes up and down a wrapped command as it draws it.
    fn until_fish_runs(&self) -> Option<usize> {
        let is_shell = self.exchange.prompt.as_ref()?.profile.is_shell();
        let has_editor = self.exchange.modes.is_none_or(|modes| !modes.canonical);
        if !(is_shell && has_editor) {
            return None;
        }
        // It resets the colours and sets the title just before it runs the command.
        let runs = regex!(r"\n\x1b\[30m(\x1b\(B)?\x1b\[m\x0f?\x1b\]0;");
        runs.find(self.raw).map(|it| it.start() + 1)
    }

    /// For an editor that breaks a long line by itself.
    fn wrapped_by_editor(&self) -> Option<usize> {
        (self.line_ends(0).map(|end| (end, unspaced(&self.text(0..end)))))
            .take_while(|(_, echo)| !echo.is_empty() && self.typed.starts_with(echo))
            .find_map(|(end, echo)| (echo == self.typed).then_some(end))
    }

    /// For a program that echoes Enter as a space, and answers on the same row, as Forth does.
    fn followed_on_its_row(&self) -> Option<usize> {
        let echo = format!("{} ", self.exchange.typed);
        let end = self.line_end(0);
        let rest = (self.raw.starts_with(echo.as_bytes()) && echo.len() < end)
            .then(|| self.text(echo.len()..end))?;
        // An editor may print a space only to make the row wrap, and then draw its line again.
        (!rest.trim().is_empty() && self.text(0..end).strip_prefix(&echo) == Some(&rest))
            .then_some(echo.len())
    }

    /// An answer may have no echo at all, so the first line counts only if it looks like one.
    fn of_an_answer(&self) -> usize {
        let first = self.text(0..self.line_end(0));
        let typed = self.exchange.typed.lines().next().unwrap_or_default().trim();
        let kernel_echoes = self.exchange.modes.is_some_and(|modes| modes.echo);
        let is_typed = if self.exchange.kind == ExchangeKind::Keys {
            kernel_echoes && first.trim() == typed
        } else {
            self.is_possible() && !typed.is_empty() && first.trim_end().ends_with(typed)
        };
        let is_typed = is_typed || is_last_key_again(self.exchange, &self.raw[..self.line_end(0)]);
        let is_echo = is_typed || first.trim_matches(['*', ' ', '\n']).is_empty();
        if is_echo && first.ends_with('\n') {
            self.line_end(0)
        } else if kernel_echoes && self.raw.starts_with(typed.as_bytes()) {
            typed.len()
        } else {
            0
        }
    }

    /// Nothing echoes while the kernel both holds the line and hides it, as for a password.
    fn is_possible(&self) -> bool {
        self.exchange.modes.is_none_or(|modes| modes.echo || !modes.canonical)
    }

    fn line_ends(&self, from: usize) -> impl Iterator<Item = usize> {
        line_ends(&self.raw[from..]).take(MAX_REDRAWN).map(move |end| from + end)
    }

    fn line_end(&self, from: usize) -> usize {
        self.line_ends(from).next().unwrap_or(self.raw.len())
    }

    fn text(&self, range: std::ops::Range<usize>) -> String {
        let mut cleaner = Cleaner::default().without_full_screen(self.exchange.full_screen);
        cleaner.push(&self.raw[range]);
        cleaner.finish()
    }
}

fn unspaced(text: &str) -> String {
    text.split_whitespace().collect()
}
