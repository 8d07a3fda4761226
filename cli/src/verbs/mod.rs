//! The operations, one a file.

pub mod adopt;
pub mod close;
pub mod exec;
pub mod integrate;
pub mod interrupt;
pub mod ls;
pub mod mouse;
pub mod open;
pub mod output;
pub mod paste;
pub mod patterns;
pub mod press;
pub mod queue;
pub mod reply;
pub mod resize;
pub mod screen;
pub mod screenshot;
pub mod signal;
pub mod status;
pub mod tmux;
pub mod type_text;
pub mod wait;

use crate::operation::Listed;

/// In the order of the help.
pub fn all() -> impl Iterator<Item = &'static Listed> {
    [ALL, crate::testing::OPERATIONS, crate::people::OPERATIONS, crate::agents::OPERATIONS]
        .into_iter()
        .flatten()
}

const ALL: &[Listed] = &[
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
];
