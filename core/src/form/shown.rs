//! A menu as a result describes it.

use regex::regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Readings, has_words, is_border, text_of};
use crate::{Row, Screen};

/// A full screen with more rows of text than this around its menu is more than a menu.
const ROWS_AROUND: usize = 6;

/// The menu or checklist at which a program waits.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ShownMenu {
    /// The items that show, from the top. A long list has more.
    pub items: Vec<String>,
    /// The index of the selected item.
    pub selected: usize,
    /// In a checklist, the indices of the items that are ticked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ticked: Option<Vec<usize>>,
    /// On a full screen or in a box, the other text that shows: a title, a question, buttons.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub text: String,
}

impl ShownMenu {
    /// The menu on `screen`, and whether that leaves nothing else to see there.
    pub(crate) fn read(screen: &Screen) -> Option<(Self, bool)> {
        let (menu, selection) = Readings::likely(screen)?;
        let (rows, cols) = &menu.area;
        // A word that runs on past the items' edge shows that these are columns under one heading.
        let is_cut = |row: &Row| {
            let edge = row.cells.get(cols.end.saturating_sub(1)..cols.end + 1);
            edge.is_some_and(|edge| edge.iter().all(|cell| cell.ch.is_alphanumeric()))
        };
        if screen.rows[rows.clone()].iter().any(is_cut) {
            return None;
        }
        let is_an_item = |text: &str| menu.items.iter().any(|item| text.contains(item));
        // Among scrolling output, all but a box is in the output.
        let is_drawn = |row: &Row| {
            screen.alternate
                || cols.end < row.cells.len() && row.cells.iter().any(|cell| is_border(cell.ch))
        };
        let around =
            screen.rows.iter().enumerate().filter(|(_, row)| is_drawn(row)).map(|(at, row)| {
                let text = match rows.contains(&at) && is_an_item(&row.text()) {
                    true => text_of(&row.cells[..cols.start]) + &text_of(&row.cells[cols.end..]),
                    false => row.text(),
                };
                let words = text.split(|ch| ch == ' ' || is_border(ch)).filter(|it| !it.is_empty());
                Vec::from_iter(words).join(" ")
            });
        let around: Vec<_> = around.filter(|text| has_words(text)).collect();
        let is_all = around.len() <= ROWS_AROUND;
        let ticked = |on: Vec<bool>| (0..on.len()).filter(|at| on[*at]).collect();
        let shown = Self {
            ticked: menu.ticks.map(|ticks| ticked(ticks.on)),
            text: if is_all { around.join("\n") } else { String::new() },
            items: menu.items,
            selected: menu.selected,
        };
        (is_all || selection.is_plain_to_see()).then_some((shown, is_all))
    }
}

/// Its text, and then one line such as `menu: Apple | >Banana | Cherry`.
impl std::fmt::Display for ShownMenu {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.text.lines().try_for_each(|line| writeln!(f, "{line}"))?;
        f.write_str(if self.ticked.is_some() { "checklist:" } else { "menu:" })?;
        self.items.iter().enumerate().try_for_each(|(at, item)| {
            let separator = if at == 0 { "" } else { " |" };
            let pointer = if at == self.selected { ">" } else { "" };
            let is_ticked = self.ticked.as_ref().is_some_and(|ticked| ticked.contains(&at));
            let item = regex!("   +").replace_all(item, "  ");
            write!(f, "{separator} {pointer}{}{item}", if is_ticked { "[x] " } else { "" })
        })
    }
}
