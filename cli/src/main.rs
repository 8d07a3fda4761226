//! The `ttydrive` command: it parses words, has the daemon carry out the request, and prints.
//!
//! The operations are in the `ttydrive` crate. `commands` and `people` hold the other verbs, which run
//! in the caller's own process.

mod commands;
mod local;
mod people;
mod print;

use std::process::ExitCode;

use ttydrive::Result;
use ttydrive::operation::{CallSite, Printout, Request};
use ttydrive_script::{Globals, Grammar, Invocation, verb_in, wants_json};
use ttydrive_server::daemon::Client;

use crate::local::{Context, Local};
use crate::print::Emit;

/// The verbs that are no operations, in the order of the help.
const LOCAL: &[Local] = &[
    Local::of::<commands::Run>(),
    Local::of::<commands::Test>(),
    Local::of::<people::Attach>(),
    Local::of::<people::Companion>(),
    Local::of::<people::Repl>(),
    Local::of::<commands::Mcp>(),
    Local::of::<commands::Serve>(),
    Local::of::<commands::Schema>(),
    Local::of::<commands::Guide>(),
    Local::of::<commands::Subscribe>(),
    Local::of::<commands::Daemon>(),
    Local::of::<commands::Doctor>(),
    Local::of::<commands::Completions>(),
    Local::of::<commands::Manual>(),
];

const GRAMMAR: Grammar = Grammar { other_verbs: || LOCAL.iter().map(|it| it.verb).collect() };

fn main() -> ExitCode {
    ttydrive_server::take_charge_of_signals();
    let words: Vec<_> = std::env::args_os().skip(1).collect();
    let finished = GRAMMAR.parse(&words, &CallSite::of_process(&words)).and_then(obey);
    ExitCode::from(finished.unwrap_or_else(|error| {
        print::failure(&error, verb_in(&words).unwrap_or_default(), wants_json(&words)).emit()
    }))
}

fn obey((Globals { session, json }, invocation): (Globals, Invocation)) -> Result<u8> {
    let session = session.or(std::env::var("TTYDRIVE_SESSION").ok().filter(|it| !it.is_empty()));
    match invocation {
        Invocation::Help(text) => Ok(Printout::text(text).emit()),
        Invocation::Operation(request) => through_daemon(request, session.as_deref(), json),
        Invocation::Other(name, arguments) => {
            let local = LOCAL.iter().find(|it| it.verb.name == name).expect("the grammar has it");
            (local.run)(&arguments, &Context { session, json, grammar: GRAMMAR })
        }
    }
}

fn through_daemon(mut request: Box<dyn Request>, session: Option<&str>, json: bool) -> Result<u8> {
    loop {
        let response = request.read(Client::new(session).send_blocking(&*request)?)?;
        match (print::response(&*response, json).emit(), response.follow_up()) {
            (0, Some(next)) => request = next,
            (code, _) => return Ok(code),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::OsString;

    use ttydrive::operation::Input;

    use super::*;

    /// The words of each of `example`'s lines that use `verb`, after all have been checked.
    fn examples(verb: &str, example: &str) -> Vec<Vec<OsString>> {
        let split = |line| shlex::split(line).unwrap().into_iter().map(OsString::from).collect();
        let lines = example.lines().filter_map(|line| line.rsplit_once("ttydrive "));
        let all: Vec<Vec<_>> = lines.map(|line| split(line.1)).collect();
        for words in &all {
            let verb = GRAMMAR.verbs().find(|it| Some(it.name) == verb_in(words)).unwrap();
            let whole = GRAMMAR.command_line();
            let is_hidden = whole.find_subcommand(verb.name).is_none();
            let hidden = is_hidden.then(|| (verb.arguments)(clap::Command::new(verb.name)));
            let parsed = whole.subcommands(hidden).try_get_matches_from(words);
            parsed.unwrap_or_else(|error| panic!("{words:?}: {error}"));
        }
        all.into_iter().filter(|words| verb_in(words) == Some(verb)).collect()
    }

    #[test]
    fn every_example_parses() {
        GRAMMAR.command_line().debug_assert();
        for verb in GRAMMAR.verbs() {
            assert!(!examples(verb.name, verb.example).is_empty(), "{} has no example", verb.name);
        }
    }

    /// Without it, a password that the operation types would not be hidden in reports.
    #[test]
    fn an_operation_that_can_enter_a_password_says_what_it_enters() {
        for entry in ttydrive::operations::ALL.iter().filter(|it| it.effects.can_enter_password()) {
            let words = examples(entry.name, entry.example).remove(0);
            let Ok((_, Invocation::Operation(mut request))) =
                GRAMMAR.parse(&words, &CallSite::default())
            else {
                panic!("{words:?} is no operation");
            };
            assert_ne!(request.entered(), "", "{}", entry.name);
            let has_text = entry.effects.input == Input::Text && !entry.is_internal;
            assert_eq!(request.text_mut().is_some(), has_text, "{}", entry.name);
        }
    }
}
