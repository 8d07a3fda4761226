use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Instant;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ttydrive_core::os::caller;

use crate::operation::values::render_options;
use crate::operation::{Call, CallSite, Effects, Operation, Period, Printout, ThemeChoice};
use crate::recording::{Clock, Container, Encoder, Gif, Recorded, Video, animation, cast};
use crate::render::Trimmings;
use crate::session::Session;
use crate::{Error, Result, Step, hint};

const SPEEDS: RangeInclusive<f64> = 0.1..=100.0;

/// Record a session as an asciicast, an animated GIF or a video
///
/// A recording begins with the screen as it is, and holds what the program shows. A video needs
/// ffmpeg. A recording ends with `record stop`, or when its session is closed.
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Record {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: RecordAction,
    /// With start: a name that ends in .cast, .gif, .mp4 or .webm. Otherwise: which recording [default: all]
    pub file: Option<PathBuf>,
    /// Cut longer pauses to this
    #[arg(long, value_name = "DURATION")]
    pub max_pause: Option<Period>,
    /// Play this many times as fast, from 0.1 to 100 [default: 1]
    #[arg(long, value_name = "FACTOR")]
    pub speed: Option<f64>,
    /// GIF and video: draw a window around the terminal
    #[arg(long)]
    #[serde(default)]
    pub frame: bool,
    /// GIF and video: show the pointer and the keys that are pressed, but none at a password prompt
    #[arg(long)]
    #[serde(default)]
    pub show_input: bool,
    /// GIF and video: a theme as for `open` [default: the session's]
    #[arg(long, value_name = "NAME|FILE")]
    pub theme: Option<ThemeChoice>,
    /// GIF and video: in pixels [default: 15]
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
    /// pause [FILE]: leave out what happens from now on
    Pause,
    /// resume [FILE]: go on from the screen as it is then
    Resume,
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

/// What a file's name asks for.
enum Kind {
    Cast,
    Gif,
    Video(Encoder),
}

impl Record {
    /// Begins a recording into `file`, whose name ends in `.cast`, `.gif`, `.mp4` or `.webm`.
    pub fn start(file: impl Into<PathBuf>) -> Self {
        Self { action: RecordAction::Start, file: Some(file.into()), ..Self::stop() }
    }

    /// Has all of the session's recordings leave out what happens from now on.
    pub fn pause() -> Self {
        Self { action: RecordAction::Pause, ..Self::stop() }
    }

    /// Has them go on.
    pub fn resume() -> Self {
        Self { action: RecordAction::Resume, ..Self::stop() }
    }

    /// Completes all of the session's recordings.
    pub fn stop() -> Self {
        Self {
            action: RecordAction::Stop,
            file: None,
            max_pause: None,
            speed: None,
            frame: false,
            show_input: false,
            theme: None,
            font_size: None,
        }
    }

    fn has_picture_options(&self) -> bool {
        self.theme.is_some() || self.font_size.is_some() || self.frame || self.show_input
    }

    /// The file to start on.
    fn target(&self) -> Result<(&Path, Kind)> {
        if let Some(speed) = self.speed.filter(|speed| !SPEEDS.contains(speed)) {
            let hint = format!("choose one from {} to {}", SPEEDS.start(), SPEEDS.end());
            return Err(Error::usage(format!("the speed cannot be {speed}"), hint));
        }
        let hint = "name a file that ends in .cast, .gif, .mp4 or .webm";
        let file = self.file.as_deref().ok_or_else(|| Error::usage("no file was named", hint))?;
        let kind = match file.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("gif") => Kind::Gif,
            Some("mp4") => Kind::Video(Encoder::find(Container::Mp4)?),
            Some("webm") => Kind::Video(Encoder::find(Container::WebM)?),
            Some("cast") if !self.has_picture_options() => Kind::Cast,
            Some("cast") => {
                return Err(Error::usage(
                    "a cast holds only the output, with no theme, font, frame or input",
                    "leave out that option, or record a .gif, .mp4 or .webm",
                ));
            }
            _ => return Err(Error::usage(format!("cannot record into {}", file.display()), hint)),
        };
        Ok((file, kind))
    }

    async fn begin(&self, session: &Session) -> Result<()> {
        let ((path, kind), speed) = (self.target()?, self.speed.unwrap_or(1.0));
        let max_pause = self.max_pause.map(|time| time.0);
        let options = render_options(self.theme.as_ref(), session.theme(), self.font_size)?;
        let look = (&options, Trimmings { frame: self.frame, input: self.show_input });
        if let Kind::Video(encoder) = &kind {
            encoder.try_out().await?;
        }
        let clock = || Clock::new(Some(Instant::now()), max_pause).at_speed(speed);
        let start = || match kind {
            Kind::Cast => cast::start_at_speed(
                session,
                path,
                cast::Options { max_pause, from_start: None },
                speed,
            ),
            Kind::Gif => animation::start(session, path, look, clock(), |it| Gif::create(path, it)),
            Kind::Video(encoder) => animation::start(session, path, look, clock(), |it| {
                Video::create(path, it, encoder)
            }),
        };
        session.kept.recordings.add(session.name(), path, start).await
    }

    /// Does what it says to the recordings under way. Returns those that it has completed.
    async fn control(&self, session: &Session) -> Result<Vec<Recorded>> {
        // Without the last output the recording is still worth completing.
        _ = session.sync().await;
        let (recordings, file) = (&session.kept.recordings, self.file.as_deref());
        let (was_there, finished) = match self.action {
            RecordAction::Pause => (recordings.pause(file).await, Vec::new()),
            RecordAction::Resume => (recordings.resume(session, file).await, Vec::new()),
            _ => recordings.finish(file).await.map(|all| (!all.is_empty(), all))?,
        };
        if !was_there {
            let into = file.map(|it| format!(" into {}", it.display())).unwrap_or_default();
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
    const EXAMPLE: &str = "ttydrive record start demo.gif --max-pause 2s\nttydrive record start demo.mp4 --frame --show-input --speed 1.5\nttydrive record pause\nttydrive record resume\nttydrive record stop";
    const EFFECTS: Effects = Effects::NO_INPUT;
    type Output = Finished;

    fn prepare(&mut self, site: &CallSite) -> Result<()> {
        if self.action == RecordAction::Start {
            self.target()?;
        } else if self.max_pause.is_some() || self.speed.is_some() || self.has_picture_options() {
            return Err(Error::usage(
                "a recording that has begun takes no options",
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
            _ => self.control(&session).await?,
        };
        let warning = size_warning().filter(|_| self.action == RecordAction::Start);
        Ok(Finished { finished, warning })
    }

    fn print(&self, Finished { finished, warning }: &Finished) -> Printout {
        let paths = finished.iter().map(|it| format!("{}\n", it.path.display()));
        Printout::text(paths.collect::<String>()).notes(warning.clone())
    }

    fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }
}
