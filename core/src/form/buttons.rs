//! Menus whose items stand side by side.

use std::ops::Range;

use super::menu::{FILLED, HOLLOW};
use super::{Field, Menu, background, between_sides, has_words, is_border, text_of};
use crate::{Cell, Screen, Underline};

impl Menu {
    pub(super) fn side_by_side(screen: &Screen, field: Option<&Field>) -> Option<Self> {
        let rows = screen.rows.iter().enumerate().rev().filter(|(_, row)| has_words(&row.text()));
        let mut rows = rows.take(if screen.alternate { usize::MAX } else { 2 });
        let menu = rows.find_map(|(row, line)| {
            let cells = &line.cells;
            let (spans, selected) = bracketed(cells, ['<', '>'])
                .or_else(|| bracketed(cells, ['[', ']']).filter(|(spans, _)| spans.len() > 1))
                .or_else(|| slashed(cells))
                .or_else(|| spaced(cells).filter(|_| !screen.alternate))?;
            // The cursor may be left on the padding before the first.
            let is_alone = cells[..spans[0].start].iter().all(Cell::is_space);
            let area = (row..row + 1, if is_alone { 0 } else { spans[0].start }..cells.len());
            Some(Self {
                items: spans.iter().map(|span| label_of(&cells[span.clone()])).collect(),
                selected,
                ticks: None,
                row,
                area,
            })
        })?;
        menu.is_live(screen, field).then_some(menu)
    }

    /// The words on `row`, if only one has a background of its own. That may be a menu bar or plain
    /// buttons, and only a key that moves the background can tell.
    pub fn along_row(screen: &Screen, row: usize) -> Option<Self> {
        let cells = &screen.rows.get(row)?.cells;
        between_sides(cells, is_border).find_map(|cols| {
            let (part, area) = (&cells[cols.clone()], (row..row + 1, cols));
            let count = |ground| part.iter().filter(|it| background(it.style) == ground).count();
            let ends = [part.first()?, part.last()?].map(|cell| background(cell.style));
            let ground = ends.into_iter().max_by_key(|ground| count(*ground))?;
            let is_lit = |cell: &Cell| background(cell.style) != ground;
            let spans = Some(words_apart(part, 0, 2)).filter(|spans| spans.len() > 1)?;
            let (spans, selected) = only_one(spans, |span| part[span.clone()].iter().all(is_lit))?;
            let items = spans.into_iter().map(|span| label_of(&part[span])).collect();
            Some(Self { items, selected, ticks: None, row, area })
        })
    }
}

fn label_of(button: &[Cell]) -> String {
    let is_sign = |ch| "<>[] ".contains(ch) || FILLED.contains(ch) || HOLLOW.contains(ch);
    text_of(button).trim_matches(is_sign).to_owned()
}

/// The texts in `cells` from `start` on that have at least `gap` spaces between them.
fn words_apart(cells: &[Cell], start: usize, gap: usize) -> Vec<Range<usize>> {
    let mut spans = Vec::<Range<usize>>::new();
    for col in (start..cells.len()).filter(|col| !cells[*col].is_space()) {
        match spans.last_mut() {
            Some(span) if col < span.end + gap => span.end = col + 1,
            _ => spans.push(col..col + 1),
        }
    }
    spans
}

/// Buttons such as `<Yes>  <No>`, and which has a background that the space between them lacks.
fn bracketed(cells: &[Cell], [open, close]: [char; 2]) -> Option<(Vec<Range<usize>>, usize)> {
    // A dialog may lie over other things, which show on either side of it.
    let first = cells.iter().position(|cell| cell.ch == open)?;
    let start = cells[..first].iter().rposition(|cell| is_border(cell.ch)).unwrap_or(0);
    let inside = start..first + cells[first..].iter().take_while(|it| !is_border(it.ch)).count();
    let places = |sign| inside.clone().filter(move |at| cells[*at].ch == sign);
    let spans: Vec<_> =
        places(open).zip(places(close)).map(|(start, end)| start..end + 1).collect();
    let is_outside = |at: &usize| spans.iter().all(|span| !span.contains(at));
    let has_other_words =
        inside.clone().filter(is_outside).any(|at| cells[at].ch.is_alphanumeric());
    if spans.is_empty() || spans.iter().any(Range::is_empty) || has_other_words {
        return None;
    }
    let between = background(cells.get(spans[0].end)?.style);
    only_one(spans, |span| background(cells[span.start].style) != between)
}

/// Choices such as `● Yes / ○ No`, or `no / yes` with one of them underlined.
fn slashed(cells: &[Cell]) -> Option<(Vec<Range<usize>>, usize)> {
    let is_slash = |at: &usize| text_of(&cells[at - 1..at + 2]) == " / ";
    let slashes: Vec<_> =
        (1..cells.len() - 1).filter(|at| cells[*at].ch == '/').filter(is_slash).collect();
    let is_before_choices = |cell: &Cell| is_border(cell.ch) || "?:›‣…".contains(cell.ch);
    let start =
        cells[..*slashes.first()?].iter().rposition(is_before_choices).map_or(0, |at| at + 1);
    let starts = [start].into_iter().chain(slashes.iter().map(|at| at + 1));
    let ends = slashes.iter().copied().chain([cells.len()]);
    let is_marked =
        |cell: &Cell| FILLED.contains(cell.ch) || cell.style.underline != Underline::None;
    only_one(starts.zip(ends).map(|(start, end)| start..end).collect(), |span| {
        cells[span.clone()].iter().any(is_marked)
    })
}

/// Words in a row, after any question, of which one has a background.
fn spaced(cells: &[Cell]) -> Option<(Vec<Range<usize>>, usize)> {
    let start = cells.iter().rposition(|cell| "?:".contains(cell.ch)).map_or(0, |at| at + 1);
    let gap = if text_of(&cells[start..]).trim().contains("  ") { 2 } else { 1 };
    let spans = words_apart(cells, start, gap);
    let is_lit = |cell: &Cell| background(cell.style) != background(<_>::default());
    // A lit word in capitals that leads other text, as `PASS` does, is a badge.
    let is_in_capitals =
        |span: &Range<usize>| cells[span.clone()].iter().all(|cell| cell.ch.is_uppercase());
    let has_badge = start == 0
        && spans.first().is_some_and(|it| it.len() > 2 && is_in_capitals(it))
        && !spans.iter().all(is_in_capitals);
    let is_a_row = !has_badge
        && spans.len() > 1
        && spans.iter().all(|span| has_words(&text_of(&cells[span.clone()])));
    only_one(spans, |span| span.len() > 1 && cells[span.clone()].iter().all(is_lit))
        .filter(|_| is_a_row)
}

fn only_one(
    spans: Vec<Range<usize>>,
    is_selected: impl Fn(&Range<usize>) -> bool,
) -> Option<(Vec<Range<usize>>, usize)> {
    let selected: Vec<_> = (0..spans.len()).filter(|at| is_selected(&spans[*at])).collect();
    if let [only] = selected[..] { Some((spans, only)) } else { None }
}
