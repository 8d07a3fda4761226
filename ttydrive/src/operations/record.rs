use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::os::caller;

use crate::operation::values::render_options;
use crate::operation::{Call, CallSite, Effects, Operation, Period, Printout, ThemeChoice};
use crate::recording::{Recorded, cast, gif};
use crate::session::Session;
use crate::{Error, Result, Step, hint};

/// Record a session as an asciicast or an animated GIF
///
/// A recording begins with the screen as it is, and holds what the program shows, never the keys.
/// It ends with `record stop`, or when its session is closed.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: RecordAction,
    /// With start: a name that ends in .cast or .gif
    pub file: Option<PathBuf>,
    /// Cut longer pauses to this
    #[arg(long, value_name = "DURATION")]
    pub max_pause: Option<Period>,
    /// GIF: a theme as for `open` [default: the session's]
    #[arg(long, value_name = "NAME|FILE")]
    pub theme: Option<ThemeChoice>,
    /// GIF: in pixels [default: 15]
    #[arg(long, value_name = "SIZE", value_parser = crate::operation::values::font_size)]
    pub font_size: Option<f32>,
}

/// What [`Record`] does.
#[allow(rustdoc::broken_intra_doc_links, reason = "brackets mark what is optional")]
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum RecordAction {
    /// start FILE: begin a recording; a session can have several
    Start,
    /// stop [FILE]: complete that recording, or all of the session's
    Stop,
}

/// What [`Record`] did.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Finished {
    /// The recordings that it completed.
    pub finished: Vec<Recorded>,
    /// A limit at which a new recording will end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// Says so if this process may not write as large a file as its caller.
fn size_warning() -> Option<String> {
    let ours = rustix::process::getrlimit(rustix::process::Resource::Fsize).current?;
    (caller::settings()?.file_size() > ours).then(|| {
        format!("the recording will end at {ours} bytes: the daemon was started with that limit on file size, and may not raise it; close its sessions and run `daemon stop` to be rid of it")
    })
}

impl Record {
    /// Begins a recording into `file`, whose name ends in `.cast` or `.gif`.
    pub fn start(file: impl Into<PathBuf>) -> Self {
        Self { action: RecordAction::Start, file: Some(file.into()), ..Self::stop() }
    }

    /// Completes all of the session's recordings.
    pub fn stop() -> Self {
        Self {
            action: RecordAction::Stop,
            file: None,
            max_pause: None,
            theme: None,
            font_size: None,
        }
    }

    /// The file to start on, and whether it is a GIF.
    fn target(&self) -> Result<(&Path, bool)> {
        let hint = "name a file that ends in .cast or .gif";
        let file = self.file.as_deref().ok_or_else(|| Error::usage("no file was named", hint))?;
        match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Ok((file, true)),
            Some("cast") if self.theme.is_none() && self.font_size.is_none() => Ok((file, false)),
            Some("cast") => Err(Error::usage(
                "a cast has no theme or font",
                "leave out --theme and --font-size, or record a .gif",
            )),
            _ => Err(Error::usage(format!("cannot record into {}", file.display()), hint)),
        }
    }

    async fn begin(&self, session: &Session) -> Result<()> {
        let ((path, is_gif), max_pause) = (self.target()?, self.max_pause.map(|time| time.0));
        let start = || match is_gif {
            true => gif::start(
                session,
                path,
                &render_options(self.theme.as_ref(), session.theme(), self.font_size)?,
                max_pause,
            ),
            false => cast::start(session, path, cast::Options { max_pause, from_start: None }),
        };
        session.kept.recordings.add(session.name(), path, start).await
    }

    async fn complete(&self, session: &Session) -> Result<Vec<Recorded>> {
        // Without the last output the recording is still worth completing.
        _ = session.sync().await;
        let finished = session.kept.recordings.finish(self.file.as_deref()).await?;
        if finished.is_empty() {
            let into =
                self.file.as_ref().map(|it| format!(" into {}", it.display())).unwrap_or_default();
            return Err(Error::refused(
                format!("{} is not being recorded{into}", session.name()),
                hint!["begin with ", Step::command("record start FILE")],
            ));
        }
        Ok(finished)
    }
}

impl Operation for Record {
    const NAME: &str = "record";
    const EXAMPLE: &str = "ttydrive record start demo.gif --max-pause 2s\nttydrive record stop";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Finished;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        if self.action == RecordAction::Start {
            self.target()?;
        } else if self.max_pause.is_some() || self.theme.is_some() || self.font_size.is_some() {
            return Err(Error::usage(
                "`record stop` has no options",
                hint!["give them to ", Step::command("record start")],
            ));
        }
        ThemeChoice::prepare(&mut self.theme, site)?;
        self.file.as_mut().map_or(Ok(()), |file| site.resolve(file))
    }

    async fn run(self, call: Call<'_>) -> Result<Finished> {
        let session = call.session()?;
        let finished = match self.action {
            RecordAction::Start => self.begin(&session).await.map(|()| Vec::new())?,
            RecordAction::Stop => self.complete(&session).await?,
        };
        let warning = size_warning().filter(|_| self.action == RecordAction::Start);
        Ok(Finished { finished, warning })
    }

    fn print(&self, Finished { finished, warning }: &Finished) -> Printout {
        let paths = finished.iter().map(|it| format!("{}\n", it.path.display()));
        warning.iter().cloned().fold(Printout::text(paths.collect::<String>()), Printout::note)
    }

    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
