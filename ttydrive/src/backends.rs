use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::backend::TerminalBackend;
use crate::{Error, Result};

/// One of the backends that come with ttydrive.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
)]
#[serde(into = "String", try_from = "String")]
#[schemars(extend("enum" = Self::ALL))]
pub enum Backend {
    /// A pseudo-terminal in this process. It needs nothing installed.
    #[default]
    Pty,
    /// A pane on a private tmux server. Feature `tmux`.
    Tmux,
    /// A real xterm on a private X display. Feature `xvfb`.
    Xvfb,
}

impl Backend {
    /// Every backend, compiled in or not.
    pub const ALL: [Self; 3] = [Self::Pty, Self::Tmux, Self::Xvfb];

    /// Its name, which is also the name of its feature.
    pub fn name(self) -> &'static str {
        ["pty", "tmux", "xvfb"][self as usize]
    }

    /// Whether this build has it.
    pub fn is_compiled(self) -> bool {
        [true, cfg!(feature = "tmux"), cfg!(all(feature = "xvfb", target_os = "linux"))]
            [self as usize]
    }

    /// The backend that `TTYDRIVE_BACKEND` names, if it is set.
    pub fn from_env() -> Result<Option<Self>> {
        let name = std::env::var_os("TTYDRIVE_BACKEND").filter(|name| !name.is_empty());
        name.map(|name| name.to_string_lossy().parse()).transpose()
    }

    /// A new instance, whose terminals end with this process.
    pub fn start(self) -> Result<Arc<dyn TerminalBackend>> {
        match self {
            Self::Pty => Ok(Arc::new(ttydrive_backend_pty::PtyBackend)),
            #[cfg(feature = "tmux")]
            Self::Tmux => Ok(Arc::new(crate::tmux::TmuxBackend::private())),
            #[cfg(all(feature = "xvfb", target_os = "linux"))]
            Self::Xvfb => Ok(Arc::new(ttydrive_backend_xvfb::XvfbBackend::default())),
            #[allow(unreachable_patterns)]
            _ => Err(self.compiled_out()),
        }
    }

    /// The error for asking this of a build that lacks it.
    pub fn compiled_out(self) -> Error {
        Error::usage(
            format!("this build of ttydrive lacks the {self} backend"),
            format!("build it with `--features {self}`"),
        )
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Backend {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|it| it.name().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| {
            Error::usage(format!("unknown backend {name:?}"), "use pty, tmux or xvfb")
        })
    }
}

ttydrive_core::text_form!(Backend);
