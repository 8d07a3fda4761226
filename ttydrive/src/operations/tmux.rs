use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::operation::{Call, CallSite, Effects, Inherited, Operation, Printout};

/// Run a raw tmux command on ttydrive's private server
///
/// Give its words separately, or as one string. Sessions made this way work with every verb.
/// Commands that read panes, or that could harm the server, are refused with the verb to use.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(extend("required" = ["args"]))]
pub struct Tmux {
    /// The tmux command
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    #[serde(deserialize_with = "crate::operation::values::one_or_many")]
    pub args: Vec<String>,
    /// The caller's folder.
    #[arg(skip)]
    pub cwd: PathBuf,
    /// The caller's environment.
    #[arg(skip)]
    pub inherited: Option<Inherited>,
}

/// What tmux made of a command.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TmuxOutput {
    /// What it printed.
    pub stdout: String,
    /// What it complained of.
    pub stderr: String,
    /// 0 for success.
    pub exit_code: i32,
}

impl Operation for Tmux {
    const NAME: &str = "tmux";
    const EXAMPLE: &str = "ttydrive tmux new-session -d -s dev\nttydrive tmux \"send-keys -t dev 'vim a.json' Enter\"";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = TmuxOutput;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.inherited.get_or_insert_with(|| site.environment());
        site.resolve(&mut self.cwd)
    }

    #[cfg(feature = "tmux")]
    async fn run(self, call: Call<'_>) -> Result<TmuxOutput> {
        let variables = self
            .inherited
            .map_or_else(|| std::env::vars_os().collect(), crate::operation::environment);
        let ran = call.driver()?.tmux(&self.args, &self.cwd, &variables).await?;
        Ok(TmuxOutput { stdout: ran.stdout, stderr: ran.stderr, exit_code: ran.code })
    }

    #[cfg(not(feature = "tmux"))]
    async fn run(self, _: Call<'_>) -> Result<TmuxOutput> {
        Err(crate::Backend::Tmux.compiled_out())
    }

    fn print(&self, ran: &TmuxOutput) -> Printout {
        Printout {
            stdout: ran.stdout.clone(),
            stderr: ran.stderr.clone(),
            remarks: Vec::new(),
            code: u8::try_from(ran.exit_code).unwrap_or(u8::MAX),
        }
    }
}
