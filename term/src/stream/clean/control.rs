//! What each escape sequence does to a sheet.

use super::grid::Grid;
use super::row::TAB_STOP;
use super::sheet::Sheet;
use crate::limits::MAX_CELLS_PER_SIDE;
use crate::stream::Csi;

/// A sequence that may move the cursor or change text, with its last byte.
#[derive(Clone, Copy)]
pub enum Control<'a> {
    Escape(u8),
    Csi(u8, Csi<'a>),
}

impl<'a> Control<'a> {
    pub fn parse(sequence: &'a [u8]) -> Option<Self> {
        match (sequence, Csi::parse(sequence)) {
            ([_, function], _) => Some(Self::Escape(*function)),
            (_, Some(csi @ Csi { marker: None, function: [function], .. })) => {
                Some(Self::Csi(*function, csi))
            }
            _ => None,
        }
    }

    /// Whether what it does depends on the rows around the cursor.
    pub fn leaves_row(self) -> bool {
        match self {
            Self::Escape(function) => b"78DEMc".contains(&function),
            Self::Csi(function, _) => b"ABEFHLMSTdefrsu".contains(&function),
        }
    }

    pub fn is_home(self) -> bool {
        matches!(self, Self::Csi(b'H' | b'f', csi) if csi.numbers().all(|number| number <= 1))
    }

    /// Carries it out on a sheet with a screen. `is_after_home` says that it follows `CSI H`.
    pub fn apply(self, sheet: &mut Sheet, is_after_home: bool) {
        match self {
            Self::Escape(b'7') => save_cursor(sheet.grid()),
            Self::Escape(b'8') => sheet.grid().restore_cursor(),
            Self::Escape(b'D') => sheet.grid().index(),
            Self::Escape(b'E') => {
                sheet.carriage_return();
                sheet.line_feed();
            }
            Self::Escape(b'M') => sheet.grid().reverse_index(),
            Self::Escape(b'c') => {
                let grid = sheet.grid();
                grid.reset_modes();
                grid.go_to_address(0, 0);
                grid.clear();
            }
            Self::Escape(_) => {}
            Self::Csi(b'J', csi) => match csi.number_or(0, 0) {
                // That is how `clear` is written for tmux, screen and the Linux console.
                0 if is_after_home => sheet.grid().clear(),
                0 if sheet.is_at_end() => {}
                0 => sheet.grid().erase_below(),
                1 => sheet.grid().erase_above(),
                2 => sheet.grid().clear(),
                _ => {}
            },
            Self::Csi(function, csi) if self.leaves_row() => {
                among_rows(function, csi, sheet.grid())
            }
            Self::Csi(function, csi) => within_row(function, csi, sheet),
        }
    }

    /// Carries it out on a sheet of one row, where text for another row goes on a new line.
    /// `address` is the row that the program last named.
    pub fn apply_in_line(self, sheet: &mut Sheet, address: &mut usize) {
        match self {
            Self::Escape(b'7' | b'8') | Self::Csi(b's' | b'u', _) => self.apply(sheet, false),
            Self::Escape(b'D' | b'E' | b'M') | Self::Csi(b'A' | b'B' | b'E' | b'F' | b'S', _) => {
                leave_line(sheet.grid());
            }
            Self::Csi(b'H' | b'f' | b'd', csi) => {
                if std::mem::replace(address, csi.number_or(0, 1)) != csi.number_or(0, 1) {
                    leave_line(sheet.grid());
                }
                sheet.grid().go_to_col(csi.number_or(1, 1) - 1);
            }
            Self::Csi(b'J', csi) => within_row(b'K', csi, sheet),
            Self::Csi(function, csi) => within_row(function, csi, sheet),
            Self::Escape(_) => {}
        }
    }
}

/// Sets or resets the modes that `csi` names, as far as they bear on text.
pub fn set_modes(csi: Csi<'_>, sheet: &mut Sheet) {
    let is_on = csi.function == b"h";
    for mode in csi.numbers() {
        match (csi.marker, mode) {
            (None, 4) => sheet.grid().inserts = is_on,
            (Some(b'?'), 6) => {
                sheet.grid().has_origin = is_on;
                sheet.grid().go_to_address(0, 0);
            }
            (Some(b'?'), 7) => sheet.grid().wraps = is_on,
            (Some(b'?'), 1048) if is_on => save_cursor(sheet.grid()),
            (Some(b'?'), 1048) => sheet.grid().restore_cursor(),
            (Some(b'?'), 2027) => sheet.grid().has_graphemes = is_on,
            _ => {}
        }
    }
}

fn among_rows(function: u8, csi: Csi<'_>, grid: &mut Grid) {
    let (count, is_in_region) = (csi.number_or(0, 1), grid.region.contains(&grid.row));
    match function {
        b'A' | b'F' => grid.go_up(count),
        b'B' | b'E' | b'e' => grid.go_down(count),
        b'H' | b'f' => grid.go_to_address(count - 1, csi.number_or(1, 1) - 1),
        b'd' => grid.go_to_address(count - 1, grid.col),
        b'L' if is_in_region => grid.insert_rows(grid.row, count),
        b'M' if is_in_region => grid.remove_rows(grid.row, count, grid.row == 0),
        b'S' => grid.scroll_up(count),
        b'T' => grid.insert_rows(grid.region.start, count),
        b'r' => grid.set_region(count, csi.number_or(1, grid.height)),
        b's' => save_cursor(grid),
        b'u' => grid.restore_cursor(),
        _ => {}
    }
    if matches!(function, b'E' | b'F') {
        grid.col = 0;
    }
}

fn within_row(function: u8, csi: Csi<'_>, sheet: &mut Sheet) {
    let count = csi.number_or(0, 1).min(MAX_CELLS_PER_SIDE.into());
    match function {
        b'K' if csi.number_or(0, 0) == 0 && sheet.is_at_end() => {}
        b'K' => sheet.grid().erase_in_row(csi.number_or(0, 0)),
        b'b' => sheet.repeat(count),
        b'C' | b'a' | b'D' | b'G' | b'`' | b'I' | b'Z' | b'X' | b'P' | b'@' => {
            let grid = sheet.grid();
            let (col, width) = (grid.column(), grid.width);
            match function {
                b'C' | b'a' => grid.go_to_col(col + count),
                b'D' => grid.go_to_col(col.saturating_sub(count)),
                b'I' => grid.go_to_col((col / TAB_STOP + count) * TAB_STOP),
                b'Z' => grid.go_to_col(col.div_ceil(TAB_STOP).saturating_sub(count) * TAB_STOP),
                b'X' => grid.current().erase(col..col + count),
                b'P' => grid.current().delete(col, count),
                b'@' => grid.current().insert(col, count, width),
                _ => grid.go_to_col(count - 1),
            }
        }
        _ => {}
    }
}

fn save_cursor(grid: &mut Grid) {
    grid.saved = (grid.row, grid.col);
}

fn leave_line(grid: &mut Grid) {
    if !grid.current().cells.is_empty() {
        grid.index();
        grid.col = 0;
    }
}
