//! Whether a session's program runs, and if not, why.

use crate::backend::Exit;
use crate::os::process::ending_in_words;
use crate::{Error, ErrorKind, Result, hint};

/// Why there is no program to act on.
#[derive(Clone, Debug)]
pub enum End {
    Exited(Exit),
    Lost(Error),
    /// It was closed while the program ran.
    Closed,
}

/// A session ends once, and is closed once. Closing ends it too, if nothing has yet.
#[derive(Default)]
pub struct Life {
    end: Option<End>,
    is_closed: bool,
}

impl Life {
    pub fn end(&self) -> Option<&End> {
        self.end.as_ref()
    }

    pub fn has_ended(&self) -> bool {
        self.end.is_some()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    /// Fails if there is no program left to act on.
    pub fn check_alive(&self) -> Result<()> {
        match &self.end {
            None => Ok(()),
            Some(End::Lost(error)) => Err(error.clone()),
            Some(End::Closed) => {
                Err(Error::new(ErrorKind::NoSession, "the session was closed", "open a new one"))
            }
            Some(End::Exited(Exit { code })) => Err(Error::new(
                ErrorKind::Exited,
                format!("the program has {}", ending_in_words(*code)),
                hint![
                    "read what it left with ",
                    Screen,
                    " or ",
                    Output,
                    ", then ",
                    Close,
                    " the session"
                ],
            )),
        }
    }

    /// Returns whether this is what ended it.
    pub(super) fn finish(&mut self, end: End) -> bool {
        let was_running = self.end.is_none();
        self.end.get_or_insert(end);
        was_running
    }

    /// Returns whether it was still open.
    pub(super) fn close(&mut self) -> bool {
        self.finish(End::Closed);
        !std::mem::replace(&mut self.is_closed, true)
    }
}
