//! Passes the sequences that are about images on to [`Graphics`], in step with the text.

use alacritty_terminal::grid::Dimensions;

use super::{Emulator, UNPACKED_ROWS};
use crate::images::{Fault, Graphics, Protocol};

impl Emulator {
    /// Makes it a terminal that has only these image `protocols`, and cells of this width and
    /// height in pixels. Call it before any output.
    pub fn set_graphics(&mut self, protocols: &'static [Protocol], cell: (u16, u16)) {
        self.graphics = Graphics::new(protocols, cell);
    }

    /// Whether an image has been put on a screen, and may still be there.
    pub fn has_images(&self) -> bool {
        self.graphics.has_placements()
    }

    pub(super) fn take_image(&mut self, protocol: Protocol, sequence: &[u8]) {
        self.catch_up();
        let answer = self.graphics.take(protocol, sequence, &mut self.term);
        self.term.has_images = self.has_images();
        self.answer(&answer);
        if self.term.history_size() > UNPACKED_ROWS {
            self.history.take_from(self.term.grid_mut());
        }
    }

    pub(super) fn lose_image(&mut self, protocol: Protocol) {
        self.catch_up();
        self.graphics.lose(protocol, Fault::TooLarge, &self.term);
    }
}
