use serde::{Deserialize, Serialize};
use ttydrive::{Result, limits};

use crate::host::Call;
use crate::operation::Operation;
use crate::values::Span;

/// Make exit codes exact in the shell now at the prompt: nested, remote or adopted
///
/// It types a script into bash, zsh, fish or dash, and edits no file. From then on that shell
/// keeps no history file and does no `!` expansion.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Integrate {
    /// [default: 10s]
    #[arg(long)]
    pub timeout: Option<Span>,
}

#[derive(Serialize, Deserialize)]
pub struct Integrated {
    pub shell: String,
}

impl Operation for Integrate {
    const NAME: &str = "integrate";
    const EXAMPLE: &str = "ttydrive exec 'ssh build-box'\nttydrive integrate";
    type Output = Integrated;

    async fn run(self, call: Call) -> Result<Integrated> {
        let shell = call.session()?.integrate(Span::or(self.timeout, limits::WAIT_TIMEOUT)).await?;
        Ok(Integrated { shell: shell.to_owned() })
    }
}
