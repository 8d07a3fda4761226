use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Input, Operation};
use crate::{Result, Sent};

/// Tell the program that its window has gained or lost the focus
///
/// Refused if the program has not asked to be told.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Focus {
    /// Which of the two
    #[arg(ignore_case = true)]
    pub change: FocusChange,
}

/// Whether the focus comes or goes.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum FocusChange {
    In,
    Out,
}

impl Operation for Focus {
    const NAME: &str = "focus";
    const EXAMPLE: &str = "ttydrive focus out";
    const EFFECTS: Effects = Effects::sends(Input::Event);
    type Output = Sent;

    async fn run(self, call: Call<'_>) -> Result<Sent> {
        call.session()?.core.focus(self.change == FocusChange::In).await
    }
}
