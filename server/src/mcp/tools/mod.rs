//! The tools, one a file. The comment on a field is what the model reads about that argument.

mod capture;
mod close;
mod exec;
mod input;
mod launch;
mod list;
mod tmux;
mod wait;

pub use exec::Exec;
pub use input::Input;
pub use wait::{Condition, Wait};

use super::tool::ToolEntry;

pub const ALL: &[ToolEntry] = &[
    ToolEntry::of::<launch::Launch>(),
    ToolEntry::of::<exec::Exec>(),
    ToolEntry::of::<input::Input>(),
    ToolEntry::of::<wait::Wait>(),
    ToolEntry::of::<capture::Capture>(),
    ToolEntry::of::<list::List>(),
    ToolEntry::of::<close::Close>(),
    ToolEntry::of::<tmux::Tmux>(),
];
