//! A picture that is read a few lines at a time, and so need not be in memory whole.

use ttydrive_term::Pixels;

use crate::color::Rgb;

pub trait Strips {
    /// The picture's width and height.
    fn size(&self) -> (u32, u32);

    fn count(&self) -> usize;

    /// The whole lines of one strip. They count from the top, and can be read in any order.
    fn strip(&mut self, index: usize) -> &[Rgb];
}

impl Strips for &Pixels {
    fn size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn count(&self) -> usize {
        self.height as usize
    }

    fn strip(&mut self, index: usize) -> &[Rgb] {
        &self.data[index * self.width as usize..][..self.width as usize]
    }
}
