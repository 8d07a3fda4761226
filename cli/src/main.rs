//! The `ttydrive` command.
//!
//! Each operation is one file in `verbs`: a request, its handler and how its result is printed.
//! The command line, scripts and the daemon only carry requests there. `commands` holds what runs
//! in the caller's own process.

mod args;
mod caller;
mod commands;
mod daemon;
mod folders;
mod host;
mod mcp;
mod memory;
mod operation;
mod outcome;
mod paint;
mod people;
#[cfg(feature = "zmq")]
mod publishing;
mod recording;
mod report;
mod script;
mod signals;
mod testing;
mod values;
mod verbs;

use std::process::ExitCode;

use args::{Globals, Invocation};
use caller::Caller;
use operation::Request;
use report::Printed;
use ttydrive::Result;

fn main() -> ExitCode {
    signals::take_charge();
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let finished =
        args::parse(&words, &Caller::of_process(&words)).and_then(|(mut globals, invocation)| {
            globals.session = globals
                .session
                .or(std::env::var("TTYDRIVE_SESSION").ok().filter(|it| !it.is_empty()));
            match invocation {
                Invocation::Help(text) => Ok(Printed::text(text).emit()),
                Invocation::Operation(request) => through_daemon(request, &globals),
                Invocation::Local(command) => command(&globals),
            }
        });
    ExitCode::from(finished.unwrap_or_else(|error| {
        report::failure(&error, args::verb_in(&words).unwrap_or_default(), args::wants_json(&words))
            .emit()
    }))
}

fn through_daemon(mut request: Box<dyn Request>, globals: &Globals) -> Result<u8> {
    let mut client = daemon::Client::connect()?;
    loop {
        let result = client.call(request.verb(), request.params()?, globals.session.as_deref())?;
        let next = request.follow_up(&result);
        let code = request.print(result, globals.json)?.emit();
        match next {
            Some(next) if code == 0 => request = next,
            _ => return Ok(code),
        }
    }
}
