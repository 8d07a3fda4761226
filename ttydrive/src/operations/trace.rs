use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, CallSite, Effects, Operation, Printout};
use crate::trace::Traced;
use crate::{Error, ErrorKind, Hint, Result, Step, hint};

/// Keep a session's steps and screens as one HTML file
///
/// The page needs no network. It lists each operation with its time and result, shows the screen
/// before and after it, and scrubs through every frame. Passwords are left out. The file is written
/// at `trace stop`, or when the session is closed.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Trace {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: TraceAction,
    /// With start: a name that ends in .html
    pub file: Option<PathBuf>,
    /// With stop: keep no file, as after a test that passed
    #[arg(long)]
    #[serde(default)]
    pub discard: bool,
    /// With stop: why the test failed. The trace opens on it
    #[arg(long, value_name = "MESSAGE", allow_hyphen_values = true)]
    pub failure: Option<String>,
}

/// What [`Trace`] does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum TraceAction {
    /// start FILE: begin with the screen as it is
    Start,
    /// Write the file
    Stop,
}

/// What [`Trace`] did.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceResult {
    /// The trace that it wrote.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub written: Option<Traced>,
}

impl Trace {
    /// Begins a trace into `file`, whose name ends in `.html`.
    pub fn start(file: impl Into<PathBuf>) -> Self {
        Self { action: TraceAction::Start, file: Some(file.into()), ..Self::stop() }
    }

    /// Writes the session's trace.
    pub fn stop() -> Self {
        Self { action: TraceAction::Stop, file: None, discard: false, failure: None }
    }

    /// Ends the session's trace, and keeps no file.
    pub fn discard() -> Self {
        Self { discard: true, ..Self::stop() }
    }

    /// The file to start on, or `None` to stop.
    fn target(&self) -> Result<Option<&Path>> {
        let is_page =
            |file: &Path| file.extension().is_some_and(|it| it.eq_ignore_ascii_case("html"));
        let name_one = "name a file that ends in .html";
        let (message, hint): (String, Hint) =
            match (self.action, self.file.as_deref(), self.discard, &self.failure) {
                (TraceAction::Start, Some(file), false, None) if is_page(file) => {
                    return Ok(Some(file));
                }
                (TraceAction::Start, Some(file), false, None) => {
                    (format!("cannot trace into {}", file.display()), name_one.into())
                }
                (TraceAction::Start, None, ..) => ("no file was named".into(), name_one.into()),
                (TraceAction::Start, ..) => (
                    "`trace start` has no options".into(),
                    hint!["give them to ", Step::command("trace stop")],
                ),
                (TraceAction::Stop, Some(_), ..) => (
                    "`trace stop` takes no file".into(),
                    hint!["give it to ", Step::command("trace start")],
                ),
                (TraceAction::Stop, None, true, Some(_)) => (
                    "a trace that is discarded shows no failure".into(),
                    "leave out one of the two".into(),
                ),
                (TraceAction::Stop, ..) => return Ok(None),
            };
        Err(Error::usage(message, hint))
    }
}

impl Operation for Trace {
    const NAME: &str = "trace";
    const EXAMPLE: &str = "ttydrive trace start login.html\nttydrive trace stop";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = TraceResult;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        self.target()?;
        self.file.as_mut().map_or(Ok(()), |file| site.resolve(file))
    }

    async fn run(self, call: Call<'_>) -> Result<TraceResult> {
        let (target, session) = (self.target()?, call.session()?);
        let (trace, nothing) = (&session.kept.trace, TraceResult { written: None });
        if self.discard && trace.discard() {
            return Ok(nothing);
        }
        // Without the last output the trace is still worth having.
        _ = session.sync().await;
        if let Some(path) = target {
            return trace.start(&session, path).map(|()| nothing);
        }
        let failure = self.failure.map(|message| Error::new(ErrorKind::Unmet, message, ""));
        let written = trace.finish(failure).await?.ok_or_else(|| {
            Error::refused(
                format!("{} is not being traced", session.name()),
                hint!["begin with ", Step::command("trace start FILE.html")],
            )
        })?;
        Ok(TraceResult { written: Some(written) })
    }

    fn print(&self, result: &TraceResult) -> Printout {
        Printout::lines(
            result.written.as_ref().map(|it| it.path.display().to_string()).unwrap_or_default(),
        )
    }

    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
