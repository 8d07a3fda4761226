//! Releases of tmux, and what each can do.

use std::fmt;
use std::str::FromStr;

use super::TmuxError;

type Release = (u32, u32);

/// A release of tmux, parsed from `3.3a`, `tmux next-3.8`, `openbsd-7.4` and the like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Version {
    text: String,
    release: Release,
}

/// Something that only some releases of tmux have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// Client flags, `-N` and `-D`, without which this crate does not work.
    ClientFlags,
    /// `paste-buffer` escapes control bytes unless it is given `-S`.
    EscapedPaste,
}

/// The oldest portable release whose features each OpenBSD release has, newest first.
const OPENBSD: &[(Release, Release)] =
    &[((7, 9), (3, 7)), ((7, 7), (3, 5)), ((7, 4), (3, 4)), ((7, 1), (3, 3)), ((6, 9), (3, 2))];

impl Version {
    /// Whether this release has `feature`.
    pub fn has(&self, feature: Feature) -> bool {
        self.release
            >= match feature {
                Feature::ClientFlags => (3, 2),
                Feature::EscapedPaste => (3, 7),
            }
    }
}

impl FromStr for Version {
    type Err = TmuxError;

    fn from_str(text: &str) -> Result<Self, TmuxError> {
        let text = text.trim().trim_start_matches("tmux ");
        let mut numbers = text.split(|ch: char| !ch.is_ascii_digit()).flat_map(str::parse);
        let release = match numbers.next().zip(numbers.next()) {
            Some(system) if text.starts_with("openbsd") => {
                OPENBSD.iter().find(|(since, _)| system >= *since).map_or((3, 1), |found| found.1)
            }
            Some(release) => release,
            None if text == "master" => (u32::MAX, 0),
            None => return Err(TmuxError::Other(format!("{text:?} is not a version of tmux"))),
        };
        Ok(Self { text: text.to_owned(), release })
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
