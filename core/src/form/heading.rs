//! The question that a menu answers.

use super::{Menu, has_words};
use crate::Screen;

impl Menu {
    /// The nearest row with words above the items.
    pub fn row_above(&self, screen: &Screen) -> String {
        let above = screen.rows[..self.area.0.start].iter().rev().map(|row| row.text());
        above.take(3).find(|text| has_words(text)).unwrap_or_default()
    }
}
