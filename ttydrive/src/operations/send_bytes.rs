use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Input, Operation, OsText};
use crate::{Result, Sent};

/// Pass on bytes as a person's terminal sent them
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendBytes {
    /// The bytes
    #[arg(value_parser = clap::value_parser!(OsText))]
    pub bytes: OsText,
}

impl Operation for SendBytes {
    const NAME: &str = "send-bytes";
    const EXAMPLE: &str = "ttydrive send-bytes q";
    const EFFECTS: Effects = Effects::sends(Input::Text);
    const IS_INTERNAL: bool = true;
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        let session = call.session()?;
        let sent = session.send_bytes(self.bytes.0.as_encoded_bytes()).await?;
        session.kept.secrets.lock().note_entered(&self.entered(), sent.secret);
        Ok(sent)
    }

    fn entered(&self) -> String {
        self.bytes.0.to_string_lossy().into_owned()
    }
}
