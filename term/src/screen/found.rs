//! A place that was found on a screen.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Cell, Region, Screen, Style};
use crate::Position;

/// The most characters of a match that a message quotes.
const QUOTED: usize = 60;

/// A place on a screen, with what shows there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Match {
    /// The text that matched.
    pub text: String,
    /// Its first cell.
    pub start: Position,
    /// Its last cell.
    pub end: Position,
    /// Its cells in each of its rows, top first.
    pub cells: Vec<Region>,
    /// The style of its first character.
    pub style: Style,
    /// If the style changes within it, those that follow. Spaces between words are passed over.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub later_styles: Vec<Style>,
    /// The target of the link that all of it is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

impl Match {
    /// The match of `text` in these `cells` of `screen`, of which there must be some.
    pub(crate) fn new(screen: &Screen, text: String, cells: Vec<Region>) -> Self {
        let all = || cells.iter().flat_map(|run| screen.cells_in(*run));
        let is_blank = all().all(Cell::is_space);
        let seen = || all().filter(|cell| is_blank || !cell.is_space());
        let mut styles: Vec<_> = seen().map(|cell| cell.style).collect();
        styles.dedup();
        let link = seen().next().and_then(|cell| cell.link.as_deref());
        let link = link.filter(|_| seen().all(|cell| cell.link.as_deref() == link));
        let (first, last) = (cells[0], cells[cells.len() - 1]);
        Self {
            text,
            start: Position::new(first.col, first.row),
            end: Position::new(last.col + last.cols - 1, last.row),
            style: styles.remove(0),
            later_styles: styles,
            link: link.map(str::to_owned),
            cells,
        }
    }

    /// Each of its styles, in order.
    pub fn styles(&self) -> impl Iterator<Item = &Style> {
        [&self.style].into_iter().chain(&self.later_styles)
    }

    /// The smallest rectangle around it.
    pub fn area(&self) -> Region {
        let col = self.cells.iter().map(|run| run.col).min().unwrap_or_default();
        let end = self.cells.iter().map(|run| run.col + run.cols).max().unwrap_or_default();
        Region { col, row: self.start.row, cols: end - col, rows: self.cells.len() as u16 }
    }

    /// Its styles in words, such as `fg=red bold, then plain`.
    pub fn style_words(&self) -> String {
        let more = (self.later_styles.len() > 3).then(|| "others".to_owned());
        Vec::from_iter(self.styles().take(4).map(Style::to_string).chain(more)).join(", then ")
    }

    /// The same match, found in the part of a screen that was cut out at `region`.
    pub(crate) fn uncropped(mut self, region: Region) -> Self {
        let runs = self.cells.iter_mut().map(|run| (&mut run.col, &mut run.row));
        let ends = [&mut self.start, &mut self.end].map(|at| (&mut at.col, &mut at.row));
        for (col, row) in runs.chain(ends) {
            (*col, *row) = (*col + region.col, *row + region.row);
        }
        self
    }
}

/// As `COLUMN,ROW+WIDTH STYLE link=URL "TEXT"`, with the start of a long text.
impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.area(), self.style_words())?;
        self.link.iter().try_for_each(|url| write!(f, " link={url}"))?;
        match self.text.char_indices().nth(QUOTED) {
            Some((end, _)) => write!(f, " {:?}…", &self.text[..end]),
            None => write!(f, " {:?}", self.text),
        }
    }
}

impl Screen {
    /// The positions that `found` covers, in reading order.
    pub fn positions(&self, found: &Match) -> impl Iterator<Item = Position> + use<> {
        let runs = found.cells.clone().into_iter();
        runs.flat_map(|run| run.columns().map(move |col| Position::new(col as u16, run.row)))
    }

    /// The cells of `run`, which lies in one row of the screen.
    pub(crate) fn cells_in(&self, run: Region) -> &[Cell] {
        &self.rows[usize::from(run.row)].cells[run.columns()]
    }

    /// The text in `run`, which lies in one row of the screen.
    pub(crate) fn text_in(&self, run: Region) -> String {
        let mut text = String::new();
        self.cells_in(run).iter().for_each(|cell| cell.push_text(&mut text));
        text
    }

    /// `run` without the spaces at its ends, unless it has nothing else.
    pub(crate) fn trimmed(&self, run: Region) -> Region {
        let cells = self.cells_in(run);
        let is_shown = |cell: &Cell| !cell.is_space();
        let ends = cells.iter().position(is_shown).zip(cells.iter().rposition(is_shown));
        ends.map_or(run, |(first, last)| {
            let end = cells.len().min(last + usize::from(cells[last].width.max(1)));
            Region { col: run.col + first as u16, cols: (end - first) as u16, ..run }
        })
    }
}
