//! A screen's styles, as a short list and as escape sequences.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::style::push_number;
use super::{Cell, Color, Link, Row, Screen, Style, Underline};

/// A run of cells in one row that share a style other than plain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Span {
    /// The row.
    pub row: u16,
    /// The first column.
    pub col: u16,
    /// How many cells it covers.
    pub width: u16,
    /// The text in those cells.
    pub text: String,
    /// Their style.
    #[serde(flatten)]
    pub style: Style,
}

impl Screen {
    /// The styled runs, in reading order. A run goes on across spaces that would look the same.
    pub fn spans(&self) -> Vec<Span> {
        let span = |(row, col, cells): (u16, u16, &[Cell])| {
            let mut text = String::new();
            cells.iter().for_each(|cell| cell.push_text(&mut text));
            Span { row, col, width: cells.len() as u16, text, style: cells[0].style }
        };
        self.styled_runs().map(span).collect()
    }

    /// The row, the first column and the cells of each of the [`spans`](Self::spans).
    fn styled_runs(&self) -> impl Iterator<Item = (u16, u16, &[Cell])> {
        (0..).zip(&self.rows).flat_map(|(row, Row { cells, .. })| {
            let mut end = 0;
            std::iter::from_fn(move || {
                let start = end + cells[end..].iter().position(Cell::is_styled)?;
                let style = cells[start].style;
                end = start + 1;
                for (after, cell) in (start + 2..).zip(&cells[start + 1..]) {
                    if cell.style != style && !(cell.is_space() && cell.style == style.on_blank()) {
                        break;
                    } else if cell.is_styled() {
                        end = after;
                    }
                }
                Some((row, start as u16, &cells[start..end]))
            })
        })
    }

    /// The text and the cursor, then a line for each of the [`spans`](Self::spans),
    /// [`links`](Self::links) and changed colours, and one for the bell if it has rung.
    ///
    /// ```text
    /// ok ERR
    /// --- 80x24, cursor 0,1 ---
    /// 3,0+3 fg=red bold "ERR"
    /// ```
    pub fn styled(&self) -> String {
        let cursor = match (self.cursor.visible, self.cursor.shape) {
            (false, _) => "hidden".to_owned(),
            (true, super::CursorShape::Block) => self.cursor.position.to_string(),
            (true, shape) => format!("{} {shape:?}", self.cursor.position).to_lowercase(),
        };
        let mut styled = format!("{}\n--- {}, cursor {cursor} ---\n", self.text(), self.size);
        let mut text = String::new();
        for (row, col, cells) in self.styled_runs() {
            push_number(col, &mut styled);
            styled.push(',');
            push_number(row, &mut styled);
            styled.push('+');
            push_number(cells.len() as u16, &mut styled);
            cells[0].style.push_words(&mut styled);
            text.clear();
            cells.iter().for_each(|cell| cell.push_text(&mut text));
            push_excerpt(&text, &mut styled);
        }
        for Link { row, col, width, text, url } in self.links() {
            _ = write!(styled, "{col},{row}+{width} link={url}");
            push_excerpt(&text, &mut styled);
        }
        for (name, value) in self.colors.named() {
            _ = writeln!(styled, "color {name}={value}");
        }
        _ = write!(styled, "{}", self.images);
        if self.bells > 0 {
            _ = writeln!(styled, "bells {}", self.bells);
        }
        styled
    }

    /// The text with escape sequences for its styles, and no other sequences.
    pub fn ansi(&self) -> String {
        let mut text = self.rows.iter().map(Row::ansi).collect::<Vec<_>>().join("\n");
        text.truncate(text.trim_end_matches('\n').len());
        text
    }
}

impl Cell {
    fn is_styled(&self) -> bool {
        self.style != Style::default()
    }
}

impl Row {
    /// The row's text with escape sequences for its styles, starting and ending plain.
    pub fn ansi(&self) -> String {
        let is_shown = |cell: &Cell| !cell.is_space() || cell.is_styled();
        let length = self.cells.iter().rposition(is_shown).map_or(0, |last| last + 1);
        let (mut text, mut style) = (String::new(), Style::default());
        for cell in self.cells[..length].iter().filter(|cell| cell.width > 0) {
            if cell.style != style {
                style = cell.style;
                _ = write!(text, "\x1b[{}m", style.sgr_numbers(';'));
            }
            cell.push_text(&mut text);
        }
        if style != Style::default() {
            text += "\x1b[0m";
        }
        text
    }
}

/// Ends a line of `styled` with the start of `text`, in quotes.
fn push_excerpt(text: &str, styled: &mut String) {
    let text = text.trim();
    if !text.is_empty() {
        let mut chars = text.chars();
        *styled += " \"";
        chars.by_ref().take(24).for_each(|ch| styled.push(ch));
        styled.extend(chars.next().map(|_| '…'));
        styled.push('"');
    }
    styled.push('\n');
}

impl Style {
    /// The numbers of the SGR sequence that sets it. `separator` stands within an extended colour:
    /// every terminal reads `;`, and xterm answers with `:`.
    pub(crate) fn sgr_numbers(self, separator: char) -> String {
        let attributes = [
            (self.bold, ";1"),
            (self.dim, ";2"),
            (self.italic, ";3"),
            (self.blink, ";5"),
            (self.inverse, ";7"),
            (self.hidden, ";8"),
            (self.strike, ";9"),
        ];
        let mut text = String::from("0");
        text.extend(attributes.iter().filter(|(on, _)| *on).map(|(_, code)| *code));
        match self.underline {
            Underline::None => {}
            Underline::Single => text += ";4",
            other => _ = write!(text, ";4:{}", other as u8),
        }
        // The form with colons has a field for a colour space, which stays empty.
        let (s, space) = (separator, if separator == ':' { ":" } else { "" });
        for (base, color) in [(30, self.fg), (40, self.bg), (50, self.underline_color)] {
            _ = match color {
                Color::Default => Ok(()),
                Color::Indexed(index @ ..8) if base < 50 => write!(text, ";{}", base + index),
                Color::Indexed(index @ ..16) if base < 50 => write!(text, ";{}", base + 52 + index),
                Color::Indexed(index) => write!(text, ";{}{s}5{s}{index}", base + 8),
                Color::Rgb(red, green, blue) => {
                    write!(text, ";{}{s}2{s}{space}{red}{s}{green}{s}{blue}", base + 8)
                }
            };
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use crate::{Replay, Screen, Size};

    fn screen(output: &str) -> Screen {
        let mut terminal = Replay::new(Size::new(20, 2)).unwrap();
        terminal.feed(output.as_bytes());
        terminal.screen()
    }

    #[test]
    fn spans_are_few_and_exact() {
        let styled = screen("ok \x1b[1;31mno 日\x1b[0m \x1b[44m  \x1b[0m\r\n").styled();
        let expected =
            "ok no 日\n--- 20x2, cursor 0,1 ---\n3,0+5 fg=red bold \"no 日\"\n9,0+2 bg=blue\n";
        assert_eq!(styled, expected);
    }

    #[test]
    fn ansi_paints_the_same_cells() {
        let first = screen("\x1b[4:3;58;5;9;92ma\x1b[0;7;48;2;1;2;3m日 \x1b[0;103;38;5;200mb");
        assert_eq!(screen(&first.ansi()).rows, first.rows);
    }
}
