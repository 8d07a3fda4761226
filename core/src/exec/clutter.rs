//! Takes the lines that `integrate` has typed off the screen again.

use crate::{Replay, Row, Screen, Session, Size};

/// More rows than those lines and their prompts take, even in a narrow terminal.
const TALL: u16 = 500;

pub struct Clutter {
    /// The screen and the output offset before anything was typed.
    screen: Screen,
    offset: u64,
    /// How many rows the prompt has above the cursor's.
    upper_rows: usize,
}

impl Clutter {
    pub fn from_here(session: &Session) -> Self {
        let mut state = session.state();
        Self { screen: state.screen(), offset: state.offset(), upper_rows: 0 }
    }

    /// The rows that stand above the cursor at two prompts in a row are part of the prompt.
    pub fn note_next_prompt(&mut self, session: &Session) {
        let above = |screen: &Screen| {
            let rows = &screen.rows[..screen.cursor.position.row.into()];
            Vec::from_iter(rows.iter().rev().map(Row::text))
        };
        let pairs = above(&self.screen).into_iter().zip(above(&session.screen()));
        if session.offset() > self.offset {
            self.upper_rows = pairs.take_while(|(before, now)| before == now).count();
        }
    }

    /// A line of shell that goes back up to where the first prompt began, and erases from there.
    pub fn eraser(&self, session: &Session) -> String {
        let (_, printed) = session.state().transcript().read(self.offset..u64::MAX);
        // The real screen may have scrolled meanwhile, so the rows are counted on one that cannot.
        let Ok(mut replay) = Replay::new(Size::new(self.screen.size.cols, TALL)) else {
            return String::new();
        };
        let (row, col) = (TALL / 10, self.screen.cursor.position.col);
        replay.feed(format!("\x1b[{};{}H", row + 1, col + 1).as_bytes());
        replay.feed(&printed);
        match replay.screen().cursor.position.row.checked_sub(row) {
            Some(rows @ 1..) => {
                let rows = usize::from(rows) + self.upper_rows;
                format!("command printf '\\033[%sA\\r\\033[J' {rows}\n")
            }
            _ => String::new(),
        }
    }
}
