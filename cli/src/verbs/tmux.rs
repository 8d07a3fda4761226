use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use ttydrive::Result;

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::report::Printed;
use crate::values::Inherited;

/// Run a raw tmux command on ttydrive's private server
///
/// Give its words separately, or as one string. Sessions made this way work with every verb.
/// Commands that read panes, or that could harm the server, are refused with the verb to use.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tmux {
    /// The tmux command
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    #[serde(deserialize_with = "crate::values::one_or_many")]
    pub args: Vec<String>,
    #[arg(skip)]
    pub cwd: PathBuf,
    /// The caller's environment.
    #[arg(skip)]
    pub inherited: Inherited,
}

#[derive(Serialize, Deserialize)]
pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

impl Operation for Tmux {
    const NAME: &str = "tmux";
    const EXAMPLE: &str = "ttydrive tmux new-session -d -s dev\nttydrive tmux \"send-keys -t dev 'vim a.json' Enter\"";
    type Output = Ran;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.inherited = caller.environment();
        caller.resolve(&mut self.cwd)
    }

    #[cfg(feature = "tmux")]
    async fn run(self, call: Call) -> Result<Ran> {
        let ran = call
            .host
            .driver
            .tmux(&self.args, &self.cwd, &crate::values::environment(self.inherited))
            .await?;
        Ok(Ran { stdout: ran.stdout, stderr: ran.stderr, exit_code: ran.code })
    }

    #[cfg(not(feature = "tmux"))]
    async fn run(self, _: Call) -> Result<Ran> {
        Err(ttydrive::Backend::Tmux.compiled_out())
    }

    fn print(&self, ran: Ran) -> Printed {
        Printed {
            stdout: ran.stdout,
            stderr: ran.stderr,
            code: u8::try_from(ran.exit_code).unwrap_or(u8::MAX),
        }
    }
}
