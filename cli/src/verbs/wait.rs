use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ttydrive::{Error, Needle, Outcome, Result, State, limits};

use crate::caller::Caller;
use crate::host::Call;
use crate::operation::Operation;
use crate::outcome::{LastOutcomes, print_outcome};
use crate::report::{self, Printed};
use crate::values::Span;

/// Wait for text, quiet, a prompt or the program's end
///
/// A wait that fails shows the screen. One that can no longer succeed fails at once.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    #[arg(ignore_case = true)]
    pub until: Until,
    /// For text, gone and output: what to look for, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: Option<String>,
    /// The text is a regular expression
    #[arg(long)]
    #[serde(default)]
    pub regex: bool,
    /// For idle: how long nothing must change [default: 100ms]
    #[arg(long)]
    pub quiet: Option<Span>,
    /// [default: 10s]
    #[arg(long)]
    pub timeout: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Until {
    /// The text is on the screen, also across a wrapped line
    Text,
    /// The text is not on the screen
    Gone,
    /// The text was printed since the last input, not counting that input's echo
    Output,
    /// The program has drawn something, and nothing visible has changed for a while
    Idle,
    /// A prompt is back; prints the last command's output
    Ready,
    /// The program has ended
    Exit,
}

impl Wait {
    fn needle(&self) -> Result<Needle> {
        let wants_text = matches!(self.until, Until::Text | Until::Gone | Until::Output);
        match (self.text.as_deref(), wants_text) {
            (None | Some(""), true) => {
                Err(Error::usage("there is no text to wait for", "give it after the condition"))
            }
            (Some(_), false) => Err(Error::usage(
                "only text, gone and output take a text",
                "see `ttydrive wait --help`",
            )),
            (text, _) => Needle::new(text.unwrap_or_default(), self.regex),
        }
    }
}

impl Operation for Wait {
    const NAME: &str = "wait";
    const EXAMPLE: &str = "ttydrive wait text 'Saved'\nttydrive wait output --regex 'port [0-9]+' --timeout 1m\nttydrive wait idle";
    type Output = Value;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        self.text.as_mut().map(|text| caller.expand_line(text)).transpose()?;
        self.needle().map(drop)
    }

    async fn run(self, call: Call) -> Result<Value> {
        let (session, needle) = (call.session()?, self.needle()?);
        let timeout = Span::or(self.timeout, limits::WAIT_TIMEOUT);
        Ok(match self.until {
            Until::Text => json!(session.wait_text(needle, timeout).await?),
            Until::Output => json!(session.wait_output(needle, timeout).await?),
            Until::Gone => {
                session.wait_gone(needle, timeout).await?;
                json!({ "offset": session.offset() })
            }
            Until::Idle => {
                session.wait_idle(Span::or(self.quiet, limits::QUIET), timeout).await?;
                json!({ "offset": session.offset() })
            }
            Until::Ready => {
                json!(LastOutcomes::remember(&call, &session, session.wait_ready(timeout).await)?)
            }
            Until::Exit => {
                json!({ "state": State::Exited, "exit_code": session.wait_exit(timeout).await?.code })
            }
        })
    }

    fn print(&self, result: Value) -> Printed {
        match self.until {
            Until::Exit => Printed::lines(
                format!("exit code {}", result["exit_code"]).replace("null", "unknown"),
            ),
            Until::Text | Until::Output if self.regex => {
                Printed::lines(result["text"].as_str().unwrap_or_default())
            }
            Until::Ready => {
                serde_json::from_value(result).map_or_else(|_| Printed::default(), print_collected)
            }
            _ => Printed::default(),
        }
    }
}

/// The wait succeeds whatever the command's code was, so that is only mentioned.
fn print_collected(outcome: Outcome) -> Printed {
    let code = if outcome.state == State::Ready { 0 } else { report::UNMET };
    let failed = outcome
        .exit_code
        .filter(|code| *code != 0)
        .map(|code| format!("the command exited with code {code}"));
    failed.into_iter().fold(print_outcome(outcome).code(code), Printed::note)
}
