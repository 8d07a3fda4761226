//! Rows whose labels stand one above another, and their ticks. Which is selected is left open.

use std::ops::Range;

use regex::regex;

use super::menu::{borders_a_list, is_pointer, item_text};
use super::words::has_question_sign;
use super::{between_sides, has_words, is_a_symbol, is_border, unframed};
use crate::{Cell, Color, Row, Screen};

const TICKED: &str = "●◉⦿◼■☑☒⬢";
pub(super) const CHECK_MARKS: &str = "✔✓√";
const UNTICKED: &str = "○◯◌◻□☐⬡⬚";
/// How many rows of rules, headings and descriptions may stand between two items of a checklist.
const ROWS_BETWEEN: usize = 8;

/// Which items of a list are ticked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ticks {
    pub kind: TickKind,
    pub on: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickKind {
    /// Space ticks an item. Round boxes do not prove that this unticks the others.
    Box,
    /// Circles, of which the one that is filled may be no more than the selection.
    Circle,
    /// Tab ticks, since a space would go to the filter. The list says how many are ticked in all.
    Counted(usize),
}

pub(super) struct List {
    pub entries: Vec<Entry>,
    pub kind: Option<TickKind>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    pub row: usize,
    /// The columns before the label, which hold only signs.
    pub gutter: Range<usize>,
    /// The column at which its box or row ends.
    pub end: usize,
    /// The column at which the number that it starts with ends, if there is one.
    number_end: Option<usize>,
    pub tick: Option<Tick>,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tick {
    pub col: usize,
    pub is_on: bool,
    kind: TickKind,
    is_bracketed: bool,
}

impl List {
    pub fn all(screen: &Screen) -> Vec<Self> {
        let texts: Vec<_> = screen.rows.iter().map(Row::text).collect();
        let speaks_of_ticks = texts.iter().any(|text| names_a_toggle(text));
        let rows = (0..texts.len()).map(|row| Entry::on_row(screen, row, speaks_of_ticks));
        let rows: Vec<_> = rows.collect();
        let lists = aligned(screen, &rows).into_iter().map(|it| Self::counted(it, screen, &texts));
        let mut lists: Vec<_> = lists.collect();
        for entries in boxed(&rows, &texts) {
            let shares = |list: &Self| list.entries.iter().any(|it| entries.contains(it));
            let is_all_boxes = |list: &Self| list.entries.iter().all(|it| it.tick.is_some());
            let ticks: Vec<_> = entries.iter().filter_map(|entry| entry.tick).collect();
            // A sign on some items of a list is no tick, unless others have an empty box.
            let is_checklist = ticks.len() > 1 && ticks.iter().any(|tick| !tick.is_on)
                || lists.iter().filter(|it| shares(it)).all(is_all_boxes);
            if is_checklist && !lists.iter().any(|it| it.kind.is_some() && shares(it)) {
                lists.retain(|list| !shares(list));
                let kind = match Vec::from_iter(ticks.iter().filter(|tick| tick.is_on))[..] {
                    [only] if !speaks_of_ticks => only.kind,
                    _ => TickKind::Box,
                };
                lists.push(Self { entries, kind: Some(kind) });
            }
        }
        lists
            .iter_mut()
            .filter(|list| list.kind.is_none())
            .for_each(|it| it.read_check_marks(screen));
        let plain = lists.iter_mut().filter(|list| list.kind.is_none());
        plain.flat_map(|list| &mut list.entries).for_each(|entry| entry.tick = None);
        lists
    }

    /// Takes check marks before some items for ticks, and the blanks before the others for empty
    /// boxes. A single one may be no more than the selection.
    fn read_check_marks(&mut self, screen: &Screen) {
        let is_check = |entry: &&Entry| {
            let sign = entry.tick.map(|tick| screen.rows[entry.row].cells[tick.col].ch);
            sign.is_some_and(|sign| CHECK_MARKS.contains(sign))
        };
        let marks = Vec::from_iter(self.entries.iter().filter(is_check).filter_map(|it| it.tick));
        let Some(mark) = marks.first() else { return };
        let kind = if marks.len() == 1 { TickKind::Circle } else { TickKind::Box };
        for entry in &mut self.entries {
            entry.tick.get_or_insert(Tick { is_on: false, ..*mark });
        }
        self.kind = Some(kind);
    }

    /// `entries` as a list, which has ticks if a finder's count of them stands beside it.
    fn counted(mut entries: Vec<Entry>, screen: &Screen, texts: &[String]) -> Self {
        let beside = [entries[0].row.checked_sub(1), Some(entries[entries.len() - 1].row + 1)];
        let count = beside.into_iter().find_map(|row| ticks_counted(texts.get(row?)?));
        let kind = count.map(TickKind::Counted);
        if let Some(kind) = kind {
            // The pointer has the first column, and the tick the second.
            let first = entries.iter().map(|it| it.gutter.end).min().unwrap_or_default();
            let col = first.saturating_sub(1);
            for entry in &mut entries {
                let is_on = !screen.rows[entry.row].cells[col].is_space();
                entry.tick = Some(Tick { col, is_on, kind, is_bracketed: false });
            }
        }
        Self { entries, kind }
    }
}

/// The runs of entries whose labels start in one column.
fn aligned(screen: &Screen, rows: &[Vec<Entry>]) -> Vec<Vec<Entry>> {
    let (mut open, mut closed) = (Vec::<Vec<Entry>>::new(), Vec::new());
    for (row, mut entries) in screen.rows.iter().zip(rows.iter().cloned()) {
        let ends = |list: &mut Vec<Entry>| {
            let last = &list[list.len() - 1];
            match entries.iter().position(|entry| entry.is_aligned_with(last)) {
                Some(at) => list.push(entries.remove(at)),
                None => return !last.may_be_followed_by(row),
            }
            false
        };
        closed.extend(open.extract_if(.., ends));
        open.extend(entries.into_iter().map(|entry| vec![entry]));
    }
    closed.into_iter().chain(open).collect()
}

/// The runs of entries that have a box. They reach across headings and indents, since an item that
/// is left out would keep its tick.
fn boxed(rows: &[Vec<Entry>], texts: &[String]) -> Vec<Vec<Entry>> {
    let mut lists = Vec::<Vec<Entry>>::new();
    for entry in rows.iter().flatten().filter(|entry| entry.tick.is_some()) {
        let goes_on = |list: &&mut Vec<Entry>| {
            let last = &list[list.len() - 1];
            let is_bracketed = |it: &Entry| it.tick.is_some_and(|tick| tick.is_bracketed);
            (last.row + 1..=last.row + 1 + ROWS_BETWEEN).contains(&entry.row)
                && last.gutter.start < entry.end
                && entry.gutter.start < last.end
                && is_bracketed(last) == is_bracketed(entry)
                && !texts[last.row..entry.row].iter().any(|it| has_question_sign(unframed(it)))
        };
        match lists.iter_mut().rfind(goes_on) {
            Some(list) => list.push(entry.clone()),
            None => lists.push(vec![entry.clone()]),
        }
    }
    lists
}

impl Entry {
    /// One for each part of the row between the sides of boxes.
    fn on_row(screen: &Screen, row: usize, speaks_of_ticks: bool) -> Vec<Self> {
        let cells = &screen.rows[row].cells;
        let cursor = Some(screen.cursor).filter(|it| it.visible).map(|it| it.position);
        let is_typed_in = |entry: &Self| {
            cursor.is_some_and(|it| {
                usize::from(it.row) == row
                    && entry.tick.is_none()
                    && (entry.gutter.end + 1..entry.end).contains(&usize::from(it.col))
                    && entry.gutter.clone().any(|col| is_pointer(cells[col].ch))
            })
        };
        // The heavy bar is a pointer or a tick more often than a side.
        let parts = between_sides(cells, |ch| is_border(ch) && ch != '┃');
        let entries = parts.filter_map(|cols| Self::read(cells, row, cols, speaks_of_ticks));
        entries.filter(|entry| !is_typed_in(entry)).collect()
    }

    fn read(cells: &[Cell], row: usize, cols: Range<usize>, speaks_of_ticks: bool) -> Option<Self> {
        let cells = &cells[..cols.end];
        let (mut at, mut tick) = (cols.start, None);
        while at < cols.end {
            if tick.is_none()
                && let Some((found, width)) = Tick::read(cells, at, speaks_of_ticks)
            {
                (at, tick) = (at + width, Some(found));
            } else if is_sign(&cells[at..]) {
                at += 1;
            } else {
                break;
            }
        }
        let text = item_text(&cells[at..]);
        let is_heading = has_question_sign(&item_text(&cells[cols.clone()]))
            || tick.is_none() && borders_a_list(&text);
        let digits = cells[at..].iter().take_while(|cell| cell.ch.is_ascii_digit()).count();
        let number_end = (digits > 0).then_some(at + digits);
        let entry = Self { row, gutter: cols.start..at, end: cols.end, number_end, tick, text };
        (has_words(&entry.text) && !is_heading).then_some(entry)
    }

    fn is_aligned_with(&self, other: &Self) -> bool {
        self.gutter.end == other.gutter.end
            || self.number_end.is_some() && self.number_end == other.number_end
    }

    /// Whether its list may go on after `row`, which is then a description or a rule.
    fn may_be_followed_by(&self, row: &Row) -> bool {
        let (start, rest) = row.cells[..self.end].split_at(self.gutter.end + 1);
        let is_rule = rest.iter().all(|cell| cell.is_space() || "-─".contains(cell.ch));
        let is_indented = start[self.gutter.start..].iter().all(Cell::is_space);
        let is_beside_a_side = self.gutter.start == 0 || is_border(start[self.gutter.start - 1].ch);
        is_beside_a_side
            && rest.iter().any(|cell| !cell.is_space())
            && (is_indented || is_rule && !start.iter().any(|cell| cell.ch.is_alphanumeric()))
    }
}

impl Tick {
    /// The tick that starts at `col`, and its width.
    fn read(cells: &[Cell], col: usize, speaks_of_ticks: bool) -> Option<(Self, usize)> {
        let chars = [0, 1, 2].map(|offset| cells.get(col + offset).map_or(' ', |cell| cell.ch));
        let style = cells[col].style;
        let (is_on, kind, width) = match chars {
            ['[', mark, ']'] if " xX*+".contains(mark) || is_a_symbol(mark) => {
                (mark != ' ', TickKind::Box, 3)
            }
            ['(', mark, ')'] if " xX*•●".contains(mark) => (mark != ' ', TickKind::Box, 3),
            // Some lists give every item a check mark, and grey out those that do not count.
            [sign, ..] if CHECK_MARKS.contains(sign) => {
                (!style.dim && !is_grey(style.fg), TickKind::Box, 1)
            }
            ['●', ..] => (true, TickKind::Circle, 1),
            [sign, ..] if TICKED.contains(sign) => (true, TickKind::Box, 1),
            [sign, ..] if UNTICKED.contains(sign) || sign == '•' && speaks_of_ticks => {
                (false, TickKind::Box, 1)
            }
            _ => return None,
        };
        Some((Self { col: col + width / 2, is_on, kind, is_bracketed: width > 1 }, width))
    }
}

/// Whether the first of `cells` can stand before a label without being part of it.
fn is_sign(cells: &[Cell]) -> bool {
    let next = cells.get(1).map_or(' ', |cell| cell.ch);
    match cells[0].ch {
        ' ' | '>' => true,
        '*' | '^' | 'v' => next == ' ',
        '-' | '=' => "->".contains(next) && cells.iter().take(3).any(|cell| cell.ch == '>'),
        ch => is_a_symbol(ch),
    }
}

/// Whether `color` is one that text recedes in.
pub(super) fn is_grey(color: Color) -> bool {
    match color {
        Color::Default => false,
        Color::Indexed(index) => matches!(index, 0 | 8 | 232..=249),
        Color::Rgb(red, green, blue) => red == green && green == blue && red < 0xc0,
    }
}

/// Whether a hint on `screen` gives Space one job and Enter another, as only a checklist's does.
pub fn has_keys_to_tick_and_confirm(screen: &Screen) -> bool {
    let ticks = regex!(r"(?i-u)\bspace\b[ >:=\]]*(to )?(toggle|select|check|mark|tick)");
    let confirms =
        regex!(r"(?i-u)\b(enter|return)\b[ >:=\]]*(to )?(confirm|submit|accept|finish|done)");
    screen
        .rows
        .iter()
        .map(|row| row.text())
        .any(|text| ticks.find(&text).is_some_and(|found| confirms.is_match(&text[found.end()..])))
}

/// Whether a hint on `screen` says that Enter ticks the selected item as it confirms.
pub fn says_enter_ticks(screen: &Screen) -> bool {
    let both = regex!(r"(?i-u)\b(enter|return)\b[ >:=\]]*(to )?(select|check|mark|tick) (and|&) ");
    screen.rows.iter().any(|row| both.is_match(&row.text()))
}

/// Whether `text` is a hint on how to tick.
fn names_a_toggle(text: &str) -> bool {
    regex!(r"(?i-u)\b(x|space|tab)\b[ -~]{0,8}(toggle|select)").is_match(text)
}

/// The last number of a finder's line such as `3/50 (2)`.
fn ticks_counted(text: &str) -> Option<usize> {
    regex!(r"(?-u)\b\d+/\d+ (?:[+-]S )?\((\d+)(?:/\d+)?\)").captures(text)?[1].parse().ok()
}
