//! Results and failures on standard output and standard error.

use std::io::Write;

use ttydrive::operation::exit_code::{BROKEN, NO_SESSION, OUR_FAILURE, UNMET, USAGE};
use ttydrive::operation::{Printout, Response, printable};
use ttydrive::{Error, ErrorKind, operations};

/// What a shell reports for a program that wrote to a closed pipe.
const CLOSED_PIPE: u8 = 141;

pub trait Emit {
    /// Prints it, and returns the exit code.
    fn emit(&self) -> u8;
}

impl Emit for Printout {
    fn emit(&self) -> u8 {
        let mut stdout = std::io::stdout().lock();
        let written = stdout.write_all(self.stdout.as_bytes()).and_then(|()| stdout.flush());
        let remarks = self.remarks.iter().map(|it| format!("ttydrive: {}\n", printable(it)));
        let said = self.stderr.clone() + &remarks.collect::<String>();
        let open_line = !self.stdout.is_empty() && !self.stdout.ends_with('\n') && !said.is_empty();
        let mut stderr = std::io::stderr();
        // There is nowhere left to report a failure of standard error.
        _ = stderr.write_all([if open_line { "\n" } else { "" }, &said].concat().as_bytes());
        match written {
            Ok(()) => self.code,
            Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => CLOSED_PIPE,
            Err(cause) => {
                _ = writeln!(stderr, "ttydrive: cannot write the output: {cause}");
                BROKEN
            }
        }
    }
}

/// An operation's result. As JSON it has the same exit code.
pub fn response(response: &dyn Response, json: bool) -> Printout {
    let printout = response.print();
    if json { Printout::json(&response.json()).code(printout.code) } else { printout }
}

/// A text that is the whole result.
pub fn document(text: &str, json: bool) -> Printout {
    if json { Printout::json(&serde_json::json!({ "text": text })) } else { Printout::text(text) }
}

/// How the failure of `verb` is reported.
pub fn failure(error: &Error, verb: &str, json: bool) -> Printout {
    let printout = if json {
        Printout::json(&serde_json::json!({ "error": error }))
    } else {
        Printout::default().note(error.report())
    };
    printout.code(match error.kind {
        _ if operations::named(verb).is_some_and(|it| it.effects.passes_on_exit_code) => {
            OUR_FAILURE
        }
        ErrorKind::Timeout | ErrorKind::Unmet => UNMET,
        ErrorKind::NoSession => NO_SESSION,
        ErrorKind::Backend | ErrorKind::Daemon => BROKEN,
        _ => USAGE,
    })
}
