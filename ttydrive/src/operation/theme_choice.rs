use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::call_site::CallSite;
use crate::theme_file::read_theme;
use crate::{Error, Result, Theme};

/// A theme as a request names it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ThemeChoice {
    /// A built-in theme's name, or the path of a file, which has a dot or a slash in it.
    Named(String),
    /// The theme itself.
    Given(Theme),
}

impl ThemeChoice {
    /// The theme. A file's path starts from the folder of `site`.
    pub fn load(&self, site: &CallSite) -> Result<Theme> {
        match self {
            Self::Named(path) if path.contains(['.', '/']) => {
                let mut path = PathBuf::from(path);
                site.resolve(&mut path)?;
                read_theme(&path)
            }
            Self::Named(name) => name.parse(),
            Self::Given(theme) => Ok(theme.clone()),
        }
    }

    /// Reads the file that `choice` names, so that the request no longer depends on it.
    pub(crate) fn prepare(choice: &mut Option<Self>, site: &CallSite) -> Result<()> {
        *choice = choice.as_ref().map(|it| it.load(site).map(Self::Given)).transpose()?;
        Ok(())
    }

    /// The theme that `choice` names, or else `default`.
    pub(crate) fn or(choice: Option<&Self>, default: &Theme) -> Result<Theme> {
        choice.map_or_else(|| Ok(default.clone()), |it| it.load(&CallSite::default()))
    }
}

impl From<Theme> for ThemeChoice {
    fn from(theme: Theme) -> Self {
        Self::Given(theme)
    }
}

impl std::str::FromStr for ThemeChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self::Named(text.to_owned()))
    }
}
