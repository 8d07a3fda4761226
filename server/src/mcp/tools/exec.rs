use rmcp::model::JsonObject;
use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::operation::{Awaited, Period};
use ttydrive::{Result, operations};

use crate::mcp::action::Action;
use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::link::prepared;
use crate::mcp::sequel::Sequel;
use crate::mcp::tool::Tool;
use crate::mcp::view::View;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Exec {
    /// Optional in every tool while you have launched just one
    pub session: Option<String>,
    /// May span lines
    pub command: String,
    /// Return once it has printed this, leaving it running: for servers and watchers
    pub until: Option<String>,
    #[serde(default)]
    pub regex: bool,
    /// With a unit; default 30s. The command keeps running afterwards
    pub timeout: Option<Word<Period>>,
    /// Further steps, each the arguments of terminal_exec or terminal_input. A command runs if the
    /// one before succeeded. An input needs "when" (words of its question or screen) or "shows"
    /// (words printed with it). Inputs with "each":true answer all questions that they fit, first fit
    /// first. Stops at the first surprise. [{"when":"name","reply":"demo"},{"command":"ls"}]
    #[serde(default)]
    pub then: Vec<JsonObject>,
}

impl Tool for Exec {
    const NAME: &str = "terminal_exec";
    const DESCRIPTION: &str = "Run a command at a shell or REPL prompt (python, pdb, gdb, node, \
        sqlite3...) and get its output and exit_code (null if unknown). cd and variables persist. \
        Returns as soon as the state is ready (finished), needs_input (a question, pager or TUI: \
        use terminal_input) or exited; at the timeout it is running (use terminal_wait).";
    type Output = View;

    async fn run(mut self, agent: &Agent) -> Result<View> {
        let session = agent.session(self.session.take())?;
        let sequel = Sequel::read(std::mem::take(&mut self.then))?;
        sequel.follow(&session, self.action()?.perform(&session).await?).await
    }
}

impl Exec {
    pub fn action(self) -> Result<Action> {
        let Self { command, until, regex, timeout, .. } = self;
        let (timeout, awaited) = (timeout.map(|it| it.0), Awaited { until, regex });
        prepared(operations::Exec { command: vec![command], timeout, awaited, private: false })
            .map(Action::Line)
    }
}
