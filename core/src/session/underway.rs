//! Putting an operation on a session's timeline.

use std::sync::Arc;

use super::Session;
use super::state::SharedState;
use crate::ErrorKind;

/// An operation that has begun. Dropping it ends the operation as [`ErrorKind::Cancelled`].
#[must_use = "dropping it notes that the operation was cancelled"]
pub struct Underway {
    shared: Arc<SharedState>,
    id: u64,
    failure: Option<ErrorKind>,
}

impl Session {
    /// Notes on the timeline that `operation` begins, and acts on `subject`.
    ///
    /// Readers get the first [`TIMELINE_SUBJECT`](crate::limits::TIMELINE_SUBJECT) characters of
    /// `subject`, without the values that [`secrets::named_in`](crate::secrets::named_in) finds.
    /// Text that may be a password as a whole must not be given as a subject.
    pub fn begin(&self, operation: &'static str, subject: &str) -> Underway {
        let shared = self.0.shared.clone();
        let id = shared.note_action(|timeline| timeline.note_began(operation, subject));
        Underway { shared, id, failure: Some(ErrorKind::Cancelled) }
    }
}

impl Underway {
    /// Notes that the operation has ended, and how it failed if it did.
    pub fn end(mut self, failure: Option<ErrorKind>) {
        self.failure = failure;
    }
}

impl Drop for Underway {
    fn drop(&mut self) {
        self.shared.note_action(|timeline| timeline.note_ended(self.id, self.failure));
    }
}
