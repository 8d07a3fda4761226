//! Reading a session's output, a page at a time.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Session;
use crate::limits::PAGE_LOOK_AHEAD;
use ttydrive_term::stream::{Cleaner, news, tidy, whole_prefix};

/// Past a page of plain lines, this much is nearly always enough to scroll them away.
const SHORT_LOOK_AHEAD: usize = 8 << 10;

/// The form in which output is read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// What a person would find on scrolling back, without wrapping.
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
    /// or escape sequence, so that paging always moves on. Lines that are redrawn come in the page in
    /// which that happens last.
    pub fn output(&self, since: u64, limit: Option<usize>, format: Format) -> Page {
        self.page(since, limit, format, false)
    }

    /// Like [`output`](Self::output), for a reader who had all the text as it stood at `since`. Of
    /// the lines that are redrawn, it gives only those that differ.
    pub fn further_output(&self, since: u64, limit: Option<usize>, format: Format) -> Page {
        self.page(since, limit, format, true)
    }

    /// A cleaner with a blank screen, and with the size and widths that this session had at `offset`.
    pub fn cleaner(&self, offset: u64) -> Cleaner {
        self.state().reading().start_afresh(offset)
    }

    /// A cleaner that has the screen as it was at `offset`. Also says whether that offset lies
    /// between characters and sequences.
    pub(crate) fn cleaner_with_screen(&self, offset: u64) -> (Cleaner, bool) {
        let state = self.state();
        let (mut start, mut earlier) =
            state.transcript().read(state.reading().replay_start(offset)..offset);
        let mut cleaner = state.reading().resume(start).unwrap_or_else(|| {
            let feed = memchr::memchr(b'\n', &earlier).filter(|_| start > 0);
            start += earlier.drain(..feed.map_or(0, |feed| feed + 1)).len() as u64;
            state.reading().start_afresh(start)
        });
        drop(state);
        cleaner.push(&earlier);
        cleaner.take_settled();
        let is_whole = whole_prefix(&earlier) == earlier.len();
        if is_whole && !earlier.is_empty() {
            self.keep_bookmark(offset, &mut cleaner);
        }
        (cleaner, is_whole)
    }

    fn keep_bookmark(&self, offset: u64, cleaner: &mut Cleaner) {
        let bookmark = cleaner.bookmark();
        self.state().reading_mut().keep_bookmark(offset, bookmark);
    }

    /// The text of the page `raw` at `offset`, and whether it is capped.
    fn text_of_page(&self, offset: u64, raw: &[u8], end: u64, is_further: bool) -> (String, bool) {
        if raw.is_empty() {
            return (String::new(), false);
        }
        let (mut cleaner, is_whole) = self.cleaner_with_screen(offset);
        let had = is_further.then(|| cleaner.bookmark().finish());
        if !is_further {
            cleaner.start_here();
        }
        cleaner.push(raw);
        let (capped, mut next) = (cleaner.is_capped(), offset + raw.len() as u64);
        if is_whole {
            self.keep_bookmark(next, &mut cleaner);
        }
        if next < end {
            cleaner.end_here();
            for reach in
                [SHORT_LOOK_AHEAD, PAGE_LOOK_AHEAD].map(|reach| offset + (raw.len() + reach) as u64)
            {
                if !cleaner.is_complete() {
                    let (_, later) = self.state().transcript().read(next..reach.min(end));
                    let later = &later[..whole_prefix(&later)];
                    cleaner.push(later);
                    next += later.len() as u64;
                }
            }
        }
        let text = cleaner.finish();
        let Some(had) = had else { return (text, capped) };
        let added = news(&had, &text);
        let breaks_line =
            had.ends_with(|ch| ch != '\n') && !text.starts_with(&had) && !added.is_empty();
        (if breaks_line { format!("\n{added}") } else { added }, capped)
    }

    fn page(&self, since: u64, limit: Option<usize>, format: Format, is_further: bool) -> Page {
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
        let (text, capped) = match format {
            Format::Clean | Format::Tidy => {
                self.text_of_page(offset, &raw, end, is_further && offset == since)
            }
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
