//! Menus whose items stand one above another, and which a pointer, a filled circle or a background
//! gives away at a glance.

use std::ops::Range;

use super::menu::{FILLED, HOLLOW, Menu, SCROLL_SIGNS, borders_a_list, is_pointer, item_text};
use super::{Field, background, has_words, is_blank, is_border};
use crate::{Cell, Screen};

/// How many rows are tried as the selection. A colourful screen has one on every row.
const CANDIDATES: usize = 6;

impl Menu {
    /// Finds a menu whose items stand one above another, by its pointer or else by its highlight.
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
                // A highlight may be left over from a paste, above a question that is no item.
                // One below the caret is a completion of what is being typed.
                let is_on_an_item = menu.holds_caret_of(field)
                    && !field.before.contains("? ")
                    && field.caret.0 >= menu.row;
                menu.is_boxed(screen)
                    || !screen.alternate && (field.before.is_empty() || is_on_an_item)
            }
            _ => true,
        };
        let lit = rows().filter_map(|row| Self::lit(screen, row, &is_typed_in)).take(CANDIDATES);
        let lit = lit.filter(may_be_lit).filter(is_live);
        let (real, lone): (Vec<_>, Vec<_>) = lit.partition(|menu| menu.items.len() > 1);
        let is_plain_text =
            screen.alternate && field.is_some_and(|it| !it.is_filter() && !it.is_drawn);
        let pointed = if is_plain_text { &[][..] } else { &pointed };
        // If two lists have a highlight, nothing says which has the focus, so neither counts.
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

    /// The menu whose selection is *lit* on `row`: it has another background than the rows around
    /// it.
    fn lit(screen: &Screen, row: usize, is_typed_in: &dyn Fn(usize) -> bool) -> Option<Self> {
        let cells = &screen.rows[row].cells;
        let background_at =
            |row: usize, col: usize| Some(background(screen.rows.get(row)?.cells[col].style));
        // At the screen's edge, the row next to a selection would stand out too.
        let below = if row + 1 < screen.rows.len() { row + 1 } else { row.saturating_sub(2) };
        let neighbours = [row.checked_sub(1).unwrap_or(2), below];
        let is_lit = |col: &usize| {
            let own = background_at(row, *col);
            cells[*col].ch.is_alphanumeric()
                && neighbours.iter().all(|other| background_at(*other, *col) != own)
        };
        let first = (0..cells.len()).find(is_lit)?;
        // Words that are not lit belong to other columns, which the selection is not on.
        let is_unlit = |col: &usize| {
            cells[*col].ch.is_alphanumeric()
                && background_at(row, *col) != background_at(row, first)
        };
        let left = (0..first).rfind(|col| is_border(cells[*col].ch) || is_unlit(col));
        let left =
            left.map_or(0, |col| if is_unlit(&col) { first.saturating_sub(1) } else { col + 1 });
        let end = box_end(cells, first);
        let cols = left..(first..end).find(is_unlit).unwrap_or(end);
        let text = item_text(&cells[cols.clone()]);
        let is_in_a_word =
            |col: usize| cells.get(col).is_some_and(|cell| cell.ch.is_alphanumeric());
        let is_caret = cols.clone().filter(is_lit).count() == 1 && is_in_a_word(first + 1);
        let starts_mid_word = first > 0 && is_unlit(&(first - 1));
        let cursor =
            Some(screen.cursor).filter(|it| it.visible && usize::from(it.position.row) == row);
        let is_a_field = cursor.is_some_and(|cursor| {
            let col = usize::from(cursor.position.col);
            col > first
                && cols.contains(&col)
                && !cells[col - 1].is_space()
                && cells[col].is_space()
                && background(cells[col].style) == background(cells[first].style)
        });
        if is_caret
            || starts_mid_word
            || is_a_field
            || text.starts_with('<')
            || text.ends_with("__")
        {
            return None;
        }
        let indent = |cells: &[Cell]| cells.iter().position(|cell| cell.ch.is_alphanumeric());
        let own_indent = indent(&cells[cols.clone()])?;
        let indent_of = |row: usize| indent(&screen.rows.get(row)?.cells[cols.clone()]);
        let neighbour = indent_of(row + 1).or_else(|| indent_of(row.checked_sub(1)?));
        Self::around(row, screen.rows.len(), cols.clone(), |other| {
            let cells = &screen.rows[other].cells[cols.clone()];
            // Among scrolling output, a title or a command stands at the margin, left of the items.
            let is_title = !screen.alternate
                && other < row
                && cells[0].ch.is_alphabetic()
                && own_indent > 0
                && neighbour.is_some_and(|indent| indent > 0);
            match indent(cells).is_some_and(|indent| indent.abs_diff(own_indent) <= 2) {
                true if !is_typed_in(other) && !is_title => Line::of(item_text(cells)),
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
        Some(Self { items, selected, ticks: None, row, area: (rows, 0..cols.end) })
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
        if borders_a_list(&text) {
            Self::End
        } else if has_words(&text) {
            Self::Item(text)
        } else {
            Self::Between
        }
    }

    fn item(self) -> Option<String> {
        if let Self::Item(text) = self { Some(text) } else { None }
    }
}

/// The column of the first side of a box from `start` on, or the row's end.
fn box_end(cells: &[Cell], start: usize) -> usize {
    let side = cells[start..].iter().position(|cell| "│┃║".contains(cell.ch));
    side.map_or(cells.len(), |side| start + side)
}
