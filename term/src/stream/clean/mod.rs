//! Turns raw output into the text that a person would find on scrolling back.

mod control;
mod grid;
mod row;
mod sheet;
#[cfg(test)]
mod tests;
mod text;

use std::collections::VecDeque;

use self::control::Control;
use self::sheet::Sheet;
use self::text::{END, START};
use super::Csi;
use super::sequence::{ESC, Extent, measure, sequences, swallows_text, switches_screen};
use crate::limits::MAX_CELLS_PER_SIDE;
use crate::{Position, Size, Widths};

/// What the characters from `_` to `~` show in the line-drawing set.
const LINE_DRAWING: &str = " ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·";

/// Every line that `raw` prints, as a [default](Cleaner::default) cleaner gives them.
pub fn clean(raw: &[u8]) -> String {
    let mut cleaner = Cleaner::default();
    cleaner.push(raw);
    cleaner.finish()
}

/// Whether the text of `raw` depends on the row at which it starts.
pub fn depends_on_screen(raw: &[u8]) -> bool {
    sequences(raw).any(|(_, sequence)| Control::parse(sequence).is_some_and(Control::leaves_row))
}

/// A terminal's size and cursor after a change that its output does not show, such as a resize.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    /// The size.
    pub size: Size,
    /// Where the cursor is, if that is known.
    pub cursor: Option<Position>,
}

/// Turns raw output into text, piece by piece.
///
/// Cursor moves, erasures and scrolling act as on a screen, and what is cleared from it stays in the
/// text. Lines end in `\n` and are never wrapped. Tabs stay; no other control character does. The
/// alternate screen follows the rest for as long as it is on.
#[derive(Clone, Debug)]
pub struct Cleaner {
    main: Sheet,
    alternate: Option<Sheet>,
    hides_alternate: bool,
    /// Without a screen, the row that the program last named.
    address: Option<usize>,
    /// How many bytes it has taken.
    taken: u64,
    /// Layouts to come, each after so many bytes.
    planned: VecDeque<(u64, Layout)>,
    /// The count of bytes just after the last `CSI H`.
    homed_at: Option<u64>,
    /// Since text was last taken, a sequence has swallowed text or had its repeats cut short.
    has_cut: bool,
    drawing_sets: [bool; 2],
    active_set: usize,
}

/// A cleaner with no screen, for searching. It keeps every line that was printed: a move to another
/// row starts a new one.
impl Default for Cleaner {
    fn default() -> Self {
        let size = Size::new(MAX_CELLS_PER_SIDE, 1);
        Self { address: Some(0), ..Self::new(size, Widths::Codepoint) }
    }
}

impl Cleaner {
    /// A cleaner with a blank screen.
    pub fn new(size: Size, widths: Widths) -> Self {
        Self {
            main: Sheet::new(size, widths == Widths::Grapheme),
            alternate: None,
            hides_alternate: false,
            address: None,
            taken: 0,
            planned: VecDeque::new(),
            homed_at: None,
            has_cut: false,
            drawing_sets: [false; 2],
            active_set: 0,
        }
    }

    /// Leaves out what is drawn on the alternate screen. `full_screen` says that a program is using
    /// it now. If none is, one that was left on takes the place of the main screen.
    #[must_use]
    pub fn without_full_screen(mut self, full_screen: bool) -> Self {
        if let Some(left_on) = self.alternate.take().filter(|_| !full_screen) {
            self.main = left_on;
        }
        self.alternate = full_screen.then(|| self.main.blank());
        Self { hides_alternate: true, ..self }
    }

    /// Has each of `layouts` take effect once that many more bytes have been pushed.
    pub fn plan(&mut self, layouts: impl IntoIterator<Item = (u64, Layout)>) {
        self.planned = layouts.into_iter().map(|(at, layout)| (self.taken + at, layout)).collect();
    }

    /// Changes the layout now.
    pub fn lay_out(&mut self, Layout { size, cursor }: Layout) {
        self.sheets().for_each(|sheet| sheet.grid().resize(size));
        if let Some((sheet, cursor)) = self.drawn_on().zip(cursor) {
            sheet.grid().place(cursor);
        }
    }

    /// Takes more output, cut between characters and sequences as a session hands it out.
    pub fn push(&mut self, mut raw: &[u8]) {
        self.main.take_back();
        while let Some(&(at, layout)) = self.planned.front()
            && at < self.taken + raw.len() as u64
        {
            let (before, after) = raw.split_at((at - self.taken) as usize);
            self.push_whole(before);
            self.lay_out(layout);
            self.planned.pop_front();
            raw = after;
        }
        self.push_whole(raw);
    }

    /// Removes and returns the text that has scrolled off the screen.
    pub fn take_settled(&mut self) -> String {
        self.has_cut = false;
        self.alternate.as_mut().map(Sheet::take_settled);
        self.main.take_settled()
    }

    /// How many bytes at the start of the text can no longer change, and the rest as it stands.
    pub fn unsettled(&self) -> (usize, String) {
        self.main.unsettled()
    }

    /// Without a screen, removes and returns the lines that have ended.
    pub fn take_lines(&mut self) -> String {
        self.has_cut = false;
        self.main.take_lines()
    }

    /// Without a screen, the line that has not ended, up to the cursor or the carriage return before
    /// it.
    pub fn open_line(&mut self) -> &str {
        self.main.open_line()
    }

    /// Leaves out the text so far, whatever later happens to it.
    pub fn forget(&mut self) {
        self.has_cut = false;
        self.sheets().for_each(Sheet::forget);
    }

    /// Leaves out the text so far, up to the first line that changes later.
    pub fn start_here(&mut self) {
        self.take_settled();
        self.sheets().for_each(|sheet| sheet.set_bound(START));
    }

    /// Whether any text from before [`start_here`](Self::start_here) has changed since.
    pub fn has_redrawn_earlier_text(&self) -> bool {
        self.main.has_changed_before(START)
    }

    /// Leaves out exactly what [`start_here`](Self::start_here) would keep, so that pages which meet
    /// here lose and repeat nothing.
    pub fn end_here(&mut self) {
        self.sheets().for_each(|sheet| sheet.set_bound(END));
    }

    /// Whether more output can make no difference after [`end_here`](Self::end_here).
    pub fn is_complete(&self) -> bool {
        self.alternate.is_none() && self.main.is_settled_to(END)
    }

    /// Leaves out the rows below the cursor's.
    pub fn end_at_cursor(&mut self) {
        self.main.end_at_cursor();
    }

    /// A cleaner that can go on from here, and holds no more than the screen.
    #[must_use]
    pub fn bookmark(&mut self) -> Self {
        Self {
            main: self.main.screen_only(),
            alternate: self.alternate.as_mut().map(Sheet::screen_only),
            planned: VecDeque::new(),
            has_cut: false,
            ..*self
        }
    }

    /// Whether escape sequences have cost some of the text since any was last taken: one was left
    /// open and swallowed it, or repeats and cursor moves asked for more than their limits.
    pub fn is_capped(&self) -> bool {
        self.has_cut || self.main.is_capped() || self.alternate.iter().any(Sheet::is_capped)
    }

    /// All the text that was not taken or left out.
    pub fn finish(self) -> String {
        let mut text = self.main.finish();
        let drawn = self.alternate.map(Sheet::finish).unwrap_or_default();
        if !(drawn.is_empty() || text.is_empty() || text.ends_with('\n')) {
            text.push('\n');
        }
        text + &drawn
    }

    fn sheets(&mut self) -> impl Iterator<Item = &mut Sheet> {
        [&mut self.main].into_iter().chain(&mut self.alternate)
    }

    /// The sheet that output goes to, unless that is hidden.
    fn drawn_on(&mut self) -> Option<&mut Sheet> {
        match &mut self.alternate {
            Some(_) if self.hides_alternate => None,
            alternate => Some(alternate.as_mut().unwrap_or(&mut self.main)),
        }
    }

    fn push_whole(&mut self, mut raw: &[u8]) {
        while let Some(start) = memchr::memchr(ESC, raw) {
            self.push_text(&raw[..start]);
            raw = &raw[start..];
            let extent = measure(raw, 0);
            let length = match extent {
                Extent::Whole(length) => {
                    self.apply(&raw[..length]);
                    length
                }
                Extent::Broken(length) => length,
                Extent::Partial => raw.len(),
            };
            self.has_cut |= swallows_text(&raw[..length], extent);
            self.taken += length as u64;
            raw = &raw[length..];
        }
        self.push_text(raw);
    }

    fn push_text(&mut self, raw: &[u8]) {
        self.taken += raw.len() as u64;
        let (sets, mut active, mut feeds) = (self.drawing_sets, self.active_set, 0);
        let Some(sheet) = self.drawn_on() else { return };
        for chunk in raw.utf8_chunks() {
            let mut text = chunk.valid();
            // 0xc2 leads the C1 controls, which some terminals would obey if we passed them on.
            while let Some(at) = text.bytes().position(|byte| matches!(byte, ..0x20 | 0x7f | 0xc2))
            {
                write(sheet, &text[..at], sets[active]);
                let length = 1 + usize::from(text.as_bytes()[at] == 0xc2);
                match &text.as_bytes()[at..at + length] {
                    b"\n" | b"\x0b" | b"\x0c" => {
                        sheet.line_feed();
                        feeds += 1;
                    }
                    b"\r" => sheet.carriage_return(),
                    b"\x08" => {
                        let grid = sheet.grid();
                        grid.col = grid.column().saturating_sub(1);
                    }
                    b"\x0e" => active = 1,
                    b"\x0f" => active = 0,
                    b"\t" | [0xc2, 0xa0..=0xff] => sheet.write(&text[at..at + length]),
                    _ => {}
                }
                text = &text[at + length..];
            }
            write(sheet, text, sets[active]);
            if !chunk.invalid().is_empty() {
                sheet.write("\u{fffd}");
            }
        }
        self.active_set = active;
        self.address = self.address.map(|row| row + feeds);
    }

    fn apply(&mut self, sequence: &[u8]) {
        match sequence[1..] {
            [b'[', .., b'm'] => {}
            [.., last] if switches_screen(sequence) => self.switch_screen(last == b'h'),
            _ if self.drawn_on().is_none() => {}
            [set @ (b'(' | b')'), name] => {
                self.drawing_sets[usize::from(set - b'(')] = name == b'0'
            }
            _ => self.control(sequence),
        }
    }

    fn switch_screen(&mut self, to_alternate: bool) {
        if !to_alternate {
            self.alternate = None;
        } else if self.alternate.is_none() && (self.hides_alternate || self.address.is_none()) {
            self.alternate = Some(self.main.blank());
        }
    }

    fn control(&mut self, sequence: &[u8]) {
        let (control, mut address) = (Control::parse(sequence), self.address);
        let is_after_home = self.homed_at == Some(self.taken);
        match control {
            Some(Control::Escape(b'c')) => {
                (self.drawing_sets, self.active_set, self.alternate) = ([false; 2], 0, None);
            }
            Some(Control::Csi(b'b', csi)) => {
                self.has_cut |= csi.number_or(0, 1) > usize::from(MAX_CELLS_PER_SIDE);
            }
            Some(it) if it.is_home() => self.homed_at = Some(self.taken + sequence.len() as u64),
            _ => {}
        }
        let Some(sheet) = self.drawn_on() else { return };
        match (&mut address, control, Csi::parse(sequence)) {
            (Some(address), Some(control), _) => control.apply_in_line(sheet, address),
            (None, _, Some(csi @ Csi { function: b"h" | b"l", .. })) => {
                control::set_modes(csi, sheet);
            }
            (None, _, Some(Csi { function: b"!p", .. })) => sheet.grid().reset_modes(),
            (None, Some(control), _) => control.apply(sheet, is_after_home),
            _ => {}
        }
        self.address = address;
    }
}

#[inline]
fn write(sheet: &mut Sheet, text: &str, draws_lines: bool) {
    if !draws_lines {
        return sheet.write(text);
    }
    let drawn = |ch: char| LINE_DRAWING.chars().nth((ch as usize).checked_sub('_' as usize)?);
    sheet.write(&text.chars().map(|ch| drawn(ch).unwrap_or(ch)).collect::<String>());
}
