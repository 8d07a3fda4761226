//! Reading a script, and running its lines in turn.

use std::path::{Path, PathBuf};

use ttydrive::operation::{Call, CallSite, Printout, Response, SessionUse};
use ttydrive::operations::{Expect, Subject};
use ttydrive::trace::Cue;
use ttydrive::{Driver, Error, Result, Secrets, Step};
use ttydrive_core::os::files;

use crate::ending::{Ending, unmet};
use crate::grammar::Grammar;
use crate::line::Line;

/// A script whose lines have all been checked.
pub struct Script {
    /// As the user named it.
    pub path: PathBuf,
    /// Those that have a command.
    pub lines: Vec<Line>,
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
        let site =
            CallSite { folder: path.parent().map(Path::to_owned), has_own_sessions: true, ..site };
        let text = files::read_text(path)?.replace("\r\n", "\n");
        let lines = (1..).zip(text.split(['\n', '\r'])).filter_map(|(number, text)| {
            let located = |error: Error| Error {
                message: format!("{}:{number}: {}", path.display(), error.message),
                ..error
            };
            Line::parse(number, text, grammar, &site).map_err(located).transpose()
        });
        Ok(Self { path: path.to_owned(), lines: lines.collect::<Result<_>>()? })
    }

    /// Runs the lines in turn, and tells `observe` of each that gives a result. The passwords that
    /// they type are added to `secrets`, and hidden in results and in the failure.
    pub async fn run(
        &self,
        driver: &Driver,
        secrets: &mut Secrets,
        mut observe: impl FnMut(StepResult<'_>),
    ) -> Result<(), Failure<'_>> {
        for (index, line) in self.lines.iter().enumerate() {
            let error = match (run_line(line, driver, secrets, &mut observe).await, line.must_fail)
            {
                (Ending::Passed, false) | (Ending::Unmet(_) | Ending::Exited(_), true) => continue,
                (Ending::Exited(_), _) if has_code_checked(line, &self.lines[index + 1..]) => {
                    continue;
                }
                (Ending::Asks(_), _) if has_question_handled(line, &self.lines[index + 1..]) => {
                    continue;
                }
                (Ending::Passed, true) => unmet(
                    "it succeeded, and `!` says that it must fail",
                    "remove the `!`, or mend the program",
                ),
                (
                    Ending::Unmet(error)
                    | Ending::Exited(error)
                    | Ending::Asks(error)
                    | Ending::Unknown(error)
                    | Ending::Broke(error),
                    _,
                ) => error,
            };
            let session = driver.session(line.session_name());
            let mut screen = error.screen.or_else(|| Some(session.ok()?.screen().text()));
            let mut cause = format!("{}\n{}", line.shown, error.message);
            screen.iter_mut().chain([&mut cause]).for_each(|text| secrets.hide(text));
            let message = format!("{}:{}: {cause}", self.path.display(), line.number);
            // The script's sessions end with it, so nothing is left to read or to close.
            let is_too_late = error.hint.parts().iter().any(|it| it.step == Some(Step::Close));
            let hint =
                if is_too_late { "the screen shows how it ended".into() } else { error.hint };
            return Err(Failure { line, error: Error { message, screen, hint, kind: error.kind } });
        }
        Ok(())
    }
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
    (later.iter().filter(|it| it.session_name() == line.session_name()))
        .map(|it| it.request.effects())
        .take_while(|effects| !matches!(effects.session, SessionUse::Opens | SessionUse::Closes))
        .any(|effects| !line.must_fail || effects.can_answer())
}

async fn run_line(
    line: &Line,
    driver: &Driver,
    secrets: &mut Secrets,
    observe: &mut impl FnMut(StepResult<'_>),
) -> Ending {
    let (request, session) = (&*line.request, line.session_name());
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
