//! Leaves cells out of a comparison.

use crate::images::Images;
use crate::{Cell, Colors, Cursor, Locator, Match, Needle, Position, Region, Scope, Screen, Style};

/// Cells to leave out. They count as blank, and so does a cursor among them.
#[derive(Clone, Debug)]
pub enum Mask {
    /// Each match, which may change in length if only blanks follow it.
    Matches(Needle),
    /// A rectangle.
    Region(Region),
    /// Each match of a locator, such as the numbers in one box, or that whole box.
    Located(Box<Locator>),
}

impl Mask {
    /// The locator, if it is one and finds nothing on `screen`.
    pub(super) fn unmatched_locator(&self, screen: &Screen) -> Option<&Locator> {
        let Self::Located(locator) = self else { return None };
        self.matches(screen).is_empty().then_some(locator)
    }

    fn matches(&self, screen: &Screen) -> Vec<Match> {
        let resolve = |locator: &Locator| locator.resolve(screen).map(|it| it.matches);
        // A locator has been checked by now, and an empty expression masks nothing.
        match self {
            Self::Matches(needle) => resolve(&Locator::text(needle)),
            Self::Region(region) => resolve(&Scope::from(*region).into()),
            Self::Located(locator) => resolve(locator),
        }
        .unwrap_or_default()
    }
}

/// The first row of each text that `masks` match, in reading order. Texts that touch are one.
pub fn fields(screen: &Screen, masks: &[Mask]) -> Vec<Region> {
    let of_texts = masks.iter().filter(|mask| !matches!(mask, Mask::Region(_)));
    let matches = of_texts.flat_map(|mask| mask.matches(screen));
    let mut runs =
        Vec::from_iter(matches.filter(|it| !it.text.trim().is_empty()).map(|it| it.cells[0]));
    runs.sort_by_key(|run| (run.row, run.col));
    runs.dedup_by(|next, last| {
        let touches = next.row == last.row && next.col <= last.col + last.cols;
        if touches {
            last.cols = last.cols.max(next.col + next.cols - last.col);
        }
        touches
    });
    runs
}

/// The runs of cells that `masks` cover, each within one row, and the style that each is given.
pub fn covered(screen: &Screen, masks: &[Mask]) -> Vec<(Region, Style)> {
    let (mut runs, width) = (Vec::new(), usize::from(screen.size.cols));
    let mut cover = |row: usize, mut start: usize, mut end: usize, blends_in: bool| {
        let cells = &screen.rows[row].cells;
        // Half of a wide character cannot be blanked.
        start -= usize::from(start > 0 && cells[start - 1].width == 2);
        end += usize::from(end < width && cells[end - 1].width == 2);
        // Looking like its surroundings is what lets a match on a status bar change in length.
        let beside = cells.get(end).or(cells[..start].last()).filter(|_| blends_in);
        let style = beside.map(|cell| cell.style.on_blank()).unwrap_or_default();
        // For the same reason, a cursor that trails the match goes with it.
        let trailing = screen.cursor.visible
            && screen.cursor.position == Position::new(end as u16, row as u16)
            && cells.get(end).is_some_and(Cell::is_space);
        runs.push((Region::in_row(row, start..end + usize::from(blends_in && trailing)), style));
    };
    for mask in masks {
        for run in mask.matches(screen).into_iter().flat_map(|found| found.cells) {
            let blends_in = !matches!(mask, Mask::Region(_));
            cover(run.row.into(), run.col.into(), run.columns().end, blends_in);
        }
    }
    runs
}

/// For each row of `part`, which of its cells `masks` cover.
pub fn coverage(screen: &Screen, part: Region, masks: &[Mask]) -> Vec<Vec<bool>> {
    let mut is_masked = vec![vec![false; part.cols.into()]; part.rows.into()];
    for run in covered(screen, masks).into_iter().filter_map(|(run, _)| run.relative_to(part)) {
        is_masked[usize::from(run.row)][run.columns()].fill(true);
    }
    is_masked
}

/// `screen` with its masked cells blank, and with nothing that a baseline does not hold.
pub fn view(mut screen: Screen, masks: &[Mask], text_only: bool) -> Screen {
    for cell in screen.rows.iter_mut().flat_map(|row| &mut row.cells) {
        (cell.link, cell.style.blink) = (None, false);
    }
    (screen.bells, screen.clipboard) = (0, None);
    for (run, style) in covered(&screen, masks) {
        screen.rows[usize::from(run.row)].cells[run.columns()]
            .fill(Cell { style, ..Cell::default() });
        let cursor = screen.cursor.position;
        screen.cursor.visible &=
            cursor.row != run.row || !run.columns().contains(&usize::from(cursor.col));
    }
    for row in &mut screen.rows {
        row.wrapped = false;
        let mut wide_before = None;
        for cell in &mut row.cells {
            if text_only {
                cell.style = Style::default();
            }
            if let Some(style) = wide_before.take() {
                *cell = Cell { width: 0, style, ..Cell::default() };
            } else if cell.width == 2 {
                wide_before = Some(cell.style);
            } else if cell.width == 0 || cell.is_space() {
                *cell = Cell { style: cell.style.on_blank(), ..Cell::default() };
            }
        }
    }
    if text_only || !screen.cursor.visible {
        screen.cursor = Cursor::default();
    }
    Screen {
        title: String::new(),
        alternate: false,
        colors: Colors::default(),
        images: Images::default(),
        ..screen
    }
}

#[cfg(test)]
mod tests {
    use crate::snapshot::Options;
    use crate::{Replay, Screen, Size};

    fn view(output: &str, options: &Options) -> Screen {
        let mut terminal = Replay::new(Size::new(12, 2)).unwrap();
        terminal.feed(output.as_bytes());
        super::view(terminal.screen(), &options.masks, options.text_only)
    }

    #[test]
    fn a_match_may_change_in_length_and_style() {
        let options = Options::default().mask(r"\d+ms").unwrap();
        let bar = |time: &str| view(&format!("\x1b[44m\x1b[Ktook {time}"), &options);
        assert_eq!(bar("9ms"), bar("\x1b[41m1000ms"));
        assert_ne!(bar("9ms"), bar("9ms!"));
        assert_eq!(view("0123456789012ms|", &options).text(), "\n   |");
    }

    #[test]
    fn a_region_is_cut_to_the_screen_and_takes_whole_characters() {
        let options = Options::default().mask_region(1, 0, 2, 900).mask_region(u16::MAX, 0, 9, 9);
        assert_eq!(view("日本語\r\nabcd", &options).text(), "    語\na  d");
    }

    #[test]
    fn what_cannot_be_seen_makes_no_difference() {
        let options = Options::default().mask("x*").unwrap();
        assert_eq!(view("a\x1b[?25l", &options), view("a\x1b]0;t\x07\x1b[?25l\n", &options));
        assert_eq!(view("a", &options).text(), "a");
    }
}
