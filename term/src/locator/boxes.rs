//! Finds the boxes that a program has drawn with lines, with ASCII or with block characters.

use crate::{Region, Screen};

/// How many steps the search may take for each cell. Only a screen full of corners needs more.
const STEPS_A_CELL: usize = 32;

/// The block character of a top edge, and that of the bottom edge which goes with it.
const BLOCK_EDGES: [(char, char); 5] = [('▔', '▁'), ('▁', '▔'), ('▀', '▄'), ('▄', '▀'), ('█', '▁')];

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// The directions in which lines leave `ch`.
fn arms(ch: char) -> u8 {
    match ch {
        '─' | '━' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' | '═' | '-' | '=' => {
            LEFT | RIGHT
        }
        '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '|' => UP | DOWN,
        '┌'..='┏' | '╒'..='╔' | '╭' => DOWN | RIGHT,
        '┐'..='┓' | '╕'..='╗' | '╮' => DOWN | LEFT,
        '└'..='┗' | '╘'..='╚' | '╰' => UP | RIGHT,
        '┘'..='┛' | '╛'..='╝' | '╯' => UP | LEFT,
        '├'..='┣' | '╞'..='╠' => UP | DOWN | RIGHT,
        '┤'..='┫' | '╡'..='╣' => UP | DOWN | LEFT,
        '┬'..='┳' | '╤'..='╦' => DOWN | LEFT | RIGHT,
        '┴'..='┻' | '╧'..='╩' => UP | LEFT | RIGHT,
        '┼'..='╋' | '╪'..='╬' | '+' => UP | DOWN | LEFT | RIGHT,
        _ => 0,
    }
}

fn has(ch: char, wanted: u8) -> bool {
    arms(ch) & wanted == wanted
}

fn is_block(ch: char) -> bool {
    ('▀'..='▟').contains(&ch)
}

/// Whether a box of block characters can have `ch` in a side.
fn is_upright(ch: char) -> bool {
    "▏▎▍▌▋▊▉█▐▕".contains(ch)
}

/// A scroll bar may stand in for a piece of a side.
fn is_side(ch: char) -> bool {
    has(ch, UP | DOWN) || is_block(ch) || "▲▼△▽▴▾↑↓■▮◆^v#".contains(ch)
}

/// The boxes on a screen.
pub struct Boxes(Vec<Drawn>);

struct Drawn {
    region: Region,
    /// Its bottom edge is the top of the next pane, to which a title there belongs.
    shares_bottom: bool,
}

impl Boxes {
    pub fn on(screen: &Screen) -> Self {
        let (cols, rows) = (usize::from(screen.size.cols), usize::from(screen.size.rows));
        let mut search = Search { screen, steps: STEPS_A_CELL * cols * rows, found: Vec::new() };
        for top in 0..rows {
            for left in 0..cols {
                search.lines_from(left, top);
                search.blocks_from(left, top);
            }
        }
        Self(search.found)
    }

    /// The smallest that has `area` inside it or on its border.
    pub fn around(&self, area: Region) -> Option<Region> {
        let holds = |it: &&Drawn| {
            it.region.encloses(area)
                && !(it.shares_bottom && area.lines().end == it.region.lines().end)
        };
        let regions = self.0.iter().filter(holds).map(|it| it.region);
        regions.min_by_key(|it| it.columns().len() * it.lines().len())
    }
}

struct Search<'a> {
    screen: &'a Screen,
    steps: usize,
    found: Vec<Drawn>,
}

impl Search<'_> {
    fn at(&self, col: usize, row: usize) -> char {
        self.screen.rows.get(row).and_then(|row| row.cells.get(col)).map_or(' ', |cell| cell.ch)
    }

    /// Whether the search may go on.
    fn step(&mut self) -> bool {
        self.steps = self.steps.saturating_sub(1);
        self.steps > 0
    }

    /// Adds the boxes of lines whose top left corner is here. Panes side by side make several.
    fn lines_from(&mut self, left: usize, top: usize) {
        if !has(self.at(left, top), DOWN | RIGHT) || !is_side(self.at(left, top + 1)) {
            return;
        }
        for right in left + 2..self.screen.size.cols.into() {
            let corner = self.at(right, top);
            if !self.step() {
                return;
            }
            if self.is_edge(left, right, top, DOWN) {
                let closes = |it: &Self, row| it.is_edge(left, right, row, UP);
                self.close(left, right, top, is_side, closes);
            }
            if arms(corner) == DOWN | LEFT {
                return;
            }
        }
    }

    /// Whether a box can start or end between these corners, whose sides leave in `direction`. A
    /// rule with no title, such as the one above a dialog's buttons, only divides a box.
    fn is_edge(&self, left: usize, right: usize, row: usize, direction: u8) -> bool {
        let (start, end) = (self.at(left, row), self.at(right, row));
        let mut between = (left + 1..right).map(|col| self.at(col, row));
        has(start, direction | RIGHT)
            && has(end, direction | LEFT)
            && (start != '+' || between.clone().any(|ch| arms(ch) == LEFT | RIGHT))
            && (!self.is_crossing(left, right, row) || between.any(char::is_alphanumeric))
    }

    /// Whether both sides go on above and below `row`.
    fn is_crossing(&self, left: usize, right: usize, row: usize) -> bool {
        [left, right].into_iter().all(|col| match self.at(col, row) {
            '+' => row > 0 && self.at(col, row - 1) == '|' && self.at(col, row + 1) == '|',
            ch => has(ch, UP | DOWN),
        })
    }

    /// Adds the box of block characters whose top left corner is here.
    fn blocks_from(&mut self, left: usize, top: usize) {
        let edge = self.at(left + 1, top);
        if !is_block(self.at(left, top)) || !is_upright(self.at(left, top + 1)) {
            return;
        }
        let Some(&(_, bottom)) = BLOCK_EDGES.iter().find(|(it, _)| *it == edge) else { return };
        for right in left + 2..self.screen.size.cols.into() {
            let closes = |it: &Self, row| {
                [(left, left + 1), (right, right - 1)].into_iter().all(|(corner, next)| {
                    is_block(it.at(corner, row)) && it.at(next, row) == bottom
                })
            };
            let is_corner = self.at(right - 1, top) == edge && is_block(self.at(right, top));
            if !self.step() || is_corner && self.close(left, right, top, is_upright, closes) {
                return;
            }
        }
    }

    /// Follows both sides down to the row that `closes` the box, and adds it. Returns whether there
    /// is such a row.
    fn close(
        &mut self,
        left: usize,
        right: usize,
        top: usize,
        is_side: fn(char) -> bool,
        closes: impl Fn(&Self, usize) -> bool,
    ) -> bool {
        let mut row = top + 1;
        while self.step() && is_side(self.at(left, row)) && is_side(self.at(right, row)) {
            row += 1;
            if closes(self, row) {
                let rows = (row + 1 - top) as u16;
                let region = Region { rows, ..Region::in_row(top, left..right + 1) };
                let shares_bottom = self.is_crossing(left, right, row);
                self.found.push(Drawn { region, shares_bottom });
                return true;
            }
        }
        false
    }
}
