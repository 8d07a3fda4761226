use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Input, Operation};
use crate::session::Session;
use crate::{Result, Sent, Signal};

/// Send a signal to the processes in the foreground
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SendSignal {
    /// A name or number, such as TERM, SIGKILL or 9
    pub name: Signal,
}

impl Operation for SendSignal {
    const NAME: &str = "signal";
    const EXAMPLE: &str = "ttydrive signal TERM";
    const EFFECTS: Effects = Effects::sends(Input::Event);
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        let session = call.session()?;
        session.kept.expected_ends.lock().signal = Some(self.name);
        session.core.signal(self.name).await
    }
}

impl Session {
    /// Sends `signal` to the foreground processes.
    pub async fn signal(&self, signal: Signal) -> Result<Sent> {
        self.perform(SendSignal { name: signal }).await
    }
}
