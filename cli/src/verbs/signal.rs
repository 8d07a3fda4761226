use serde::{Deserialize, Serialize};
use ttydrive::{Result, Sent, process};

use crate::host::Call;
use crate::operation::Operation;

/// Send a signal to the processes in the foreground
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Signal {
    /// A name or number, such as TERM, SIGKILL or 9
    pub name: process::Signal,
}

impl Operation for Signal {
    const NAME: &str = "signal";
    const EXAMPLE: &str = "ttydrive signal TERM";
    type Output = Sent;

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.signal(self.name).await
    }
}
