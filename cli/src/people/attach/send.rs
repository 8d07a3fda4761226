use serde::{Deserialize, Serialize};
use ttydrive::{Result, Sent};

use crate::host::Call;
use crate::operation::Operation;
use crate::values::OsText;

/// Pass on bytes as a person's terminal sent them
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[command(hide = true)]
#[serde(deny_unknown_fields)]
pub struct SendBytes {
    #[arg(value_parser = clap::value_parser!(OsText))]
    pub bytes: OsText,
}

impl Operation for SendBytes {
    const NAME: &str = "send-bytes";
    const EXAMPLE: &str = "ttydrive send-bytes q";
    type Output = Sent;

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.send_bytes(self.bytes.0.as_encoded_bytes()).await
    }
}
