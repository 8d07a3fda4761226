use serde::{Deserialize, Serialize};
use ttydrive::{Result, Sent};

use crate::host::Call;
use crate::operation::Operation;

/// Press Ctrl+C, ahead of any command that is waiting its turn
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Interrupt {}

impl Operation for Interrupt {
    const NAME: &str = "interrupt";
    const EXAMPLE: &str = "ttydrive interrupt";
    type Output = Sent;

    async fn run(self, call: Call) -> Result<Sent> {
        call.session()?.interrupt().await
    }
}
