//! Where a request is carried out.

use std::sync::Arc;

use crate::driver::Driver;
use crate::queue::Queue;
use crate::session::Session;
use crate::{Error, Result};

/// The session of a request that names none.
pub const DEFAULT_SESSION: &str = "default";

/// The words that name `session` on a command line.
pub fn session_option(session: &str) -> String {
    format!("-s{}{session}", if session.starts_with('-') { "" } else { " " })
}

/// What one request can reach.
#[derive(Clone, Copy)]
pub enum Call<'a> {
    /// A driver, and the name that the request gave for its session, if any.
    OnDriver(&'a Driver, Option<&'a str>),
    /// One session alone.
    OnSession(&'a Session),
}

impl<'a> Call<'a> {
    /// The session's name, if the caller chose one.
    pub fn chosen_name(self) -> Option<&'a str> {
        match self {
            Self::OnDriver(_, name) => name,
            Self::OnSession(session) => Some(session.name()),
        }
    }

    /// The session's name.
    pub fn name(self) -> &'a str {
        self.chosen_name().unwrap_or(DEFAULT_SESSION)
    }

    /// The session, which must exist.
    pub fn session(self) -> Result<Session> {
        match self {
            Self::OnDriver(driver, _) => driver.session(self.name()),
            Self::OnSession(session) => Ok(session.clone()),
        }
    }

    /// Where the session's `exec` calls are listed.
    pub fn queue(self) -> &'a Arc<Queue> {
        match self {
            Self::OnDriver(driver, _) => driver.queue(),
            Self::OnSession(session) => session.queue(),
        }
    }

    /// The driver, for an operation that reaches beyond one session.
    pub fn driver(self) -> Result<&'a Driver> {
        match self {
            Self::OnDriver(driver, _) => Ok(driver),
            Self::OnSession(_) => Err(Error::usage(
                "this operation is about more than one session",
                "give it to `Driver::perform`",
            )),
        }
    }
}
