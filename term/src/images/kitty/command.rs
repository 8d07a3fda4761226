//! The keys of a kitty graphics command, such as `a=T,f=100,i=7`.

use crate::images::{number, split_at_first};

/// Each key that is left out is 0, which the protocol takes as its default.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Command {
    /// `a`
    pub action: u8,
    /// `q`: 1 asks for no answer but errors, and 2 for none at all.
    pub quiet: u32,
    /// `m`: another chunk follows.
    pub has_more: bool,
    /// `t`: where the data is.
    pub medium: u8,
    /// `o`
    pub compression: u8,
    /// `f`: 24 for RGB, 32 for RGBA or 100 for PNG.
    pub format: u32,
    /// `s` and `v`: the width and height of raw pixels.
    pub extent: (u32, u32),
    /// `i`
    pub id: u32,
    /// `I`: the program's number for an image whose id we choose.
    pub number: u32,
    /// `p`
    pub placement: u32,
    /// `x`: where the part to show starts. A delete has other uses for this and `y`.
    pub x: u32,
    /// `y`
    pub y: u32,
    /// `w` and `h`: the extent of the part to show.
    pub crop: (u32, u32),
    /// `X` and `Y`: where it starts within its first cell.
    pub offset: (u32, u32),
    /// `c` and `r`: the columns and rows to stretch it over.
    pub cells: (u32, u32),
    /// `z`
    pub z: i32,
    /// `C`
    pub keeps_cursor: bool,
    /// `U`: it shows where placeholder characters are printed.
    pub is_virtual: bool,
    /// `P`: it is placed relative to another image.
    pub has_parent: bool,
    /// `d`: what to delete.
    pub target: u8,
}

impl Command {
    /// `None` if a value is not of its key's kind. Unknown keys are passed over.
    pub fn parse(keys: &[u8]) -> Option<Self> {
        let mut it = Self::default();
        for (key, value) in keys.split(|byte| *byte == b',').map(|it| split_at_first(it, b'=')) {
            let letter = || value.first().copied().filter(|_| value.len() == 1);
            let flag = || number::<u32>(value).map(|number| number != 0);
            match key {
                b"a" => it.action = letter()?,
                b"q" => it.quiet = number(value)?,
                b"m" => it.has_more = flag()?,
                b"t" => it.medium = letter()?,
                b"o" => it.compression = letter()?,
                b"f" => it.format = number(value)?,
                b"s" => it.extent.0 = number(value)?,
                b"v" => it.extent.1 = number(value)?,
                b"i" => it.id = number(value)?,
                b"I" => it.number = number(value)?,
                b"p" => it.placement = number(value)?,
                b"x" => it.x = number(value)?,
                b"y" => it.y = number(value)?,
                b"w" => it.crop.0 = number(value)?,
                b"h" => it.crop.1 = number(value)?,
                b"X" => it.offset.0 = number(value)?,
                b"Y" => it.offset.1 = number(value)?,
                b"c" => it.cells.0 = number(value)?,
                b"r" => it.cells.1 = number(value)?,
                b"z" => it.z = number(value)?,
                b"C" => it.keeps_cursor = flag()?,
                b"U" => it.is_virtual = flag()?,
                b"P" => it.has_parent = flag()?,
                b"d" => it.target = letter()?,
                _ => {}
            }
        }
        Some(it)
    }

    /// Whether it is a further chunk of the image that `first` began. A chunk should have only `m`
    /// and `q`, but some programs repeat other keys. One that describes another image starts anew,
    /// so that a program which was killed in mid-image does not spoil the next.
    pub fn continues(self, first: Self) -> bool {
        let says_nothing_new = |mine: u32, theirs: u32| mine == 0 || mine == theirs;
        says_nothing_new(self.action.into(), first.action.into())
            && says_nothing_new(self.id, first.id)
            && says_nothing_new(self.format, first.format)
            && says_nothing_new(self.extent.0, first.extent.0)
            && says_nothing_new(self.extent.1, first.extent.1)
    }
}
