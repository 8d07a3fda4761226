//! Finds text on a screen that is almost the text that was looked for.

use std::ops::Range;

use crate::{Match, Region, Screen};

/// Of a longer text only the start is compared, which bounds the work.
const LONGEST: usize = 80;

/// The best place in each row that takes few edits to become `text`, whatever its case and spacing.
/// Those that take the fewest come first.
pub fn similar(screen: &Screen, text: &str) -> Vec<Match> {
    let line = text.lines().max_by_key(|line| line.trim().len()).unwrap_or_default();
    let wanted = folded(line.trim().chars().enumerate());
    let wanted: Vec<_> = wanted.into_iter().map(|(_, ch)| ch).take(LONGEST).collect();
    let mut found = Vec::new();
    for (index, row) in screen.rows.iter().enumerate() {
        let shown = row.cells.iter().enumerate().filter(|(_, cell)| cell.width > 0);
        let chars = folded(shown.map(|(col, cell)| (col, cell.ch)));
        let Some((edits, place)) = closest(&wanted, &chars) else { continue };
        // A piece of a word is hard to recognise.
        let goes_on =
            |at: usize| [at - 1, at].iter().all(|at| chars[*at].1.is_ascii_alphanumeric());
        let start = (1..=place.start).rev().find(|at| !goes_on(*at)).unwrap_or(0);
        let end = (place.end..chars.len()).find(|at| !goes_on(*at)).unwrap_or(chars.len());
        let end = chars.get(end).map_or(row.cells.len(), |(col, _)| *col);
        let run = screen.trimmed(Region::in_row(index, chars[start].0..end));
        found.push((edits, Match::new(screen, screen.text_in(run), vec![run])));
    }
    found.sort_by_key(|(edits, _)| *edits);
    found.into_iter().map(|(_, it)| it).collect()
}

/// Numbered characters in lower case, with one space for each run of any kind of space.
fn folded(chars: impl Iterator<Item = (usize, char)>) -> Vec<(usize, char)> {
    let fold =
        |ch: char| if ch.is_whitespace() { ' ' } else { ch.to_lowercase().next().unwrap_or(ch) };
    let mut chars: Vec<_> = chars.map(|(at, ch)| (at, fold(ch))).collect();
    chars.dedup_by(|next, last| (last.1, next.1) == (' ', ' '));
    chars
}

/// The piece of `chars` with the least edit distance to `wanted`, if at most a third of it differs.
fn closest(wanted: &[char], chars: &[(usize, char)]) -> Option<(usize, Range<usize>)> {
    // For each start of `wanted`: its edits to a piece that ends here, and where that piece begins.
    let mut costs: Vec<_> = (0..=wanted.len()).map(|edits| (edits, 0)).collect();
    let mut best: Option<(usize, Range<usize>)> = None;
    for (at, (_, ch)) in chars.iter().enumerate() {
        let mut diagonal = std::mem::replace(&mut costs[0], (0, at + 1));
        for (index, own) in wanted.iter().enumerate() {
            let plus = |(edits, start): (usize, usize), more: usize| (edits + more, start);
            let replaced = plus(diagonal, usize::from(own != ch));
            diagonal = costs[index + 1];
            costs[index + 1] = replaced.min(plus(diagonal, 1)).min(plus(costs[index], 1));
        }
        let (edits, start) = costs[wanted.len()];
        let most = best.as_ref().map_or(wanted.len() / 3 + 1, |(edits, _)| *edits);
        if edits < most && start <= at {
            best = Some((edits, start..at + 1));
        }
    }
    best
}
