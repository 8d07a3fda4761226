use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Input, Operation};
use crate::session::Session;
use crate::{Result, Sent};

/// Press Ctrl+C, ahead of any command that is waiting its turn
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Interrupt {}

impl Operation for Interrupt {
    const NAME: &str = "interrupt";
    const EXAMPLE: &str = "ttydrive interrupt";
    const EFFECTS: Effects = Effects::sends(Input::Event);
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        call.session()?.core.interrupt().await
    }
}

impl Session {
    /// Presses Ctrl+C, without waiting behind other input.
    pub async fn interrupt(&self) -> Result<Sent> {
        self.perform(Interrupt {}).await
    }
}
