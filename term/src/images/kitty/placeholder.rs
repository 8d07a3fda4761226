//! Kitty's Unicode placeholders: characters that each stand for one cell of an image.
//!
//! The colour of the character is the image's id, and that of its underline the placement's. Its
//! combining marks are the row, the column and the id's highest byte.

use std::collections::{BTreeMap, HashMap};

use alacritty_terminal::Grid;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::Cell;
use alacritty_terminal::vte::ansi::{Color, Rgb};

use crate::Position;
use crate::images::store::{Key, Site, Store};
use crate::images::{CellArea, Part};

const PLACEHOLDER: char = '\u{10eeee}';

/// The marks that stand for 0, 1, 2 and so on, as each run's first code point and length. They are
/// the marks above a letter (class 230) of Unicode 6.0 that take no part in normalisation.
#[rustfmt::skip]
const DIGITS: &[(u32, u32)] = &[
    (0x305, 1), (0x30d, 2), (0x310, 1), (0x312, 1), (0x33d, 3), (0x346, 1), (0x34a, 3),
    (0x350, 3), (0x357, 1), (0x35b, 1), (0x363, 13), (0x483, 5), (0x592, 4), (0x597, 3),
    (0x59c, 6), (0x5a8, 2), (0x5ab, 2), (0x5af, 1), (0x5c4, 1), (0x610, 8), (0x657, 5),
    (0x65d, 2), (0x6d6, 7), (0x6df, 4), (0x6e4, 1), (0x6e7, 2), (0x6eb, 2), (0x730, 1),
    (0x732, 2), (0x735, 2), (0x73a, 1), (0x73d, 1), (0x73f, 3), (0x743, 1), (0x745, 1),
    (0x747, 1), (0x749, 2), (0x7eb, 7), (0x7f3, 1), (0x816, 4), (0x81b, 9), (0x825, 3),
    (0x829, 5), (0x951, 1), (0x953, 2), (0xf82, 2), (0xf86, 2), (0x135d, 3), (0x17dd, 1),
    (0x193a, 1), (0x1a17, 1), (0x1a75, 8), (0x1b6b, 1), (0x1b6d, 7), (0x1cd0, 3), (0x1cda, 2),
    (0x1ce0, 1), (0x1dc0, 2), (0x1dc3, 7), (0x1dcb, 2), (0x1dd1, 22), (0x1dfe, 1), (0x20d0, 2),
    (0x20d4, 4), (0x20db, 2), (0x20e1, 1), (0x20e7, 1), (0x20e9, 1), (0x20f0, 1), (0x2cef, 3),
    (0x2de0, 32), (0xa66f, 1), (0xa67c, 2), (0xa6f0, 2), (0xa8e0, 18), (0xaab0, 1), (0xaab2, 2),
    (0xaab7, 2), (0xaabe, 2), (0xaac1, 1), (0xfe20, 7), (0x10a0f, 1), (0x10a38, 1), (0x1d185, 5),
    (0x1d1aa, 4), (0x1d242, 3)
];

/// What a placeholder says.
#[derive(Clone, Copy)]
struct Tile {
    /// The low three bytes of the image's id, and the placement's id.
    colors: (u32, u32),
    high_byte: u16,
    from: Position,
}

/// The parts, each one row high, that placeholders on the screen show of each placement.
pub fn find(grid: &Grid<Cell>, store: &Store) -> BTreeMap<Key, Vec<Part>> {
    let mut by_ids = HashMap::new();
    for (key, it) in store.placements.iter().filter(|(_, it)| it.site == Site::Placeholders) {
        let id = store.images[&it.image].id;
        by_ids.extend([((id, it.id), *key), ((id, 0), *key)]);
    }
    let mut found = BTreeMap::<Key, Vec<Part>>::new();
    if by_ids.is_empty() {
        return found;
    }
    for row in 0..grid.screen_lines() as u16 {
        let mut left = None;
        for (col, cell) in (0..).zip(&grid[Line(row.into())][..]) {
            left = (cell.c == PLACEHOLDER).then(|| tile(cell, left));
            let Some(Tile { colors, high_byte, from }) = left else { continue };
            let ids = (colors.0 | u32::from(high_byte) << 24, colors.1);
            let Some(key) = by_ids.get(&ids) else { continue };
            let parts = found.entry(*key).or_default();
            let next = |Part { area, from }: Part| {
                (area.row, area.col + area.cols, Position::new(from.col + area.cols, from.row))
            };
            match parts.last_mut().filter(|last| next(**last) == (row, col, from)) {
                Some(last) => last.area.cols += 1,
                None => parts.push(Part { area: CellArea { col, row, cols: 1, rows: 1 }, from }),
            }
        }
    }
    found
}

/// What the marks leave out goes on from the placeholder on the `left`, if the two agree otherwise.
fn tile(cell: &Cell, left: Option<Tile>) -> Tile {
    let colors = (id_in(cell.fg), cell.underline_color().map_or(0, id_in));
    let mut digits = cell.zerowidth().unwrap_or_default().iter().map(|mark| digit(*mark));
    let [row, col, high_byte] = std::array::from_fn(|_| digits.next().flatten());
    let left = left.filter(|left| {
        left.colors == colors
            && row.is_none_or(|row| row == left.from.row)
            && col.is_none_or(|col| col == left.from.col + 1)
    });
    let col = col.or(left.map(|left| left.from.col + 1)).unwrap_or(0);
    let row = row.or(left.map(|left| left.from.row)).unwrap_or(0);
    let high_byte = high_byte.or(left.map(|left| left.high_byte)).unwrap_or(0);
    Tile { colors, high_byte, from: Position::new(col, row) }
}

fn id_in(color: Color) -> u32 {
    match color {
        Color::Spec(Rgb { r, g, b }) => u32::from_be_bytes([0, r, g, b]),
        Color::Indexed(index) => index.into(),
        Color::Named(named) => u8::try_from(named as usize).map_or(0, u32::from),
    }
}

fn digit(mark: char) -> Option<u16> {
    let mut before = 0;
    for (first, length) in DIGITS {
        if (*first..first + length).contains(&mark.into()) {
            return Some((before + u32::from(mark) - first) as u16);
        }
        before += length;
    }
    None
}
