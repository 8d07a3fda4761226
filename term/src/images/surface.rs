//! What the three protocols do to a terminal: lay an image on its cells, and move its cursor.

use std::sync::Arc;

use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::{Term, TermMode};
use alacritty_terminal::vte::ansi::Handler;

use super::bitmap::Extent;
use super::marks::{self, Layer};
use super::store::{Key, Placement, Site, Store, Stored};
use super::{Bitmap, Framed, Protocol, Rect};
use crate::Position;

/// A terminal and its images, for the time of one sequence.
pub struct Surface<'a, L> {
    pub term: &'a mut Term<L>,
    pub store: &'a mut Store,
    /// A cell's size in pixels.
    pub cell: Extent,
}

/// How a placement gets onto its cells.
#[derive(Clone, Copy)]
pub struct Laying {
    /// The number of columns and rows.
    pub cells: (u16, u16),
    /// The cursor goes down to its last row, which may scroll. Otherwise the screen's bottom cuts it.
    pub moves_cursor: bool,
    /// It replaces the text and the other such images on its cells.
    pub replaces: bool,
}

impl<L: EventListener> Surface<'_, L> {
    pub fn cursor(&self) -> Position {
        let point = self.term.grid().cursor.point;
        Position::new(point.column.0 as u16, point.line.0 as u16)
    }

    /// The screen's size in pixels.
    pub fn extent(&self) -> Extent {
        (self.term.columns() as u32 * self.cell.0, self.term.screen_lines() as u32 * self.cell.1)
    }

    pub fn is_alternate(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    /// The site of a placement that starts in column `col`.
    pub fn site(&self, col: u16) -> Site {
        Site::Cells { col, is_alternate: self.is_alternate() }
    }

    /// Keeps `bitmap` for one placement from column `col`, stretched to `extent`.
    pub fn single(
        &mut self,
        protocol: Protocol,
        bitmap: Bitmap,
        extent: Extent,
        col: u16,
    ) -> Placement {
        let (source, target, bitmap) = (bitmap.whole(), Rect::at_origin(extent), Arc::new(bitmap));
        let image = self.store.add_image(Stored { bitmap: bitmap.clone(), id: 0, number: 0 });
        let framed = Arc::new(Framed { bitmap, source, target, cell: self.cell });
        Placement { image, protocol, framed, id: 0, z: 0, site: self.site(col) }
    }

    /// Lays `placement` on the cells from row `top` down.
    pub fn lay(&mut self, placement: Placement, top: u16, laying: Laying) {
        let (site, outlasts_text) = (placement.site, placement.protocol == Protocol::Kitty);
        let placement = self.store.add_placement(placement);
        let Site::Cells { col, .. } = site else { return };
        let (cols, rows) = laying.cells;
        let cols = Column(col.into())..Column(self.term.columns().min(usize::from(col + cols)));
        let stays = |key: Key| {
            let other = self.store.placements.get(&key);
            other.is_some_and(|other| other.protocol == Protocol::Kitty || !laying.replaces)
        };
        for row in 0..rows {
            let mut line = Line((top + row).into());
            if laying.moves_cursor {
                if row > 0 {
                    self.term.linefeed();
                }
                line = self.term.grid().cursor.point.line;
            } else if line > self.term.bottommost_line() {
                break;
            }
            let cells = &mut self.term.grid_mut()[line][cols.clone()];
            if laying.replaces {
                marks::erase_text(cells);
            }
            marks::add(cells, Layer { placement, row, outlasts_text }, stays);
        }
    }

    /// Moves the cursor to `col`, or as near as the row allows.
    pub fn move_to(&mut self, col: u16) {
        let col = self.term.last_column().min(Column(col.into()));
        let cursor = &mut self.term.grid_mut().cursor;
        (cursor.point.column, cursor.input_needs_wrap) = (col, false);
    }

    /// Moves the cursor to `col`, or to the start of the next row if this one has no such column.
    pub fn move_or_wrap_to(&mut self, col: u16) {
        let wraps = usize::from(col) >= self.term.columns();
        if wraps {
            self.term.linefeed();
        }
        self.move_to(if wraps { 0 } else { col });
    }

    /// Forgets the placements whose cells have all been erased or scrolled away.
    pub fn sweep(&mut self) {
        let (found, shows_alternate) = (marks::find(self.term.grid()), self.is_alternate());
        self.store.placements.retain(|key, placement| match placement.site {
            Site::Cells { is_alternate: false, .. } if shows_alternate => true,
            Site::Cells { .. } => found.contains_key(key),
            Site::Placeholders => true,
        });
    }
}
