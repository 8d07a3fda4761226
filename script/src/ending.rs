//! Whether a request passed, as scripts and the REPL judge it.

use ttydrive::operation::{Effects, Printout, Response, ended_first};
use ttydrive::{Error, ErrorKind, Hint, Outcome, State, Step, hint};

/// How a request ended.
pub enum Ending {
    /// It did what it was asked.
    Passed,
    /// By an unmet wait or assertion, which `!` expects.
    Unmet(Error),
    /// By the command's own code, which `!` or a later `expect code` expects.
    Exited(Error),
    /// The command asks a question, which is fine if the script goes on to answer it.
    Asks(Error),
    /// The command was typed, and nothing tells how it went.
    Unknown(Error),
    /// It was refused or could not be carried out, which tells nothing about the program.
    Broke(Error),
}

impl Ending {
    /// Of a request with these `effects` that failed with `error`.
    pub fn of_error(effects: Effects, error: Error) -> Self {
        let is_unmet = error.is_miss() && !effects.passes_on_exit_code;
        if is_unmet { Self::Unmet(error) } else { Self::Broke(error) }
    }

    /// Of a request with these `effects` that gave `response`, which prints as `printout`.
    pub fn of_response(
        effects: Effects,
        response: &(dyn Response + 'static),
        printout: &Printout,
    ) -> Self {
        match response.get::<Outcome>().filter(|_| effects.passes_on_exit_code) {
            _ if printout.code == 0 => Self::Passed,
            Some(
                outcome @ Outcome {
                    found: Some(false), state: State::Ready | State::Exited, ..
                },
            ) => Self::Unmet(unmet(
                ended_first(outcome),
                "if that is expected, start the line with `!`",
            )),
            Some(Outcome { exit_code: Some(code), .. }) => Self::Exited(unmet(
                format!("the command exited with code {code}"),
                "if that is expected, start the line with `!`, or follow it with `expect code`",
            )),
            Some(Outcome { state: State::NeedsInput, .. }) => Self::Asks(unmet(
                "the command is asking for input",
                hint!["answer it with ", Reply, " or ", Press],
            )),
            Some(Outcome { state: State::Running, .. }) => Self::Unknown(Error::new(
                ErrorKind::Timeout,
                "the command was still running when its time was up",
                hint![
                    "allow more with ",
                    Step::option("timeout"),
                    ", or start it with ",
                    Step::command("type --enter")
                ],
            )),
            Some(_) => Self::Unknown(unmet(
                "the command's exit code is unknown",
                hint!["run ", Integrate, " in this shell first"],
            )),
            None => {
                let remarks = printout.remarks.iter().map(|remark| &**remark);
                let lines = Vec::from_iter(printout.stderr.lines().chain(remarks));
                Self::Unmet(unmet(lines.join("\n"), ""))
            }
        }
    }
}

pub(crate) fn unmet(message: impl Into<String>, hint: impl Into<Hint>) -> Error {
    Error::new(ErrorKind::Unmet, message, hint)
}
