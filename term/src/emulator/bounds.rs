//! Bounds on the time and memory that a few bytes can cost the emulator, which has none itself.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;

use super::Emulator;
use crate::Size;
use crate::limits::{MAX_CELLS_PER_SIDE, MAX_MARKS};
use crate::stream::{parameters, switches_screen};

/// A synchronized frame is drawn in one go, so one that touches more cells is shown unfinished.
const MAX_FRAME_CELLS: usize = 32 << 20;
/// The grid is searched for long runs of marks each time that this many could have been drawn.
const MARKS_BETWEEN_SWEEPS: usize = 4 << 20;

#[derive(Default)]
pub struct Costs {
    frame_cells: usize,
    /// On the primary and on the alternate screen, since only the one that shows can be reached.
    marks: [usize; 2],
}

impl Emulator {
    /// Takes account of a `sequence` that the parser was just given.
    pub(super) fn bound_sequence(&mut self, sequence: &[u8]) {
        if let [_, b'[', .., b'b'] = sequence {
            self.bound_marks(MAX_CELLS_PER_SIDE.into());
        }
        if self.frame_deadline().is_none() {
            self.costs.frame_cells = 0;
            return;
        }
        self.costs.frame_cells += cells_touched(sequence, self.size());
        if self.costs.frame_cells > MAX_FRAME_CELLS {
            self.show_frame();
        }
    }

    /// Takes account of text that may have held `most` combining marks.
    pub(super) fn bound_marks(&mut self, most: usize) {
        let unswept = &mut self.costs.marks[usize::from(self.is_full_screen())];
        *unswept += most;
        if *unswept < MARKS_BETWEEN_SWEEPS {
            return;
        }
        *unswept = 0;
        let grid = self.term.grid_mut();
        for line in grid.topmost_line().0..=grid.bottommost_line().0 {
            for cell in &mut grid[Line(line)][..] {
                if let Some(marks) = cell.zerowidth().filter(|all| all.len() > MAX_MARKS) {
                    let (kept, color) = (marks[..MAX_MARKS].to_vec(), cell.underline_color());
                    cell.extra = None;
                    cell.set_underline_color(color);
                    kept.into_iter().for_each(|mark| cell.push_zerowidth(mark));
                }
            }
        }
    }
}

/// At most how many cells `sequence` writes.
fn cells_touched(sequence: &[u8], size: Size) -> usize {
    let (cols, rows) = (usize::from(size.cols), usize::from(size.rows));
    let count = || parameters(sequence).next().unwrap_or(0).max(1);
    match sequence[1..] {
        [b'#', .., b'8'] | [b'c'] | [b'[', .., b'J'] => cols * rows,
        [b'[', b'?', ..]
            if switches_screen(sequence) || parameters(sequence).any(|mode| mode == 3) =>
        {
            cols * rows
        }
        [b'[', .., b'L' | b'M' | b'S' | b'T'] => cols * count().min(rows),
        [b'[', .., b'b'] => count(),
        _ => cols,
    }
}
