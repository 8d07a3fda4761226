use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive::{ErrorKind, Result, operations};

use crate::mcp::agent::Agent;
use crate::mcp::link::call;
use crate::mcp::tool::{Reply, Tool};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Close {
    session: Option<String>,
    /// Also end shared services that it started, such as a tmux server or ssh-agent
    #[serde(default)]
    force: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Closed {
    closed: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    spared: Vec<String>,
}

impl Tool for Close {
    const NAME: &str = "terminal_close";
    const DESCRIPTION: &str =
        "End a session and every process it started. An adopted pane is only let go.";
    type Output = Closed;

    async fn run(self, agent: &Agent) -> Result<Closed> {
        let session = agent.session(self.session)?;
        let result =
            call(&session, operations::Close { force: self.force, ..<_>::default() }).await;
        if result.as_ref().err().is_none_or(|error| error.kind == ErrorKind::NoSession) {
            agent.forget(&session);
        }
        let ttydrive::Closed { closed, spared, .. } = result?;
        Ok(Closed { closed, spared: spared.iter().map(ToString::to_string).collect() })
    }
}

impl Reply for Closed {
    fn text(&self) -> String {
        let spared = self.spared.iter().map(|service| format!("\nstill running: {service}"));
        format!("closed {}{}", self.closed.join(", "), spared.collect::<String>())
    }
}
