//! A client may cancel a `read-until` whose response is already on its way. It then drops that text, so
//! the session's next read must have it again.

use std::collections::VecDeque;

use serde_json::{Value, json};
use ttydrive::operation::Operation;
use ttydrive::operations::ReadUntil;
use ttydrive_core::ReadTags;
use ttydrive_core::os::process::random_hex;

use crate::rpc::Message;

/// A cancellation follows its call closely, so few are ever needed.
const REMEMBERED: usize = 256;

/// The newest reads of one client.
#[derive(Default)]
pub struct Reads(VecDeque<Read>);

struct Read {
    /// Its call's id, until another call has that.
    id: Option<Value>,
    session: Option<Value>,
    tag: String,
    is_cancelled: bool,
}

impl Reads {
    /// Notes that the call `id` begins, and if it is a read, gives it its tags.
    pub fn begin(&mut self, id: &Value, message: &mut Message) {
        self.with_id(id).for_each(|read| read.id = None);
        if message.method != ReadUntil::NAME {
            return;
        }
        let (session, own) = (message.params.get("session").cloned(), random_hex::<8>());
        let cancelled = self.0.iter().filter(|it| it.is_cancelled && it.session == session);
        let tags = ReadTags { own, cancelled: cancelled.map(|it| it.tag.clone()).collect() };
        message.params.insert("tags".to_owned(), json!(tags));
        if self.0.len() == REMEMBERED {
            self.0.pop_front();
        }
        self.0.push_back(Read {
            id: Some(id.clone()),
            session,
            tag: tags.own,
            is_cancelled: false,
        });
    }

    pub fn cancel(&mut self, id: &Value) {
        self.with_id(id).for_each(|read| read.is_cancelled = true);
    }

    fn with_id(&mut self, id: &Value) -> impl Iterator<Item = &mut Read> {
        self.0.iter_mut().filter(move |read| read.id.as_ref() == Some(id))
    }
}
