use schemars::JsonSchema;
use serde::Deserialize;
use ttydrive::operation::{Period, Request, read_result};
use ttydrive::operations::{self, Until, Waited};
use ttydrive::{ErrorKind, Result};

use crate::daemon::Client;
use crate::mcp::agent::Agent;
use crate::mcp::arguments::Word;
use crate::mcp::link::prepared;
use crate::mcp::tool::Tool;
use crate::mcp::view::View;

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wait {
    pub session: Option<String>,
    /// ready: the prompt is back; gives the command's output and exit_code. text, gone: text is
    /// on, or off, the screen. output: text was printed since the last input. input: it asks
    /// something. idle: the screen rests. exit: the program ended. Default: text if given, else
    /// ready
    #[schemars(with = "String", extend("enum" = CONDITIONS))]
    pub until: Option<Until>,
    pub text: Option<String>,
    pub regex: bool,
    /// Follow a log: wait for text in the output from this offset of an earlier result, and get
    /// the new lines
    pub since: Option<u64>,
    /// For ready: repeat output that you have had
    pub all: bool,
    /// For idle; default 100ms
    pub quiet: Option<Word<Period>>,
    /// With a unit; default 10s
    pub timeout: Option<Word<Period>>,
}

pub const CONDITIONS: [&str; 7] = ["ready", "text", "gone", "output", "input", "idle", "exit"];

/// A wait whose arguments are known to be good.
pub struct Condition(Until, Box<dyn Request>);

impl Wait {
    pub fn condition(self) -> Result<Condition> {
        let Self { text, regex, since, all, .. } = self;
        let until = self.until.unwrap_or(match (since, &text) {
            (Some(_), _) => Until::Output,
            (None, Some(_)) => Until::Text,
            (None, None) => Until::Ready,
        });
        let (quiet, timeout) = (self.quiet.map(|it| it.0), self.timeout.map(|it| it.0));
        Ok(Condition(
            until,
            prepared(operations::Wait {
                until,
                text,
                regex,
                since,
                all,
                quiet,
                timeout,
                ..operations::Wait::until(until)
            })?,
        ))
    }
}

impl Condition {
    pub async fn met(&self, session: &str) -> Result<View> {
        let result = match Client::new(Some(session)).send(&*self.1).await {
            // A program that was launched by itself has no prompt to come back to; it just ends.
            Err(error) if self.0 == Until::Ready && error.kind == ErrorKind::Unmet => {
                return View::now(session).await;
            }
            result => result?,
        };
        let waited = read_result(result)?;
        let waited = match waited {
            Waited::Ready(outcome) => return View::of_outcome(session, outcome).await,
            Waited::Output(printed) => return View::of_printed(session, printed).await,
            other => other,
        };
        let mut view = View::now(session).await?;
        let found = waited.text().map(|text| text.chars().take(200).collect::<String>());
        view.notes.splice(..0, found.map(|text| format!("found: {text}")));
        Ok(view)
    }
}

impl Tool for Wait {
    const NAME: &str = "terminal_wait";
    const DESCRIPTION: &str = "Wait for a running command to finish, or for text, without sending \
        anything. Use this instead of sleeping or polling. A timeout, or the command's end \
        before the text, is an error that shows the screen.";
    const READ_ONLY: bool = true;
    type Output = View;

    async fn run(mut self, agent: &Agent) -> Result<View> {
        let session = agent.session(self.session.take())?;
        self.condition()?.met(&session).await
    }
}
