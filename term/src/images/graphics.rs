//! All that a terminal remembers about images, and the way in for each sequence.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::{Term, TermMode};

use super::bitmap::Extent;
use super::iterm::Iterm;
use super::kitty::{self, Kitty};
use super::store::Store;
use super::surface::Surface;
use super::{DroppedImage, Fault, Images, Protocol, sixel, visible};
use crate::Row;
use crate::stream::{parameters, switches_screen};

pub struct Graphics {
    /// The protocols that the terminal has.
    protocols: &'static [Protocol],
    /// A cell's size in pixels, as programs are told it.
    cell: Extent,
    store: Store,
    sixel_modes: sixel::Modes,
    kitty: Kitty,
    iterm: Iterm,
    /// On the primary and on the alternate screen.
    dropped: [BTreeSet<DroppedImage>; 2],
}

impl Graphics {
    pub fn new(protocols: &'static [Protocol], cell: (u16, u16)) -> Self {
        let cell = (cell.0.max(1).into(), cell.1.max(1).into());
        let (store, sixel_modes, kitty, iterm, dropped) = Default::default();
        Self { protocols, cell, store, sixel_modes, kitty, iterm, dropped }
    }

    /// The same terminal's, for a grid that has no marks.
    pub fn blank(&self) -> Self {
        Self::new(self.protocols, (self.cell.0 as u16, self.cell.1 as u16))
    }

    /// Forgets all that output has done.
    pub fn reset(&mut self) {
        self.store.images.clear();
        self.store.placements.clear();
        (self.sixel_modes, self.kitty, self.iterm, self.dropped) = Default::default();
    }

    /// Obeys a `sequence` of `protocol`, and returns the answer to it.
    pub fn take(
        &mut self,
        protocol: Protocol,
        sequence: &[u8],
        term: &mut Term<impl EventListener>,
    ) -> String {
        let mut answer = String::new();
        let ended = sequence.strip_suffix(b"\x1b\\").or(sequence.strip_suffix(b"\x07"));
        let body = &ended.unwrap_or(sequence)[2..];
        if !self.protocols.contains(&protocol) {
            // Asking for kitty's protocol, or deleting in case it is there, loses no image.
            if protocol != Protocol::Kitty || kitty::places(&body[1..]) {
                self.note(protocol, Fault::Backend, term);
            }
            return answer;
        } else if ended.is_none() {
            self.lose(protocol, Fault::Unreadable, term);
            return answer;
        }
        let newest = self.store.newest();
        let surface = &mut Surface { term, store: &mut self.store, cell: self.cell };
        // The decoders are large and the data is anybody's, so a panic costs only the image.
        let outcome = catch_unwind(AssertUnwindSafe(|| match protocol {
            Protocol::Sixel => sixel::show(body, self.sixel_modes, surface),
            Protocol::Kitty => self.kitty.take(&body[1..], surface, &mut answer),
            Protocol::Iterm2 => self.iterm.take(body, surface),
        }));
        if surface.store.newest() != newest {
            surface.sweep();
            for lost in self.store.shrink() {
                self.note(lost.protocol, Fault::TooMany, term);
            }
        }
        if let Err(fault) = outcome.unwrap_or(Err(Fault::Unreadable)) {
            self.note(protocol, fault, term);
        }
        answer
    }

    /// Takes account of a sequence of `protocol` that cannot be used.
    pub fn lose<L>(&mut self, protocol: Protocol, fault: Fault, term: &Term<L>) {
        match protocol {
            Protocol::Sixel => {}
            Protocol::Kitty => self.kitty.lose_part(fault),
            Protocol::Iterm2 => self.iterm.lose_part(fault),
        }
        self.note(protocol, fault, term);
    }

    /// Follows any other `sequence`, before `term` gets it. Returns the answer, if it asks about
    /// images.
    pub fn follow<L>(&mut self, sequence: &[u8], term: &Term<L>) -> Option<String> {
        match sequence[1..] {
            [b'c'] => self.reset(),
            [b'[', b'?', .., b'S'] => {
                let (cols, rows) = (term.columns() as u32, term.screen_lines() as u32);
                return Some(sixel::report(sequence, (cols * self.cell.0, rows * self.cell.1)));
            }
            [b'[', b'?', .., b'h' | b'l'] => {
                self.sixel_modes.follow(sequence);
                if switches_screen(sequence) {
                    self.dropped[1].clear();
                }
            }
            [b'[', .., b'J'] => {
                let is_at_home = term.grid().cursor.point == Default::default();
                if let (Some(2), _) | (Some(0), true) = (parameters(sequence).next(), is_at_home) {
                    self.dropped[screen_index(term)].clear();
                }
            }
            _ => {}
        }
        None
    }

    /// The images on the screen of `term`, whose `rows` lose the placeholders that stand for them.
    pub fn read<L>(&self, term: &Term<L>, rows: &mut [Row]) -> Images {
        let dropped = self.dropped[screen_index(term)].clone();
        let mut images = Images { shown: Vec::new(), dropped };
        if self.has_placements() {
            visible::read(term.grid(), &self.store, rows, &mut images);
        }
        images
    }

    pub fn has_placements(&self) -> bool {
        !self.store.placements.is_empty()
    }

    fn note<L>(&mut self, protocol: Protocol, reason: Fault, term: &Term<L>) {
        self.dropped[screen_index(term)].insert(DroppedImage { protocol, reason });
    }
}

fn screen_index<L>(term: &Term<L>) -> usize {
    term.mode().contains(TermMode::ALT_SCREEN).into()
}
