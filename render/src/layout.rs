//! Turns a row of cells into backgrounds and glyphs, the same for every format.

use std::ops::Range;

use ttydrive_term::{Cell, CursorShape, Screen, Underline};

use crate::color::Rgb;
use crate::glyph::{Cluster, Glyph, emoji, fills_area};
use crate::inks::Inks;

/// What to paint for one row: first the backgrounds, then the stamps in order.
#[derive(Default)]
pub struct RowLayout {
    /// The runs of columns whose background is not the screen's own.
    pub backgrounds: Vec<(Range<usize>, Rgb)>,
    pub stamps: Vec<Stamp>,
}

/// A glyph at its place in a row.
pub struct Stamp {
    pub col: usize,
    pub glyph: Glyph,
    pub color: Rgb,
}

/// The rows of `screen`, cut to its size.
pub fn rows(screen: &Screen) -> impl Iterator<Item = &[Cell]> {
    let rows = screen.rows.iter().take(screen.size.rows.into());
    rows.map(|row| &row.cells[..row.cells.len().min(screen.size.cols.into())])
}

/// The column and shape of the cursor, if it shows in `row`.
pub fn cursor_in(screen: &Screen, row: usize) -> Option<(usize, CursorShape)> {
    let cursor = screen.cursor;
    (cursor.visible && usize::from(cursor.position.row) == row)
        .then_some((cursor.position.col.into(), cursor.shape))
}

impl RowLayout {
    pub fn new(cells: &[Cell], cursor: Option<(usize, CursorShape)>, inks: &Inks) -> Self {
        let mut layout = Self { stamps: Vec::with_capacity(cells.len()), ..Self::default() };
        let (mut col, mut text_drawn_to) = (0, 0);
        let mut last_colors = None;
        while let Some(Cell { ch, style, width, .. }) = cells.get(col) {
            let span = col..(col + usize::from(*width).clamp(1, 2)).min(cells.len());
            let cursor = cursor.filter(|(at, _)| span.contains(at)).map(|(_, shape)| shape);
            let look = (*style, fills_area(*ch));
            let known = last_colors.filter(|(last, _)| *last == look);
            let (_, (mut ink, mut paper)) =
                *last_colors.insert(known.unwrap_or_else(|| (look, inks.of_cell(style, look.1))));
            let cursor_color =
                inks.cursor.unwrap_or(if ink == paper { paper ^ 0xffffff } else { ink });
            if cursor == Some(CursorShape::Block) {
                (ink, paper) = (paper, cursor_color);
            }
            if paper != inks.background {
                layout.fill(span.clone(), paper);
            }
            if !style.hidden {
                if style.underline != Underline::None {
                    let color = inks.resolve(style.underline_color, ink);
                    layout.rule(span.clone(), Glyph::Underline(style.underline), color);
                }
                if col >= text_drawn_to && !is_blank(&cells[col]) {
                    let (cluster, length) = cluster(&cells[col..], span.len(), inks);
                    layout.stamps.push(Stamp { col, glyph: Glyph::Text(cluster), color: ink });
                    text_drawn_to = col + length;
                }
                if style.strike {
                    layout.rule(span.clone(), Glyph::Strike, ink);
                }
            }
            match cursor {
                Some(CursorShape::Bar) => layout.rule(col..col + 1, Glyph::BarCursor, cursor_color),
                Some(CursorShape::Underline) => {
                    layout.rule(span.clone(), Glyph::UnderlineCursor, cursor_color);
                }
                Some(CursorShape::Block) | None => {}
            }
            col = span.end;
        }
        layout
    }

    fn fill(&mut self, span: Range<usize>, color: Rgb) {
        match self.backgrounds.last_mut() {
            Some((run, same)) if run.end == span.start && *same == color => run.end = span.end,
            _ => self.backgrounds.push((span, color)),
        }
    }

    fn rule(&mut self, span: Range<usize>, glyph: Glyph, color: Rgb) {
        self.stamps.extend(span.map(|col| Stamp { col, glyph: glyph.clone(), color }));
    }
}

fn is_blank(cell: &Cell) -> bool {
    cell.width == 0 || cell.is_space()
}

/// The cluster that starts at the first of `cells`, which is `width` wide, and how many cells hold
/// its text.
fn cluster(cells: &[Cell], width: usize, inks: &Inks) -> (Cluster, usize) {
    let Cell { ch, marks, style, .. } = &cells[0];
    let mut cluster = Cluster {
        ch: *ch,
        rest: marks.clone(),
        wide: width == 2,
        may_spill: false,
        takes_text_color: inks.adjusts_contrast && emoji::is_black_sign(*ch),
        bold: style.bold,
        italic: style.italic,
    };
    if cluster.as_ascii().is_some() {
        return (cluster, width);
    }
    if let Some((text, length)) = emoji::sequence(cells) {
        let rest = Some(text[ch.len_utf8()..].into());
        return (Cluster { rest, wide: true, ..cluster }, length);
    }
    cluster.may_spill =
        width == 1 && cells.get(1).is_some_and(|next| is_blank(next) && next.style.bg == style.bg);
    (cluster, width)
}
