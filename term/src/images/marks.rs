//! The marks by which a cell says which images lie on it.
//!
//! A mark is kept as the cell's hyperlink, the one thing of ours that the emulator's cells can
//! carry. So whatever scrolls, erases or overwrites a cell does the same to its mark. Text has no
//! effect on a kitty image, whose layers are therefore [put back](Kept).

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use alacritty_terminal::Grid;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::{Cell, Flags, Hyperlink};

use super::store::Key;
use crate::limits::MAX_IMAGE_LAYERS;

/// Starts the id of a hyperlink that is a mark. Output cannot forge one, since this character
/// would end the sequence that holds the id.
const PRIVATE: char = '\x1b';

/// One row of a placement. A placement never moves sideways, so its columns need no marks.
#[derive(Clone, Copy)]
pub struct Layer {
    pub placement: Key,
    pub row: u16,
    pub outlasts_text: bool,
}

/// The layers of some cells that must still be there after text has been written or erased on them.
pub struct Kept(Vec<(usize, Vec<Layer>)>);

impl Kept {
    pub fn of(cells: &[Cell]) -> Self {
        let lasting = |cell| layers(cell).into_iter().filter(|it| it.outlasts_text).collect();
        let marked = cells.iter().enumerate().filter(|(_, cell)| cell.extra.is_some());
        Self(marked.map(|(col, cell)| (col, lasting(cell))).collect())
    }

    pub fn put_back(self, cells: &mut [Cell]) {
        for (col, kept) in self.0 {
            if layers(&cells[col]).is_empty() {
                kept.into_iter().for_each(|layer| add(&mut cells[col..=col], layer, |_| true));
            }
        }
    }
}

/// Neighbouring cells of one row of the screen that have the same layer.
pub struct Run {
    pub row: u16,
    pub cols: Range<u16>,
    pub image_row: u16,
}

pub fn is_mark(link: &Hyperlink) -> bool {
    link.id().starts_with(PRIVATE)
}

fn layers(cell: &Cell) -> Vec<Layer> {
    let Some(link) = cell.hyperlink() else { return Vec::new() };
    let layer = |text: &str| {
        let (placement, row) = text.split_once(['.', ':'])?;
        let outlasts_text = text.contains(':');
        Some(Layer { placement: placement.parse().ok()?, row: row.parse().ok()?, outlasts_text })
    };
    link.id().strip_prefix(PRIVATE).unwrap_or_default().split(' ').filter_map(layer).collect()
}

/// Lays `new` on `cells`, over those of their layers that `stay`.
pub fn add(cells: &mut [Cell], new: Layer, stays: impl Fn(Key) -> bool) {
    // Cells that were alike share one mark, or each would cost 200 bytes.
    for alike in cells.chunk_by_mut(|left, right| left.extra == right.extra) {
        let mut kept = layers(&alike[0]);
        kept.retain(|layer| stays(layer.placement));
        kept.push(new);
        let mut id = String::from(PRIVATE);
        for Layer { placement, row, outlasts_text } in
            &kept[kept.len().saturating_sub(MAX_IMAGE_LAYERS)..]
        {
            _ = write!(id, "{placement}{}{row} ", if *outlasts_text { ':' } else { '.' });
        }
        let uri = alike[0].hyperlink().map(|link| link.uri().to_owned()).unwrap_or_default();
        alike[0].set_hyperlink(Some(Hyperlink::new(Some(id), uri)));
        let extra = alike[0].extra.clone();
        alike.iter_mut().for_each(|cell| cell.extra.clone_from(&extra));
    }
}

/// Removes the text of `cells`, and keeps their backgrounds and marks.
pub fn erase_text(cells: &mut [Cell]) {
    for cell in cells.iter_mut().filter(|cell| cell.c != ' ' || !cell.flags.is_empty()) {
        let link = cell.hyperlink().filter(is_mark);
        *cell = Cell { bg: cell.bg, flags: cell.flags & Flags::WRAPLINE, ..Cell::default() };
        cell.set_hyperlink(link);
    }
}

/// The cells on the screen that each placement still has, in reading order.
pub fn find(grid: &Grid<Cell>) -> BTreeMap<Key, Vec<Run>> {
    let mut found = BTreeMap::<Key, Vec<Run>>::new();
    for row in 0..grid.screen_lines() as u16 {
        let mut col = 0;
        for alike in grid[Line(row.into())][..].chunk_by(|left, right| left.extra == right.extra) {
            let cols = col..col + alike.len() as u16;
            col = cols.end;
            for Layer { placement, row: image_row, .. } in layers(&alike[0]) {
                let runs = found.entry(placement).or_default();
                match runs.last_mut() {
                    Some(run)
                        if (run.row, run.cols.end, run.image_row)
                            == (row, cols.start, image_row) =>
                    {
                        run.cols.end = cols.end;
                    }
                    _ => runs.push(Run { row, cols: cols.clone(), image_row }),
                }
            }
        }
    }
    found
}
