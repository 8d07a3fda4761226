mod methods;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Found;
use crate::limits::{QUIET, WAIT_TIMEOUT};
use crate::operation::exit_code::UNMET;
use crate::operation::remarks::print_outcome;
use crate::operation::{Call, CallSite, Effects, Findings, Narrowing, Operation, Period, Printout};
use crate::{Error, Locator, Needle, Outcome, Printed, Result, Screen, State, Step, hint};

/// Wait for text, quiet, a prompt, a question or the program's end
///
/// A wait that fails shows the screen. One that can no longer succeed fails at once, as when the
/// command that it was for has ended and has left no job behind.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// What to wait for
    #[arg(ignore_case = true)]
    pub until: Until,
    /// For text, gone and output: what to look for, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: Option<String>,
    /// The text is a regular expression
    #[arg(long)]
    #[serde(default)]
    pub regex: bool,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub only: Narrowing,
    /// For output: look from this offset on, and print the lines up to the match. The result has
    /// the offset to go on from
    #[arg(long, value_name = "OFFSET")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<u64>,
    /// For ready and input: print all of the command's output, also what an earlier result had
    #[arg(long)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all: bool,
    /// For idle: how long nothing must change
    #[arg(long)]
    pub quiet: Option<Period>,
    /// How long to wait
    #[arg(long)]
    pub timeout: Option<Period>,
    /// In Rust, what to look for in place of `text`: it can be an expression with options of its own.
    #[arg(skip)]
    #[serde(skip)]
    pub needle: Option<Needle>,
    /// Where the `next_offset` of a result that crossed its cancellation lies. A server fills it in.
    #[doc(hidden)]
    #[arg(skip)]
    #[schemars(skip)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unreceived: Option<std::ops::Range<u64>>,
}

/// What [`Wait`] waits for.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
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
    /// A prompt is back; prints the last command's output, from where the last result ended
    Ready,
    /// The program asks for input, or a REPL is at its prompt; prints the command's output
    Input,
    /// The program has ended
    Exit,
}

/// What ended a wait, by its condition.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Waited {
    /// For `ready` and `input`: the last command's outcome.
    Ready(Outcome),
    /// For `text`: where it is.
    Text(Found),
    /// For `output`: what matched.
    Output(Printed),
    /// For `exit`: the program's code, if that is known.
    Exit { state: State, exit_code: Option<i32> },
    /// For `gone` and `idle`: the output offset by then.
    Reached {
        offset: u64,
        /// For `idle`, in the session's own process: the screen that stayed.
        #[serde(skip)]
        screen: Option<Screen>,
    },
}

impl Waited {
    /// The text that was found, if one was looked for.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(found) => Some(&found.first.text),
            Self::Output(found) => Some(&found.text),
            _ => None,
        }
    }
}

impl Wait {
    /// A wait for a condition that takes no text.
    pub fn until(until: Until) -> Self {
        Self {
            until,
            text: None,
            regex: false,
            only: Narrowing::default(),
            since: None,
            all: false,
            quiet: None,
            timeout: None,
            needle: None,
            unreceived: None,
        }
    }

    /// A wait for `needle` to be on the screen, gone, or in the output.
    pub fn until_found(until: Until, needle: impl Into<Needle>) -> Self {
        Self { needle: Some(needle.into()), ..Self::until(until) }
    }

    /// A wait for `locator` to have a match, or with [`Until::Gone`] to have none.
    pub fn until_located(until: Until, locator: impl Into<Locator>) -> Self {
        Self { only: locator.into().into(), ..Self::until(until) }
    }

    /// The same wait, for at most `timeout`.
    #[must_use]
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout.into()), ..self }
    }

    fn sought(&self) -> Result<Sought> {
        let needless = |message: &str, instead: &str, option: &str| {
            Err(Error::usage(message, hint![instead, ", or leave out ", Step::option(option)]))
        };
        let usage = |message: &str| Err(Error::usage(message, hint!["see ", Step::help("wait")]));
        if self.since.is_some() && self.until != Until::Output {
            return needless(
                "only a wait for output starts at an offset",
                "wait for output",
                "since",
            );
        }
        if self.all && !matches!(self.until, Until::Ready | Until::Input) {
            let message = "only a wait for a command's result has all its output";
            return needless(message, "wait for ready", "all");
        }
        let no_text =
            || Error::usage("there is no text to wait for", "give one besides the condition");
        let needle = match (&self.needle, self.text.as_deref()) {
            (Some(needle), _) => Some(needle.clone()),
            (None, Some("")) => return Err(no_text()),
            (None, text) => text.map(|text| Needle::new(text, self.regex)).transpose()?,
        };
        match (self.until, needle) {
            (Until::Text | Until::Gone, needle) => self
                .only
                .applied_to(needle)?
                .map(|it| Sought::OnScreen(it.into()))
                .ok_or_else(no_text),
            _ if !self.only.is_empty() => usage("only text and gone look at places on the screen"),
            (Until::Output, needle) => needle.map(Sought::InOutput).ok_or_else(no_text),
            (_, Some(_)) => usage("only text, gone and output take a text"),
            (_, None) => Ok(Sought::Nothing),
        }
    }
}

enum Sought {
    OnScreen(Box<Locator>),
    InOutput(Needle),
    Nothing,
}

impl Operation for Wait {
    const NAME: &str = "wait";
    const EXAMPLE: &str = "ttydrive wait text 'Saved'\nttydrive wait text Quit --style inverse --within Menu\nttydrive wait output --regex 'port [0-9]+' --timeout 1m\nttydrive wait idle";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("quiet", QUIET), ("timeout", WAIT_TIMEOUT)];
    type Output = Waited;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.text.as_mut().map(|text| site.expand_line(text)).transpose()?;
        self.sought().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Waited> {
        let session = call.session()?;
        let (core, timeout) = (&session.core, Period::or(self.timeout, WAIT_TIMEOUT));
        self.unreceived.iter().for_each(|ends| core.take_back_result(ends));
        let collected = |result| {
            let outcome = session.remember(result)?;
            Ok::<_, Error>(Waited::Ready(if self.all { outcome.whole() } else { outcome }))
        };
        Ok(match (self.sought()?, self.until) {
            (Sought::OnScreen(locator), Until::Gone) => {
                core.wait_unlocated(&locator, timeout).await?;
                Waited::Reached { offset: core.offset(), screen: None }
            }
            (Sought::OnScreen(locator), _) => {
                Waited::Text(Found::among(core.wait_located(&locator, timeout).await?))
            }
            (Sought::InOutput(needle), _) => {
                Waited::Output(core.wait_printed(&needle, self.since, timeout).await?)
            }
            (Sought::Nothing, Until::Idle) => {
                let screen = core.wait_idle(Period::or(self.quiet, QUIET), timeout).await?;
                Waited::Reached { offset: core.offset(), screen: Some(screen) }
            }
            (Sought::Nothing, Until::Ready) => collected(core.wait_ready(timeout).await)?,
            (Sought::Nothing, Until::Input) => collected(core.wait_input(timeout).await)?,
            (Sought::Nothing, _) => {
                let exit_code = core.wait_exit(timeout).await?.code;
                session.foresee_exit();
                Waited::Exit { state: State::Exited, exit_code }
            }
        })
    }

    fn findings(&self, waited: &Waited) -> Findings {
        let matches = if let Waited::Text(found) = waited { &found.matches[..] } else { &[] };
        Findings::new(self.print(waited), matches)
    }

    fn looks_for(&self) -> Option<Locator> {
        if let Ok(Sought::OnScreen(locator)) = self.sought() { Some(*locator) } else { None }
    }

    fn print(&self, waited: &Waited) -> Printout {
        match waited {
            Waited::Exit { exit_code: Some(code), .. } => {
                Printout::lines(format!("exit code {code}"))
            }
            Waited::Exit { exit_code: None, .. } => Printout::lines("exit code unknown"),
            Waited::Ready(outcome) if self.until == Until::Input => print_outcome(outcome).code(0),
            Waited::Ready(outcome) => print_collected(outcome),
            Waited::Output(found) if self.since.is_some() => {
                let gap = found.truncated.then_some("some of these lines are missing");
                let next =
                    hint!["go on with ", Step::option("since"), format!(" {}", found.offset)];
                Printout::text(&found.output).notes(gap).note(next)
            }
            _ => Printout::lines(waited.text().filter(|_| self.regex).unwrap_or_default()),
        }
    }
}

/// The wait succeeds whatever the command's code was, so that is only mentioned.
fn print_collected(outcome: &Outcome) -> Printout {
    let code = if outcome.state == State::Ready { 0 } else { UNMET };
    let failed = outcome
        .exit_code
        .filter(|code| *code != 0)
        .map(|code| format!("the command exited with code {code}"));
    print_outcome(outcome).code(code).notes(failed)
}
