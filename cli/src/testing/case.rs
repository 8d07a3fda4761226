//! Runs one script on one backend, and keeps the evidence if it fails.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use ttydrive::process::Services;
use ttydrive::snapshot::Pictures;
use ttydrive::{Backend, Driver, Error, Result, Session, files};

use crate::host::Host;
use crate::operation::Operation;
use crate::recording::{Recorder, cast};
use crate::script::{Script, Secrets};
use crate::verbs::snapshot::{Compared, Kept, LastPictures, Snapshot};

/// Nobody wants to sit through a timeout again.
const MAX_PAUSE: Duration = Duration::from_secs(2);

/// How one test went.
#[derive(Serialize)]
pub struct Case {
    pub script: String,
    pub backend: Backend,
    pub seconds: f64,
    /// The baselines that it wrote.
    pub written: Vec<PathBuf>,
    /// Remarks that did not stop it.
    pub notes: Vec<String>,
    pub failure: Option<Evidence>,
}

#[derive(Serialize)]
pub struct Evidence {
    /// The line that failed, unless the fault came before or after the script.
    pub line: Option<usize>,
    pub error: Error,
    /// A recording of each session.
    pub casts: Vec<PathBuf>,
    #[serde(skip)]
    pub pictures: Option<Pictures>,
}

impl Evidence {
    fn of(error: Error) -> Self {
        Self { line: None, error, casts: Vec::new(), pictures: None }
    }

    /// All of it but the pictures, for a person.
    pub fn report(&self) -> String {
        let casts = self.casts.iter().map(|cast| format!("\nrecording: {}", cast.display()));
        crate::report::printable(&(self.error.report() + &casts.collect::<String>()))
    }
}

impl Case {
    pub async fn run(script: &Script, backend: Backend) -> Self {
        let started = Instant::now();
        let mut case = Self {
            script: script.path.display().to_string(),
            backend,
            seconds: 0.0,
            written: Vec::new(),
            notes: Vec::new(),
            failure: None,
        };
        case.failure = case.drive(script).await.unwrap_or_else(|error| Some(Evidence::of(error)));
        case.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        case
    }

    pub fn name(&self) -> String {
        format!("{} ({})", self.script, self.backend)
    }

    async fn drive(&mut self, script: &Script) -> Result<Option<Evidence>> {
        let (host, scratch) = (Host::new(Driver::default()), ttydrive::process::scratch_folder()?);
        let (_, mut opened) = host.driver.watch();
        let mut recordings = Vec::new();
        let mut secrets = Secrets::default();
        let ran = script.run(&host, &mut secrets, |step| {
            while let Ok(session) = opened.try_recv() {
                let draft = scratch.path().join(recordings.len().to_string());
                let options = cast::Options { from_start: true, max_pause: Some(MAX_PAUSE) };
                recordings.push((cast::start(&session, &draft, options), session));
            }
            if let Ok(compared) = Compared::deserialize(&step.result) {
                self.written
                    .extend((compared.result != Kept::Matched).then_some(compared.baseline));
            }
            let notes = step.printed.stderr.lines().filter_map(|it| it.strip_prefix("ttydrive: "));
            if matches!(step.line.request.verb(), Snapshot::NAME | "screenshot") {
                self.notes.extend(notes.map(|note| format!("line {}: {note}", step.line.number)));
            }
        });
        let ran = ran.await;
        let closed = host.close(None, Services::End).await;
        let was_shown = recordings.iter().any(|(_, session)| secrets.were_printed_in(session));
        let casts = self.keep(&script.path, recordings, ran.is_err() && !was_shown).await;
        let Err(failure) = ran else { return closed.map(|_| None) };
        if was_shown {
            self.notes.push("a secret was printed, so there is no picture or recording".into());
        }
        let is_snapshot = failure.line.request.verb() == Snapshot::NAME;
        let pictures = host.shared::<LastPictures>().0.lock().take();
        Ok(Some(Evidence {
            line: Some(failure.line.number),
            error: failure.error,
            casts,
            pictures: pictures.filter(|_| is_snapshot && !was_shown),
        }))
    }

    /// Puts the recordings beside the script if they are `wanted`, and else removes older ones.
    async fn keep(
        &mut self,
        script: &Path,
        recordings: Vec<(Result<Recorder>, Session)>,
        wanted: bool,
    ) -> Vec<PathBuf> {
        let mut kept = Vec::new();
        for (index, (recorder, _)) in recordings.into_iter().enumerate() {
            let nth = if index == 0 { String::new() } else { format!("-{}", index + 1) };
            let path = script.with_extension(format!("{}{nth}.actual.cast", self.backend));
            _ = std::fs::remove_file(&path);
            let save = async {
                let draft = recorder?.finish().await?.path;
                let cast =
                    std::fs::read(&draft).map_err(|cause| Error::file("read", &draft, cause))?;
                files::write_atomically(&path, &cast)
            };
            if wanted {
                match save.await {
                    Ok(()) => kept.push(path),
                    Err(error) => self.notes.push(error.message),
                }
            }
        }
        kept
    }
}
