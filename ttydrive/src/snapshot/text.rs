//! The stored form of a text baseline, which docs/snapshots.md describes.
//!
//! Later releases must keep reading what this one writes.

use std::collections::BTreeMap;
use std::fmt::Write;

use unicode_width::UnicodeWidthChar;

use super::{Region, extras, fields};
use crate::limits::MAX_MARKS;
use crate::{Cell, Cursor, CursorShape, Position, Screen, Size, Style};

const TEXT_ONLY: &str = "text only";

/// What is wrong, and on which line.
type Parsed<T> = Result<T, String>;

pub fn write(screen: &Screen, text_only: bool) -> String {
    let mut stored = if text_only {
        format!("{}\n--- {}, {TEXT_ONLY} ---\n", screen.text(), screen.size)
    } else {
        screen.styled()
    };
    for (row, cells) in screen.rows.iter().map(|row| &row.cells).enumerate() {
        for (col, cell) in cells.iter().enumerate().filter(|(_, cell)| is_cluster(cell)) {
            let count = 1 + cell.marks.as_deref().unwrap_or_default().chars().count();
            _ = writeln!(stored, "{col},{row}+{} cluster={count}", cell.width);
        }
    }
    stored
}

/// Whether `cell` was measured as a grapheme, so that its text alone would be laid out otherwise.
fn is_cluster(cell: &Cell) -> bool {
    let Some(marks) = &cell.marks else { return false };
    (cell.width == 2 && cell.ch.width() == Some(1)) || marks.chars().any(|ch| ch.width() != Some(0))
}

/// The cells and the characters that each cluster takes, by its row and column.
type Clusters = BTreeMap<(usize, usize), (usize, usize)>;

/// Reads a line such as `3,0+2 cluster=3` as an entry of [`Clusters`].
fn read_cluster(line: &str) -> Option<((usize, usize), (usize, usize))> {
    let (run, count) = line.trim().split_once(" cluster=")?;
    let (run, count) = (run.parse::<Region>().ok()?, count.parse().ok()?);
    (run.rows == 1 && (1..=2).contains(&run.cols) && (2..=MAX_MARKS + 1).contains(&count))
        .then_some(((run.row.into(), run.col.into()), (run.cols.into(), count)))
}

/// The screen, and whether the baseline holds only its text.
pub fn read(baseline: &str) -> Parsed<(Screen, bool)> {
    let baseline = baseline.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let lines: Vec<_> = baseline.split(['\n', '\r']).collect();
    // The screen may show a line like the rule, but no line below the real one starts with a dash.
    let rule = (lines.iter().rposition(|line| line.starts_with("--- ")))
        .ok_or("it has no line like `--- 80x24, cursor 0,0 ---`")?;
    let at = |index: usize| move |fault: &str| format!("line {}: {fault}", index + 1);
    let (size, cursor) = read_rule(lines[rule])
        .ok_or_else(|| at(rule)("it should read like `--- 80x24, cursor 0,0 ---`"))?;
    let mut screen = Screen { cursor: cursor.unwrap_or_default(), ..Screen::blank(size) };
    let clusters: Clusters = lines[rule..].iter().filter_map(|line| read_cluster(line)).collect();
    for (index, line) in lines[..rule].iter().map(|line| line.trim_end_matches(' ')).enumerate() {
        match screen.rows.get_mut(index) {
            Some(row) => {
                let cluster_at = |col| clusters.get(&(index, col)).copied();
                lay_out(line, cluster_at, &mut row.cells).map_err(at(index))?;
            }
            None if line.is_empty() => {}
            None => return Err(at(index)("there are more rows than the screen has")),
        }
    }
    let mut unstyled = (0, 0);
    for (index, line) in lines.iter().enumerate().skip(rule + 1) {
        match line.trim() {
            "" => {}
            line if read_cluster(line).is_some() || extras::is_line(line) => {}
            line if fields::read_line(line).is_some() => {}
            _ if cursor.is_none() => return Err(at(index)("a text-only baseline has no styles")),
            line => paint(line, &mut screen, &mut unstyled).map_err(at(index))?,
        }
    }
    Ok((screen, cursor.is_none()))
}

/// The lines of `stored` below its rule, last first. A picture's note has no rule, and gives all.
pub fn lines_below_rule(stored: &str) -> impl Iterator<Item = &str> {
    stored.rsplit(['\n', '\r']).take_while(|line| !line.starts_with("--- "))
}

/// There is no cursor in a text-only baseline.
fn read_rule(line: &str) -> Option<(Size, Option<Cursor>)> {
    let line = line.trim_end().to_ascii_lowercase();
    let (size, rest) = line.strip_prefix("--- ")?.strip_suffix(" ---")?.split_once(", ")?;
    let size: Size = size.parse().ok()?;
    if rest == TEXT_ONLY {
        return Some((size, None));
    }
    let cursor = rest.strip_prefix("cursor ")?;
    let (place, shape) = match cursor.split_once(' ').unwrap_or((cursor, "")) {
        ("hidden", "") => return Some((size, Some(Cursor::default()))),
        (place, "") => (place, CursorShape::Block),
        (place, "underline") => (place, CursorShape::Underline),
        (place, "bar") => (place, CursorShape::Bar),
        _ => return None,
    };
    let (col, row) = place.split_once(',')?;
    let position = Position::new(col.parse().ok()?, row.parse().ok()?);
    let cursor = Cursor { position, visible: true, shape };
    (position.col < size.cols && position.row < size.rows).then_some((size, Some(cursor)))
}

fn lay_out(
    line: &str,
    cluster_at: impl Fn(usize) -> Option<(usize, usize)>,
    cells: &mut [Cell],
) -> Result<(), &'static str> {
    let (mut last, mut next) = (0, 0);
    let mut marks = String::new();
    let mut chars = line.chars().peekable();
    while let Some(ch) = chars.next() {
        let mut width = ch.width().ok_or("it holds a control character")?.min(2);
        if width == 0 {
            marks.push(ch);
            if chars.peek().is_none_or(|ch| ch.width() != Some(0)) {
                cells[last].marks = Some(std::mem::take(&mut marks).into());
            }
            continue;
        }
        let cell = cells.get_mut(next).ok_or("it is wider than the screen")?;
        if let Some((cells, count)) = cluster_at(next) {
            let rest: String = chars.by_ref().take(count - 1).collect();
            if rest.chars().count() < count - 1 || rest.contains(char::is_control) {
                return Err("it lacks the characters of a cluster that is listed below");
            }
            (width, cell.marks) = (cells, Some(rest.into()));
        }
        (cell.ch, cell.width) = (ch, width as u8);
        if let Some(right_half) = cells.get_mut(next + 1).filter(|_| width == 2) {
            right_half.width = 0;
        }
        (last, next) = (next, next + width);
    }
    Ok(())
}

/// `unstyled` is the row and column from which on no span has been seen.
fn paint(line: &str, screen: &mut Screen, unstyled: &mut (u16, usize)) -> Result<(), &'static str> {
    // The quoted text is there for people.
    let (span, excerpt) = line.split_at(line.find('"').unwrap_or(line.len()));
    let read = |(run, words): (&str, &str)| {
        Some((run.parse::<Region>().ok()?, words.trim().parse::<Style>().ok()?))
    };
    let (run, style) = (span.split_once(' ').and_then(read))
        .filter(|(run, _)| run.rows == 1 && (excerpt.is_empty() || excerpt[1..].ends_with('"')))
        .ok_or("it should read like `3,0+5 fg=red bold`")?;
    if (run.row, run.columns().start) < *unstyled {
        return Err("the span overlaps an earlier one, or is out of order");
    }
    *unstyled = (run.row, run.columns().end);
    let row = screen.rows.get_mut(usize::from(run.row));
    let cells = row.and_then(|row| row.cells.get_mut(run.columns()));
    for cell in cells.ok_or("the span is outside the screen")? {
        cell.style = if cell.is_space() && cell.width == 1 { style.on_blank() } else { style };
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::Replay;
    use crate::snapshot::mask::view;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "a", " ", "\"", "日", "😀", "\u{301}", "\u{feff}", "\u{a0}", "\u{2028}", "\t", "\r\n", "\x08",
        "--- 2x1, cursor 0,0 ---", "0,0+1 bold", "\x1b[0m", "\x1b[1m", "\x1b[7m", "\x1b[4:3m",
        "\x1b[31m", "\x1b[44m", "\x1b[38;2;1;2;3m", "\x1b[58;5;9m", "\x1b[2;8m", "\x1b[K", "\x1b[H",
        "\x1b[P", "\x1b[@", "\x1b[X", "\x1b[24G", "\x1b[?25l", "\x1b[5 q", "\x1b[3 q",
        "\x1b[?2027h", "\x1b[?2027l", "⚠\u{fe0f}", "👍🏽", "👩\u{200d}💻", "🇩🇪", "\x1b[5m", "\x07",
        "\x1b]8;;a:b\x07",
    ];

    fn screens() -> impl Strategy<Value = (Screen, bool)> {
        let output = proptest::collection::vec(select(PIECES), 0..40);
        (output, proptest::bool::weighted(0.2)).prop_map(|(pieces, text_only)| {
            let mut terminal = Replay::new(Size::new(24, 4)).unwrap();
            terminal.feed(pieces.concat().as_bytes());
            (view(terminal.screen(), &[], text_only), text_only)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..<_>::default()
        })]

        #[test]
        fn a_screen_reads_back_exactly(stored in screens()) {
            let text = write(&stored.0, stored.1);
            let on_windows = format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"));
            prop_assert_eq!(read(&text), Ok(stored.clone()));
            prop_assert_eq!(read(&on_windows), Ok(stored));
        }
    }

    #[test]
    fn fuzz_any_baseline_is_refused_or_can_be_stored_again() {
        let words = [
            "a",
            " ",
            "\"",
            "日",
            "\u{301}",
            "\t",
            "\n",
            "\r",
            "\n--- 9x3, cursor 0,0 ---\n",
            "\n--- 4x2, text only ---\n",
            "\n--- 9x3, cursor 8,1 bar ---\n",
            "0,0+2 bold\n",
            "0,0+2 cluster=2\n",
            "3,1+6 fg=#0a0b0c bg=208 underline=curly \"x\"\n",
        ];
        ttydrive_fuzz::check(&words, |stored| {
            if let Ok((screen, text_only)) = read(&String::from_utf8_lossy(stored)) {
                let screen = view(screen, &[], text_only);
                assert_eq!(read(&write(&screen, text_only)), Ok((screen, text_only)));
            }
        });
    }

    #[test]
    fn the_first_release_s_form_stays_readable() {
        let stored = "\nok 日 \"x\"\n--- 9x3, cursor 8,1 bar ---\n\
                      3,1+6 fg=#0a0b0c bg=208 bold \"日 \"x\"\"\n0,2+9 bg=bright-red\n";
        let mut terminal = Replay::new(Size::new(9, 3)).unwrap();
        let painted =
            "\nok \x1b[1;38;2;10;11;12;48;5;208m日 \"x\"\r\n\x1b[101m\x1b[K\x1b[2;9H\x1b[6 q";
        terminal.feed(painted.as_bytes());
        assert_eq!(read(stored), Ok((view(terminal.screen(), &[], false), false)));
    }

    #[test]
    fn a_fault_names_its_line() {
        for (stored, fault) in [
            ("", "no line like"),
            ("abc\n--- 2x1, cursor hidden ---", "line 1: it is wider"),
            ("a\nb\n--- 2x1, cursor hidden ---", "line 2: there are more rows"),
            ("a\n--- 2x1, cursor 2,0 ---", "line 2"),
            ("a\n--- 2x1, cursor 0,0 ---\n<<<<<<< HEAD", "line 3"),
            ("a\n--- 2x1, cursor 0,0 ---\n0,0+1 fg=red \"", "line 3"),
            ("a\n--- 2x1, cursor 0,0 ---\n1,0+2 bold", "outside"),
            ("a\n--- 2x1, cursor 0,0 ---\n0,0+2 bold\n1,0+1 dim", "line 4: the span overlaps"),
        ] {
            assert!(read(stored).unwrap_err().contains(fault), "{stored}");
        }
    }
}
