//! Tells in which cells the screens of a test's runs differed.

use std::collections::BTreeMap;

use ttydrive::snapshot::Region;
use ttydrive::snapshot::{cursor_in_words, shortened};
use ttydrive::{Cell, Screen};

/// The most different screens that are kept for one line, of those that passed and again of the rest.
const MAX_SCREENS: usize = 8;
const MAX_VALUES: usize = 4;

struct Seen {
    screen: Screen,
    has_failed: bool,
    runs: usize,
}

/// The screens that each line of a script has ended on, by the line's index.
#[derive(Default)]
pub struct Variation(BTreeMap<usize, Vec<Seen>>);

impl Variation {
    pub fn note(&mut self, index: usize, screen: Screen, has_failed: bool) {
        let all = self.0.entry(index).or_default();
        if let Some(seen) =
            all.iter_mut().find(|it| it.has_failed == has_failed && it.screen == screen)
        {
            seen.runs += 1;
        } else if all.iter().filter(|it| it.has_failed == has_failed).count() < MAX_SCREENS {
            all.push(Seen { screen, has_failed, runs: 1 });
        }
    }

    /// A line for each run of cells that was not the same every time at the line `index`.
    pub fn at(&self, index: usize) -> Vec<String> {
        let Some(all @ [first, ..]) = self.0.get(&index).map(Vec::as_slice) else {
            return Vec::new();
        };
        if all.iter().any(|it| it.screen.size != first.screen.size) {
            return vec![format!("size: {}", tally(all, |screen| screen.size.to_string()))];
        }
        let mut lines = Vec::new();
        for (row, cells) in first.screen.rows.iter().map(|row| &row.cells).enumerate() {
            let varies =
                |col: &usize| all.iter().any(|it| it.screen.rows[row].cells[*col] != cells[*col]);
            let varied: Vec<_> = (0..cells.len()).filter(varies).collect();
            // Digits or letters that happen to agree do not part a value.
            for run in varied.chunk_by(|one, next| next - one <= 3) {
                let cols = run[0]..run[run.len() - 1] + 1;
                let place = Region::in_row(row, cols.clone());
                let part = |screen: &Screen| screen.rows[row].cells[cols.clone()].to_vec();
                let has_one_text =
                    all.iter().all(|it| text(&part(&it.screen)) == text(&part(&first.screen)));
                let show = |screen: &Screen| match part(screen) {
                    cells if has_one_text => format!("{} {}", text(&cells), looks(&cells)),
                    cells => text(&cells),
                };
                lines.push(format!("cells {place}: {}", tally(all, show)));
            }
        }
        let cursor = |screen: &Screen| cursor_in_words(screen.cursor);
        let images = |screen: &Screen| {
            format!("[{}]", screen.images.to_string().trim_end().replace('\n', "; "))
        };
        for (name, show) in [("cursor", &cursor as &dyn Fn(&Screen) -> String), ("images", &images)]
        {
            if all.iter().any(|it| show(&it.screen) != show(&first.screen)) {
                lines.push(format!("{name}: {}", tally(all, show)));
            }
        }
        shortened(lines)
    }
}

fn text(cells: &[Cell]) -> String {
    let mut text = String::new();
    cells.iter().for_each(|cell| cell.push_text(&mut text));
    format!("\"{text}\"")
}

fn looks(cells: &[Cell]) -> String {
    let look = |cell: &Cell| match &cell.link {
        Some(url) => format!("{} link={url}", cell.style),
        None => cell.style.to_string(),
    };
    let mut looks: Vec<_> = cells.iter().map(look).collect();
    looks.dedup();
    looks.join(" then ")
}

/// Each value that `show` gives for the screens, and in how many runs.
fn tally(all: &[Seen], show: impl Fn(&Screen) -> String) -> String {
    let mut values: Vec<(String, bool, usize)> = Vec::new();
    for seen in all {
        let value = show(&seen.screen);
        match values.iter_mut().find(|it| (&it.0, it.1) == (&value, seen.has_failed)) {
            Some((.., runs)) => *runs += seen.runs,
            None => values.push((value, seen.has_failed, seen.runs)),
        }
    }
    let in_words = |(value, has_failed, runs): &(String, bool, usize)| {
        format!("{value} ({runs} {})", if *has_failed { "failed" } else { "passed" })
    };
    let words: Vec<_> = values.iter().take(MAX_VALUES).map(in_words).collect();
    words.join(", ") + if values.len() > MAX_VALUES { ", and others" } else { "" }
}
