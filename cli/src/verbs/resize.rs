use serde::{Deserialize, Serialize};
use ttydrive::{Result, Sent, Size};

use crate::host::Call;
use crate::operation::Operation;

/// Change the terminal's size
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Resize {
    /// Columns by rows
    pub size: Size,
}

impl Operation for Resize {
    const NAME: &str = "resize";
    const EXAMPLE: &str = "ttydrive resize 100x30";
    type Output = Sent;

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.resize(self.size).await
    }
}
