//! Words to an invocation: the one parser behind the command line, scripts and the REPL.

use std::ffi::OsString;

use clap::error::ErrorKind as ClapError;
use clap::{Arg, ArgAction, ArgMatches, Command};
use ttydrive::{Error, Result};

use crate::caller::Caller;
use crate::operation::Request;
use crate::{commands, verbs};

const EXIT_CODES: &str = "\
Example:
  ttydrive open
  ttydrive exec 'ls -l'
  ttydrive screenshot ls.png
  ttydrive close

Exit codes: 0 success, 1 wait or assertion not met, 2 usage or refused, 3 no such session,
4 backend or daemon failure. `exec` and `reply` have their own: see `ttydrive exec --help`.";

/// The options that every verb takes.
#[derive(Clone, Debug, Default)]
pub struct Globals {
    pub session: Option<String>,
    pub json: bool,
}

/// What a line of words asks for.
pub enum Invocation {
    Help(String),
    Operation(Box<dyn Request>),
    Local(Box<LocalRun>),
}

/// A command that runs in this process and gives its exit code.
type LocalRun = dyn FnOnce(&Globals) -> Result<u8>;

/// A first word of the command line.
#[derive(Clone, Copy)]
pub struct Verb {
    pub name: &'static str,
    pub arguments: fn(Command) -> Command,
    pub example: &'static str,
    pub parse: fn(&ArgMatches, &Caller) -> Result<Invocation>,
}

impl Verb {
    fn command(&self) -> Command {
        let example: String = self.example.lines().map(|line| format!("\n  {line}")).collect();
        (self.arguments)(Command::new(self.name)).after_help(format!("Example:{example}"))
    }
}

pub fn all_verbs() -> impl Iterator<Item = Verb> {
    verbs::ALL.iter().map(|operation| operation.verb).chain(commands::ALL.iter().copied())
}

/// The command line as people see it in help, completions and the manual page: without the hidden
/// verbs, which clap would still suggest and complete.
pub fn command_line() -> Command {
    root().subcommands(all_verbs().map(|verb| verb.command()).filter(|it| !it.is_hide_set()))
}

fn root() -> Command {
    let session = Arg::new("session").short('s').long("session").value_name("NAME").global(true);
    let json = Arg::new("json").long("json").action(ArgAction::SetTrue).global(true);
    Command::new("ttydrive")
        .bin_name("ttydrive")
        .no_binary_name(true)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Drive real terminal programs, and capture them as text and pictures")
        .after_help(EXIT_CODES)
        .subcommand_value_name("VERB")
        .subcommand_help_heading("Verbs")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .max_term_width(100)
        .arg(session.help("The session [default: $TTYDRIVE_SESSION, or default]"))
        .arg(json.help("Print the result, or the error, as one JSON object"))
}

/// The word that stands where the verb should.
pub fn verb_in(words: &[OsString]) -> Option<&str> {
    let mut words = words.iter().map(|word| word.to_str().unwrap_or_default());
    loop {
        match words.next()? {
            "-s" | "--session" => _ = words.next(),
            option if option.starts_with('-') => {}
            verb => return Some(verb),
        }
    }
}

/// Whether `--json` is among words that may not parse.
pub fn wants_json(words: &[OsString]) -> bool {
    words.iter().take_while(|word| *word != "--").any(|word| word == "--json")
}

pub fn parse(words: &[OsString], caller: &Caller) -> Result<(Globals, Invocation)> {
    let named = |name: &str| all_verbs().find(|verb| verb.name == name);
    // Building the arguments of one verb takes a fraction of the time that building all would.
    let command = match verb_in(words).and_then(named) {
        Some(verb) => root().subcommand(verb.command()),
        None => command_line(),
    };
    let matches = match command.try_get_matches_from(words) {
        Ok(matches) => matches,
        Err(shown)
            if matches!(shown.kind(), ClapError::DisplayHelp | ClapError::DisplayVersion) =>
        {
            return Ok((Globals::default(), Invocation::Help(shown.to_string())));
        }
        Err(error) => return Err(usage(&error, verb_in(words).and_then(named))),
    };
    let (verb, arguments) = (matches.subcommand())
        .and_then(|(name, arguments)| Some((named(name)?, arguments)))
        .ok_or_else(|| Error::usage("no verb was given", "see `ttydrive --help`"))?;
    let globals = Globals {
        session: arguments.get_one("session").cloned(),
        json: arguments.get_flag("json"),
    };
    globals.session.as_deref().map(ttydrive::check_name).transpose()?;
    Ok((globals, (verb.parse)(arguments, caller)?))
}

/// Our own error for one of clap's.
pub fn usage(error: &clap::Error, verb: Option<Verb>) -> Error {
    if let Some(ours) = std::error::Error::source(error).and_then(|it| it.downcast_ref::<Error>()) {
        return ours.clone();
    }
    let text = error.to_string();
    if error.kind() == ClapError::DisplayHelpOnMissingArgumentOrSubcommand {
        return Error::usage(format!("no verb was given\n\n{}", text.trim_end()), "");
    }
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let tips = text.lines().filter_map(|line| line.trim().strip_prefix("tip: "));
    let help = format!(
        "see `ttydrive {}--help`",
        verb.map(|it| format!("{} ", it.name)).unwrap_or_default()
    );
    let hint = tips.chain([help.as_str()]).collect::<Vec<_>>().join("; ");
    Error::usage(cause.split_whitespace().collect::<Vec<_>>().join(" "), hint)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_example_parses() {
        let whole = || root().subcommands(all_verbs().map(|verb| verb.command()));
        whole().debug_assert();
        for verb in all_verbs() {
            let mut shown = 0;
            for line in verb.example.lines().filter_map(|line| line.rsplit_once("ttydrive ")) {
                let words: Vec<_> =
                    shlex::split(line.1).unwrap().into_iter().map(OsString::from).collect();
                shown += usize::from(verb_in(&words) == Some(verb.name));
                whole()
                    .try_get_matches_from(&words)
                    .unwrap_or_else(|error| panic!("{words:?}: {error}"));
            }
            assert!(shown > 0, "{} has no example", verb.name);
        }
    }
}
