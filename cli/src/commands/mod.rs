//! The verbs that run in the caller's own process.

mod completions;
mod daemon;
mod doctor;
mod guide;
mod manual;
mod run;
mod subscribe;
mod test;

use ttydrive::Result;

use crate::args::{self, Globals, Invocation, Verb};
use crate::{mcp, people};

/// In the order of the help.
pub const ALL: &[Verb] = &[
    listed::<run::Run>(),
    listed::<test::Test>(),
    listed::<people::attach::Attach>(),
    listed::<people::companion::Companion>(),
    listed::<people::repl::Repl>(),
    listed::<mcp::Mcp>(),
    listed::<guide::Guide>(),
    listed::<subscribe::Subscribe>(),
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

const fn listed<C: LocalCommand>() -> Verb {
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
