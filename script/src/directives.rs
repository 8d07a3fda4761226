//! The verbs that only a script has.

use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive::operation::{Call, CallSite, Effects, Entry, Operation, Period};
use ttydrive::{Error, Result};

pub const ALL: &[Entry] = &[Entry::of::<Include>(), Entry::of::<Scratch>(), Entry::of::<Sleep>()];

/// Run the lines of another file here
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Include {
    pub file: PathBuf,
}

impl Operation for Include {
    const NAME: &str = "include";
    const EXAMPLE: &str = "include shared/login.tty";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = ();

    /// The file's lines take its place when the script is read.
    async fn run(self, _: Call<'_>) -> Result<()> {
        Ok(())
    }
}

/// Start later sessions in a new temporary folder
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Scratch {
    /// Files to copy into it, and folders whose content to copy
    pub paths: Vec<PathBuf>,
}

impl Operation for Scratch {
    const NAME: &str = "scratch";
    const EXAMPLE: &str = "scratch fixtures";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = ();

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        let exists =
            |path: &Path| path.metadata().map_err(|cause| Error::file("copy", path, cause));
        self.paths
            .iter_mut()
            .try_for_each(|path| site.resolve(path).and_then(|()| exists(path)).map(drop))
    }

    /// The folder belongs to a run of the script, which makes it.
    async fn run(self, _: Call<'_>) -> Result<()> {
        Ok(())
    }
}

/// Do nothing for a while
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
pub struct Sleep {
    pub duration: Period,
}

impl Operation for Sleep {
    const NAME: &str = "sleep";
    const EXAMPLE: &str = "sleep 500ms";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = ();

    async fn run(self, _: Call<'_>) -> Result<()> {
        tokio::time::sleep(self.duration.0).await;
        Ok(())
    }
}
