//! Words to an invocation: the one parser behind the command line, scripts and the REPL.

use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind as ClapError};
use clap::{Arg, ArgAction, ArgMatches, Command};
use ttydrive::operation::{CallSite, Entry, Request};
use ttydrive::{Error, Result, operations};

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
    /// The session that was named.
    pub session: Option<String>,
    /// The result is wanted as JSON.
    pub json: bool,
}

/// What a line of words asks for.
pub enum Invocation {
    /// This help text.
    Help(String),
    /// An operation, prepared.
    Operation(Box<dyn Request>),
    /// One of the [other verbs](Grammar::other_verbs), by name, and its arguments.
    Other(String, ArgMatches),
}

/// A first word of the command line.
#[derive(Clone, Copy)]
pub struct Verb {
    /// The word.
    pub name: &'static str,
    /// Gives a command its arguments and their help.
    pub arguments: fn(Command) -> Command,
    /// One command line or more that use it.
    pub example: &'static str,
}

impl Verb {
    fn of(entry: &Entry) -> Self {
        Self { name: entry.name, arguments: entry.arguments, example: entry.example }
    }

    fn command(&self) -> Command {
        let example: String = self.example.lines().map(|line| format!("\n  {line}")).collect();
        (self.arguments)(Command::new(self.name)).after_help(format!("Example:{example}"))
    }
}

/// The verbs that a line may start with: every operation, and some others.
#[derive(Clone, Copy)]
pub struct Grammar {
    /// Those that are no operations, which a script cannot use.
    pub other_verbs: fn() -> Vec<Verb>,
}

impl Grammar {
    /// Every verb, in the order of the help.
    pub fn verbs(self) -> impl Iterator<Item = Verb> {
        operations::ALL.iter().map(Verb::of).chain((self.other_verbs)())
    }

    /// The command line as people see it in help, completions and the manual page: without the
    /// hidden verbs, which clap would still suggest and complete.
    pub fn command_line(self) -> Command {
        root().subcommands(self.verbs().map(|verb| verb.command()).filter(|it| !it.is_hide_set()))
    }

    /// Parses `words`, which were written at `site`.
    pub fn parse(self, words: &[OsString], site: &CallSite) -> Result<(Globals, Invocation)> {
        self.parse_among(&[], words, site)
    }

    /// Like [`parse`](Self::parse), with `more` operations.
    pub(crate) fn parse_among(
        self,
        more: &[Entry],
        words: &[OsString],
        site: &CallSite,
    ) -> Result<(Globals, Invocation)> {
        let mut verbs = self.verbs().chain(more.iter().map(Verb::of));
        let verb = verb_in(words).and_then(|name| verbs.find(|verb| verb.name == name));
        let all = || self.command_line().subcommands(more.iter().map(|it| Verb::of(it).command()));
        // Building the arguments of one verb takes a fraction of the time that building all would.
        let command = verb.map_or_else(all, |it| root().subcommand(it.command()));
        let mut matches = match command.try_get_matches_from(words) {
            Ok(matches) => matches,
            Err(shown)
                if matches!(shown.kind(), ClapError::DisplayHelp | ClapError::DisplayVersion) =>
            {
                return Ok((Globals::default(), Invocation::Help(shown.to_string())));
            }
            Err(error) => return Err(usage(&error, verb, words)),
        };
        let (name, arguments) = (matches.remove_subcommand())
            .ok_or_else(|| Error::usage("no verb was given", "see `ttydrive --help`"))?;
        let globals = Globals {
            session: arguments.get_one("session").cloned(),
            json: arguments.get_flag("json"),
        };
        globals.session.as_deref().map(ttydrive::check_name).transpose()?;
        let invocation = match operations::named(&name).or(more.iter().find(|it| it.name == name)) {
            Some(entry) => Invocation::Operation((entry.from_matches)(&arguments, site)?),
            None => Invocation::Other(name, arguments),
        };
        Ok((globals, invocation))
    }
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

/// Whether the option that `error` does not know would be taken as text to send, after `--`.
fn would_be_text(error: &clap::Error, verb: Verb, words: &[OsString]) -> bool {
    let unknown = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    let Some(at) = words.iter().position(|it| it.to_string_lossy().starts_with(&unknown)) else {
        return false;
    };
    let command = verb.command();
    let takes_text =
        command.get_positionals().any(|it| ["text", "command"].contains(&it.get_id().as_str()));
    let mended = [&words[..at], &["--".into()], &words[at..]].concat();
    takes_text && root().subcommand(command).try_get_matches_from(mended).is_ok()
}

/// Our own error for one of clap's.
fn usage(error: &clap::Error, verb: Option<Verb>, words: &[OsString]) -> Error {
    if let Some(ours) = std::error::Error::source(error).and_then(|it| it.downcast_ref::<Error>()) {
        return ours.clone();
    }
    let text = error.to_string();
    if error.kind() == ClapError::DisplayHelpOnMissingArgumentOrSubcommand {
        return Error::usage(format!("no verb was given\n\n{}", text.trim_end()), "");
    }
    let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
    let tips = text.lines().filter_map(|line| line.trim().strip_prefix("tip: "));
    let tips = tips.filter_map(|tip| match tip.starts_with("to pass ") {
        true => would_be_text(error, verb?, words)
            .then_some("if it is part of the text, put -- before it"),
        false => Some(tip),
    });
    let help = match verb {
        Some(verb) if verb.example.starts_with(verb.name) => {
            format!("write it like `{}`", verb.example)
        }
        Some(verb) => format!("see `ttydrive {} --help`", verb.name),
        None => "see `ttydrive --help`".to_owned(),
    };
    let hint = tips.chain([help.as_str()]).collect::<Vec<_>>().join("; ");
    Error::usage(cause.split_whitespace().collect::<Vec<_>>().join(" "), hint)
}
