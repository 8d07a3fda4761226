use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Operation};
use crate::session::Session;
use crate::{Result, Sent, Size};

/// Change the terminal's size
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resize {
    /// Columns by rows
    pub size: Size,
}

impl Operation for Resize {
    const NAME: &str = "resize";
    const EXAMPLE: &str = "ttydrive resize 100x30";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        call.session()?.core.resize(self.size).await
    }
}

impl Session {
    /// Changes the terminal's size.
    pub async fn resize(&self, size: Size) -> Result<Sent> {
        self.perform(Resize { size }).await
    }
}
