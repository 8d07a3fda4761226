//! Tab completion, read from the command line's own definition.

use clap::{Arg, Command};
use rustyline::completion::{Completer, FilenameCompleter, Pair};
use ttydrive::operations::{Listing, Ls};
use ttydrive_server::daemon::Client;

use super::shell::OWN_VERBS;

pub struct Completion {
    pub command_line: Command,
}

impl Completion {
    /// The words that can follow `before`, or `None` where a file can.
    fn words(&self, before: &[&str], partial: &str) -> Option<Vec<String>> {
        let verb = before.iter().find_map(|word| self.command_line.find_subcommand(word));
        let values = |argument: &Arg| -> Vec<String> {
            let shown = argument.get_possible_values().into_iter().filter(|it| !it.is_hide_set());
            shown.map(|value| value.get_name().to_owned()).collect()
        };
        let verb = match (before, verb) {
            ([.., "-s" | "--session"] | ["use"], _) => return Some(session_names()),
            ([.., "--backend"], _) => {
                return Some(ttydrive::Backend::ALL.map(|it| it.name().into()).into());
            }
            (["save"], _) => return None,
            (_, Some(verb)) => verb,
            (_, None) => {
                let verbs = self.command_line.get_subcommands();
                let own = OWN_VERBS.map(|(verb, ..)| verb);
                return Some(verbs.map(Command::get_name).chain(own).map(String::from).collect());
            }
        };
        if partial.starts_with('-') {
            let options = verb.get_arguments().chain(self.command_line.get_arguments());
            return Some(options.filter_map(|it| Some(format!("--{}", it.get_long()?))).collect());
        }
        let last = before.last().copied().unwrap_or_default();
        let option = verb
            .get_arguments()
            .find(|it| it.get_long().is_some_and(|long| last == format!("--{long}")));
        let first = verb.get_positionals().next().map(values);
        let unused = first.filter(|all| !all.iter().any(|value| before.contains(&value.as_str())));
        let option = option.filter(|it| it.get_action().takes_values());
        option.map(values).or(unused).filter(|values| !values.is_empty())
    }
}

fn session_names() -> Vec<String> {
    match Client::watcher(None).perform_blocking(Ls::default()) {
        Ok(Listing::Sessions(sessions)) => sessions.into_iter().map(|it| it.name).collect(),
        _ => Vec::new(),
    }
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context<'_>,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let start = line[..cursor].rfind(' ').map_or(0, |space| space + 1);
        let (before, partial) =
            (Vec::from_iter(line[..start].split_whitespace()), &line[start..cursor]);
        let Some(mut words) = self.words(&before, partial) else {
            return FilenameCompleter::new().complete_path(line, cursor);
        };
        words.retain(|word| word.starts_with(partial));
        words.sort();
        words.dedup();
        let pair = |word: String| Pair { replacement: format!("{word} "), display: word };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}

impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}
