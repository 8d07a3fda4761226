//! Reading a script, and running its lines in turn.

use std::path::{Path, PathBuf};

use ttydrive::operation::{Call, CallSite, Printout, Request, Response};
use ttydrive::operations::{Expect, Open, Snapshot, Subject};
use ttydrive::snapshot::baseline_for;
use ttydrive::trace::Cue;
use ttydrive::{Driver, Error, ErrorKind, Result, Secrets, Step};

use crate::deaths::{Deaths, in_same_life};
use crate::directives::Scratch;
use crate::ending::{Ending, unmet};
use crate::grammar::Grammar;
use crate::line::Line;
use crate::scratch::ScratchFolder;
use crate::source::Reader;

/// A script whose lines have all been checked.
pub struct Script {
    /// As the user named it.
    pub path: PathBuf,
    /// Those that have a command.
    pub lines: Vec<Line>,
    /// The real paths of the files that it includes.
    pub(crate) included: Vec<PathBuf>,
    is_test: bool,
}

/// A line that has given a result, whether or not the script can go on from it.
pub struct StepResult<'a> {
    /// The line.
    pub line: &'a Line,
    /// Its result, with no password in it.
    pub response: Box<dyn Response>,
    /// That result for a person.
    pub printout: Printout,
}

/// Why a script stopped.
pub struct Failure<'a> {
    /// Where.
    pub line: &'a Line,
    /// It names the file and the line.
    pub error: Error,
}

impl Script {
    /// Reads the script at `path` and checks every line. Paths in it start from its folder.
    pub fn load(path: &Path, grammar: Grammar, site: CallSite) -> Result<Self> {
        let is_test = site.hermetic;
        let Reader { lines, included, .. } = Reader::read(path, grammar, site)?;
        Ok(Self { path: path.to_owned(), lines, included, is_test })
    }

    /// Runs the lines in turn, and tells `observe` of each that gives a result. The passwords that
    /// they type are added to `secrets`, and hidden in results and in the failure.
    ///
    /// The sessions stay open. Drop the folders that are added to `scratch` once they are closed.
    pub async fn run(
        &self,
        driver: &Driver,
        secrets: &mut Secrets,
        scratch: &mut Vec<ScratchFolder>,
        mut observe: impl FnMut(StepResult<'_>),
    ) -> Result<(), Failure<'_>> {
        let mut deaths = Deaths::new(driver, self.is_test);
        for (index, line) in self.lines.iter().enumerate() {
            let later = &self.lines[index + 1..];
            let ending = run_line(line, driver, secrets, scratch, &mut observe).await;
            let error = fault(ending, line, later, driver);
            deaths.note(line, later);
            match &error {
                Some(error) if error.kind == ErrorKind::Timeout => {}
                Some(_) => deaths.await_calm_before(None).await,
                None => deaths.await_calm_before(later.first()).await,
            }
            let error = match (deaths.find(line, later), error) {
                (None, None) => continue,
                (Some(death), Some(error)) if !death.message.ends_with(&error.message) => {
                    let message = format!("{}\n{}", death.message, error.message);
                    Error { message, kind: error.kind, ..death }
                }
                (Some(error), _) | (_, Some(error)) => error,
            };
            let session = driver.session(line.session_name());
            let mut screen = error.screen.or_else(|| Some(session.ok()?.screen().text()));
            let mut cause = format!("{}\n{}", line.shown, error.message);
            screen.iter_mut().chain([&mut cause]).for_each(|text| secrets.hide(text));
            let message = format!("{}: {cause}", line.place);
            // The script's sessions end with it, so nothing is left to read or to close.
            let is_too_late = error.hint.parts().iter().any(|it| it.step == Some(Step::Close));
            let hint =
                if is_too_late { "the screen shows how it ended".into() } else { error.hint };
            return Err(Failure { line, error: Error { message, screen, hint, kind: error.kind } });
        }
        Ok(())
    }
}

/// Why a script cannot go on to the `later` lines from a `line` with that `ending`.
fn fault(ending: Ending, line: &Line, later: &[Line], driver: &Driver) -> Option<Error> {
    match (ending, line.must_fail) {
        (Ending::Unmet(_), true) if lacks_baseline(line, driver) => Some(unmet(
            "there is no such baseline, so `!` would hold for any screen",
            "name one that another line records",
        )),
        (Ending::Passed, false) | (Ending::Unmet(_) | Ending::Exited(_), true) => None,
        (Ending::Exited(_), _) if has_code_checked(line, later) => None,
        (Ending::Asks(_), _) if has_question_handled(line, later) => None,
        (Ending::Passed, true) => Some(unmet(
            "it succeeded, and `!` says that it must fail",
            "remove the `!`, or mend the program",
        )),
        (
            Ending::Unmet(error)
            | Ending::Exited(error)
            | Ending::Asks(error)
            | Ending::Unknown(error)
            | Ending::Broke(error),
            _,
        ) => Some(error),
    }
}

/// Whether `line` is a snapshot whose baseline does not exist for its session's backend.
fn lacks_baseline(line: &Line, driver: &Driver) -> bool {
    let (snapshot, session) = (line.request.get::<Snapshot>(), driver.session(line.session_name()));
    snapshot
        .zip(session.ok())
        .is_some_and(|(it, session)| !baseline_for(&it.file, session.backend()).exists())
}

/// Whether the `expect` lines right after `line` include one for its exit code.
fn has_code_checked(line: &Line, later: &[Line]) -> bool {
    let mut expects = later.iter().map_while(|it| Some((it, it.request.get::<Expect>()?)));
    expects.any(|(it, expect)| {
        it.session_name() == line.session_name() && expect.what == Subject::Code
    })
}

/// Whether a later line answers the question that `line` led to, or at least looks at it.
fn has_question_handled(line: &Line, later: &[Line]) -> bool {
    in_same_life(line.session_name(), later)
        .any(|it| !line.must_fail || it.request.effects().can_answer())
}

async fn run_line(
    line: &Line,
    driver: &Driver,
    secrets: &mut Secrets,
    scratch: &mut Vec<ScratchFolder>,
    observe: &mut impl FnMut(StepResult<'_>),
) -> Ending {
    if let Some(Scratch { paths }) = line.request.get() {
        match ScratchFolder::with(paths) {
            Ok(folder) => scratch.push(folder),
            Err(error) => return Ending::Broke(error),
        }
    }
    let moved = scratch.last().zip(line.request.get::<Open>());
    let moved = moved.map(|(scratch, open)| scratch.move_in(open.clone(), &line.place.folder()));
    let request = moved.as_ref().map_or(&*line.request, |open| open as &dyn Request);
    let session = line.session_name();
    line.named_secrets.iter().for_each(|secret| secrets.learn_named(secret, session));
    driver.cue(Cue { line: line.number, text: line.shown.clone(), must_fail: line.must_fail });
    let mut response = match request.perform(Call::OnDriver(driver, line.session.as_deref())).await
    {
        Ok(response) => response,
        Err(error) => return Ending::of_error(request.effects(), error),
    };
    secrets.learn(request, &*response, session);
    secrets.hide_in(&mut *response);
    let mut printout = response.print();
    let ending = Ending::of_response(request.effects(), &*response, &printout);
    if !matches!(ending, Ending::Passed) {
        // What a failure has to say is said once, in the error.
        printout = Printout::text(printout.stdout);
    }
    observe(StepResult { line, response, printout });
    ending
}
