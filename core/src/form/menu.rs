//! Items of which one is selected: by a pointer, a filled circle or a background.

use std::ops::Range;

use super::words::{asks, has_question_sign};
use super::{Field, ground, has_words, is_blank, is_border, text_of, unframed, yes_or_no};
use crate::{Cell, Screen, Underline};

const POINTERS: &str = ">*❯›»▸▶►▷→⇒⟶⮕‣●◉⦿✓👉";
/// Pointers that lists use as plain bullets too, so they count only beside hollow circles.
const FILLED: &str = "●◉⦿";
const HOLLOW: &str = "○◯◌";
/// What stands in the pointer's place to say that the list goes on.
const SCROLL_SIGNS: &str = "↑↓^v▲▼▌";
const BOXES: [&str; 12] = ["[ ]", "[x]", "[X]", "[*]", "○", "◯", "●", "◉", "◻", "◼", "☐", "☑"];
/// How many rows of hints may stand under a menu that is still in use.
const ROWS_BELOW: usize = 8;
/// How many rows are tried as the selection. A colourful screen has one on every row.
const CANDIDATES: usize = 6;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Menu {
    /// The items that show, in the order in which they do.
    pub items: Vec<String>,
    pub selected: usize,
    /// The rows and columns of the items.
    area: (Range<usize>, Range<usize>),
}

/// What an item has before its label, if being selected is not enough to choose it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tick {
    Radio { is_on: bool },
    Box,
}

impl Menu {
    pub fn current(&self) -> &str {
        &self.items[self.selected]
    }

    /// The places of the items that `label` names.
    pub fn find(&self, label: &str) -> Vec<usize> {
        places_of(&self.items, label)
    }

    pub fn tick(&self) -> Option<Tick> {
        let item = self.current();
        match item.get(..3) {
            Some("( )") => Some(Tick::Radio { is_on: false }),
            Some("(*)") => Some(Tick::Radio { is_on: true }),
            _ => {
                let has_box = |item: &&String| BOXES.iter().any(|sign| item.starts_with(sign));
                let boxes = self.items.iter().filter(has_box).count();
                (boxes >= self.items.len().min(2)).then_some(Tick::Box)
            }
        }
    }

    /// Some programs leave the cursor on the selection, where it is no place to type.
    pub(super) fn holds_caret_of(&self, field: &Field) -> bool {
        let ((rows, cols), (row, col)) = (&self.area, field.caret);
        rows.contains(&row) && cols.contains(&col)
    }

    pub(super) fn stacked(screen: &Screen, field: Option<&Field>) -> Option<Self> {
        let is_typed_in = |row: usize| {
            // A lit item of one letter looks like a drawn caret.
            let is_caret = |it: &Field| {
                screen.cursor.visible || !screen.rows[row].cells[it.caret.1].ch.is_alphanumeric()
            };
            field.is_some_and(|it| {
                it.caret.0 == row && !it.has_text_after && it.is_filter() && is_caret(it)
            })
        };
        let rows = || (0..screen.rows.len()).rev().filter(|row| !is_typed_in(*row));
        let is_live = |menu: &Self| menu.is_live(screen, field);
        let pointed: Vec<_> = rows()
            .filter_map(|row| Self::pointed(screen, row))
            .take(CANDIDATES)
            .filter(is_live)
            .collect();
        // An editor with its cursor showing has bars and a current line, and they are no menu.
        let may_be_lit = |menu: &Self| match field {
            Some(field) if !field.is_filter() && screen.cursor.visible => {
                menu.is_boxed(screen)
                    || !screen.alternate && (field.before.is_empty() || menu.holds_caret_of(field))
            }
            _ => true,
        };
        let lit = rows().filter_map(|row| Self::lit(screen, row, &is_typed_in)).take(CANDIDATES);
        let lit = lit.filter(may_be_lit).filter(is_live);
        let (real, lone): (Vec<_>, Vec<_>) = lit.partition(|menu| menu.items.len() > 1);
        let is_plain_text =
            screen.alternate && field.is_some_and(|it| !it.is_filter() && !it.is_drawn);
        let pointed = if is_plain_text { &[][..] } else { &pointed };
        // Of two backgrounds, nothing says which has the focus.
        let only = |menus: &[Self]| if let [only] = menus { Some(only.clone()) } else { None };
        (pointed.iter().find(|menu| menu.items.len() > 1).cloned())
            .or_else(|| only(&real))
            .or_else(|| pointed.first().cloned())
            .or_else(|| only(&lone))
    }

    /// The menu whose pointer is on `row`.
    fn pointed(screen: &Screen, row: usize) -> Option<Self> {
        let cells = &screen.rows[row].cells;
        let at = cells.iter().position(|cell| !is_blank(cell))?;
        // The shaft of an arrow such as `->` counts as part of its point.
        let shaft = cells[at..].iter().take(2).take_while(|cell| "-=".contains(cell.ch)).count();
        let pointer = cells.get(at + shaft).map(|cell| cell.ch).filter(|ch| is_pointer(*ch))?;
        let is_text = |cell: &Cell| cell.width > 0 && !cell.is_space();
        let point = at + shaft + 1;
        let start = point + cells[point..].iter().position(is_text)?;
        if start == point && (pointer.is_ascii() || cells[start].ch == pointer) {
            return None;
        }
        let cols = start..box_end(cells, start);
        Self::around(row, screen.rows.len(), cols.clone(), |other| {
            let cells = &screen.rows[other].cells;
            let sign = cells[at].ch;
            let is_unmarked = match FILLED.contains(pointer) {
                true => HOLLOW.contains(sign),
                false => sign == ' ' || SCROLL_SIGNS.contains(sign) || HOLLOW.contains(sign),
            };
            let is_clear = cells[..at]
                .iter()
                .chain(&cells[at + 1..start])
                .all(|it| !is_text(it) || is_border(it.ch));
            let text = item_text(&cells[cols.clone()]);
            if other == row {
                Line::Item(text)
            } else if !is_clear {
                Line::End
            } else if is_unmarked && cells[cols.clone()].iter().take(2).any(is_text) {
                Line::of(text)
            } else if sign == ' ' && has_words(&text) {
                Line::Between
            } else {
                Line::End
            }
        })
    }

    /// The menu whose selection has a background of its own on `row`.
    fn lit(screen: &Screen, row: usize, is_typed_in: &dyn Fn(usize) -> bool) -> Option<Self> {
        let cells = &screen.rows[row].cells;
        let ground_at =
            |row: usize, col: usize| Some(ground(screen.rows.get(row)?.cells[col].style));
        // At the screen's edge, the row next to a selection would stand out too.
        let below = if row + 1 < screen.rows.len() { row + 1 } else { row.saturating_sub(2) };
        let neighbours = [row.checked_sub(1).unwrap_or(2), below];
        let is_lit = |col: &usize| {
            let own = ground_at(row, *col);
            cells[*col].ch.is_alphanumeric()
                && neighbours.iter().all(|other| ground_at(*other, *col) != own)
        };
        let first = (0..cells.len()).find(is_lit)?;
        // Words that are not lit belong to other columns, which the selection is not on.
        let is_unlit = |col: &usize| {
            cells[*col].ch.is_alphanumeric() && ground_at(row, *col) != ground_at(row, first)
        };
        let left = (0..first).rfind(|col| is_border(cells[*col].ch) || is_unlit(col));
        let left =
            left.map_or(0, |col| if is_unlit(&col) { first.saturating_sub(1) } else { col + 1 });
        let end = box_end(cells, first);
        let cols = left..(first..end).find(is_unlit).unwrap_or(end);
        let text = item_text(&cells[cols.clone()]);
        let is_in_a_word =
            |col: usize| cells.get(col).is_some_and(|cell| cell.ch.is_alphanumeric());
        let is_caret = cols.clone().filter(is_lit).count() == 1
            && (is_in_a_word(first + 1) || first > 0 && is_in_a_word(first - 1));
        if is_caret || text.starts_with('<') || text.ends_with("__") {
            return None;
        }
        let indent = |cells: &[Cell]| cells.iter().position(|cell| cell.ch.is_alphanumeric());
        let own_indent = indent(&cells[cols.clone()])?;
        Self::around(row, screen.rows.len(), cols.clone(), |other| {
            let cells = &screen.rows[other].cells[cols.clone()];
            match indent(cells).is_some_and(|indent| indent.abs_diff(own_indent) <= 2) {
                true if !is_typed_in(other) => Line::of(item_text(cells)),
                _ => Line::End,
            }
        })
    }

    /// Gathers the items above and below the selected one on `row`.
    fn around(
        row: usize,
        height: usize,
        cols: Range<usize>,
        line: impl Fn(usize) -> Line,
    ) -> Option<Self> {
        let gather = |rows: &mut dyn Iterator<Item = usize>| -> Vec<_> {
            let lines = rows.map(|row| (row, line(row))).take_while(|(_, it)| *it != Line::End);
            lines.filter_map(|(row, line)| Some((row, line.item()?))).collect()
        };
        let (mut items, own) = (gather(&mut (0..row).rev()), line(row).item()?);
        items.reverse();
        let selected = items.len();
        items.push((row, own));
        items.extend(gather(&mut (row + 1..height)));
        let rows = items[0].0..items[items.len() - 1].0 + 1;
        let items = items.into_iter().map(|(_, item)| item).collect();
        Some(Self { items, selected, area: (rows, 0..cols.end) })
    }

    pub(super) fn is_boxed(&self, screen: &Screen) -> bool {
        let cells = &screen.rows[self.area.0.start].cells;
        self.area.1.end < cells.len()
            && cells[self.area.1.clone()].iter().any(|it| is_border(it.ch))
    }

    /// Whether it is still in use. Among scrolling output, an answered menu may stay in sight.
    fn is_live(&self, screen: &Screen, field: Option<&Field>) -> bool {
        let below = screen.rows[self.area.0.end..].iter().map(crate::Row::text);
        let below: Vec<_> = below.filter(|text| has_words(text)).collect();
        let is_question = |text: &String| {
            has_question_sign(unframed(text)) || unframed(text).ends_with([':', '?'])
        };
        let is_typed_below = field.is_some_and(|field| {
            let is_asking =
                has_words(&field.before) && !field.is_filter() || !screen.cursor.visible;
            field.caret.0 >= self.area.0.end && is_asking
        });
        screen.alternate
            || below.len() <= ROWS_BELOW && !below.iter().any(is_question) && !is_typed_below
    }

    pub(super) fn side_by_side(screen: &Screen, field: Option<&Field>) -> Option<Self> {
        let rows = screen.rows.iter().enumerate().rev().filter(|(_, row)| has_words(&row.text()));
        let mut rows = rows.take(if screen.alternate { usize::MAX } else { 2 });
        let menu = rows.find_map(|(row, line)| {
            let cells = &line.cells;
            let (spans, selected) = bracketed(cells)
                .or_else(|| slashed(cells))
                .or_else(|| spaced(cells).filter(|_| !screen.alternate))?;
            let label = |span: &Range<usize>| {
                let is_sign = |ch| "<> ".contains(ch) || FILLED.contains(ch) || HOLLOW.contains(ch);
                text_of(&cells[span.clone()]).trim_matches(is_sign).to_owned()
            };
            let area = (row..row + 1, spans[0].start..spans[spans.len() - 1].end);
            Some(Self { items: spans.iter().map(label).collect(), selected, area })
        })?;
        menu.is_live(screen, field).then_some(menu)
    }
}

/// What a row next to a menu's selection is.
#[derive(PartialEq)]
enum Line {
    Item(String),
    /// A description or a rule, after which the menu may go on.
    Between,
    End,
}

impl Line {
    fn of(text: String) -> Self {
        let is_number = |text: &str| text.parse::<u64>().is_ok();
        let first = text.split(' ').next().unwrap_or_default();
        // A count such as `3/50` stands at the edge of a filtered list.
        match first.split_once('/') {
            Some((shown, all)) if is_number(shown) && is_number(all) => Self::End,
            _ if has_words(&text) => Self::Item(text),
            _ => Self::Between,
        }
    }

    fn item(self) -> Option<String> {
        if let Self::Item(text) = self { Some(text) } else { None }
    }
}

fn is_pointer(ch: char) -> bool {
    POINTERS.contains(ch) || matches!(ch, '➔'..='➾' | '\u{1f800}'..='\u{1f8ff}')
}

/// The column of the first side of a box from `start` on, or the row's end.
fn box_end(cells: &[Cell], start: usize) -> usize {
    let side = cells[start..].iter().position(|cell| "│┃║".contains(cell.ch));
    side.map_or(cells.len(), |side| start + side)
}

/// An item without the scroll bar that may stand at its right.
fn item_text(cells: &[Cell]) -> String {
    let is_bar = |ch| ch == ' ' || is_border(ch) || "▒░█▮▌↑↓".contains(ch);
    text_of(cells).trim_matches(is_bar).to_owned()
}

/// The places of the `items` that `label` names. An item that is exactly that comes before one that
/// has a number, a tag or a description besides.
pub(super) fn places_of(items: &[String], label: &str) -> Vec<usize> {
    let label = label.trim();
    let is = |text: &str| text.trim().to_lowercase() == label.to_lowercase();
    let is_answer =
        |text: &str| yes_or_no(label).is_some_and(|word| text.eq_ignore_ascii_case(word));
    let tests: [&dyn Fn(&str) -> bool; 4] =
        [&|item| item == label, &is, &|item| parts(item).any(is), &|item| {
            parts(item).chain(item.split(',').next()).any(is_answer)
        }];
    let places = |test: &dyn Fn(&str) -> bool| -> Vec<_> {
        (0..items.len()).filter(|at| test(&items[*at])).collect()
    };
    tests.into_iter().map(places).find(|found| !found.is_empty()).unwrap_or_default()
}

/// The names that an item goes by: its columns, and itself without its ticks, number or hint.
fn parts(item: &str) -> impl Iterator<Item = &str> {
    let item = (BOXES.iter().chain(&["( )", "(*)"]))
        .find_map(|sign| item.strip_prefix(sign))
        .unwrap_or(item)
        .trim_start();
    let is_tag = |word: &str| {
        let word = word.trim_matches(['(', ')', '[', ']', '.', ':']);
        word.chars().count() == 1 || word.parse::<u32>().is_ok() || !has_words(word)
    };
    let untagged = item.split_once(' ').filter(|(tag, _)| is_tag(tag));
    let names = [item].into_iter().chain(untagged.into_iter().flat_map(|(tag, rest)| {
        [tag.trim_matches(['(', ')', '[', ']', '.', ':']), rest.trim_start()]
    }));
    names.flat_map(|name| name.split("  ").chain([name])).flat_map(|column| {
        let hints = [" (", " - ", " – ", " — ", " ↗"].into_iter().filter_map(|it| column.find(it));
        [column, &column[..hints.min().unwrap_or(column.len())]].map(str::trim)
    })
}

/// Buttons such as `<Yes>  <No>`, and which has a background that the space between them lacks.
fn bracketed(cells: &[Cell]) -> Option<(Vec<Range<usize>>, usize)> {
    let places = |sign| (0..cells.len()).filter(move |at| cells[*at].ch == sign);
    let spans: Vec<_> = places('<').zip(places('>')).map(|(start, end)| start..end + 1).collect();
    let is_outside = |at: &usize| spans.iter().all(|span| !span.contains(at));
    if spans.is_empty() || spans.iter().any(Range::is_empty) {
        return None;
    } else if (0..cells.len()).filter(is_outside).any(|at| cells[at].ch.is_alphanumeric()) {
        return None;
    }
    let between = ground(cells.get(spans[0].end)?.style);
    only_one(spans, |span| ground(cells[span.start].style) != between)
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

/// Words in a row, of which one has a background.
fn spaced(cells: &[Cell]) -> Option<(Vec<Range<usize>>, usize)> {
    let gap = if text_of(cells).trim().contains("  ") { 2 } else { 1 };
    let mut spans = Vec::<Range<usize>>::new();
    for col in (0..cells.len()).filter(|col| !cells[*col].is_space()) {
        match spans.last_mut() {
            Some(span) if col < span.end + gap => span.end = col + 1,
            _ => spans.push(col..col + 1),
        }
    }
    let is_lit = |cell: &Cell| ground(cell.style) != ground(<_>::default());
    let is_a_row = spans.len() > 1
        && spans.iter().all(|span| has_words(&text_of(&cells[span.clone()])))
        && !asks(&text_of(cells));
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

#[cfg(test)]
mod tests {
    use super::super::tests::form;

    #[test]
    fn a_label_names_a_whole_item_and_never_part_of_one() {
        let items = "? Pick\n❯ React Router ↗\n  React\n  b  Banana\n  Vue (new)\n  No, thanks";
        let menu = form(&format!("\x1b[?25l{items}")).menu.unwrap();
        for (label, place) in [("react", 1), ("React Router", 0), ("b", 2), ("Vue", 3), ("n", 4)] {
            assert_eq!(menu.find(label), [place], "{label}");
        }
        assert!(menu.find("Ban").is_empty() && menu.find("Router").is_empty());
    }

    #[test]
    fn output_and_answered_menus_are_no_menus() {
        for drawing in [
            "> app@1.0 dev\n> vite\nName: ",
            "* one\n* two\n",
            "[?] Fruit:\n > Apple\n   Pear\n\n[?] Name: ",
            "\x1b[?1049hone\ntwo\n\x1b[7mnotes.txt\x1b[m\n3 lines\x1b[H",
        ] {
            assert_eq!(form(drawing).real_menu(), None, "{drawing:?}");
        }
    }
}
