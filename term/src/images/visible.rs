//! Reads from the cells which images show, and where.

use std::collections::HashMap;

use alacritty_terminal::Grid;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::cell::Cell as GridCell;

use super::kitty::placeholder;
use super::marks::{self, Run};
use super::store::{Placement, Site, Store};
use super::{CellArea, DroppedImage, Fault, Image, Images, Part, Protocol};
use crate::limits::MAX_IMAGE_LAYERS;
use crate::{Cell, Position, Row, Style};

/// Adds to `images` those that show on `grid`. In `rows`, which are that grid's, the placeholders
/// that stand for them become blank.
pub fn read(grid: &Grid<GridCell>, store: &Store, rows: &mut [Row], images: &mut Images) {
    let size = (grid.columns() as u16, grid.screen_lines() as u16);
    let mut found = placeholder::find(grid, store);
    for CellArea { col, row, cols, .. } in found.values().flatten().map(|part| part.area) {
        for cell in &mut rows[usize::from(row)].cells[col.into()..usize::from(col + cols)] {
            *cell = Cell { style: Style { bg: cell.style.bg, ..<_>::default() }, ..<_>::default() };
        }
    }
    for (key, runs) in marks::find(grid) {
        found.extend(store.placements.get(&key).map(|it| (key, parts(it, &runs, size))));
    }
    // This bounds the work of drawing, since a kitty image needs only one marked cell to show whole.
    let mut room = MAX_IMAGE_LAYERS * usize::from(size.0) * usize::from(size.1);
    for (key, parts) in found.into_iter().rev() {
        let Placement { protocol, ref framed, z, .. } = store.placements[&key];
        let parts = stacked(parts);
        let areas = || parts.iter().map(|part| part.area);
        let Some(area) = areas().reduce(CellArea::union) else { continue };
        let cells = areas().map(|it| usize::from(it.cols) * usize::from(it.rows)).sum();
        let Some(left) = room.checked_sub(cells) else {
            images.dropped.insert(DroppedImage { protocol, reason: Fault::TooMany });
            continue;
        };
        room = left;
        let (width, height) = (framed.source.width, framed.source.height);
        let (checksum, pixels) = (framed.checksum(), Some(framed.clone()));
        images.shown.push(Image { protocol, area, width, height, checksum, z, parts, pixels });
    }
    images.shown.reverse();
    images.shown.sort_by_key(|image| image.z);
}

/// What shows of a `placement` whose marks are in `runs`, on a screen of `size` columns and rows.
pub fn parts(placement: &Placement, runs: &[Run], size: (u16, u16)) -> Vec<Part> {
    let Site::Cells { col: left, .. } = placement.site else { return Vec::new() };
    let (cols, rows) = placement.framed.cells();
    let right = size.0.min(left + cols);
    let part = |start: u16, end: u16, row, rows, image_row| {
        let (col, end) = (start.max(left), end.min(right));
        let from = Position::new(col - left, image_row);
        (col < end).then(|| Part { area: CellArea { col, row, cols: end - col, rows }, from })
    };
    match runs.first() {
        // Text does not cut into a kitty image, so any one of its marks places the whole of it.
        Some(run) if placement.protocol == Protocol::Kitty => {
            let above = run.image_row.min(run.row);
            let (row, image_row) = (run.row - above, run.image_row - above);
            let rows = (rows - image_row).min(size.1 - row);
            part(left, right, row, rows, image_row).into_iter().collect()
        }
        _ => (runs.iter().filter(|run| run.image_row < rows))
            .filter_map(|run| part(run.cols.start, run.cols.end, run.row, 1, run.image_row))
            .collect(),
    }
}

/// `parts`, which are in reading order, with each that goes on from the one above joined to it.
fn stacked(parts: Vec<Part>) -> Vec<Part> {
    let (mut joined, mut open) = (Vec::<Part>::new(), HashMap::new());
    for part @ Part { area, from } in parts {
        let edge = |down: u16| (area.col, area.cols, area.row + down, from.col, from.row + down);
        let index = open.remove(&edge(0)).unwrap_or(joined.len());
        match joined.get_mut(index) {
            Some(above) => above.area.rows += area.rows,
            None => joined.push(part),
        }
        open.insert(edge(area.rows), index);
    }
    joined
}
