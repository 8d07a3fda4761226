//! Says in a few lines how two screens or two pictures differ.

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use super::Region;
use crate::backend::Pixels;
use crate::render::{Difference, PixelRect};
use crate::{Cell, Color, Cursor, Row, Screen};

/// The most lines given to changed rows, and again to changed styles.
const MAX_LINES: usize = 12;
/// Past this, the rows are matched up less neatly.
const DIFF_TIME: std::time::Duration = std::time::Duration::from_secs(1);

/// Rows as `-` expected and `+` actual, then the styles of the text that stayed, then the cursor.
pub fn screens(expected: &Screen, actual: &Screen) -> Vec<String> {
    let mut lines = Vec::new();
    if expected.size != actual.size {
        lines.push(format!("size: expected {}, found {}", expected.size, actual.size));
    }
    lines.extend(shortened(changed_rows(&expected.text(), &actual.text())));
    let rows = expected.rows.iter().zip(&actual.rows).enumerate();
    lines.extend(shortened(rows.flat_map(|(row, (old, new))| restyled(row, old, new)).collect()));
    if expected.cursor != actual.cursor {
        let [old, new] = [expected.cursor, actual.cursor].map(cursor_in_words);
        lines.push(format!("cursor: expected {old}, found {new}"));
    }
    lines
}

/// The rows that were removed and added. None that is the same in both texts is among them.
fn changed_rows(old: &str, new: &str) -> Vec<String> {
    let texts = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let height = texts[0].len().max(texts[1].len());
    let [old, new] =
        texts.each_ref().map(|rows| [&rows[..], &vec![""; height - rows.len()]].concat());
    let deadline = Some(std::time::Instant::now() + DIFF_TIME);
    // Each change is its side, 0 for the old text, and its row.
    let diff = |first: usize, old: &[&str], new: &[&str]| {
        let changes = capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline);
        let changes =
            changes.iter().map(|it| it.as_tag_tuple()).filter(|it| it.0 != DiffTag::Equal);
        let rows = changes.flat_map(|(_, removed, added)| {
            removed.map(move |row| (0, first + row)).chain(added.map(move |row| (1, first + row)))
        });
        Vec::from_iter(rows.filter(|(side, row): &(usize, usize)| *row < texts[*side].len()))
    };
    let is_same = |row: usize| old[row] == new[row];
    let mut changes = diff(0, &texts[0], &texts[1]);
    // The shortest diff may move a blank row past one that has stayed where it was.
    if changes.iter().any(|(_, row)| is_same(*row)) {
        let rows = Vec::from_iter(0..height);
        let stretches = rows.chunk_by(|one, next| is_same(*one) == is_same(*next));
        let stretches = stretches.map(|rows| rows[0]..rows[0] + rows.len());
        changes = stretches.flat_map(|it| diff(it.start, &old[it.clone()], &new[it])).collect();
    }
    let line = |(side, row): (usize, usize)| {
        format!("{}{row:>3} | {}", ["-", "+"][side], texts[side][row])
    };
    changes.into_iter().map(line).collect()
}

fn restyled(row: usize, expected: &Row, actual: &Row) -> Vec<String> {
    let pairs: Vec<_> = expected.cells.iter().zip(&actual.cells).collect();
    let change = |(old, new): &(&Cell, &Cell)| {
        let same_text = (old.ch, &old.marks) == (new.ch, &new.marks);
        (same_text && old.style != new.style).then_some((old.style, new.style))
    };
    let (mut lines, mut col) = (Vec::new(), 0);
    for run in pairs.chunk_by(|one, next| change(one) == change(next)) {
        let cells = Region::in_row(row, col..col + run.len());
        col += run.len();
        if let Some((old, new)) = change(&run[0]) {
            lines.push(format!("{}: expected {old}, found {new}", quoted(cells, actual)));
        }
    }
    lines
}

/// The place of `cells`, and the start of their text in `row`.
pub fn quoted(cells: Region, row: &Row) -> String {
    let mut text = String::new();
    let shown = row.cells.iter().skip(cells.col.into()).take(usize::from(cells.cols).min(40));
    shown.for_each(|cell| cell.push_text(&mut text));
    match text.trim() {
        "" => format!("cells {cells}"),
        text => format!("cells {cells} \"{text}\""),
    }
}

/// Such as `block at 3,0`, or `hidden`.
pub fn cursor_in_words(cursor: Cursor) -> String {
    if cursor.visible {
        format!("{:?} at {}", cursor.shape, cursor.position).to_lowercase()
    } else {
        "hidden".to_owned()
    }
}

/// `lines`, or the first few and a count of the rest.
pub fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MAX_LINES {
        let rest = lines.split_off(MAX_LINES - 1).len();
        lines.push(format!("and {rest} more"));
    }
    lines
}

/// The cells in which the pictures differ, and the colours where they differ most.
pub fn pictures(
    (expected, actual): (&Pixels, &Pixels),
    difference: &Difference,
    ignored: &[PixelRect],
    screen: &Screen,
) -> Vec<String> {
    let mut lines = vec![difference.to_string()];
    if let (Some(grid), None) = (actual.grid, difference.size_mismatch) {
        let PixelRect { x, y, width, height } = difference.bounds;
        let span = |start: u32, length: u32, margin: u32, cell: u32, cells: u16| {
            let index = |at: u32| (at.saturating_sub(margin) / cell).min(u32::from(cells) - 1);
            (index(start) as u16, (index(start + length - 1) - index(start)) as u16 + 1)
        };
        let (col, cols) = span(x, width, grid.left, grid.cell_width, screen.size.cols);
        let (row, rows) = span(y, height, grid.top, grid.cell_height, screen.size.rows);
        let colors = |&(x, y): &(u32, u32)| {
            [expected, actual].map(|it| it.data[(y * it.width + x) as usize].to_be_bytes())
        };
        let distance = |[old, new]: [[u8; 4]; 2]| {
            old.into_iter().zip(new).map(|(old, new)| u32::from(old.abs_diff(new))).sum::<u32>()
        };
        let is_ignored = |(x, y): &(u32, u32)| {
            ignored.iter().any(|it| {
                (it.x..it.x + it.width).contains(x) && (it.y..it.y + it.height).contains(y)
            })
        };
        let places = (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y)));
        let changed = places.filter(|place| distance(colors(place)) > 0 && !is_ignored(place));
        if let Some(pair) = changed.map(|place| colors(&place)).max_by_key(|it| distance(*it)) {
            let cells = quoted(Region { col, row, cols, rows }, &screen.rows[usize::from(row)]);
            let [old, new] = pair.map(color);
            lines.push(format!("{cells}: expected {old}, found {new}"));
        }
    }
    if expected.drawn_by != actual.drawn_by {
        let [old, new] = [expected, actual].map(|it| match it.drawn_by.as_str() {
            "" => "ttydrive, or an unknown program",
            name => name,
        });
        lines.push(format!("the baseline was drawn by {old}, and this picture by {new}"));
    }
    lines
}

fn color([_, red, green, blue]: [u8; 4]) -> String {
    let hex = Color::Rgb(red, green, blue);
    match (0..16).find(|index| Color::palette(*index) == [red, green, blue]) {
        Some(index) => format!("{} ({hex})", Color::Indexed(index)),
        None => hex.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::changed_rows;

    fn changes(old: &str, new: &str) -> String {
        let [old, new] = [old, new].map(|rows| rows.replace(',', "\n"));
        changed_rows(old.trim_end(), new.trim_end()).join(",").replace(' ', "")
    }

    #[test]
    fn only_what_changed_is_listed() {
        assert_eq!(changes("top,,same,X,end", "top,Y,same,,end"), "-1|,+1|Y,-3|X,+3|");
        assert_eq!(changes("top,,same,X", "top,Y,same,"), "-1|,+1|Y,-3|X");
        assert_eq!(changes("a,b,c", "new,a,b,c"), "+0|new");
    }

    #[test]
    fn any_difference_is_listed_and_no_row_that_stayed() {
        let rows =
            |number: usize| (0..4).map(move |row| ["", "a", "b"][number / 3_usize.pow(row) % 3]);
        for (old, new) in (0..81).flat_map(|old| (0..81).map(move |new| (old, new))) {
            let [before, after] = [old, new].map(|it| Vec::from_iter(rows(it)));
            let listed = changes(&before.join(","), &after.join(","));
            assert_eq!(listed.is_empty(), old == new, "{before:?} {after:?}");
            for row in (0..4).filter(|row| before[*row] == after[*row]) {
                assert!(!listed.contains(&format!("{row}|")), "{before:?} {after:?}: {listed}");
            }
        }
    }
}
