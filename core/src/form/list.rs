//! Rows whose labels stand one above another, and their ticks. Which is selected is left open.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::menu::{is_count, is_pointer, item_text};
use super::words::has_question_sign;
use super::{has_words, is_border};
use crate::{Cell, Color, Row, Screen};

const TICKED: &str = "●◉⦿◼■☑☒⬢✔✓";
const UNTICKED: &str = "○◯◌◻□☐⬡⬚";

/// Which items of a list are ticked.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Ticks {
    pub kind: TickKind,
    pub on: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TickKind {
    /// Space ticks any number of items.
    Box,
    /// Space ticks one.
    Radio,
    /// Circles, of which the one that is filled may be no more than the selection.
    Circle,
    /// Tab ticks, since a space would go to the filter. The list says how many are ticked in all.
    Counted(usize),
}

pub(super) struct List {
    pub entries: Vec<Entry>,
    pub kind: Option<TickKind>,
}

#[derive(Clone)]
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

#[derive(Clone, Copy)]
pub(super) struct Tick {
    pub col: usize,
    pub is_on: bool,
    kind: TickKind,
}

impl List {
    pub fn all(screen: &Screen) -> Vec<Self> {
        let texts: Vec<_> = screen.rows.iter().map(Row::text).collect();
        let speaks_of_ticks = texts.iter().any(|text| names_a_toggle(text));
        let (mut open, mut closed) = (Vec::<Vec<Entry>>::new(), Vec::new());
        for row in 0..screen.rows.len() {
            let mut entries = Entry::on_row(screen, row, speaks_of_ticks);
            let ends = |list: &mut Vec<Entry>| {
                let last = &list[list.len() - 1];
                match entries.iter().position(|entry| entry.is_aligned_with(last)) {
                    Some(at) => list.push(entries.remove(at)),
                    None => return !last.may_be_followed_by(&screen.rows[row]),
                }
                false
            };
            closed.extend(open.extract_if(.., ends));
            open.extend(entries.into_iter().map(|entry| vec![entry]));
        }
        let lists = closed.into_iter().chain(open);
        lists.map(|entries| Self::with_ticks(entries, screen, &texts, speaks_of_ticks)).collect()
    }

    fn with_ticks(
        mut entries: Vec<Entry>,
        screen: &Screen,
        texts: &[String],
        speaks_of_ticks: bool,
    ) -> Self {
        let beside = [entries[0].row.checked_sub(1), Some(entries[entries.len() - 1].row + 1)];
        let count = beside.into_iter().find_map(|row| ticks_counted(texts.get(row?)?));
        if let Some(kind) = count.map(TickKind::Counted) {
            // The pointer has the first column, and the tick the second.
            let left = entries.iter().map(|it| it.gutter.end).min().unwrap_or_default();
            for entry in &mut entries {
                let col = left.saturating_sub(1);
                let is_on = !screen.rows[entry.row].cells[col].is_space();
                entry.tick = Some(Tick { col, is_on, kind });
            }
            return Self { entries, kind: Some(kind) };
        }
        let ticks: Vec<_> = entries.iter().filter_map(|entry| entry.tick).collect();
        let has_empty_box = ticks.iter().any(|tick| !tick.is_on);
        if ticks.len() < entries.len() && !(has_empty_box && ticks.len() > 1) {
            entries.iter_mut().for_each(|entry| entry.tick = None);
            return Self { entries, kind: None };
        }
        entries.retain(|entry| entry.tick.is_some());
        let kind = match Vec::from_iter(ticks.iter().filter(|tick| tick.is_on))[..] {
            _ if ticks[0].kind == TickKind::Radio => TickKind::Radio,
            [only] if !speaks_of_ticks => only.kind,
            _ => TickKind::Box,
        };
        Self { entries, kind: Some(kind) }
    }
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
        let mut next = 0;
        // The heavy bar is a pointer or a tick more often than a side.
        let parts = cells.split(|cell| is_border(cell.ch) && cell.ch != '┃').map(|part| {
            let start = next;
            next += part.len() + 1;
            start..start + part.len()
        });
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
            || tick.is_none() && (text.ends_with([':', '?']) || is_count(&text));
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
            ['[', mark, ']'] if " xX*+✓✔•■".contains(mark) => {
                (mark != ' ', TickKind::Box, 3)
            }
            ['(', mark, ')'] if " xX*•●".contains(mark) => (mark != ' ', TickKind::Radio, 3),
            // Some lists give every item a check mark, and grey out those that do not count.
            ['✔' | '✓', ..] => (!style.dim && !is_grey(style.fg), TickKind::Box, 1),
            ['●', ..] => (true, TickKind::Circle, 1),
            [sign, ..] if TICKED.contains(sign) => (true, TickKind::Box, 1),
            [sign, ..] if UNTICKED.contains(sign) || sign == '•' && speaks_of_ticks => {
                (false, TickKind::Box, 1)
            }
            _ => return None,
        };
        Some((Self { col: col + width / 2, is_on, kind }, width))
    }
}

/// Whether the first of `cells` can stand before a label without being part of it.
fn is_sign(cells: &[Cell]) -> bool {
    let next = cells.get(1).map_or(' ', |cell| cell.ch);
    match cells[0].ch {
        ' ' | '>' => true,
        '*' | '^' | 'v' => next == ' ',
        '-' | '=' => "->".contains(next) && cells.iter().take(3).any(|cell| cell.ch == '>'),
        ch => !ch.is_ascii() && !ch.is_alphanumeric(),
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

/// Whether `text` is a hint on how to tick.
fn names_a_toggle(text: &str) -> bool {
    static HINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\b(x|space|tab)\b[ -~]{0,8}(toggle|select)").expect("it is valid")
    });
    HINT.is_match(text)
}

/// The last number of a finder's line such as `3/50 (2)`.
fn ticks_counted(text: &str) -> Option<usize> {
    static COUNT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)\b\d+/\d+ (?:[+-]S )?\((\d+)(?:/\d+)?\)").expect("it is valid")
    });
    COUNT.captures(text)?[1].parse().ok()
}
