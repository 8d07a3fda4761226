//! The older scrollback, packed. In the emulator's grid, every cell of it would take 24 bytes.

use std::collections::VecDeque;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::vte::ansi::{Color, NamedColor, Rgb};

use super::links;
use crate::limits::SCROLLBACK_LINES;
use crate::spool::{OpenStorage, Spool};

pub type Grid = alacritty_terminal::Grid<Cell>;

/// A packed row is the UTF-8 of its cells up to the last that is not blank, with these bytes, which
/// UTF-8 never has. They come before a [`Look`], a combining mark, and the number of a look's link.
const NEW_LOOK: u8 = 0xff;
const MARK: u8 = 0xfe;
const LINK: u8 = 0xfd;

/// A cell's three colours and its flags.
type Look = [[u8; 4]; 4];

/// The rows above those in the grid's own history, and as wide as those.
pub struct History {
    bytes: Spool,
    /// The offset at which each row starts, oldest first.
    starts: VecDeque<u64>,
    storage: OpenStorage,
}

impl History {
    pub fn new(storage: OpenStorage) -> Self {
        Self { bytes: Spool::new(storage), starts: VecDeque::new(), storage }
    }

    pub fn storage(&self) -> OpenStorage {
        self.storage
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.storage);
    }

    pub fn is_empty(&self) -> bool {
        self.starts.is_empty()
    }

    /// Moves here the rows that have scrolled off the screen of `grid`, but for the last: a grid
    /// with no history would add a blank row to it when its empty screen is cleared.
    pub fn take_from(&mut self, grid: &mut Grid) {
        let mut packed = Vec::new();
        for line in grid.topmost_line().0..-1 {
            self.starts.push_back(self.bytes.end() + packed.len() as u64);
            pack(&grid[Line(line)][..], &mut packed);
        }
        grid.update_history(1);
        grid.update_history(SCROLLBACK_LINES);
        self.bytes.push(&packed);
        self.starts.drain(..self.starts.len().saturating_sub(SCROLLBACK_LINES));
        self.bytes.drop_before(self.starts.front().copied().unwrap_or_default());
    }

    /// The rows that `grid` lacks for a full scrollback, oldest first.
    pub fn rows_above(&self, grid: &Grid) -> impl Iterator<Item = Vec<Cell>> {
        let (kept_from, bytes) = self.bytes.read(0..u64::MAX);
        let ends = self.starts.iter().copied().skip(1).chain([self.bytes.end()]);
        let surplus = (self.starts.len() + grid.history_size()).saturating_sub(SCROLLBACK_LINES);
        let columns = grid.columns();
        self.starts.iter().zip(ends).skip(surplus).filter_map(move |(start, end)| {
            let row = start.checked_sub(kept_from)? as usize..(end - kept_from) as usize;
            Some(unpack(&bytes[row], columns))
        })
    }

    /// Puts the rows back into `grid`, which alone knows how to wrap them anew.
    pub fn return_to(&mut self, grid: &mut Grid) {
        let (lines, columns) = (grid.screen_lines(), grid.columns());
        let own = (grid.topmost_line().0..lines as i32).map(|line| grid[Line(line)][..].to_vec());
        let (mut whole, screen) = (Grid::new(lines, columns, SCROLLBACK_LINES), lines as i32);
        for (index, row) in (0..).zip(self.rows_above(grid).chain(own)) {
            if index >= screen {
                whole.scroll_up(&(Line(0)..Line(screen)), 1);
            }
            whole[Line(index.min(screen - 1))][..].clone_from_slice(&row);
        }
        (whole.cursor, whole.saved_cursor) = (grid.cursor.clone(), grid.saved_cursor.clone());
        *grid = whole;
        self.clear();
    }
}

fn pack(cells: &[Cell], packed: &mut Vec<u8>) {
    let blank = Cell::default();
    let length = cells.iter().rposition(|cell| *cell != blank).map_or(0, |last| last + 1);
    let mut before = &blank;
    for cell in &cells[..length] {
        let is_alike = (cell.fg, cell.bg, cell.flags) == (before.fg, before.bg, before.flags);
        if !is_alike || cell.extra != before.extra {
            packed.push(NEW_LOOK);
            packed.extend(look_of(cell).as_flattened());
            if let Some(number) = links::number_in(cell) {
                packed.push(LINK);
                packed.extend(number.to_le_bytes());
            }
        }
        push_char(cell.c, packed);
        for mark in cell.zerowidth().unwrap_or_default() {
            packed.push(MARK);
            push_char(*mark, packed);
        }
        before = cell;
    }
}

fn push_char(ch: char, packed: &mut Vec<u8>) {
    match u8::try_from(ch) {
        Ok(byte @ ..0x80) => packed.push(byte),
        _ => packed.extend(ch.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

fn unpack(mut packed: &[u8], columns: usize) -> Vec<Cell> {
    let (mut cells, mut template) = (Vec::<Cell>::with_capacity(columns), Cell::default());
    let mut starts_with_mark = false;
    loop {
        let end = memchr::memchr3(NEW_LOOK, MARK, LINK, packed).unwrap_or(packed.len());
        let mut chars = std::str::from_utf8(&packed[..end]).unwrap_or_default().chars();
        if let Some(cell) = cells.last_mut().filter(|_| starts_with_mark) {
            chars.next().into_iter().for_each(|mark| cell.push_zerowidth(mark));
        }
        cells.extend(chars.map(|c| Cell { c, ..template.clone() }));
        let Some((tag, rest)) = packed[end..].split_first() else { break };
        (starts_with_mark, packed) = (*tag == MARK, rest);
        if let (NEW_LOOK, Some((look, rest))) = (*tag, rest.split_first_chunk()) {
            (template, packed) = (cell_with(look), rest);
        } else if let (LINK, Some((number, rest))) = (*tag, rest.split_first_chunk()) {
            template.set_hyperlink(Some(links::numbered(u64::from_le_bytes(*number))));
            packed = rest;
        }
    }
    cells.resize(columns, Cell::default());
    cells
}

fn look_of(cell: &Cell) -> Look {
    let color = |color| match color {
        None => [0; 4],
        Some(Color::Named(NamedColor::Background)) => [1, 0, 0, 0],
        Some(Color::Named(named)) => {
            u8::try_from(named as usize).map_or([2; 4], |it| [3, it, 0, 0])
        }
        Some(Color::Indexed(index)) => [3, index, 0, 0],
        Some(Color::Spec(Rgb { r, g, b })) => [4, r, g, b],
    };
    let [fg, bg, underline] = [Some(cell.fg), Some(cell.bg), cell.underline_color()].map(color);
    [fg, bg, underline, u32::from(cell.flags.bits()).to_le_bytes()]
}

fn cell_with(look: &[u8; size_of::<Look>()]) -> Cell {
    let color = |index: usize| match look[4 * index..][..4] {
        [1, ..] => Some(Color::Named(NamedColor::Background)),
        [2, ..] => Some(Color::Named(NamedColor::Foreground)),
        [3, index, ..] => Some(Color::Indexed(index)),
        [4, r, g, b] => Some(Color::Spec(Rgb { r, g, b })),
        _ => None,
    };
    let (usual, flags) = (Cell::default(), u16::from_le_bytes([look[12], look[13]]));
    let (fg, bg) = (color(0).unwrap_or(usual.fg), color(1).unwrap_or(usual.bg));
    let mut cell = Cell { fg, bg, flags: Flags::from_bits_retain(flags), ..usual };
    cell.set_underline_color(color(2));
    cell
}

#[cfg(test)]
mod tests {
    use crate::Size;
    use crate::emulator::Emulator;
    use crate::stream::Filter;
    use ttydrive_fuzz::output::WORDS;

    #[test]
    fn fuzz_packing_changes_nothing_that_can_be_seen() {
        ttydrive_fuzz::check(WORDS, |output| {
            let [plain, packed] = [false, true].map(|packs| {
                let (mut emulator, mut filter) = (
                    Emulator::new(Size::new(7, 2), true, crate::spool::NO_STORAGE),
                    Filter::default(),
                );
                for piece in output.split(|byte| *byte == b'$') {
                    filter.feed(&[piece, b"\r\n"].concat(), &mut |token| emulator.apply(&token));
                    emulator.show_frame();
                    emulator.catch_up();
                    if packs {
                        emulator.on_primary(|history, grid| history.take_from(grid));
                    }
                    if let length @ ..4 = piece.len() as u16 % 9 {
                        emulator.resize(Size::new(3 + 3 * length, 1 + length));
                    }
                }
                filter.feed(b"\x18\x1b[?1049l", &mut |token| emulator.apply(&token));
                (emulator.scrollback(), emulator.screen())
            });
            assert_eq!(plain, packed);
        });
    }
}
