//! alacritty_terminal's grid, with the parts of xterm that it lacks.
//!
//! The parser calls [`Terminal`], which passes on whatever alacritty_terminal does right.

mod cursor;
mod handler;
mod modes;
mod protection;
mod rectangles;
mod scroll;
mod text;

use std::collections::{BTreeMap, VecDeque};
use std::ops::{Deref, DerefMut, Range};

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::Term;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::vte::ansi::CharsetIndex;
pub use protection::marks_of;

use self::cursor::Saved;
use super::answers::Listener;
use crate::Widths;
use crate::images::Kept;

/// Blinking text. It takes the one bit that alacritty_terminal leaves free in a cell's flags.
pub const BLINK: Flags = Flags::from_bits_retain(1 << 15);
const _: () = assert!(!Flags::all().intersects(BLINK));

pub struct Terminal {
    term: Term<Listener>,
    /// alacritty_terminal knows the same rows, but does not tell them.
    margins: Rectangle,
    /// The margins leave out some columns.
    is_narrowed: bool,
    /// The rows that have scrolled up between side margins, and wait for [`Terminal::settle`].
    scrolled: VecDeque<Vec<Cell>>,
    modes: Modes,
    /// What `CSI ? s` has saved.
    saved_modes: BTreeMap<usize, bool>,
    /// What a saved cursor holds beyond alacritty_terminal's, for the primary and alternate screen.
    saved: [Saved; 2],
    charset: CharsetIndex,
    /// The widths that a full reset returns to.
    first_widths: Widths,
    /// Attributes change in a rectangle, and not along the lines of text (DECSACE).
    pub changes_rectangles: bool,
    /// Line drawing also has arrows and a block, as in tmux.
    pub draws_arrows: bool,
    /// How often the bell has rung.
    pub bells: u64,
    /// Some cells may have the marks of images.
    pub has_images: bool,
}

/// The private modes that are kept here.
#[derive(Default)]
struct Modes {
    /// 6: positions count from the margins. alacritty_terminal's own flag for this stays off.
    origin: bool,
    /// 40: a program may ask for 80 or 132 columns.
    allows_column_change: bool,
    /// 45: moving left goes on into a row that wrapped.
    reverse_wrap: bool,
    /// 1045: it goes on into any row.
    reverse_wrap_anywhere: bool,
    /// 69.
    allows_side_margins: bool,
    /// 2027.
    graphemes: bool,
}

/// Some of the screen's cells.
#[derive(Clone)]
pub struct Rectangle {
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Terminal {
    pub fn new(term: Term<Listener>) -> Self {
        Self {
            margins: Rectangle { rows: 0..term.screen_lines(), cols: 0..term.columns() },
            term,
            is_narrowed: false,
            scrolled: VecDeque::new(),
            modes: Modes::default(),
            saved_modes: BTreeMap::new(),
            saved: Default::default(),
            charset: CharsetIndex::G0,
            first_widths: Widths::default(),
            changes_rectangles: false,
            draws_arrows: false,
            bells: 0,
            has_images: false,
        }
    }

    pub fn resize(&mut self, size: impl Dimensions) {
        if (size.columns(), size.screen_lines()) != (self.columns(), self.screen_lines()) {
            self.term.resize(size);
            self.clear_margins();
        }
    }

    fn whole_screen(&self) -> Rectangle {
        Rectangle { rows: 0..self.screen_lines(), cols: 0..self.columns() }
    }

    fn cells(&mut self, row: usize) -> &mut [Cell] {
        &mut self.term.grid_mut()[Line(row as i32)][..]
    }

    /// Runs `erase`, which changes the text of `rows` and scrolls nothing.
    fn sparing_images(&mut self, rows: Range<usize>, erase: impl FnOnce(&mut Self)) {
        let rows = if self.has_images { rows } else { 0..0 };
        let kept: Vec<_> = rows.map(|row| (row, Kept::of(self.cells(row)))).collect();
        erase(self);
        kept.into_iter().for_each(|(row, kept)| kept.put_back(self.cells(row)));
    }

    /// What erasing leaves, which has the current background.
    fn blank(&self) -> Cell {
        self.grid().cursor.template.bg.into()
    }
}

impl Deref for Terminal {
    type Target = Term<Listener>;

    fn deref(&self) -> &Self::Target {
        &self.term
    }
}

impl DerefMut for Terminal {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.term
    }
}
