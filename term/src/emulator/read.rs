//! Reads the emulator's grid as screens and as text.

use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::{Cell as GridCell, Flags};
use alacritty_terminal::vte::ansi::{Color as GridColor, CursorShape as GridShape};
use serde::{Deserialize, Serialize};

use super::Emulator;
use super::links::Links;
use super::terminal::{BLINK, marks_of};
use crate::limits::MAX_CELLS_PER_SIDE;
use crate::{Cell, Color, Cursor, CursorShape, Position, Row, Screen, Size, Style, Underline};

const SPACER: Flags = Flags::WIDE_CHAR_SPACER.union(Flags::LEADING_WIDE_CHAR_SPACER);

/// The text around the cursor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CursorLine {
    /// The cursor's line from its start, across soft wraps, up to the cursor.
    pub before: String,
    /// The rest of the cursor's row, without trailing spaces.
    pub after: String,
    /// The nearest row above that is not blank.
    pub above: String,
    /// Whether the cursor is shown.
    pub visible: bool,
}

impl CursorLine {
    /// Whether nothing was typed after the cursor. Text far to the right is a second prompt.
    pub fn is_at_end(&self) -> bool {
        self.after.is_empty() || self.after.starts_with("  ")
    }
}

impl Emulator {
    /// What it shows.
    pub fn screen(&mut self) -> Screen {
        let mut screen = self.screen_within(MAX_CELLS_PER_SIDE);
        screen.images = self.graphics.read(&self.term, &mut screen.rows);
        screen
    }

    /// The part of the screen that is at most `reach` rows from the cursor, as a screen of its own.
    /// It has no images.
    pub fn screen_within(&mut self, reach: u16) -> Screen {
        self.catch_up();
        let (point, size) = (self.term.grid().cursor.point, self.size());
        let row = point.line.0 as u16;
        let rows = row.saturating_sub(reach)..size.rows.min(row + reach + 1);
        Screen {
            size: Size::new(size.cols, rows.end - rows.start),
            rows: self.links.bound(rows.clone().map(|line| self.row(line.into())).collect()),
            cursor: Cursor {
                position: Position::new(point.column.0 as u16, row - rows.start),
                visible: self.term.mode().contains(TermMode::SHOW_CURSOR),
                shape: match self.term.cursor_style().shape {
                    GridShape::Underline => CursorShape::Underline,
                    GridShape::Beam => CursorShape::Bar,
                    _ => CursorShape::Block,
                },
            },
            title: self.title.clone(),
            alternate: self.is_full_screen(),
            colors: self.colors.clone(),
            images: <_>::default(),
            bells: self.term.bells,
            clipboard: self.clipboard.clone(),
        }
    }

    /// The cell that the cursor is on.
    pub fn cursor_position(&mut self) -> Position {
        self.catch_up();
        let point = self.term.grid().cursor.point;
        Position::new(point.column.0 as u16, point.line.0 as u16)
    }

    /// The rows above the screen, oldest first.
    pub fn scrollback(&mut self) -> Vec<Row> {
        self.catch_up();
        let older = (!self.is_full_screen()).then(|| self.history.rows_above(self.term.grid()));
        let newer = (-(self.term.history_size() as i32)..0).map(|line| self.row(line));
        let older = older.into_iter().flatten().map(|cells| row(&cells, &self.links));
        self.links.bound(older.chain(newer).collect())
    }

    /// The text around the cursor, which costs less than a whole screen.
    pub fn cursor_line(&mut self) -> CursorLine {
        self.catch_up();
        let cursor = &self.term.grid().cursor;
        let (line, column) = (cursor.point.line.0, cursor.point.column.0);
        let column = column + usize::from(cursor.input_needs_wrap);
        let first =
            (0..line).rev().take_while(|line| self.is_wrapped(*line)).last().unwrap_or(line);
        let row = self.row(line);
        let text = |cells: &[Cell]| {
            cells.iter().fold(String::new(), |mut text, cell| {
                cell.push_text(&mut text);
                text
            })
        };
        let mut before: String = (first..line).map(|line| text(&self.row(line).cells)).collect();
        before += &text(&row.cells[..column]);
        let mut above = (0..first).rev().map(|line| self.row(line).text());
        CursorLine {
            before,
            after: text(&row.cells[column..]).trim_end().to_owned(),
            above: above.find(|row| !row.is_empty()).unwrap_or_default(),
            visible: self.term.mode().contains(TermMode::SHOW_CURSOR),
        }
    }

    fn is_wrapped(&self, line: i32) -> bool {
        is_wrapped(&self.term.grid()[Line(line)][..])
    }

    fn row(&self, line: i32) -> Row {
        row(&self.term.grid()[Line(line)][..], &self.links)
    }
}

fn is_wrapped(cells: &[GridCell]) -> bool {
    cells.last().is_some_and(|cell| cell.flags.contains(Flags::WRAPLINE))
}

fn row(grid_cells: &[GridCell], links: &Links) -> Row {
    let mut cells: Vec<_> = grid_cells.iter().map(|it| cell(it, links)).collect();
    // Erasing half of a wide character, or pushing it off the edge, leaves the other half.
    for index in 0..cells.len() {
        let next = cells.get(index + 1).map(|next| next.width);
        let follows_wide = index > 0 && cells[index - 1].width == 2;
        // In the last column it stands for a character that went on to the next row.
        if cells[index].width == 0 && !follows_wide && next.is_some() {
            cells[index].width = 1;
        } else if cells[index].width == 2 && next != Some(0) {
            cells[index] = Cell { style: cells[index].style.on_blank(), ..Cell::default() };
        } else if cells[index].width == 0 {
            (cells[index].ch, cells[index].marks) = (' ', None);
        }
    }
    Row { cells, wrapped: is_wrapped(grid_cells) }
}

fn cell(cell: &GridCell, links: &Links) -> Cell {
    let is_blank = matches!(cell.c, ' ' | '\t');
    if is_blank && cell.flags.is_empty() && cell.extra.is_none() {
        let style = Style { bg: color(cell.bg), ..Style::default() };
        return Cell { style, ..Cell::default() };
    }
    let has = |flag| cell.flags.contains(flag);
    let (style, marks) = (style(cell), marks_of(cell));
    let is_space = is_blank && marks.is_empty() && !has(Flags::WIDE_CHAR_SPACER);
    Cell {
        ch: if is_blank { ' ' } else { cell.c },
        marks: (!marks.is_empty()).then(|| marks.iter().collect()),
        width: if cell.flags.intersects(SPACER) { 0 } else { 1 + u8::from(has(Flags::WIDE_CHAR)) },
        style: if is_space { style.on_blank() } else { style },
        link: links.target_of(cell),
    }
}

pub fn style(cell: &GridCell) -> Style {
    let has = |flag| cell.flags.contains(flag);
    let underlines = [
        (Flags::UNDERLINE, Underline::Single),
        (Flags::DOUBLE_UNDERLINE, Underline::Double),
        (Flags::UNDERCURL, Underline::Curly),
        (Flags::DOTTED_UNDERLINE, Underline::Dotted),
        (Flags::DASHED_UNDERLINE, Underline::Dashed),
    ];
    let underline = underlines.iter().find(|(flag, _)| has(*flag)).map(|(_, kind)| *kind);
    Style {
        fg: color(cell.fg),
        bg: color(cell.bg),
        bold: has(Flags::BOLD),
        dim: has(Flags::DIM),
        italic: has(Flags::ITALIC),
        blink: has(BLINK),
        inverse: has(Flags::INVERSE),
        hidden: has(Flags::HIDDEN),
        strike: has(Flags::STRIKEOUT),
        underline: underline.unwrap_or_default(),
        underline_color: underline.and(cell.underline_color()).map(color).unwrap_or_default(),
    }
}

fn color(color: GridColor) -> Color {
    match color {
        GridColor::Named(named) => {
            u8::try_from(named as usize).map_or(Color::Default, Color::Indexed)
        }
        GridColor::Indexed(index) => Color::Indexed(index),
        GridColor::Spec(rgb) => Color::Rgb(rgb.r, rgb.g, rgb.b),
    }
}
