//! Waiting for text to be printed, whether or not it stays on the screen.

use std::ops::Range;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use super::search::Search;
use crate::{Error, Format, Needle, Result};
use ttydrive_term::stream::moves_up;

/// How much output is searched at a time, which bounds the work of finding a match's offset.
const PIECE: u64 = 64 << 10;

/// Text that a wait found in the output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Printed {
    /// The text that matched.
    pub text: String,
    /// The output offset at the end of the match's line, from which a log can be followed.
    pub offset: u64,
    /// The new lines up to there if the wait was given an offset, and otherwise the match's line.
    #[serde(default)]
    pub output: String,
    /// Some of those lines are missing, as in a [`Page`](crate::Page).
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

impl Session {
    /// Waits until `needle` has been printed from the offset `since` on, or else since the last input,
    /// not counting that input's echo. It is found even if it has scrolled away or been erased.
    pub async fn wait_printed(
        &self,
        needle: &Needle,
        since: Option<u64>,
        timeout: Duration,
    ) -> Result<Printed> {
        let end = self.offset();
        if let Some(since) = since.filter(|since| *since > end) {
            return Err(Error::usage(
                format!("the offset {since} is past the end of the output, which is at {end}"),
                "take an offset from an earlier result of this session",
            ));
        }
        let mut watch = OutputWatch::new(self, needle, since);
        let start = watch.read.start;
        let was_dropped = self.state().transcript().start() > start;
        let goal = || {
            let is_part_missing =
                was_dropped || self.state().gaps().iter().any(|gap| *gap >= start);
            let caveat =
                if is_part_missing { ", though it may be in output that went unseen" } else { "" };
            format!("{needle} to be printed{caveat}")
        };
        let check = || watch.look(u64::MAX);
        let text = self.wait_for_command(since.unwrap_or(0), timeout, goal, check).await?;
        let line = watch.line_of(&text);
        let from = since.unwrap_or(line.start);
        let length = line.end.saturating_sub(from) as usize;
        let page = self.output(from, Some(length), Format::Clean);
        if since.is_some() {
            self.state().exchanges_mut().note_given_too(from..line.end);
        }
        Ok(Printed { text, offset: line.end, output: page.output, truncated: page.truncated })
    }
}

/// Follows a session's output in search of a needle, and passes over the last input's echo.
pub(crate) struct OutputWatch<'a> {
    session: &'a Session,
    needle: &'a Needle,
    search: Search,
    /// What `search` has taken, and where the last piece of that starts.
    read: Range<u64>,
    last_piece: u64,
    /// The echo that `search` passes over.
    echo: String,
    /// Where the last input's echo starts, while the output before that is being searched.
    next_echo: Option<(u64, String)>,
    /// The offset of the last input, until it is known whether a shell marks the end of its echo.
    typed_at: Option<u64>,
}

impl<'a> OutputWatch<'a> {
    /// From the offset `since`, or else from the last input.
    pub fn new(session: &'a Session, needle: &'a Needle, since: Option<u64>) -> Self {
        let state = session.state();
        let typing = state.typing();
        let is_past_input = since > Some(typing.offset);
        let (echo, echo_offset) = match state.undisturbed_exchange().filter(|it| !it.is_command()) {
            // The kernel has echoed its text before the Enter, and does not do so again.
            Some(reply)
                if reply.modes.is_some_and(|modes| modes.canonical)
                    && typing.echo_offset < reply.sent.offset =>
            {
                (String::new(), reply.sent.offset)
            }
            // A reply takes more keys than its text, and a drawn field shows it anew for each.
            Some(reply) => {
                let (_, keys) = state.transcript().read(reply.sent.offset..typing.offset);
                let start = if moves_up(&keys) { typing.offset } else { reply.sent.offset };
                (format!("{}\n", reply.typed), start)
            }
            None => (typing.echo.clone(), typing.echo_offset),
        };
        let echo =
            Some(echo).filter(|echo| !is_past_input && needle.find_in(echo).next().is_some());
        // Typed lines may be several commands, and marks tell only of the last.
        let are_several =
            state.undisturbed_exchange().is_none() && typing.echo.trim_end().contains('\n');
        let may_be_echo = echo.is_some() || since.is_none() && typing.submitted_at.is_some();
        let start = if echo.is_some() { echo_offset } else { typing.offset };
        let from =
            since.map_or(start, |since| if echo.is_some() { since.min(start) } else { since });
        Self {
            session,
            needle,
            search: Search::new(""),
            read: from..from,
            last_piece: from,
            echo: String::new(),
            next_echo: echo.map(|echo| (start, echo)),
            typed_at: (may_be_echo && !are_several).then_some(typing.offset),
        }
    }

    /// Searches what has come since the last look, up to the offset `limit`.
    pub fn look(&mut self, limit: u64) -> Option<String> {
        if let Some((start, echo)) = self.next_echo.take() {
            if let found @ Some(_) = self.search_up_to(start.min(limit)) {
                return found;
            }
            self.restart(start, echo);
        }
        let state = self.session.state();
        if let Some(typed_at) = self.typed_at {
            // A shell's marks tell where the echo ends better than its text does.
            match state.shells().last_start().filter(|start| *start >= typed_at) {
                Some(start) => {
                    self.restart(start, String::new());
                    self.typed_at = None;
                }
                None if state.shells().is_reading_since(typed_at) => return None,
                None => {}
            }
        }
        let end = state.offset().min(limit);
        drop(state);
        self.search_up_to(end)
    }

    fn restart(&mut self, offset: u64, echo: String) {
        (self.search, self.read, self.echo) = (Search::new(&echo), offset..offset, echo);
    }

    fn search_up_to(&mut self, end: u64) -> Option<String> {
        while self.read.end < end {
            let state = self.session.state();
            let from = self.read.end.max(state.transcript().start());
            let (start, mut raw) = state.transcript().read(from..end.min(from + PIECE));
            drop(state);
            if start + (raw.len() as u64) < end {
                // A match that is cut off here would be found too short.
                raw.truncate(memchr::memrchr(b'\n', &raw).map_or(raw.len(), |feed| feed + 1));
            }
            (self.last_piece, self.read.end) = (start, start + raw.len() as u64);
            let found = self.search.push(&raw, self.needle);
            if found.is_some() || raw.is_empty() {
                return found;
            }
        }
        None
    }

    /// The offsets of the line that ends the match `text`, which the last look has found.
    pub fn line_of(&self, text: &str) -> Range<u64> {
        let from = self.read.start.max(self.last_piece.saturating_sub(PIECE));
        let (start, raw) = self.session.state().transcript().read(from..self.read.end);
        let echo = if start == self.read.start { self.echo.as_str() } else { "" };
        let mut ends: Vec<_> = memchr::memchr_iter(b'\n', &raw).map(|feed| feed + 1).collect();
        ends.extend((ends.last() != Some(&raw.len())).then_some(raw.len()));
        let is_too_early = |end: &usize| {
            start + *end as u64 <= self.last_piece
                || Search::new(echo).push(&raw[..*end], self.needle).is_none_or(|it| it != text)
        };
        let line = ends.partition_point(is_too_early).min(ends.len() - 1);
        let line_start = line.checked_sub(1).map_or(0, |above| ends[above]);
        start + line_start as u64..start + ends[line] as u64
    }
}
