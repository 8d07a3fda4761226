//! Runs one script on one backend, and keeps the evidence if it fails.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use ttydrive::operation::printable;
use ttydrive::operations::{BaselineChange, Compared, Saved, Snapshot};
use ttydrive::recording::cast;
use ttydrive::snapshot::Pictures;
use ttydrive::{Backend, Driver, Error, Result, Screen, Secrets, Services, Session};

use crate::line::Line;
use crate::script::Script;

/// Nobody wants to sit through a timeout again.
const MAX_PAUSE: Duration = Duration::from_secs(2);

/// How one test went.
#[derive(Serialize)]
pub struct Case {
    /// Its path.
    pub script: String,
    /// What it ran on.
    pub backend: Backend,
    /// How long it took.
    pub seconds: f64,
    /// The baselines that it wrote.
    pub written: Vec<PathBuf>,
    /// Remarks that did not stop it.
    pub notes: Vec<String>,
    /// How often it was run.
    pub runs: u32,
    /// How often it failed.
    pub failed_runs: u32,
    /// `None` if it passed every time. Otherwise that of the first run that failed.
    pub failure: Option<Evidence>,
    /// The index of the line that failed.
    #[serde(skip)]
    pub(super) failed_at: Option<usize>,
    /// What each line ended on, by its index, if that was asked for.
    #[serde(skip)]
    pub(super) screens: BTreeMap<usize, Screen>,
}

/// What a failed test leaves.
#[derive(Serialize)]
pub struct Evidence {
    /// The line that failed, unless the fault came before or after the script.
    pub line: Option<usize>,
    /// The failure.
    pub error: Error,
    /// The trace of all its steps.
    pub trace: Option<PathBuf>,
    /// A recording of each session.
    pub casts: Vec<PathBuf>,
    /// Those of a snapshot that differed.
    #[serde(skip)]
    pub pictures: Option<Pictures>,
}

impl Evidence {
    fn of(error: Error) -> Self {
        Self { line: None, error, trace: None, casts: Vec::new(), pictures: None }
    }

    /// All of it but the pictures, for a person.
    pub fn report(&self) -> String {
        let casts = self.casts.iter().map(|cast| format!("\nrecording: {}", cast.display()));
        let trace = self.trace.iter().map(|trace| format!("\ntrace: {}", trace.display()));
        printable(&(self.error.report() + &casts.chain(trace).collect::<String>()))
    }
}

impl Case {
    pub(super) async fn run(script: &Script, backend: Backend, keeps_screens: bool) -> Self {
        let started = Instant::now();
        let mut case = Self {
            script: script.path.display().to_string(),
            backend,
            seconds: 0.0,
            written: Vec::new(),
            notes: Vec::new(),
            runs: 1,
            failed_runs: 0,
            failure: None,
            failed_at: None,
            screens: BTreeMap::new(),
        };
        case.failure = case
            .drive(script, keeps_screens)
            .await
            .unwrap_or_else(|error| Some(Evidence::of(error)));
        case.failed_runs = case.failure.is_some().into();
        case.seconds = started.elapsed().as_millis() as f64 / 1000.0;
        case
    }

    /// Its script and backend.
    pub fn name(&self) -> String {
        format!("{} ({})", self.script, self.backend)
    }

    async fn drive(&mut self, script: &Script, keeps_screens: bool) -> Result<Option<Evidence>> {
        let (driver, mut secrets) = (Driver::default(), Secrets::default());
        let trace = script.path.with_extension(format!("{}.actual.html", self.backend));
        _ = std::fs::remove_file(&trace);
        driver.start_trace();
        let (_, mut opened) = driver.watch();
        let mut scratch = Vec::new();
        let screen_after = |line: &Line| {
            let session = driver.session(line.session_name()).ok().filter(|_| keeps_screens)?;
            let compared = line.request.get::<Snapshot>().and_then(|_| session.last_compared());
            Some((script.lines.element_offset(line)?, compared.unwrap_or_else(|| session.screen())))
        };
        let ran = script.run(&driver, &mut secrets, &mut scratch, |step| {
            self.screens.extend(screen_after(step.line));
            let compared = step.response.get::<Compared>();
            let written = compared.filter(|it| it.result != BaselineChange::Matched);
            self.written.extend(written.map(|it| it.baseline.clone()));
            // Only a picture's remarks say something of the test: it may not show what was there.
            if compared.is_some() || step.response.get::<Saved>().is_some() {
                let remarks = step.printout.remarks.iter();
                self.notes.extend(remarks.map(|it| format!("line {}: {it}", step.line.number)));
            }
        });
        let ran = ran.await;
        let sessions = Vec::from_iter(std::iter::from_fn(|| opened.try_recv().ok()));
        if let Err(failure) = &ran {
            self.failed_at = script.lines.element_offset(failure.line);
            self.screens.extend(screen_after(failure.line));
        }
        let closed = driver.close_where(|_| true, Services::End).await;
        let was_shown = sessions.iter().any(|session| secrets.were_printed_in(session));
        self.screens.retain(|_, _| !was_shown);
        let casts = self.keep_casts(&script.path, &sessions, ran.is_err() && !was_shown).await;
        let Err(failure) = ran else { return closed.map(|_| None) };
        let traced = driver.save_trace(&trace, &self.script, Some(failure.error.clone())).await;
        let trace = traced.map_err(|error| self.notes.push(error.message)).ok().map(|it| it.path);
        if was_shown {
            self.notes.push("a secret was printed, so there is no picture or recording".into());
        }
        let has_pictures = failure.line.request.get::<Snapshot>().is_some() && !was_shown;
        let failed = sessions.iter().rfind(|it| it.name() == failure.line.session_name());
        Ok(Some(Evidence {
            line: Some(failure.line.number),
            error: failure.error,
            trace,
            casts,
            pictures: failed.filter(|_| has_pictures).and_then(|it| it.last_mismatch()),
        }))
    }

    /// Removes older recordings beside the script. If new ones are `wanted`, it writes them from the
    /// timelines of `sessions`.
    async fn keep_casts(
        &mut self,
        script: &Path,
        sessions: &[Session],
        wanted: bool,
    ) -> Vec<PathBuf> {
        let mut kept = Vec::new();
        for (index, session) in sessions.iter().enumerate() {
            let nth = if index == 0 { String::new() } else { format!("-{}", index + 1) };
            let path = script.with_extension(format!("{}{nth}.actual.cast", self.backend));
            _ = std::fs::remove_file(&path);
            if wanted {
                let options = cast::Options {
                    from_start: Some(session.first_size()),
                    max_pause: Some(MAX_PAUSE),
                };
                match async { cast::start(session, &path, options)?.finish().await }.await {
                    Ok(_) => kept.push(path),
                    Err(error) => self.notes.push(error.message),
                }
            }
        }
        kept
    }
}
