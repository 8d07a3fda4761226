//! Images that programs show in the terminal, by the sixel, kitty and iTerm2 protocols.
//!
//! `sixel`, `kitty` and `iterm` each read their protocol. The decoded pixels go into the `store`,
//! and the cells that an image covers get `marks`, so that it scrolls and clears with the text.
//! `visible` reads those marks back as the [`Images`] of a screen.
//!
//! Nothing here has a way to reach a file, whatever the output asks for.

mod bitmap;
mod graphics;
mod iterm;
mod kitty;
mod marks;
mod sixel;
mod store;
mod surface;
#[cfg(test)]
mod tests;
mod transfer;
mod value;
mod visible;

pub use bitmap::{Bitmap, Framed, Rect};
pub(crate) use graphics::Graphics;
pub(crate) use marks::{Kept, is_mark};
pub use value::{CellArea, DroppedImage, Fault, Image, Images, Part, Protocol};

impl Protocol {
    /// The protocol of the sequence that `start` begins, if that is about images.
    pub fn of(start: &[u8]) -> Option<Self> {
        match start {
            [0x1b, b'_', b'G', ..] => Some(Self::Kitty),
            [0x1b, b'P', rest @ ..] if sixel::data_start(rest).is_some() => Some(Self::Sixel),
            [0x1b, b']', rest @ ..] if iterm::Message::parse(rest).is_some() => Some(Self::Iterm2),
            _ => None,
        }
    }

    /// Whether its `sequence` only adds to an image that comes in parts, which takes no time.
    pub(crate) fn is_part(self, sequence: &[u8]) -> bool {
        match self {
            Self::Sixel => false,
            Self::Kitty => kitty::has_more(&sequence[3..]),
            Self::Iterm2 => {
                matches!(iterm::Message::parse(&sequence[2..]), Some(iterm::Message::Part(_)))
            }
        }
    }
}

/// A decimal number, if `digits` is one that fits.
fn number<T: std::str::FromStr>(digits: &[u8]) -> Option<T> {
    std::str::from_utf8(digits).ok()?.parse().ok()
}

/// What comes before and after the first `separator`. With none, all of `bytes` comes before.
fn split_at_first(bytes: &[u8], separator: u8) -> (&[u8], &[u8]) {
    memchr::memchr(separator, bytes).map_or((bytes, &[]), |at| (&bytes[..at], &bytes[at + 1..]))
}
