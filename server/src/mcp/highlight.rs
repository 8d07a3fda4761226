//! Finds what a person would see as selected, which plain text does not show.

use schemars::JsonSchema;
use serde::Serialize;
use ttydrive::{Color, Span};

/// A row with more marks than this is a bar of function keys.
const MOST_IN_A_ROW: usize = 3;
const MOST: usize = 6;
const LONGEST: usize = 100;

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub struct Highlight {
    pub col: u16,
    pub row: u16,
    pub text: String,
}

/// Neighbouring cells of one row on the same background.
struct Band {
    row: u16,
    cols: std::ops::Range<u16>,
    /// Whether it is inverse, and the colour that shows behind the text.
    ground: (bool, Color),
    text: String,
}

/// The text on bands one row tall. What goes on above or below is a window, not a selection.
pub fn find(spans: &[Span]) -> Vec<Highlight> {
    let bands = bands(spans);
    let in_row = |row: u16| {
        let rest = &bands[bands.partition_point(|band| band.row < row)..];
        &rest[..rest.partition_point(|band| band.row == row)]
    };
    let goes_on_in = |band: &Band, row: u16| {
        let alike = in_row(row).iter().filter(|other| other.ground == band.ground);
        let shared = alike.map(|other| {
            (other.cols.start.max(band.cols.start)..other.cols.end.min(band.cols.end)).len()
        });
        shared.sum::<usize>() * 10 >= band.cols.len() * 9
    };
    let stands_out = |band: &&Band| {
        band.text.contains(char::is_alphanumeric)
            && !goes_on_in(band, band.row + 1)
            && band.row.checked_sub(1).is_none_or(|above| !goes_on_in(band, above))
    };
    (bands.chunk_by(|a, b| a.row == b.row))
        .map(|row| row.iter().filter(stands_out).take(MOST_IN_A_ROW + 1).collect::<Vec<_>>())
        .filter(|row| row.len() <= MOST_IN_A_ROW)
        .flatten()
        .take(MOST)
        .map(|band| {
            let words = band.text.split_whitespace().collect::<Vec<_>>().join(" ");
            let text = words.chars().take(LONGEST).collect();
            Highlight { col: band.cols.start, row: band.row, text }
        })
        .collect()
}

fn bands(spans: &[Span]) -> Vec<Band> {
    let mut bands: Vec<Band> = Vec::new();
    for Span { row, col, width, text, style } in spans {
        let ground = (style.inverse, if style.inverse { style.fg } else { style.bg });
        match bands.last_mut() {
            _ if ground == (false, Color::Default) => {}
            Some(band) if (band.row, band.cols.end, band.ground) == (*row, *col, ground) => {
                band.cols.end += width;
                band.text += text;
            }
            _ => {
                bands.push(Band { row: *row, cols: *col..col + width, ground, text: text.clone() })
            }
        }
    }
    bands
}

#[cfg(test)]
mod tests {
    use ttydrive::{Replay, Size};

    fn found(output: &str) -> Vec<String> {
        let mut terminal = Replay::new(Size::new(20, 4)).unwrap();
        terminal.feed(output.as_bytes());
        super::find(&terminal.screen().spans()).into_iter().map(|it| it.text).collect()
    }

    #[test]
    fn a_selection_is_found_and_its_window_is_not() {
        assert_eq!(found("\x1b[31ma\r\n\x1b[0;7mb  c\x1b[0m\r\nd"), ["b c"]);
        assert_eq!(found("\x1b[44m\x1b[2Ja\r\n\x1b[46;31mb\x1b[30mc\x1b[44m\r\nd"), ["bc"]);
        assert!(found(&"1\x1b[46mKey\x1b[0m".repeat(5)).is_empty());
    }
}
