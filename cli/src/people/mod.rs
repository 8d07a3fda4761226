//! Watching, taking over, teaching and recording.

mod attach;
pub mod cast;
mod companion;
mod link;
mod paint;
pub mod record;
pub mod recorder;
mod repl;
mod stamp;
mod terminal;
mod view;
mod viewport;
pub mod window;

use crate::args::Verb;
use crate::commands::listed;
use crate::operation::Listed;

pub const OPERATIONS: &[Listed] = &[
    Listed::of::<record::Record>(),
    Listed::of::<window::Window>(),
    Listed::of::<view::View>(),
    Listed::of::<attach::send::SendBytes>(),
    Listed::of::<companion::overview::Overview>(),
];

pub const COMMANDS: &[Verb] =
    &[listed::<attach::Attach>(), listed::<companion::Companion>(), listed::<repl::Repl>()];

/// The words that name `session` on a command line.
fn session_option(session: &str) -> String {
    format!("-s{}{session}", if session.starts_with('-') { "" } else { " " })
}
