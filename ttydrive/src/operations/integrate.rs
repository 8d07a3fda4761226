use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::limits::WAIT_TIMEOUT;
use crate::operation::{Call, Effects, Operation, Period};
use crate::session::Session;

/// Make exit codes exact in the shell now at the prompt: nested, remote or adopted
///
/// It types a script into bash, zsh, fish or dash, and installs nothing. On a far Linux host,
/// questions are then noticed too. From then on that shell keeps no history file and does no `!`
/// expansion.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Integrate {
    /// How long to wait
    #[arg(long)]
    pub timeout: Option<Period>,
}

/// The shell that now has marks.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Integrated {
    /// Its name, such as `bash`.
    pub shell: String,
}

impl Operation for Integrate {
    const NAME: &str = "integrate";
    const EXAMPLE: &str = "ttydrive exec 'ssh build-box'\nttydrive integrate";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];
    type Output = Integrated;

    async fn run(self, call: Call<'_>) -> Result<Integrated> {
        let shell = call.session()?.core.integrate(Period::or(self.timeout, WAIT_TIMEOUT)).await?;
        Ok(Integrated { shell: shell.to_owned() })
    }
}

impl Session {
    /// Makes exit codes exact in the shell now at the prompt, and returns that shell's name.
    pub async fn integrate(&self, timeout: Duration) -> Result<String> {
        Ok(self.perform(Integrate { timeout: Some(timeout.into()) }).await?.shell)
    }
}
