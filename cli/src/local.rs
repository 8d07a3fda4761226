//! The verbs that run in the caller's own process.

use clap::ArgMatches;
use ttydrive::{Error, Result, Step, hint};
use ttydrive_script::{Grammar, Verb};

/// What such a verb gets besides its own arguments.
pub struct Context {
    /// The session that `-s` or `TTYDRIVE_SESSION` names.
    pub session: Option<String>,
    pub json: bool,
    pub grammar: Grammar,
}

pub trait LocalCommand: clap::Args {
    const NAME: &str;
    const EXAMPLE: &str;

    /// Does the work, prints the result and returns the exit code.
    fn run(self, context: &Context) -> Result<u8>;
}

/// A [`LocalCommand`]'s line in the list of all.
pub struct Local {
    pub verb: Verb,
    pub run: fn(&ArgMatches, &Context) -> Result<u8>,
}

impl Local {
    pub const fn of<C: LocalCommand>() -> Self {
        Self {
            verb: Verb { name: C::NAME, arguments: C::augment_args, example: C::EXAMPLE },
            run: |arguments, context| {
                let usage = |cause: clap::Error| {
                    Error::usage(cause.to_string(), hint!["see ", Step::help(C::NAME)])
                };
                C::from_arg_matches(arguments).map_err(usage)?.run(context)
            },
        }
    }
}
