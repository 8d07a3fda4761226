//! A program's output as a stream of bytes: splitting it, keeping it, and turning it into text.

mod clean;
mod csi;
mod filter;
mod mark;
mod news;
mod reports;
mod sequence;
mod splitter;
mod tidy;
mod transcript;
mod unread;

pub use clean::{Cleaner, Layout, clean, depends_on_screen};
pub(crate) use csi::{Csi, string_parts};
pub use filter::{Filter, Token};
pub use mark::{Mark, Receipt, ShellTraits};
pub use news::{common_lines, lines_lacking, news};
pub use sequence::{
    is_cursor_down, line_ends, may_be_query, moves_up, overwrites, paints_screen, parameters,
    rows_reached, switches_screen, whole_prefix,
};
pub use splitter::{Piece, Splitter};
pub use tidy::tidy;
pub use transcript::Transcript;
pub use unread::{Taken, Unread};
