//! A program's output as a stream of bytes: splitting it, keeping it, and turning it into text.

mod clean;
mod filter;
mod mark;
mod sequence;
mod transcript;

pub use clean::{Cleaner, clean, clean_after, tidy};
pub use filter::{Filter, Token};
pub use mark::Mark;
pub use sequence::{is_cursor_down, line_ends, moves_up, switches_screen, whole_prefix};
pub use transcript::Transcript;
