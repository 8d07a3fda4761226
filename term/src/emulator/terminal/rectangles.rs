//! Copying, filling, erasing and restyling a rectangle of cells.

use alacritty_terminal::term::cell::{Cell, Flags};

use super::{BLINK, Rectangle, Terminal};
use crate::stream::Csi;

/// The SGR numbers that set and reset each attribute that can change in a rectangle.
const ATTRIBUTES: [(usize, usize, Flags); 5] = [
    (1, 22, Flags::BOLD),
    (4, 24, Flags::UNDERLINE),
    (5, 25, BLINK),
    (7, 27, Flags::INVERSE),
    (8, 28, Flags::HIDDEN),
];

impl Terminal {
    /// The rectangle whose top, left, bottom and right are the numbers of `csi` from `first` on.
    /// One of its ranges is backwards if its corners are.
    fn corners(&self, csi: Csi<'_>, first: usize) -> Rectangle {
        let Rectangle { rows, cols } = self.addressable();
        let side = |within: std::ops::Range<usize>, index| {
            let (start, end) = (csi.number_or(index, 1), csi.number_or(index + 2, within.len()));
            (within.start + start - 1).min(within.end - 1)..(within.start + end).min(within.end)
        };
        Rectangle { rows: side(rows, first), cols: side(cols, first + 1) }
    }

    fn rectangle(&self, csi: Csi<'_>, first: usize) -> Option<Rectangle> {
        Some(self.corners(csi, first)).filter(|it| !it.rows.is_empty() && !it.cols.is_empty())
    }

    /// DECCRA. Its pages are ignored, as there is only one.
    pub fn copy_rectangle(&mut self, csi: Csi<'_>) {
        let Some(Rectangle { rows, cols }) = self.rectangle(csi, 0) else { return };
        let copied: Vec<_> = rows.map(|row| self.cells(row)[cols.clone()].to_vec()).collect();
        let Rectangle { rows, cols } = self.addressable();
        for (row, cells) in rows.skip(csi.number_or(5, 1) - 1).zip(copied) {
            let targets = self.cells(row)[cols.clone()].iter_mut().skip(csi.number_or(6, 1) - 1);
            for (target, mut cell) in targets.zip(cells) {
                cell.flags.set(Flags::WRAPLINE, target.flags.contains(Flags::WRAPLINE));
                *target = cell;
            }
        }
    }

    /// DECFRA.
    pub fn fill_rectangle(&mut self, csi: Csi<'_>) {
        if let Ok(code @ (32..=126 | 160..=172 | 174..)) = u8::try_from(csi.number_or(0, 32)) {
            let cell = Cell { c: code.into(), ..self.grid().cursor.template.clone() };
            self.fill(self.rectangle(csi, 1), &cell);
        }
    }

    /// DECERA.
    pub fn erase_rectangle(&mut self, csi: Csi<'_>) {
        self.fill(self.rectangle(csi, 0), &self.blank());
    }

    fn fill(&mut self, rectangle: Option<Rectangle>, cell: &Cell) {
        let Some(Rectangle { rows, cols }) = rectangle else { return };
        rows.for_each(|row| self.cells(row)[cols.clone()].fill(cell.clone()));
    }

    /// DECSERA.
    pub fn erase_unprotected_rectangle(&mut self, csi: Csi<'_>) {
        if let Some(Rectangle { rows, cols }) = self.rectangle(csi, 0) {
            self.erase_unprotected(rows, cols);
        }
    }

    /// DECCARA.
    pub fn change_attributes(&mut self, csi: Csi<'_>) {
        let (mut set, mut reset) = (Flags::empty(), Flags::empty());
        for number in attribute_numbers(csi) {
            for (on, off, flag) in ATTRIBUTES {
                if number == on || number == off || number == 0 && flag != Flags::HIDDEN {
                    set.set(flag, number == on);
                    reset |= if flag == Flags::UNDERLINE { Flags::ALL_UNDERLINES } else { flag };
                }
            }
        }
        self.restyle(csi, |flags| flags.difference(reset) | set);
    }

    /// DECRARA.
    pub fn reverse_attributes(&mut self, csi: Csi<'_>) {
        let mut reversed = Flags::empty();
        for number in attribute_numbers(csi) {
            for (on, _, flag) in ATTRIBUTES {
                if number == on || number == 0 && flag != Flags::HIDDEN {
                    reversed ^= flag;
                }
            }
        }
        self.restyle(csi, |flags| flags ^ reversed);
    }

    fn restyle(&mut self, csi: Csi<'_>, change: impl Fn(Flags) -> Flags) {
        let (Rectangle { rows, cols }, whole) = (self.corners(csi, 0), self.addressable().cols);
        for row in rows.clone() {
            // Otherwise the change runs from one corner to the other, like a selection of text.
            let starts = self.changes_rectangles || row == rows.start;
            let ends = self.changes_rectangles || row + 1 == rows.end;
            let start = if starts { cols.start } else { whole.start };
            let end = if ends { cols.end } else { whole.end };
            for cell in self.cells(row).get_mut(start..end).unwrap_or_default() {
                cell.flags = change(cell.flags);
            }
        }
    }
}

/// The numbers after the corners. None at all means 0.
fn attribute_numbers(csi: Csi<'_>) -> impl Iterator<Item = usize> {
    [csi.number_or(4, 0)].into_iter().chain(csi.numbers().skip(5))
}
