use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::operation::Period;
use ttydrive::{Result, operations};

use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::link::call;
use crate::mcp::tool::Tool;
use crate::mcp::view::View;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exec {
    /// Optional in every tool while you have launched just one
    session: Option<String>,
    /// May span lines
    command: String,
    /// With a unit; default 30s. The command keeps running afterwards
    timeout: Option<Word<Period>>,
}

impl Tool for Exec {
    const NAME: &str = "terminal_exec";
    const DESCRIPTION: &str = "Run a command at a shell or REPL prompt (python, pdb, gdb, node, \
        sqlite3...) and get its output and exit_code (null if unknown). cd and variables persist. \
        Returns as soon as the state is ready (finished), needs_input (a question, pager or TUI: \
        use terminal_input) or exited; at the timeout it is running (use terminal_wait).";
    type Output = View;

    async fn run(self, agent: &Agent) -> Result<View> {
        let session = agent.session(self.session)?;
        let timeout = self.timeout.map(|it| it.0);
        let outcome = call(
            &session,
            operations::Exec { command: vec![self.command], timeout, private: false },
        )
        .await?;
        View::of_outcome(&session, outcome).await
    }
}
