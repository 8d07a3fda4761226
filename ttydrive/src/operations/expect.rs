mod claim;
mod last_command;
mod shown;

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::claim::Claim;
use self::shown::Assertion;
use super::{Found, Matches};
use crate::limits::WAIT_TIMEOUT;
use crate::operation::{Call, CallSite, Effects, Findings, Narrowing, Operation, Period};
use crate::session::Session;
use crate::{Cursor, Locator, Position, Result};

/// Assert the last command's output or exit code, or what the terminal shows
///
/// The last command is that of the last `exec`, `reply` or `wait ready`, one that was typed since,
/// or the session's program once it has ended. In a script, an `exec` may exit with any code if `expect code` follows it. All but
/// output and code let the program deal with earlier input, and then wait until they hold.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// What to look at
    #[arg(ignore_case = true)]
    pub what: Subject,
    /// The text, number or cell, or - to read it from standard input
    #[arg(allow_negative_numbers = true, required = true)]
    pub text: Option<String>,
    /// For style: words such as fg=red, bg=208, fg=#ff8700, bold, underline or plain. For link: the
    /// target. For count: the number
    #[serde(default, deserialize_with = "crate::operation::values::one_or_many")]
    pub value: Vec<String>,
    /// The text is a regular expression
    #[arg(long)]
    #[serde(default)]
    pub regex: bool,
    /// The output, title or clipboard is the text and at most a line end; the style is these words
    /// and no others
    #[arg(long)]
    #[serde(default)]
    pub exact: bool,
    #[allow(missing_docs)]
    #[command(flatten)]
    #[serde(flatten)]
    pub only: Narrowing,
    /// How long to wait for it. Output and code wait only for a program that was given to open
    #[arg(long)]
    pub timeout: Option<Period>,
}

/// What [`Expect`] looks at.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    /// The output contains the text
    Output,
    /// The exit code is this number
    Code,
    /// The text is on the screen in this style
    Style,
    /// The text is on the screen as a link to this target
    Link,
    /// The text is on the screen exactly so many times
    Count,
    /// The window title contains the text
    Title,
    /// The session's clipboard contains the text
    Clipboard,
    /// The bell has rung exactly so many times in the session
    Bell,
    /// The cursor is at this cell, such as 10,4; or it is visible, hidden, block, bar or underline
    Cursor,
}

/// What met the expectation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Met {
    /// The places on the screen that have the style or the link.
    Place(Found),
    /// The places that were counted.
    Count(Matches),
    /// The part of the output that matched.
    Output { text: String },
    /// The exit code.
    Code { exit_code: i32 },
    /// The whole title.
    Title { title: String },
    /// The length of the clipboard's text, which is left out since it may be a password.
    Clipboard { characters: usize },
    /// How often the bell has rung.
    Bell { bells: u64 },
    /// The cursor.
    Cursor { cursor: Cursor },
}

impl Expect {
    /// Expects `text` of `what`. For a style, a link or a count, use [`of`](Self::of).
    pub fn new(what: Subject, text: impl Into<String>) -> Self {
        Self {
            what,
            text: Some(text.into()),
            value: Vec::new(),
            regex: false,
            exact: false,
            only: Narrowing::default(),
            timeout: None,
        }
    }

    /// Expects of `locator` that its style, link or count is `value`.
    pub fn of(locator: impl Into<Locator>, what: Subject, value: impl Into<String>) -> Self {
        let (value, only) = (vec![value.into()], locator.into().into());
        Self { text: None, value, only, ..Self::new(what, "") }
    }

    /// The same assertion, which waits for at most `timeout`.
    #[must_use]
    pub fn within(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout.into()), ..self }
    }
}

impl Operation for Expect {
    const NAME: &str = "expect";
    const EXAMPLE: &str = "ttydrive expect output '3 passed'\nttydrive expect code 2\nttydrive expect style FAILED fg=red bold\nttydrive expect count Delete 3 --within Files\nttydrive expect cursor 10,4";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];
    type Output = Met;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.text.as_mut().map(|text| site.expand_line(text)).transpose()?;
        self.claim().map(drop)
    }

    fn findings(&self, met: &Met) -> Findings {
        match met {
            Met::Place(Found { matches, .. }) | Met::Count(Matches { matches, .. }) => {
                Findings::new(self.print(met), matches)
            }
            _ => Findings::default(),
        }
    }

    fn looks_for(&self) -> Option<Locator> {
        match self.claim().ok()? {
            Claim::Count(locator, _) | Claim::Located { locator, .. } => Some(locator),
            _ => None,
        }
    }

    async fn run(self, call: Call<'_>) -> Result<Met> {
        let session = call.session()?;
        let timeout = Period::or(self.timeout, WAIT_TIMEOUT);
        let watch = Assertion { session: &session, timeout };
        match self.claim()? {
            Claim::Output(wanted) => last_command::has_output(&session, &wanted, timeout).await,
            Claim::Code(wanted) => last_command::has_code(&session, wanted, timeout).await,
            Claim::Title(wanted) => watch.title(&wanted).await,
            Claim::Clipboard(wanted) => watch.clipboard(&wanted).await,
            Claim::Bell(wanted) => watch.bell(wanted).await,
            Claim::Cursor(traits) => watch.cursor(&traits, &self.words()).await,
            Claim::Count(locator, wanted) => watch.count(&locator, wanted).await,
            Claim::Located { locator, exactly, goal } => {
                watch.located(&locator, exactly, &goal).await
            }
        }
    }
}

impl Session {
    /// Waits until the window title contains `text`.
    pub async fn expect_title(&self, text: &str, timeout: Duration) -> Result<()> {
        self.perform(Expect::new(Subject::Title, text).within(timeout)).await.map(drop)
    }

    /// Waits until the session's clipboard contains `text`.
    pub async fn expect_clipboard(&self, text: &str, timeout: Duration) -> Result<()> {
        self.perform(Expect::new(Subject::Clipboard, text).within(timeout)).await.map(drop)
    }

    /// Waits until the bell has rung exactly `count` times in the session.
    pub async fn expect_bell(&self, count: u64, timeout: Duration) -> Result<()> {
        self.perform(Expect::new(Subject::Bell, count.to_string()).within(timeout)).await.map(drop)
    }

    /// Waits until the cursor is at `position`.
    pub async fn expect_cursor(&self, position: Position, timeout: Duration) -> Result<()> {
        let request = Expect::new(Subject::Cursor, position.to_string());
        self.perform(request.within(timeout)).await.map(drop)
    }
}
