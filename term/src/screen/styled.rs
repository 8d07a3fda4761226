//! A screen's styles, as a short list and as escape sequences.

use std::fmt::Write;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Color, Link, Row, Screen, Style, Underline};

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
        let mut spans: Vec<Span> = Vec::new();
        for (row, cells) in (0..).zip(self.rows.iter().map(|row| &row.cells)) {
            for (col, cell) in (0..).zip(cells).filter(|(_, cell)| cell.style != Style::default()) {
                let continues = |span: &&mut Span| {
                    let between = || &cells[usize::from(span.col + span.width)..=usize::from(col)];
                    let fits = |cell: &super::Cell| {
                        cell.style == span.style
                            || cell.is_space() && cell.style == span.style.on_blank()
                    };
                    span.row == row && between().iter().all(fits)
                };
                if let Some(span) = spans.last_mut().filter(continues) {
                    let added = &cells[usize::from(span.col + span.width)..=usize::from(col)];
                    added.iter().for_each(|cell| cell.push_text(&mut span.text));
                    span.width = col + 1 - span.col;
                } else {
                    let mut text = String::new();
                    cell.push_text(&mut text);
                    spans.push(Span { row, col, width: 1, text, style: cell.style });
                }
            }
        }
        spans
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
        for Span { row, col, width, text, style } in self.spans() {
            _ = write!(styled, "{col},{row}+{width} {style}");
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

impl Row {
    /// The row's text with escape sequences for its styles, starting and ending plain.
    pub fn ansi(&self) -> String {
        let is_shown = |cell: &super::Cell| !cell.is_space() || cell.style != Style::default();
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
    let mut excerpt = text.trim().chars();
    let start: String = excerpt.by_ref().take(24).collect();
    if !start.is_empty() {
        _ = write!(styled, " \"{start}{}\"", if excerpt.next().is_some() { "…" } else { "" });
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
