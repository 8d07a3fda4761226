//! Where a request is written.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::Deserialize;
use ttydrive_core::os::files;

use super::values::{Inherited, inherited};
use crate::{Backend, Error, Result, folders};

/// The command line, script or client that makes a request. The request takes its folder,
/// environment and configuration from here, because a daemon has none of them.
#[derive(Clone, Debug, Default)]
pub struct CallSite {
    /// What relative paths start from, if not the working folder.
    pub folder: Option<PathBuf>,
    /// Whether a lone `-` stands for standard input.
    pub reads_stdin: bool,
    /// Whether its sessions are its own, so that nobody can attach to them.
    pub has_own_sessions: bool,
    /// Whether every session is hermetic.
    pub hermetic: bool,
    /// The backend for sessions that name none, ahead of the environment and the config file.
    pub backend: Option<Backend>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Config {
    #[serde(alias = "Backend", alias = "BACKEND")]
    backend: Option<Backend>,
}

impl CallSite {
    /// Someone who typed `words` on the command line.
    pub fn of_process(words: &[OsString]) -> Self {
        let literal_hyphen = words.iter().skip_while(|word| *word != "--").any(|word| word == "-");
        Self { reads_stdin: !literal_hyphen, ..Self::default() }
    }

    /// Makes `path` absolute.
    pub fn resolve(&self, path: &mut PathBuf) -> Result<()> {
        let joined =
            Path::new(".").join(self.folder.as_deref().unwrap_or(Path::new(""))).join(&path);
        *path = std::path::absolute(joined).map_err(|cause| Error::file("find", path, cause))?;
        Ok(())
    }

    /// Replaces a lone `-` with standard input. Returns whether it did.
    pub fn expand(&self, text: &mut String) -> Result<bool> {
        let from_stdin = self.reads_stdin && text == "-";
        if from_stdin {
            let bytes = files::read_bounded(Ok(std::io::stdin()), Path::new("standard input"))?;
            *text = String::from_utf8(bytes).map_err(|cause| {
                Error::usage(
                    format!("standard input is not UTF-8: {cause}"),
                    "pass binary data in a file",
                )
            })?;
        }
        Ok(from_stdin)
    }

    /// Like [`expand`](Self::expand), for one line: the line end that `echo` adds is not meant.
    pub fn expand_line(&self, text: &mut String) -> Result<()> {
        if self.expand(text)? {
            let line = text.strip_suffix('\n').map(|line| line.strip_suffix('\r').unwrap_or(line));
            text.truncate(line.unwrap_or(text).len());
        }
        Ok(())
    }

    /// The variables of this process.
    pub fn environment(&self) -> Inherited {
        static OURS: LazyLock<Inherited> = LazyLock::new(|| inherited(std::env::vars_os()));
        OURS.clone()
    }

    /// The backend for a session that names none.
    pub fn default_backend(&self) -> Result<Backend> {
        if let Some(backend) = self.backend.map_or_else(Backend::from_env, |it| Ok(Some(it)))? {
            return Ok(backend);
        }
        let path = folders::config_file();
        if !path.exists() {
            return Ok(Backend::default());
        }
        let text = files::read_text(&path)?;
        let config: Config = toml::from_str(&text).map_err(|cause| {
            let line = 1 + text[..cause.span().map_or(0, |span| span.start)].matches('\n').count();
            Error::usage(
                format!("{}:{line}: {}", path.display(), cause.message()),
                "it should read like: backend = \"tmux\"",
            )
        })?;
        Ok(config.backend.unwrap_or_default())
    }
}
