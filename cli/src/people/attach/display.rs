//! Draws a session on the person's terminal, from cells: none of the program's own bytes get there.

use std::fmt::Write;

use ttydrive::operations::Viewed;
use ttydrive::{
    Cell, Modes, MouseEncoding, MouseMode, Position, Result, Screen, Size, Style, paint,
};

use crate::people::terminal;
use crate::people::viewport::Viewport;

const MOUSE_MODES: [u16; 4] = [9, 1000, 1002, 1003];
const SGR_MOUSE: u16 = 1006;

pub struct Display {
    pub screen: Screen,
    pub viewport: Viewport,
    /// The session's name and the way out.
    label: String,
    /// Shown in place of the label.
    pub warning: Option<String>,
    /// The label may lie over blank cells when there is no row to spare for it.
    pub greets: bool,
    mirrors_modes: bool,
    modes: Vec<u16>,
    /// What the terminal has now.
    shown_rows: Vec<String>,
    shown_modes: Vec<u16>,
}

impl Display {
    pub fn new(label: String, mirrors_modes: bool) -> Self {
        Self {
            screen: Screen::blank(terminal::size()),
            viewport: Viewport::default(),
            label,
            warning: None,
            greets: true,
            mirrors_modes,
            modes: Vec::new(),
            shown_rows: Vec::new(),
            shown_modes: Vec::new(),
        }
    }

    pub fn show(&mut self, look: Viewed) -> Result<()> {
        self.screen = look.screen;
        if self.mirrors_modes {
            self.modes = private_modes(look.modes);
        }
        self.draw()
    }

    /// For when the terminal may no longer hold what was drawn.
    pub fn draw_afresh(&mut self) -> Result<()> {
        self.shown_rows.clear();
        self.draw()
    }

    pub fn draw(&mut self) -> Result<()> {
        let frame = self.frame(terminal::size());
        let rows: Vec<_> = frame.rows.iter().map(ttydrive::Row::ansi).collect();
        let mut text = String::from("\x1b[?2026h\x1b[?25l");
        for (index, row) in rows.iter().enumerate() {
            if self.shown_rows.get(index) != Some(row) {
                _ = write!(text, "\x1b[{}H\x1b[2K{row}", index + 1);
            }
        }
        // Only the SGR encoding's cells are translated, so any other would click in a wrong place.
        let aims_true =
            self.modes.contains(&SGR_MOUSE) || self.viewport.origin == Position::default();
        let mut modes = self.modes.clone();
        modes.retain(|mode| aims_true || !MOUSE_MODES.contains(mode));
        for (from, without, letter) in
            [(&self.shown_modes, &modes, 'l'), (&modes, &self.shown_modes, 'h')]
        {
            for mode in from.iter().filter(|mode| !without.contains(mode)) {
                _ = write!(text, "\x1b[?{mode}{letter}");
            }
        }
        (self.shown_rows, self.shown_modes) = (rows, modes);
        terminal::write(&(text + &paint::cursor(frame.cursor) + "\x1b[?2026l"))
    }

    /// All that a terminal of size `room` should show.
    fn frame(&mut self, room: Size) -> Screen {
        let shown = self.viewport.crop(&self.screen, room);
        let (cols, rows) = (usize::from(shown.size.cols), shown.rows.len());
        let mut frame = Screen { cursor: shown.cursor, ..Screen::blank(room) };
        let edge = Style { dim: true, ..Style::default() };
        for (row, content) in frame.rows.iter_mut().zip(shown.rows) {
            row.cells.splice(..cols, content.cells);
            put(&mut row.cells[cols..], "│", edge);
        }
        if let Some(below) = frame.rows.get_mut(rows) {
            put(&mut below.cells, &("─".repeat(cols) + "╯"), edge);
        }
        let part =
            (shown.size != self.screen.size).then(|| format!(" · part of {}", self.screen.size));
        let label = self.label.clone() + &part.unwrap_or_default();
        let label = format!(" {} ", self.warning.as_ref().unwrap_or(&label));
        let from = usize::from(room.cols).saturating_sub(label.chars().count());
        let last = frame.rows.len() - 1;
        let is_blank = |row: &usize| {
            frame.rows[*row].cells[from..cols.max(from)].iter().all(|it| *it == Cell::default())
        };
        let place = if last >= rows {
            Some(last)
        } else if self.warning.is_some() {
            Some(0)
        } else {
            [last, 0].into_iter().find(is_blank).filter(|_| self.greets)
        };
        if let Some(place) = place {
            let style = Style { inverse: true, ..Style::default() };
            put(&mut frame.rows[place].cells[from..], &label, style);
        }
        frame
    }
}

/// The DEC private modes that make a terminal send what a program in `modes` expects.
fn private_modes(modes: Modes) -> Vec<u16> {
    let all = [
        (1, modes.application_cursor),
        (9, modes.mouse == MouseMode::Presses),
        (1000, modes.mouse == MouseMode::Clicks),
        (1002, modes.mouse == MouseMode::Drags),
        (1003, modes.mouse == MouseMode::Motion),
        (1005, modes.mouse_encoding == MouseEncoding::Utf8),
        (SGR_MOUSE, modes.mouse_encoding == MouseEncoding::Sgr),
        (1015, modes.mouse_encoding == MouseEncoding::Urxvt),
        (1016, modes.mouse_encoding == MouseEncoding::SgrPixels),
        (2004, modes.bracketed_paste),
    ];
    all.into_iter().filter_map(|(mode, on)| on.then_some(mode)).collect()
}

/// Writes as much of `text`, which has no wide characters, as fits.
fn put(cells: &mut [Cell], text: &str, style: Style) {
    for (cell, ch) in cells.iter_mut().zip(text.chars().filter(|ch| !ch.is_control())) {
        *cell = Cell { ch, style, ..Cell::default() };
    }
}
