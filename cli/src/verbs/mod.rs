//! The operations, one a file.

pub mod adopt;
pub mod close;
pub mod exec;
pub mod expect;
pub mod integrate;
pub mod interrupt;
pub mod ls;
pub mod mouse;
pub mod open;
pub mod output;
pub mod paste;
pub mod patterns;
pub mod press;
pub mod publish;
pub mod queue;
pub mod record;
pub mod reply;
pub mod resize;
pub mod screen;
pub mod screenshot;
pub mod send_code;
pub mod signal;
pub mod snapshot;
pub mod status;
pub mod tmux;
pub mod type_text;
pub mod wait;
pub mod window;

use crate::operation::Listed;
use crate::people;

pub fn named(verb: &str) -> Option<&'static Listed> {
    ALL.iter().find(|operation| operation.verb.name == verb)
}

/// In the order of the help.
pub const ALL: &[Listed] = &[
    Listed::of::<open::Open>(),
    Listed::of::<exec::Exec>(),
    Listed::of::<reply::Reply>(),
    Listed::of::<type_text::Type>(),
    Listed::of::<paste::Paste>(),
    Listed::of::<press::Press>(),
    Listed::of::<mouse::Mouse>(),
    Listed::of::<wait::Wait>(),
    Listed::of::<screen::Screen>(),
    Listed::of::<output::Output>(),
    Listed::of::<screenshot::Screenshot>(),
    Listed::of::<snapshot::Snapshot>(),
    Listed::of::<expect::Expect>(),
    Listed::of::<record::Record>(),
    Listed::of::<resize::Resize>(),
    Listed::of::<interrupt::Interrupt>(),
    Listed::of::<signal::Signal>(),
    Listed::of::<status::Status>(),
    Listed::of::<ls::Ls>(),
    Listed::of::<close::Close>(),
    Listed::of::<integrate::Integrate>(),
    Listed::of::<patterns::Patterns>(),
    Listed::of::<queue::Queue>(),
    Listed::of::<adopt::Adopt>(),
    Listed::of::<tmux::Tmux>(),
    Listed::of::<publish::Publish>(),
    Listed::of::<send_code::SendCode>(),
    Listed::of::<window::Window>(),
    // Hidden from the help, for our own clients.
    Listed::of::<people::view::View>(),
    Listed::of::<people::attach::send::SendBytes>(),
    Listed::of::<people::companion::overview::Overview>(),
];
