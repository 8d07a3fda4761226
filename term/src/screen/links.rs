//! A screen's links.

use std::ops::Range;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Row, Screen};

/// A run of cells in one row that lead to the same target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Link {
    /// The row.
    pub row: u16,
    /// The first column.
    pub col: u16,
    /// How many cells it covers.
    pub width: u16,
    /// The text in those cells.
    pub text: String,
    /// Their target.
    pub url: String,
}

impl Screen {
    /// The links that the program made with OSC 8, in reading order. One that wraps is listed for
    /// each of its rows.
    pub fn links(&self) -> Vec<Link> {
        Link::all_in(&self.rows)
    }
}

impl Link {
    /// The links in `rows`, such as those of a scrollback.
    pub fn all_in(rows: &[Row]) -> Vec<Self> {
        let mut links = Vec::new();
        for (index, row) in (0..=u16::MAX).zip(rows) {
            for (cols, url) in row.links() {
                let (col, width, mut text) = (cols.start as u16, cols.len() as u16, String::new());
                row.cells[cols].iter().for_each(|cell| cell.push_text(&mut text));
                links.push(Self { row: index, col, width, text, url: url.to_owned() });
            }
        }
        links
    }
}

impl Row {
    /// The columns and the target of each link.
    pub fn links(&self) -> impl Iterator<Item = (Range<usize>, &str)> {
        let mut end = 0;
        self.cells.chunk_by(|left, right| left.link == right.link).filter_map(move |run| {
            end += run.len();
            Some((end - run.len()..end, run[0].link.as_deref()?))
        })
    }
}
