//! A client may cancel a call whose response is already on its way, and then drops that response. The
//! session's next read or wait must have its output again, and a session that it opened must go.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use serde_json::{Value, json};
use ttydrive::operation::{Operation, SessionUse};
use ttydrive::operations::{Close, ReadUntil, Wait};
use ttydrive_core::ReadTags;
use ttydrive_core::os::process::random_hex;

use crate::rpc::Message;

/// A cancellation follows its call closely, so few are ever needed.
const REMEMBERED: usize = 256;

/// The newest calls of one client.
#[derive(Default)]
pub struct Unreceived {
    calls: VecDeque<Call>,
    /// For each open session, where the last result that is no longer among them ended.
    received: HashMap<Option<Value>, u64>,
}

#[derive(Default)]
struct Call {
    /// Its id, until another call has that.
    id: Option<Value>,
    session: Option<Value>,
    /// Names it, if it is a `read-until`.
    tag: Option<String>,
    /// Where its output ended, if it has been answered with a command's result.
    next_offset: Option<u64>,
    /// It opens a session, and no later call has opened one of that name.
    opens: bool,
    /// If it succeeds, the offsets of earlier calls are those of a session that is gone.
    voids_offsets: bool,
    /// The process id in its result, by which a session is told from a later one of its name.
    pid: Option<u64>,
    has_succeeded: bool,
    is_cancelled: bool,
    /// A wait has been told of its cancellation.
    is_made_up_for: bool,
}

impl Unreceived {
    /// Notes that the call `id` begins, and tells a read or a wait what its client has dropped.
    pub fn begin(&mut self, id: &Value, message: &mut Message) {
        self.with_id(id).for_each(|call| call.id = None);
        let session = message.params.get("session").cloned();
        let opens = message.entry().is_ok_and(|it| it.effects.session == SessionUse::Opens);
        let tag = (message.method == ReadUntil::NAME).then(random_hex::<8>);
        if let Some(own) = tag.clone() {
            let cancelled = self.in_session(&session).filter(|it| it.is_cancelled);
            let tags =
                ReadTags { own, cancelled: cancelled.flat_map(|it| it.tag.clone()).collect() };
            message.params.insert("tags".to_owned(), json!(tags));
        } else if message.method == Wait::NAME
            && let Some(ends) = self.take_dropped(&session)
        {
            message.params.insert("unreceived".to_owned(), json!(ends));
        } else if opens {
            self.in_session(&session).for_each(|call| call.opens = false);
        }
        if self.calls.len() == REMEMBERED {
            self.forget_one();
        }
        let (id, voids_offsets) = (Some(id.clone()), opens || message.method == Close::NAME);
        self.calls.push_back(Call { id, session, tag, opens, voids_offsets, ..Call::default() });
    }

    fn forget_one(&mut self) {
        let oldest_received =
            self.calls.iter().take(REMEMBERED / 2).position(|it| !it.is_cancelled).unwrap_or(0);
        if let Some(Call { session, next_offset: Some(end), is_cancelled: false, .. }) =
            self.calls.remove(oldest_received)
        {
            let earlier =
                self.calls.range_mut(..oldest_received).filter(|it| it.session == session);
            earlier.for_each(|call| call.is_made_up_for = true);
            self.received.insert(session, end);
        }
    }

    /// The offsets at which a result that the client has dropped may have ended. One that the daemon
    /// had made when its call was cancelled is only known to lie beyond the last that was received.
    fn take_dropped(&mut self, session: &Option<Value>) -> Option<Range<u64>> {
        let (mut dropped, mut is_any_cancelled) = (None, false);
        let mut received = self.received.get(session).copied();
        for call in self.in_session(session) {
            if !call.is_cancelled && call.next_offset.is_some() {
                (dropped, is_any_cancelled, received) = (None, false, call.next_offset);
            } else if call.is_cancelled && !std::mem::replace(&mut call.is_made_up_for, true) {
                (dropped, is_any_cancelled) = (call.next_offset.or(dropped), true);
            }
        }
        let beyond = || received.map_or(0, |end| end + 1)..u64::MAX;
        dropped.map(|end| end..end + 1).or(is_any_cancelled.then(beyond))
    }

    pub fn note_result(&mut self, id: &Value, result: &Value) {
        let next_offset = result.get("decided_by").and(result["next_offset"].as_u64());
        let Some(at) = self.calls.iter().position(|it| it.id.as_ref() == Some(id)) else { return };
        let call = &mut self.calls[at];
        (call.has_succeeded, call.next_offset) = (true, next_offset);
        call.pid = result["pid"].as_u64();
        if call.voids_offsets {
            let session = call.session.clone();
            let earlier = self.calls.range_mut(..at).filter(|it| it.session == session);
            earlier.for_each(|call| call.next_offset = None);
            self.received.remove(&session);
        }
    }

    /// Notes that the call `id` is cancelled. Returns whether it is one that opens a session.
    pub fn cancel(&mut self, id: &Value) -> bool {
        self.with_id(id).next().is_some_and(|call| {
            call.is_cancelled = true;
            call.opens
        })
    }

    /// The parameters with which to close the session that the call `id` has opened, if it has.
    pub fn take_opened(&mut self, id: &Value) -> Option<Value> {
        let call = self.with_id(id).find(|call| call.opens && call.has_succeeded)?;
        call.opens = false;
        Some(json!({ "session": call.session, "pid": call.pid }))
    }

    fn with_id(&mut self, id: &Value) -> impl Iterator<Item = &mut Call> {
        self.calls.iter_mut().filter(move |call| call.id.as_ref() == Some(id))
    }

    fn in_session(&mut self, session: &Option<Value>) -> impl Iterator<Item = &mut Call> {
        self.calls.iter_mut().filter(move |call| call.session == *session)
    }
}
