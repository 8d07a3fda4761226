//! Reading a session's output, a page at a time.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use ttydrive_term::stream::{clean_after, tidy, whole_prefix};

/// How far back the start of a page's first line is looked for.
const LINE_CONTEXT: u64 = 2048;

/// The form in which output is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// The text that was printed, with carriage returns applied and no escape sequences.
    #[default]
    Clean,
    /// Clean, and without prompt icons, edge spaces, blank lines and repeated lines.
    Tidy,
    /// What the program wrote, escape sequences and all. Invalid UTF-8 becomes U+FFFD.
    Raw,
}

/// A stretch of a session's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Page {
    /// The text.
    pub output: String,
    /// The offset at which it starts.
    pub offset: u64,
    /// The offset at which the next page starts.
    pub next_offset: u64,
    /// More output follows already.
    pub more: bool,
    /// Some of what was asked for is missing: see `dropped`, `gaps` and `capped`.
    pub truncated: bool,
    /// How many of the bytes asked for are too old to have been kept.
    pub dropped: u64,
    /// Offsets in this page at which the program's output went unseen.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub gaps: Vec<u64>,
    /// Text is missing because of escape sequences: one that was left open, or too many repeats.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub capped: bool,
    /// The text is inferred from pictures of the screen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
    /// No more output will ever follow.
    pub ended: bool,
}

impl Session {
    /// The output offset now: the number of bytes that the program has written.
    pub fn offset(&self) -> u64 {
        self.state().offset()
    }

    /// The output from offset `since`, covering at most `limit` of the program's bytes.
    ///
    /// A page ends at a line's end where it can. It passes the limit only to take in one character
    /// or escape sequence, so that paging always moves on.
    pub fn output(&self, since: u64, limit: Option<usize>, format: Format) -> Page {
        let limit = limit.unwrap_or(usize::MAX).max(1);
        let mut reach = limit;
        let (offset, raw, end, ended, gaps) = loop {
            let mut state = self.state();
            let (end, from) = (state.offset(), since.max(state.transcript().start()));
            let (offset, mut raw) =
                state.transcript().read(since..from.saturating_add(reach as u64));
            if offset + (raw.len() as u64) < end {
                let whole = &raw[..whole_prefix(&raw)];
                let line_end =
                    memchr::memrchr(b'\n', whole).map(|feed| whole_prefix(&whole[..=feed]));
                raw.truncate(line_end.filter(|end| *end > 0).unwrap_or(whole.len()));
            }
            if !raw.is_empty() || offset == end {
                break (offset, raw, end, state.life().has_ended(), state.gaps());
            }
            reach = reach.saturating_add(1 + reach / 4);
        };
        let next_offset = offset + raw.len() as u64;
        let gaps: Vec<_> =
            gaps.into_iter().filter(|gap| (offset..=next_offset).contains(gap)).collect();
        // Moves of the cursor in a line mean something only together with the start of that line.
        let cleaned = || {
            let (_, earlier) =
                self.state().transcript().read(offset.saturating_sub(LINE_CONTEXT)..offset);
            clean_after(&earlier, &raw)
        };
        let (text, capped) = match format {
            Format::Clean | Format::Tidy => cleaned(),
            Format::Raw => (String::from_utf8_lossy(&raw).into_owned(), false),
        };
        Page {
            output: if format == Format::Tidy { tidy(&text) } else { text },
            offset,
            next_offset,
            more: next_offset < end,
            truncated: offset > since || !gaps.is_empty() || capped,
            dropped: offset.saturating_sub(since),
            gaps,
            capped,
            approximate: self.0.control.is_approximate(),
            ended: ended && next_offset == end,
        }
    }

    /// Waits until there is output after offset `since`, the session ends, or `timeout` passes.
    pub async fn await_output(&self, since: u64, timeout: Duration) {
        // Each way of not getting output shows in the page that the caller reads next.
        _ = self.wait_for(timeout, String::new, || (self.offset() > since).then_some(())).await;
    }
}
