//! Links (OSC 8). A cell holds only a link's number, so that the targets can have one budget.

use std::collections::HashMap;
use std::sync::Arc;

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::{Cell, Hyperlink};

use super::Emulator;
use crate::Row;
use crate::images::is_mark;
use crate::limits::{LINK_BYTES, LISTED_LINK_BYTES, MAX_LINK};

/// The id of each [`Hyperlink`] whose "URI" is a link's number. An image's mark has another id, and
/// keeps the number of the link that it lies on.
const ID: &str = "link";
/// About what the tables cost for each target, beyond its text.
const OVERHEAD: usize = 96;

#[derive(Default)]
pub struct Links {
    targets: HashMap<u64, Target>,
    numbers: HashMap<Arc<str>, u64>,
    /// Counts the uses of links. A link's number is the time of its first use.
    clock: u64,
    bytes: usize,
}

struct Target {
    url: Arc<str>,
    last_used: u64,
}

/// The number of the link in `cell`.
pub fn number_in(cell: &Cell) -> Option<u64> {
    cell.hyperlink().filter(|link| link.id() == ID || is_mark(link))?.uri().parse().ok()
}

/// What a cell holds for the link that has `number`.
pub fn numbered(number: u64) -> Hyperlink {
    Hyperlink::new(Some(ID), number.to_string())
}

impl Links {
    /// Where `cell` leads, unless that has been forgotten.
    pub fn target_of(&self, cell: &Cell) -> Option<Arc<str>> {
        Some(self.targets.get(&number_in(cell)?)?.url.clone())
    }

    /// Takes the links off the cells of `rows` that come after too many others. A few bytes can
    /// copy a long link all over the screen, and whoever lists them pays for each copy.
    pub fn bound(&self, mut rows: Vec<Row>) -> Vec<Row> {
        if self.targets.is_empty() {
            return rows;
        }
        let mut listed = 0;
        let address = |cell: &crate::Cell| cell.link.as_ref().map(|url| url.as_ptr());
        for row in &mut rows {
            for run in row.cells.chunk_by_mut(|left, right| address(left) == address(right)) {
                listed += run[0].link.as_ref().map_or(0, |url| url.len());
                if listed > LISTED_LINK_BYTES {
                    run.iter_mut().for_each(|cell| cell.link = None);
                }
            }
        }
        rows
    }

    fn number_for(&mut self, url: &str) -> u64 {
        self.clock += 1;
        let number = self.numbers.get(url).copied().unwrap_or_else(|| {
            let url = Arc::<str>::from(url);
            self.bytes += url.len() + OVERHEAD;
            self.numbers.insert(url.clone(), self.clock);
            self.targets.insert(self.clock, Target { url, last_used: 0 });
            self.clock
        });
        self.touch(number);
        number
    }

    fn touch(&mut self, number: u64) {
        if let Some(target) = self.targets.get_mut(&number) {
            self.clock += 1;
            target.last_used = self.clock;
        }
    }

    /// Frees a quarter of the budget, so that the cost of sorting is rarely paid.
    fn forget_oldest(&mut self) {
        let mut by_age: Vec<_> = self.targets.iter().map(|(at, it)| (it.last_used, *at)).collect();
        by_age.sort_unstable();
        for (_, number) in by_age {
            if self.bytes <= LINK_BYTES / 4 * 3 {
                break;
            } else if let Some(Target { url, .. }) = self.targets.remove(&number) {
                self.bytes -= url.len() + OVERHEAD;
                self.numbers.remove(&url);
            }
        }
    }
}

impl Emulator {
    /// Takes `PARAMETERS;URL`, which starts a link or, with no URL, ends one.
    pub(super) fn link_command(&mut self, text: &str) {
        if self.links.bytes > LINK_BYTES {
            // What is on the screen counts as new, however long ago it was written.
            let grid = self.term.grid();
            let cells = (0..grid.screen_lines() as i32).flat_map(|line| &grid[Line(line)][..]);
            cells.filter_map(number_in).for_each(|number| self.links.touch(number));
            self.links.forget_oldest();
        }
        let url = text.split_once(';').map_or("", |(_, url)| url);
        let is_valid = (1..=MAX_LINK).contains(&url.len()) && !url.contains(char::is_control);
        let link = is_valid.then(|| numbered(self.links.number_for(url)));
        self.term.grid_mut().cursor.template.set_hyperlink(link);
    }
}
