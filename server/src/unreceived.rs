//! A client may cancel a call whose response is already on its way. It then drops that output, so the
//! session's next read or wait must have it again.

use std::collections::VecDeque;

use serde_json::{Value, json};
use ttydrive::operation::Operation;
use ttydrive::operations::{ReadUntil, Wait};
use ttydrive_core::ReadTags;
use ttydrive_core::os::process::random_hex;

use crate::rpc::Message;

/// A cancellation follows its call closely, so few are ever needed.
const REMEMBERED: usize = 256;

/// The newest calls of one client.
#[derive(Default)]
pub struct Unreceived(VecDeque<Call>);

#[derive(Default)]
struct Call {
    /// Its id, until another call has that.
    id: Option<Value>,
    session: Option<Value>,
    /// Names it, if it is a `read-until`.
    tag: Option<String>,
    /// Where its output ended, if it has been answered with a command's result.
    next_offset: Option<Value>,
    is_cancelled: bool,
}

impl Unreceived {
    /// Notes that the call `id` begins, and tells a read or a wait what its client has dropped.
    pub fn begin(&mut self, id: &Value, message: &mut Message) {
        self.with_id(id).for_each(|call| call.id = None);
        let session = message.params.get("session").cloned();
        let cancelled = self.0.iter_mut().filter(|it| it.is_cancelled && it.session == session);
        let tag = (message.method == ReadUntil::NAME).then(random_hex::<8>);
        if let Some(own) = tag.clone() {
            let tags =
                ReadTags { own, cancelled: cancelled.flat_map(|it| it.tag.clone()).collect() };
            message.params.insert("tags".to_owned(), json!(tags));
        } else if message.method == Wait::NAME
            && let Some(offset) = cancelled.rev().find_map(|it| it.next_offset.take())
        {
            message.params.insert("unreceived".to_owned(), offset);
        }
        if self.0.len() == REMEMBERED {
            let oldest_received =
                self.0.iter().take(REMEMBERED / 2).position(|it| !it.is_cancelled);
            self.0.remove(oldest_received.unwrap_or(0));
        }
        self.0.push_back(Call { id: Some(id.clone()), session, tag, ..Call::default() });
    }

    pub fn note_result(&mut self, id: &Value, result: &Value) {
        if result.get("decided_by").is_some() {
            self.with_id(id).for_each(|call| call.next_offset = result.get("next_offset").cloned());
        }
    }

    pub fn cancel(&mut self, id: &Value) {
        self.with_id(id).for_each(|call| call.is_cancelled = true);
    }

    fn with_id(&mut self, id: &Value) -> impl Iterator<Item = &mut Call> {
        self.0.iter_mut().filter(move |call| call.id.as_ref() == Some(id))
    }
}
