use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive::{Error, Result, hint, operations};

use crate::mcp::agent::Agent;
use crate::mcp::clip;
use crate::mcp::link::call_daemon;
use crate::mcp::tool::{Reply, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Tmux {
    /// Such as: new-session -d -s dev
    tmux_command: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Ran {
    stdout: String,
    stderr: String,
}

impl Tool for Tmux {
    const NAME: &str = "interactive_bash";
    const DESCRIPTION: &str = "Run a raw tmux command on a private tmux server. Not for shell \
        commands: use terminal_exec. Sessions made here persist and work with the terminal_ tools; \
        read them with terminal_capture.";
    type Output = Ran;

    async fn run(self, _: &Agent) -> Result<Ran> {
        let request =
            operations::Tmux { args: vec![self.tmux_command], ..operations::Tmux::default() };
        let ran = call_daemon(request).await?;
        let fit = |text| clip::ends(text, clip::BODY / 2, "ask tmux for less");
        if ran.exit_code != 0 {
            return Err(Error::refused(
                format!("tmux failed: {}", fit(ran.stdout + &ran.stderr).trim_end()),
                hint![
                    "correct the tmux command; ",
                    Ls,
                    " has the sessions, and ",
                    Exec,
                    " runs shell commands"
                ],
            ));
        }
        Ok(Ran { stdout: fit(ran.stdout), stderr: fit(ran.stderr) })
    }
}

impl Reply for Ran {
    fn text(&self) -> String {
        let printed = format!("{}{}", self.stdout, self.stderr);
        if printed.is_empty() {
            "tmux took the command, and printed nothing".to_owned()
        } else {
            printed
        }
    }
}
