use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::{MAX_MATCHES, WAIT_TIMEOUT};
use crate::operation::exit_code::UNMET;
use crate::operation::{
    Call, CallSite, Effects, Findings, Narrowing, Operation, Period, Printout, printable,
};
use crate::{Locator, Match, Result};

/// List the places where a text, a style or a link is on the screen
///
/// Each line is COLUMN,ROW+WIDTH, the style, any link and the text. The program first gets the time
/// to draw. If there is no match, it shows what came near and exits with 1.
#[derive(Clone, Default, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Find {
    /// What to look for, or - to read it from standard input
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
    /// How long to wait for a match [default: until the screen rests]
    #[arg(long)]
    pub timeout: Option<Period>,
}

/// All that a locator found, which may be nothing.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Matches {
    /// How many there are.
    pub count: usize,
    /// The first thousand, in reading order.
    pub matches: Vec<Match>,
    /// If there are none: why, and what came near.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<String>,
}

/// The first match of a locator, and all of them.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Found {
    #[allow(missing_docs)]
    #[serde(flatten)]
    pub first: Match,
    /// The first thousand matches, in reading order.
    pub matches: Vec<Match>,
}

impl Matches {
    pub(super) fn of(mut matches: Vec<Match>) -> Self {
        let count = matches.len();
        matches.truncate(MAX_MATCHES);
        Self { count, matches, explanation: None }
    }
}

impl Found {
    /// There must be at least one of `matches`.
    pub(super) fn among(matches: Vec<Match>) -> Self {
        Self { first: matches[0].clone(), matches: Matches::of(matches).matches }
    }
}

impl Find {
    /// A search for `locator`.
    pub fn new(locator: impl Into<Locator>) -> Self {
        Self { only: locator.into().into(), ..Self::default() }
    }

    fn locator(&self) -> Result<Locator> {
        let locator =
            self.only.applied_to_written(self.text.as_deref(), self.regex)?.unwrap_or_default();
        locator.check().map(|()| locator)
    }
}

impl Operation for Find {
    const NAME: &str = "find";
    const EXAMPLE: &str = "ttydrive find Delete\nttydrive find --regex '[0-9]+ left' --within Tasks\nttydrive find --style inverse";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Matches;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.text.as_mut().map(|text| site.expand_line(text)).transpose()?;
        self.locator().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Matches> {
        let (session, locator) = (call.session()?.core, self.locator()?);
        session.catch_up(Period::or(self.timeout, WAIT_TIMEOUT)).await;
        match session.wait_located(&locator, Period::or(self.timeout, <_>::default())).await {
            Ok(matches) => return Ok(Matches::of(matches)),
            Err(error) if !error.is_miss() => return Err(error),
            Err(_) if self.timeout.is_none() => session.await_reaction(false).await?,
            Err(_) => {}
        }
        let screen = session.screen();
        let resolved = locator.resolve(&screen)?;
        let explanation = resolved.matches.is_empty().then(|| resolved.explain());
        Ok(Matches { explanation, ..Matches::of(resolved.matches) })
    }

    fn findings(&self, found: &Matches) -> Findings {
        Findings::new(self.print(found), &found.matches)
    }

    fn looks_for(&self) -> Option<Locator> {
        self.locator().ok()
    }

    fn print(&self, found: &Matches) -> Printout {
        let lines: String = found.matches.iter().map(|it| format!("{it}\n")).collect();
        let (printed, rest) =
            (Printout::text(printable(&lines)), found.count - found.matches.len());
        match &found.explanation {
            Some(explanation) => {
                Printout { stderr: format!("{explanation}\n"), ..printed }.code(UNMET)
            }
            None if rest > 0 => printed.note(format!("{rest} more are not listed")),
            None => printed,
        }
    }
}
