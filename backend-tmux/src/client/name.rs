//! Names of sessions and ids of panes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::TmuxError;

/// A session's name, of the characters `[A-Za-z0-9_-]`. It is matched whole, never by prefix.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SessionName(String);

fn is_allowed(ch: char) -> bool {
    ch.is_ascii_alphanumeric() || matches!(ch, '_' | '-')
}

impl SessionName {
    /// A name for any `id`: `/`, `.` and `:` become `--`, and other forbidden characters `_`.
    pub fn sanitize(id: &str) -> Self {
        let name = id.replace(['/', '.', ':'], "--").replace(|ch| !is_allowed(ch), "_");
        Self(if name.is_empty() { "_".into() } else { name })
    }

    /// The name as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The target that means this session, or its current pane, and no other.
    pub fn target(&self) -> String {
        format!("={}:", self.0)
    }
}

impl FromStr for SessionName {
    type Err = TmuxError;

    fn from_str(name: &str) -> Result<Self, TmuxError> {
        if name.is_empty() || !name.chars().all(is_allowed) {
            let rule = "a session's name has only letters, digits, `_` and `-`";
            return Err(TmuxError::Invalid(format!("{name:?} is not allowed: {rule}")));
        }
        Ok(Self(name.to_owned()))
    }
}

impl fmt::Display for SessionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// A pane's id, written `%3`. A server never gives one to a second pane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct PaneId(pub u32);

impl PaneId {
    /// The command `name`, aimed at this pane.
    pub fn command(self, name: &str) -> super::Command {
        super::Command::new([name, "-t", &self.to_string()])
    }
}

impl FromStr for PaneId {
    type Err = TmuxError;

    fn from_str(text: &str) -> Result<Self, TmuxError> {
        let number = text.strip_prefix('%').and_then(|number| number.parse().ok());
        number.map(Self).ok_or_else(|| TmuxError::Invalid(format!("{text:?} is not a pane's id")))
    }
}

impl fmt::Display for PaneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

ttydrive_core::text_form!(PaneId);
