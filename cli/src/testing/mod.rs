//! Snapshots, assertions and the test runner.

mod case;
mod expect;
mod html;
mod junit;
mod markup;
mod snapshot;
mod suite;
mod test;

use crate::args::Verb;
use crate::commands::listed;
use crate::operation::Listed;

pub const OPERATIONS: &[Listed] =
    &[Listed::of::<snapshot::Snapshot>(), Listed::of::<expect::Expect>()];
pub const COMMANDS: &[Verb] = &[listed::<test::Test>()];
