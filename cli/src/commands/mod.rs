//! The verbs that run in the caller's own process.

mod completions;
mod daemon;
mod doctor;
mod manual;
mod run;

use ttydrive::Result;

use crate::args::{self, Globals, Invocation, Verb};

pub fn all() -> impl Iterator<Item = &'static Verb> {
    [ALL, crate::testing::COMMANDS, crate::people::COMMANDS, crate::agents::COMMANDS]
        .into_iter()
        .flatten()
}

const ALL: &[Verb] = &[
    listed::<run::Run>(),
    listed::<daemon::Daemon>(),
    listed::<doctor::Doctor>(),
    listed::<completions::Completions>(),
    listed::<manual::Manual>(),
];

pub trait LocalCommand: clap::Args + 'static {
    const NAME: &str;
    const EXAMPLE: &str;

    /// Does the work, prints the result and returns the exit code.
    fn run(self, globals: &Globals) -> Result<u8>;
}

pub const fn listed<C: LocalCommand>() -> Verb {
    Verb {
        name: C::NAME,
        arguments: C::augment_args,
        example: C::EXAMPLE,
        parse: |matches, _| {
            let command =
                C::from_arg_matches(matches).map_err(|error| args::usage(&error, None))?;
            Ok(Invocation::Local(Box::new(|globals| command.run(globals))))
        },
    }
}
