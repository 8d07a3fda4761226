//! Baselines as files, and what a failure leaves beside them.

use std::path::{Path, PathBuf};

use ttydrive_core::os::{caller, files};

use super::settle::until_matched;
use super::shot::{Baseline, Shot};
use super::{Form, Mismatch, Options, text};
use crate::session::{FIRST_SESSION_START, Session};
use crate::trace::StepInProgress;
use crate::{Backend, Error, ErrorKind, Result, Screen, Step, hint};

/// Room for the largest screen with a style in every cell, and for the largest picture.
const MAX_BASELINE: u64 = 256 << 20;

/// The result of [`check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The baseline's path, which for xterm's pixels is [`variant_for_xterm`].
    pub baseline: PathBuf,
    /// How the comparison went.
    pub verdict: Verdict,
    /// The characters that no bundled font has, and that were drawn as placeholders.
    pub missing: Vec<char>,
    /// The screen that was compared, with its masks applied.
    pub screen: Screen,
}

/// How a comparison went.
#[derive(Clone, Debug)]
pub enum Verdict {
    /// The screen matches the baseline, which was left alone.
    Matched,
    /// There was no baseline, and it was written.
    Created,
    /// The baseline differed, and was replaced.
    Updated,
    /// The baseline is missing or differs. The error says so in full, with the files written.
    Failed(Error, Box<Mismatch>),
}

impl Checked {
    /// The error, if the comparison failed.
    pub fn passed(self) -> Result<Self> {
        match self.verdict {
            Verdict::Failed(error, _) => Err(error),
            _ => Ok(self),
        }
    }
}

/// Compares the screen with the baseline at `path`: `.txt` for text and style, `.png` for pixels.
///
/// A failure is a [`Verdict`], and writes `NAME.actual.txt`, or `NAME.actual.png` and
/// `NAME.diff.png`, beside the baseline. An error means that nothing could be compared: the screen
/// never rested, say, or the baseline is corrupt, in which case it is never overwritten.
pub async fn check(session: &Session, path: &Path, options: &Options) -> Result<Checked> {
    let step = StepInProgress::comparison(session, &path.to_string_lossy());
    let checked = check_within_a_step(session, path, options).await;
    match &checked {
        Ok(Checked { verdict: Verdict::Failed(error, found), .. }) => {
            step.end(Some(error.clone()), found.pictures.clone());
        }
        other => step.end(other.as_ref().err().cloned(), None),
    }
    checked
}

/// [`check`] for an operation, which a trace has as a step already.
pub async fn check_within_a_step(
    session: &Session,
    path: &Path,
    options: &Options,
) -> Result<Checked> {
    let form = Form::of(path)?;
    form.check(options)?;
    let stored = baseline_for(path, session.backend());
    let baseline = load(&stored, form)?;
    let (shot, lines) = until_matched(session, baseline.as_ref(), form, options).await?;
    let failure_files = FailureFiles::beside(path, session.backend());
    failure_files.remove_outdated(session);
    let verdict = match &baseline {
        Some(_) if lines.is_empty() => Verdict::Matched,
        _ if options.update => {
            let screen = session.screen();
            if let Some(mask) = options.masks.iter().find_map(|it| it.unmatched_locator(&screen)) {
                let message = format!("the mask finds nothing at {mask}; nothing was recorded");
                let error = Error::new(ErrorKind::Unmet, message, "correct it, or leave it out");
                return Err(error.with_screen(screen.text()));
            }
            write(&stored, &shot.encode())?;
            if baseline.is_some() { Verdict::Updated } else { Verdict::Created }
        }
        _ => {
            let mismatch =
                Mismatch { lines, pictures: shot.pictures(baseline.as_ref(), options.tolerance) };
            let written = failure_files.write(session, &shot, &mismatch);
            let lines = [&mismatch.lines[..], &written].concat();
            let error = failure(&stored, baseline.is_some(), &lines, &session.screen());
            Verdict::Failed(error, Box::new(mismatch))
        }
    };
    Ok(Checked { baseline: stored, verdict, missing: shot.missing, screen: shot.screen })
}

fn failure(path: &Path, exists: bool, lines: &[String], screen: &Screen) -> Error {
    let cause = if exists { "the screen differs from" } else { "there is no baseline" };
    let message = format!("{cause} {}\n  {}", path.display(), lines.join("\n  "));
    Error::new(
        ErrorKind::Unmet,
        message,
        hint!["if the screen is right, accept it with ", Step::option("update")],
    )
    .with_screen(screen.text())
}

/// The file with which a session on `backend` is compared, when `path` is named.
pub fn baseline_for(path: &Path, backend: &str) -> PathBuf {
    let is_xterm = Form::of(path) == Ok(Form::Pixels) && backend == Backend::Xvfb.name();
    if is_xterm { variant_for_xterm(path) } else { path.to_owned() }
}

/// Where xterm's pixels are kept for the baseline `path`: `menu.xvfb.png` for `menu.png`.
pub fn variant_for_xterm(path: &Path) -> PathBuf {
    marked(path, Backend::Xvfb.name())
}

/// `path` with `mark` before its extension, once.
fn marked(path: &Path, mark: &str) -> PathBuf {
    if path.with_extension("").extension().is_some_and(|last| last == mark) {
        return path.to_owned();
    }
    path.with_extension(format!("{mark}.{}", path.extension().unwrap_or_default().display()))
}

/// Whether `path` is a text baseline, or a PNG that no failed comparison left behind.
pub fn is_baseline(path: &Path) -> bool {
    let mark = path.with_extension("");
    !mark.extension().is_some_and(|mark| mark == "actual" || mark == "diff")
        && match Form::of(path) {
            Ok(Form::Text) => files::read_text(path).is_ok_and(|it| text::read(&it).is_ok()),
            other => other.is_ok(),
        }
}

fn load(path: &Path, form: Form) -> Result<Option<Baseline>> {
    match path.metadata() {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::file("read", path, cause)),
        // Opening a pipe could block for ever.
        Ok(file) if !file.is_file() => Err(Error::file("read", path, "it is not a regular file")),
        Ok(file) if file.len() > MAX_BASELINE => {
            Err(corrupt(path, &format!("it is larger than {} MiB", MAX_BASELINE >> 20)))
        }
        Ok(_) => {
            let bytes = std::fs::read(path).map_err(|cause| Error::file("read", path, cause))?;
            Baseline::decode(&bytes, form).map(Some).map_err(|fault| corrupt(path, &fault))
        }
    }
}

pub fn corrupt(path: &Path, fault: &str) -> Error {
    Error::new(
        ErrorKind::File,
        format!("the baseline {} is corrupt: {fault}", path.display()),
        "restore it from version control, or delete it and record it again",
    )
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    if let Some(folder) = path.parent() {
        files::create_folders(folder).map_err(|cause| Error::file("create", folder, cause))?;
    }
    files::write_atomically(path, content)
}

/// The files that a failed comparison with `baseline` leaves beside it.
pub fn failure_files(baseline: &Path, backend: Backend) -> Vec<PathBuf> {
    let FailureFiles { actual, diff } = FailureFiles::beside(baseline, backend.name());
    [actual].into_iter().chain(diff).collect()
}

/// The files that a failure leaves. Each backend has its own, so a pass on one keeps another's.
pub struct FailureFiles {
    actual: PathBuf,
    diff: Option<PathBuf>,
}

impl FailureFiles {
    pub fn beside(baseline: &Path, backend: &str) -> Self {
        let is_default = backend == Backend::Pty.name();
        let named = if is_default { baseline.to_owned() } else { marked(baseline, backend) };
        let with = |mark: &str| {
            let extension = named.extension().unwrap_or_default();
            named.with_extension(format!("{mark}.{}", extension.display()))
        };
        let is_picture = Form::of(baseline) == Ok(Form::Pixels);
        Self { actual: with("actual"), diff: is_picture.then(|| with("diff")) }
    }

    /// Spares those that another test of this run has left, whose report names them.
    pub fn remove_outdated(&self, session: &Session) {
        let written = self.actual.metadata().and_then(|file| file.modified());
        // A daemon's sessions are no one run.
        let is_of_this_run =
            caller::current().is_none() && written.is_ok_and(|at| at >= *FIRST_SESSION_START);
        if session.kept.failure_files.lock().remove(&self.actual) || !is_of_this_run {
            self.diff.iter().chain([&self.actual]).for_each(|path| _ = std::fs::remove_file(path));
        }
    }

    /// A line for each file. A read-only checkout must not hide how the screen differs.
    /// These files get uploaded from CI, so they hold no secret of the `session`.
    pub fn write(&self, session: &Session, shot: &Shot, mismatch: &Mismatch) -> Vec<String> {
        session.kept.failure_files.lock().insert(self.actual.clone());
        let mut shot = shot.clone();
        if shot.hide_secrets(session) && self.diff.is_some() {
            return vec!["no picture is kept, because the screen shows a secret".to_owned()];
        }
        let save = |label: &str, path: &Path, content: &[u8]| match write(path, content) {
            Ok(()) => format!("{label}: {}", path.display()),
            Err(error) => error.message,
        };
        let diff = mismatch.pictures.as_ref().and_then(|pictures| pictures.diff.as_ref());
        let diff = self.diff.as_ref().zip(diff).map(|(path, diff)| save("diff", path, diff));
        [save("actual", &self.actual, &shot.encode())].into_iter().chain(diff).collect()
    }
}
