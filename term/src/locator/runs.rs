//! The matches of a locator that has no text: runs of cells with a style or a link.

use super::style_words::StyleWords;
use crate::{Cell, Match, Region, Screen, Style};

/// Each run of cells that have the style, and the link if one is given, without spaces at its ends.
pub fn runs(screen: &Screen, style: &StyleWords, link: Option<&str>) -> Vec<Match> {
    let mut found = Vec::<Vec<Region>>::new();
    for (index, row) in screen.rows.iter().enumerate() {
        for run in runs_in(index, &row.cells, style, link) {
            // Only a link is known to go on in the next row. Two lit rows are two items.
            let goes_on = |earlier: &&mut Vec<Region>| {
                let last = earlier[earlier.len() - 1];
                (link.is_some() && last.row + 1 == run.row && run.col == 0)
                    && screen.rows[index - 1].wrapped
                    && last.columns().end == row.cells.len()
            };
            match found.last_mut().filter(goes_on) {
                Some(earlier) => earlier.push(run),
                None => found.push(vec![run]),
            }
        }
    }
    let to_match = |runs: Vec<Region>| {
        let cells = match runs[..] {
            [run] => vec![screen.trimmed(run)],
            _ => runs,
        };
        Match::new(screen, cells.iter().map(|run| screen.text_in(*run)).collect(), cells)
    };
    // Empty cells are plain, but nobody means them.
    let shows = |it: &Match| {
        !it.text.trim().is_empty() || it.style != Style::default() || it.link.is_some()
    };
    found.into_iter().map(to_match).filter(shows).collect()
}

fn runs_in(row: usize, cells: &[Cell], style: &StyleWords, link: Option<&str>) -> Vec<Region> {
    let (mut runs, mut end) = (Vec::<Region>::new(), 0);
    for alike in cells.chunk_by(|one, next| (one.style, &one.link) == (next.style, &next.link)) {
        let start = end;
        end += alike.len();
        if !style.fit(&alike[0].style) || link.is_some() && alike[0].link.as_deref() != link {
            continue;
        }
        // The space between two bold words has no weight of its own.
        let reaches = |last: &&mut Region| match &cells[last.columns().end..start] {
            [] => true,
            [gap] => link.is_none() && gap.is_space() && gap.style == alike[0].style.on_blank(),
            _ => false,
        };
        match runs.last_mut().filter(reaches) {
            Some(last) => last.cols = end as u16 - last.col,
            None => runs.push(Region::in_row(row, start..end)),
        }
    }
    runs
}
