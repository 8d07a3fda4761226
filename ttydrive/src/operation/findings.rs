//! A result as a trace shows it.

use super::printout::Printout;
use crate::{Locator, Match, Region, Screen};

/// More matches than this would only cover the screen.
const MOST_MATCHES: usize = 256;

/// What an operation printed, and what it found on the screen.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub(crate) printout: Printout,
    /// The cells of each match.
    pub(crate) matches: Vec<Vec<Region>>,
    /// Those of what came near, if nothing matched.
    pub(crate) near: Vec<Vec<Region>>,
}

impl Findings {
    /// Those of an operation that prints `printout`, and has found `matches`.
    pub fn new(printout: Printout, matches: &[Match]) -> Self {
        Self { printout, matches: cells_of(matches), near: Vec::new() }
    }

    /// Adds what `screen` has of the `locator` with which the operation failed.
    pub(crate) fn explain(&mut self, locator: &Locator, screen: &Screen) {
        if let Ok(resolved) = locator.resolve(screen) {
            (self.matches, self.near) =
                (cells_of(&resolved.matches), cells_of(&resolved.nearest()));
        }
    }
}

fn cells_of(matches: &[Match]) -> Vec<Vec<Region>> {
    matches.iter().take(MOST_MATCHES).map(|it| it.cells.clone()).collect()
}
