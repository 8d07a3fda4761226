use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use ttydrive::files::real_path;
use ttydrive::render::Theme;
use ttydrive::{Error, Result, Session};

use crate::caller::Caller;
use crate::host::{Call, Host};
use crate::operation::Operation;
use crate::recording::{Recorded, Recorder, cast, gif};
use crate::report::Printed;
use crate::values::{Span, render_options};

/// Record a session as an asciicast or an animated GIF
///
/// A recording begins with the screen as it is, and holds what the program shows, never the keys.
/// It ends with `record stop`, or when its session is closed.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Record {
    #[arg(ignore_case = true)]
    pub action: Action,
    /// With start: a name that ends in .cast or .gif
    pub file: Option<PathBuf>,
    /// Cut longer pauses to this
    #[arg(long, value_name = "DURATION")]
    pub max_pause: Option<Span>,
    /// GIF: dark, light, dracula, gruvbox, nord or xterm [default: dark]
    #[arg(long)]
    pub theme: Option<Theme>,
    /// GIF: in pixels [default: 15]
    #[arg(long, value_name = "SIZE", value_parser = crate::values::font_size)]
    pub font_size: Option<f32>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// start FILE: begin a recording; a session can have several
    Start,
    /// stop [FILE]: complete that recording, or all of the session's
    Stop,
}

#[derive(Serialize, Deserialize)]
pub struct Finished {
    pub finished: Vec<Recorded>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// The recordings under way.
#[derive(Default)]
struct Recordings(Mutex<Vec<Recording>>);

struct Recording {
    session: Session,
    path: PathBuf,
    recorder: Recorder,
}

/// Completes the recordings of sessions that have been closed.
pub async fn finish_closed(host: &Host) -> Result<()> {
    let open = host.driver.sessions();
    finish_where(host, |it| !open.contains(&it.session)).await.map(drop)
}

/// Completes every recording, for a host that is about to exit.
pub async fn finish_all(host: &Host) -> Result<()> {
    finish_where(host, |_| true).await.map(drop)
}

async fn finish_where(host: &Host, chosen: impl Fn(&Recording) -> bool) -> Result<Vec<Recorded>> {
    let all = host.shared::<Recordings>();
    // It stays locked, so that nobody starts on a file that is still being written.
    let mut all = all.0.lock().await;
    let mut results = Vec::new();
    for recording in all.extract_if(.., |it| chosen(it)).collect::<Vec<_>>() {
        results.push(recording.recorder.finish().await);
    }
    results.into_iter().collect()
}

/// Says so if this process may not write as large a file as its caller.
fn size_warning() -> Option<String> {
    let ours = rustix::process::getrlimit(rustix::process::Resource::Fsize).current?;
    (ttydrive::caller::settings()?.file_size() > ours).then(|| {
        format!(
            "the recording will end at {ours} bytes: the daemon was started with that limit on file \
             size, and may not raise it; close its sessions and run `daemon stop` to be rid of it"
        )
    })
}

impl Record {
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

    async fn start(&self, host: &Host, session: Session) -> Result<()> {
        let ((path, is_gif), max_pause) = (self.target()?, self.max_pause.map(|span| span.0));
        finish_closed(host).await?;
        let all = host.shared::<Recordings>();
        let mut all = all.0.lock().await;
        if let Some(other) = all.iter().find(|it| it.path == real_path(path)) {
            return Err(Error::refused(
                format!("{} is being recorded into {}", other.session.name(), path.display()),
                "run `record stop` first, or name another file",
            ));
        }
        let recorder = if is_gif {
            let options = render_options(self.theme.clone(), self.font_size);
            gif::start(&session, path, &options, max_pause)?
        } else {
            cast::start(&session, path, cast::Options { max_pause, from_start: false })?
        };
        all.push(Recording { session, path: real_path(path), recorder });
        Ok(())
    }

    async fn stop(&self, host: &Host, session: Session) -> Result<Vec<Recorded>> {
        // Without the last output the recording is still worth completing.
        _ = session.sync().await;
        let named = self.file.as_deref().map(real_path);
        let is_meant = |it: &Recording| {
            it.session == session && named.as_ref().is_none_or(|path| *path == it.path)
        };
        let finished = finish_where(host, is_meant).await?;
        if finished.is_empty() {
            let into = named.map(|it| format!(" into {}", it.display())).unwrap_or_default();
            return Err(Error::refused(
                format!("{} is not being recorded{into}", session.name()),
                "begin with `record start FILE`",
            ));
        }
        Ok(finished)
    }
}

impl Operation for Record {
    const NAME: &str = "record";
    const EXAMPLE: &str = "ttydrive record start demo.gif --max-pause 2s\nttydrive record stop";
    type Output = Finished;

    fn prepare(&mut self, caller: &Caller) -> Result<()> {
        if self.action == Action::Start {
            self.target()?;
        } else if self.max_pause.is_some() || self.theme.is_some() || self.font_size.is_some() {
            return Err(Error::usage(
                "`record stop` has no options",
                "give them to `record start`",
            ));
        }
        self.file.as_mut().map_or(Ok(()), |file| caller.resolve(file))
    }

    async fn run(self, call: Call) -> Result<Finished> {
        let (host, session) = (&call.host, call.session()?);
        let finished = match self.action {
            Action::Start => self.start(host, session).await.map(|()| Vec::new())?,
            Action::Stop => self.stop(host, session).await?,
        };
        let warning = size_warning().filter(|_| self.action == Action::Start);
        Ok(Finished { finished, warning })
    }

    fn print(&self, Finished { finished, warning }: Finished) -> Printed {
        let paths = finished.iter().map(|it| format!("{}\n", it.path.display()));
        warning.iter().fold(Printed::text(paths.collect::<String>()), Printed::note)
    }
}
