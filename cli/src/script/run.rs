use std::sync::Arc;

use serde_json::Value;
use ttydrive::{Error, ErrorKind, Outcome, State};

use super::{Line, Script, Secrets};
use crate::host::Host;
use crate::report::Printed;

/// A line that has given a result, whether or not the script can go on from it.
pub struct Step<'a> {
    pub line: &'a Line,
    pub result: Value,
    pub printed: Printed,
}

/// Why a script stopped.
pub struct Failure<'a> {
    pub line: &'a Line,
    /// It names the file and the line.
    pub error: Error,
}

/// How a line ended.
enum Ending {
    Passed,
    /// By an unmet wait or assertion, which `!` expects.
    Failed(Error),
    /// By the command's own code, which `!` or a later `expect code` expects.
    Exited(Error),
    /// The command asks a question, which is fine either way if the script goes on to answer it.
    Asks(Error),
    /// In a way that tells nothing about the program.
    Broke(Error),
}

impl Script {
    /// Runs the lines in turn, and tells `observe` of each that gives a result. The passwords that
    /// they type are added to `secrets`, and hidden in results and in the failure.
    pub async fn run(
        &self,
        host: &Arc<Host>,
        secrets: &mut Secrets,
        mut observe: impl FnMut(Step<'_>),
    ) -> Result<(), Failure<'_>> {
        for (index, line) in self.lines.iter().enumerate() {
            let error = match (line.run(host, secrets, &mut observe).await, line.must_fail) {
                (Ending::Passed, false) | (Ending::Failed(_) | Ending::Exited(_), true) => continue,
                (Ending::Exited(_), _) if line.has_code_checked(&self.lines[index + 1..]) => {
                    continue;
                }
                (Ending::Asks(_), _) if line.has_question_handled(&self.lines[index + 1..]) => {
                    continue;
                }
                (Ending::Passed, true) => unmet(
                    "it succeeded, and `!` says that it must fail",
                    "remove the `!`, or mend the program",
                ),
                (
                    Ending::Failed(error)
                    | Ending::Exited(error)
                    | Ending::Asks(error)
                    | Ending::Broke(error),
                    _,
                ) => error,
            };
            let session = host.driver.session(line.session_name());
            let mut screen = error.screen.or_else(|| Some(session.ok()?.screen().text()));
            let mut cause = format!("{}\n{}", line.shown, error.message);
            screen.iter_mut().chain([&mut cause]).for_each(|text| secrets.hide(text));
            let message = format!("{}:{}: {cause}", self.path.display(), line.number);
            return Err(Failure { line, error: Error { message, screen, ..error } });
        }
        Ok(())
    }
}

impl Line {
    /// Whether the `expect` lines right after this one include one for its exit code.
    fn has_code_checked(&self, later: &[Self]) -> bool {
        later.iter().take_while(|line| line.request.verb() == "expect").any(|line| {
            line.session_name() == self.session_name()
                && line.request.params().is_ok_and(|params| params["what"] == "code")
        })
    }

    /// Whether a later line answers the question that this one led to, or at least looks at it.
    fn has_question_handled(&self, later: &[Self]) -> bool {
        let verbs = later.iter().filter(|line| line.session_name() == self.session_name());
        let mut verbs = verbs
            .map(|line| line.request.verb())
            .take_while(|verb| !["close", "open"].contains(verb));
        let answers = ["reply", "type", "paste", "press", "mouse", "interrupt", "signal"];
        verbs.any(|verb| !self.must_fail || answers.contains(&verb))
    }

    async fn run(
        &self,
        host: &Arc<Host>,
        secrets: &mut Secrets,
        observe: &mut impl FnMut(Step<'_>),
    ) -> Ending {
        let verb = self.request.verb();
        secrets.learn_named(self);
        let finished = async {
            let mut result = host.run(verb, self.request.params()?, self.session.clone()).await?;
            secrets.learn(self, &result);
            secrets.hide_in_result(&mut result);
            Ok::<_, Error>((self.request.print(result.clone(), false)?, result))
        };
        let is_command = matches!(verb, "exec" | "reply");
        let (printed, result) = match finished.await {
            Ok(finished) => finished,
            Err(error)
                if matches!(error.kind, ErrorKind::Timeout | ErrorKind::Unmet) && !is_command =>
            {
                return Ending::Failed(error);
            }
            Err(error) => return Ending::Broke(error),
        };
        let outcome = serde::Deserialize::deserialize(&result).ok().filter(|_| is_command);
        let ending = match outcome {
            _ if printed.code == 0 => Ending::Passed,
            Some(Outcome { exit_code: Some(code), .. }) => Ending::Exited(unmet(
                &format!("the command exited with code {code}"),
                "if that is expected, start the line with `!`, or follow it with `expect code`",
            )),
            Some(Outcome { state: State::NeedsInput, .. }) => Ending::Asks(unmet(
                "the command is asking for input",
                "answer it with `reply` or `press`",
            )),
            Some(Outcome { state: State::Running, .. }) => Ending::Broke(Error::new(
                ErrorKind::Timeout,
                "the command was still running when its time was up",
                "allow more with --timeout, or start it with `type --enter`",
            )),
            Some(_) => Ending::Broke(unmet(
                "the command's exit code is unknown",
                "run `integrate` in this shell first",
            )),
            None => Ending::Failed(unmet(
                printed.stderr.trim_start_matches("ttydrive: ").trim_end(),
                "",
            )),
        };
        // What a failure has to say is said once, in the error.
        let stderr =
            if matches!(ending, Ending::Passed) { printed.stderr.clone() } else { String::new() };
        observe(Step { line: self, result, printed: Printed { stderr, ..printed } });
        ending
    }
}

fn unmet(message: &str, hint: &str) -> Error {
    Error::new(ErrorKind::Unmet, message, hint)
}
