//! A screen as a value.

mod found;
mod json;
mod links;
mod palette;
mod region;
mod search;
mod style;
mod styled;

pub use palette::{Colors, Palette};
use std::sync::Arc;

pub use found::Match;
pub use links::Link;
pub use region::Region;
use schemars::JsonSchema;
pub use search::{Needle, compile_regex};
use serde::{Deserialize, Serialize};
pub use style::{Color, Style, Underline};
pub use styled::Span;

use crate::images::Images;
use crate::{Position, Size};

/// What a terminal shows at one moment.
///
/// Two screens that look the same are equal, whatever escape sequences painted them and whatever
/// their bells and clipboards. As JSON, each row is its text and its runs of styles, and reads back
/// as the same cells.
#[derive(Clone)]
pub struct Screen {
    /// The size in cells.
    pub size: Size,
    /// The rows, top first, each with `size.cols` cells.
    pub rows: Vec<Row>,
    /// The cursor.
    pub cursor: Cursor,
    /// The window title that the program set.
    pub title: String,
    /// Whether a full-screen program has switched to the alternate screen.
    pub alternate: bool,
    /// The colours that the program has changed.
    pub colors: Colors,
    /// The images that lie on its cells.
    pub images: Images,
    /// How often the bell has rung.
    pub bells: u64,
    /// What a program last copied to the session's clipboard. It may be a password, so it is left
    /// out when a screen is printed or serialised.
    pub clipboard: Option<Arc<str>>,
}

impl PartialEq for Screen {
    fn eq(&self, other: &Self) -> bool {
        let Self { size, rows, cursor, title, alternate, colors, images, bells: _, clipboard: _ } =
            self;
        (size, cursor, alternate) == (&other.size, &other.cursor, &other.alternate)
            && (title, colors, rows) == (&other.title, &other.colors, &other.rows)
            && *images == other.images
    }
}

impl Eq for Screen {}

/// One row of a [`Screen`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    /// One cell for each column.
    pub cells: Vec<Cell>,
    /// Whether the line goes on in the next row because it reached the right edge.
    pub wrapped: bool,
}

/// One cell of a [`Screen`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cell {
    /// The character, which is a space in an empty cell.
    pub ch: char,
    /// The combining marks, joiners and variation selectors that follow it. With grapheme widths,
    /// all the rest of its cluster.
    pub marks: Option<Box<str>>,
    /// 1, or 2 for a wide character, or 0 for a cell that holds no text because of a wide one.
    pub width: u8,
    /// Colours and attributes.
    pub style: Style,
    /// The target of the link that it is part of.
    pub link: Option<Arc<str>>,
}

impl Default for Cell {
    fn default() -> Self {
        Self { ch: ' ', marks: None, width: 1, style: Style::default(), link: None }
    }
}

impl Cell {
    /// Whether the cell shows no character of its own.
    #[inline]
    pub fn is_space(&self) -> bool {
        self.ch == ' ' && self.marks.is_none()
    }

    /// Appends the cell's text to `text`.
    #[inline]
    pub fn push_text(&self, text: &mut String) {
        if self.width > 0 {
            text.push(self.ch);
            text.extend(self.marks.as_deref());
        }
    }
}

/// The cursor of a [`Screen`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Cursor {
    /// Its cell.
    #[serde(flatten)]
    pub position: Position,
    /// Whether it is shown. A blinking cursor counts as shown.
    pub visible: bool,
    /// Its shape.
    pub shape: CursorShape,
}

/// The shape of a [`Cursor`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CursorShape {
    /// The whole cell.
    #[default]
    Block,
    /// A line under the cell.
    Underline,
    /// A line left of the cell.
    Bar,
}

impl std::fmt::Debug for Screen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.styled())
    }
}

impl std::fmt::Display for Screen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text())
    }
}

impl Row {
    /// The row's text, without trailing spaces.
    pub fn text(&self) -> String {
        let mut text = String::with_capacity(self.cells.len());
        self.cells[..self.text_width()].iter().for_each(|cell| cell.push_text(&mut text));
        text
    }

    /// How many cells there are up to the last that is not a space.
    fn text_width(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_space()).map_or(0, |last| last + 1)
    }
}

impl Screen {
    /// An empty screen with the cursor hidden.
    pub fn blank(size: Size) -> Self {
        let row = Row { cells: vec![Cell::default(); size.cols.into()], wrapped: false };
        Self {
            size,
            rows: vec![row; size.rows.into()],
            cursor: Cursor::default(),
            title: String::new(),
            alternate: false,
            colors: Colors::default(),
            images: Images::default(),
            bells: 0,
            clipboard: None,
        }
    }

    /// The cell at `position`, if that is on the screen.
    pub fn cell(&self, position: Position) -> Option<&Cell> {
        self.rows.get(usize::from(position.row))?.cells.get(usize::from(position.col))
    }

    /// The text left of the cursor, from the start of its line: what a ready pattern must match.
    pub fn line_before_cursor(&self) -> String {
        let (col, row) = (self.cursor.position.col.into(), self.cursor.position.row.into());
        let above = self.rows[..row].iter().rev().take_while(|it| it.wrapped).count();
        let cells = self.rows[row - above..row].iter().flat_map(|it| &it.cells);
        let mut line = String::new();
        cells.chain(&self.rows[row].cells[..col]).for_each(|cell| cell.push_text(&mut line));
        line
    }

    /// The text, a line for each row, without trailing spaces or trailing blank rows.
    pub fn text(&self) -> String {
        let mut text = self.rows.iter().map(Row::text).collect::<Vec<_>>().join("\n");
        text.truncate(text.trim_end_matches('\n').len());
        text
    }
}
