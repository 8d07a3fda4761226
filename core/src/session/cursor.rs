//! Reading the output in order, from one match to the next.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_term::stream::{Taken, Unread, whole_prefix};

use super::{Session, deadline};
use crate::ready::timing::FRAME;
use crate::{Error, ErrorKind, Needle, Result};

/// How much output is taken in before each search, which bounds the work that a read wastes.
const PIECE: u64 = 16 << 10;

/// How far a session's output has been read.
#[derive(Default)]
pub struct ReadingCursor {
    /// Held through one read, so that two never share the text. It has the tag of the last read, if
    /// that took any, and whether its text was cut.
    turn: tokio::sync::Mutex<Option<(String, bool)>>,
    /// The offset up to which output has been taken in, and the part of that which is unread.
    place: Mutex<(u64, Unread)>,
}

/// Lets a read be undone whose result crossed its cancellation, and so never reached the caller.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ReadTags {
    /// Names this read.
    pub own: String,
    /// If the last read is one of these, this one starts where that did.
    pub cancelled: Vec<String>,
}

/// What ended a read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ReadEnd {
    /// One of the patterns.
    Match,
    /// The end of the program, or of the shell's command.
    End,
    /// The timeout. The text stays unread.
    Timeout,
}

/// The output from the reading cursor up to what ended a read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Passage {
    /// What ended it.
    pub ended_by: ReadEnd,
    /// Which pattern matched, from 0.
    pub index: Option<usize>,
    /// The text before the match, or with none all of it.
    pub before: String,
    /// The text that matched.
    pub text: String,
    /// A regular expression's groups, from the first. One that took no part is null.
    pub groups: Vec<Option<String>>,
    /// Some of `before` was too old to have been kept.
    pub truncated: bool,
}

impl Session {
    /// Reads on to the end of the earliest match of `needles`. The end and the timeout are errors
    /// that leave the cursor where it was, unless they are `accepted`.
    pub async fn read_until(
        &self,
        needles: &[Needle],
        accepted: &[ReadEnd],
        tags: &ReadTags,
        timeout: Duration,
    ) -> Result<Passage> {
        let (cursor, until) = (&self.0.cursor, deadline(timeout));
        let goal = || match needles {
            [] => "the end of the output".to_owned(),
            _ => Vec::from_iter(needles.iter().map(Needle::to_string)).join(" or ") + " to be read",
        };
        let turn = tokio::time::timeout_at(until, cursor.turn.lock()).await;
        let mut last = turn.map_err(|_| self.timed_out("an earlier read to end", timeout))?;
        let since = {
            let (offset, unread) = &mut *cursor.place.lock();
            if let Some((_, was_cut)) = last.take().filter(|(tag, _)| tags.cancelled.contains(tag))
            {
                unread.put_back();
                unread.is_cut |= was_cut;
            }
            unread.forget_searches();
            *offset
        };
        let read = async {
            // One who accepts only the timeout wants the text by then, whether a command ends or not.
            match accepted {
                [ReadEnd::Timeout] => self.wait_for(timeout, goal, || self.read_on(needles)).await,
                _ => self.wait_for_command(since, timeout, goal, || self.read_on(needles)).await,
            }
        };
        let found = tokio::select! {
            biased;
            found = read => found,
            taken = self.await_long_match(needles) => Ok(taken),
        };
        let (_, unread) = &mut *cursor.place.lock();
        let found = found.or_else(|error| unread.take_any_match(needles).ok_or(error));
        let (ended_by, index, Taken { before, text, groups, .. }) = match found {
            Ok(taken) => (ReadEnd::Match, Some(taken.index), taken),
            Err(Error { kind: ErrorKind::Unmet, .. }) if accepted.contains(&ReadEnd::End) => {
                (ReadEnd::End, None, Taken { before: unread.take_all(), ..Taken::default() })
            }
            Err(Error { kind: ErrorKind::Timeout, .. }) if accepted.contains(&ReadEnd::Timeout) => {
                let before = unread.text().to_owned();
                (ReadEnd::Timeout, None, Taken { before, ..Taken::default() })
            }
            Err(error) => return Err(error),
        };
        let truncated = unread.is_cut;
        if ended_by != ReadEnd::Timeout {
            (*last, unread.is_cut) = (Some((tags.own.clone(), truncated)), false);
        }
        Ok(Passage { ended_by, index, before, text, groups, truncated })
    }

    /// Takes in the output that there is, up to the first piece that has a match.
    fn read_on(&self, needles: &[Needle]) -> Option<Taken> {
        let (end, (offset, unread)) = (self.offset(), &mut *self.0.cursor.place.lock());
        let mut length = PIECE;
        loop {
            if let found @ Some(_) = unread.take_new_match(needles) {
                return found;
            }
            let state = self.state();
            let from = state.transcript().start().max(*offset);
            let (start, raw) = state.transcript().read(from..end.max(from).min(from + length));
            drop(state);
            let is_last = start + raw.len() as u64 >= end;
            // A match that is cut off at the end of a piece would be found too short.
            let lines = raw.iter().rposition(|byte| *byte == b'\n').filter(|_| !is_last);
            let whole = whole_prefix(&raw[..lines.map_or(raw.len(), |feed| feed + 1)]);
            if whole == 0 && is_last {
                return None;
            }
            length = if whole == 0 { length * 2 } else { PIECE };
            unread.is_cut |= start > *offset;
            unread.push(&raw[..whole]);
            *offset = start + whole as u64;
        }
    }

    /// Searches all unread text now and then, in at most a tenth of the time.
    async fn await_long_match(&self, needles: &[Needle]) -> Taken {
        if !needles.iter().any(|needle| matches!(needle, Needle::Regex(_))) {
            return std::future::pending().await;
        }
        let mut cost = Duration::ZERO;
        loop {
            tokio::time::sleep(FRAME.max(cost * 10)).await;
            let started = Instant::now();
            if let Some(taken) = self.0.cursor.place.lock().1.take_any_match(needles) {
                return taken;
            }
            cost = started.elapsed();
        }
    }
}
