use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::operation::{Call, Effects, Operation};

/// Fail if the program has died or exited with an error, and nobody waited for that
///
/// It first lets the program finish with its last input. At a shell, it is about the last command
/// that was typed, which fails it only by a signal or a traceback. Test runners call this at the end.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CheckCrash {
    /// Only a signal or a traceback counts. A test runner sets it while the code may yet be checked.
    #[doc(hidden)]
    #[arg(skip)]
    #[schemars(skip)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub any_code: bool,
}

/// No crash was found.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Unharmed {
    /// The output offset up to which that holds.
    pub offset: u64,
}

impl Operation for CheckCrash {
    const NAME: &str = "check-crash";
    const EXAMPLE: &str = "ttydrive check-crash";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Unharmed;

    async fn run(self, call: Call<'_>) -> Result<Unharmed> {
        let session = call.session()?;
        if !session.has_survived_its_input() {
            session.await_calm().await;
        }
        session.refresh().await?;
        match session.death().filter(|death| death.is_crash || !self.any_code) {
            Some(death) => Err(death.error),
            None => Ok(Unharmed { offset: session.offset() }),
        }
    }
}
