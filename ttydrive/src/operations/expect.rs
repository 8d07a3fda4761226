use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::limits::WAIT_TIMEOUT;
use crate::operation::{Call, CallSite, Effects, Operation, Period};
use crate::session::Session;
use crate::{Error, ErrorKind, Format, Match, Needle, Result, Screen, Step, Style, hint};

/// The most lines of output that a failure shows, and the most characters of each.
const SHOWN: (usize, usize) = (20, 200);

/// Assert the last command's output or exit code, or the style of a text on the screen
///
/// The last command is the last `exec`, `reply` or `wait ready`, or the session's program once it
/// has ended. In a script, an `exec` may exit with any code if `expect code` follows it.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Expect {
    /// What to look at
    #[arg(ignore_case = true)]
    pub what: Subject,
    /// The text or the code, or - to read it from standard input
    #[arg(allow_negative_numbers = true)]
    pub text: String,
    /// For style: words such as fg=red, bg=208, fg=#ff8700, bold, underline or plain
    #[serde(default, deserialize_with = "crate::operation::values::one_or_many")]
    pub style: Vec<String>,
    /// The text is a regular expression
    #[arg(long)]
    #[serde(default)]
    pub regex: bool,
    /// The output is the text and at most a line end; the style is these words and no others
    #[arg(long)]
    #[serde(default)]
    pub exact: bool,
    /// For style: how long to wait for it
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
}

/// What met the expectation.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Met {
    /// The place on the screen that has the style.
    Style(Match),
    /// The part of the output that matched.
    #[allow(missing_docs)]
    Output { text: String },
    /// The exit code.
    #[allow(missing_docs)]
    Code { exit_code: i32 },
}

enum Claim {
    Output(Needle),
    Code(u8),
    Style(Needle, String),
}

impl Expect {
    /// Expects `text` of `what`. For a style, set `style` too.
    pub fn new(what: Subject, text: impl Into<String>) -> Self {
        Self {
            what,
            text: text.into(),
            style: Vec::new(),
            regex: false,
            exact: false,
            timeout: None,
        }
    }

    fn claim(&self) -> Result<Claim> {
        let usage = |message: &str| Err(Error::usage(message, hint!["see ", Step::help("expect")]));
        let words = self.style.join(" ").to_ascii_lowercase();
        match self.what {
            Subject::Output | Subject::Code if !words.is_empty() => {
                usage("only one text can be expected; quote it")
            }
            Subject::Output | Subject::Code if self.timeout.is_some() => {
                usage("only `expect style` waits, so only it takes --timeout")
            }
            Subject::Code => match self.text.parse() {
                Ok(code) if !self.regex => Ok(Claim::Code(code)),
                _ => usage("an exit code is a number from 0 to 255"),
            },
            _ if self.text.is_empty() && (!self.exact || self.what == Subject::Style) => {
                usage("an empty text is found anywhere; for no output, add --exact")
            }
            Subject::Output if self.exact && self.regex => {
                Needle::regex(&self.text)?;
                Needle::regex(&format!(r"\A(?:{})\n?\z", self.text)).map(Claim::Output)
            }
            Subject::Output => Needle::new(&self.text, self.regex).map(Claim::Output),
            Subject::Style if words.trim().is_empty() => {
                usage("there is no style after the text, such as fg=red bold")
            }
            Subject::Style => {
                words.parse::<Style>()?;
                Ok(Claim::Style(Needle::new(&self.text, self.regex)?, words))
            }
        }
    }

    fn output(&self, needle: &Needle, output: &str) -> Result<Met> {
        let literally = self.exact && !self.regex;
        let found = if literally {
            let is_equal = output == self.text || output.strip_suffix('\n') == Some(&self.text);
            is_equal.then_some(0..self.text.len())
        } else {
            needle.find_in(output).next()
        };
        if let Some(found) = found {
            return Ok(Met::Output { text: output[found].to_owned() });
        }
        let claim = if literally { "is not exactly" } else { "has no" };
        let mut message = format!("the output {claim} {needle}; it is");
        let lines: Vec<_> = output.lines().collect();
        let skipped = lines.len().saturating_sub(SHOWN.0);
        message += &match (lines.len(), skipped) {
            (0, _) => " empty".to_owned(),
            (_, 0) => ":".to_owned(),
            _ => format!(", after {skipped} more lines:"),
        };
        for line in &lines[skipped..] {
            let end = line.char_indices().nth(SHOWN.1).map_or(line.len(), |(end, _)| end);
            message +=
                &format!("\n  > {}{}", &line[..end], if end < line.len() { "…" } else { "" });
        }
        Err(unmet(message))
    }

    async fn style(&self, session: &Session, needle: &Needle, words: &str) -> Result<Met> {
        let timeout = Period::or(self.timeout, WAIT_TIMEOUT);
        let wanted: Style = words.parse()?;
        let fits = |style: &Style| {
            if self.exact {
                *style == wanted
            } else {
                words.split_whitespace().all(|it| has(style, it))
            }
        };
        let fitting = |screen: &Screen| {
            let mut places = screen.find_all(needle).into_iter().filter(|it| !it.text.is_empty());
            places.find(|found| styles(screen, found).iter().all(fits))
        };
        let goal = format!("{needle} to be {words}");
        let shown = session.wait_screen(&goal, timeout, |screen| fitting(screen).is_some()).await;
        match shown.map(|screen| fitting(&screen).expect("the wait ended at this screen")) {
            Ok(found) => Ok(Met::Style(found)),
            Err(mut error) => {
                let screen = session.screen();
                let places = screen.find_all(needle);
                for found in places.iter().take(SHOWN.0) {
                    let styles: Vec<_> =
                        styles(&screen, found).iter().map(Style::to_string).collect();
                    error.message +=
                        &format!("\n  at {} it is {}", found.start, styles.join(", then "));
                }
                if places.is_empty() {
                    error.message += "\n  it is not on the screen";
                }
                Err(error)
            }
        }
    }
}

/// The styles in `found`, in order. Spaces between words have no colour or weight to be seen.
fn styles(screen: &Screen, found: &Match) -> Vec<Style> {
    let only_spaces = found.text.trim().is_empty();
    let cells = screen.positions(found).filter_map(|position| screen.cell(position));
    let mut styles: Vec<_> =
        cells.filter(|cell| only_spaces || !cell.is_space()).map(|cell| cell.style).collect();
    styles.dedup();
    styles
}

fn has(style: &Style, word: &str) -> bool {
    let own = style.words();
    // One colour has several spellings, and a style's own words are the usual ones.
    match (word.parse::<Style>().unwrap_or_default().words().pop(), word.split_once('=')) {
        (Some(word), _) => own.contains(&word),
        (None, Some((name, _))) => !own.iter().any(|it| it.starts_with(&format!("{name}="))),
        (None, None) => own.is_empty(),
    }
}

fn unmet(message: String) -> Error {
    Error::new(ErrorKind::Unmet, message, "mend the program, or the expectation")
}

/// The last command's output, and its exit code if that is known.
async fn last_command(session: &Session) -> Result<(String, Option<i32>)> {
    let last = session.last_outcome();
    let exit = if session.has_ended() {
        Some(session.core.wait_exit(Duration::ZERO).await?)
    } else {
        None
    };
    match (last, exit) {
        (Some(last), exit) => Ok((last.output, exit.map_or(last.exit_code, |exit| exit.code))),
        (None, Some(exit)) => Ok((session.output(0, None, Format::Clean).output, exit.code)),
        (None, None) => Err(Error::refused(
            "no command has given a result in this session",
            hint![
                "use ",
                Exec,
                " or ",
                Step::command("wait exit"),
                " first, or ",
                Step::command("wait output"),
                " for a program that goes on"
            ],
        )),
    }
}

impl Operation for Expect {
    const NAME: &str = "expect";
    const EXAMPLE: &str = "ttydrive expect output '3 passed'\nttydrive expect code 2\nttydrive expect style FAILED fg=red bold";
    const EFFECTS: Effects = Effects::NO_INPUT;
    const DEFAULT_TIMES: &[(&str, Duration)] = &[("timeout", WAIT_TIMEOUT)];
    type Output = Met;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        site.expand_line(&mut self.text)?;
        self.claim().map(drop)
    }

    async fn run(self, call: Call<'_>) -> Result<Met> {
        let session = call.session()?;
        match self.claim()? {
            Claim::Style(needle, words) => self.style(&session, &needle, &words).await,
            Claim::Output(needle) => self.output(&needle, &last_command(&session).await?.0),
            Claim::Code(wanted) => match last_command(&session).await?.1 {
                Some(code) if code == i32::from(wanted) => Ok(Met::Code { exit_code: code }),
                Some(code) => Err(unmet(format!("the exit code is {code}, not {wanted}"))),
                // Not `Unmet`, which would let `! expect code 0` pass on no evidence.
                None => Err(Error::refused(
                    "the last command has no known exit code",
                    hint![
                        "let it finish with ",
                        WaitReady,
                        "; in a nested shell, run ",
                        Integrate,
                        " first"
                    ],
                )),
            },
        }
    }
}
