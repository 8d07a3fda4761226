//! Screens as the escape sequences that paint them.

use std::fmt::Write;

use crate::{Cursor, CursorShape, Screen};

/// Paints `screen` on a terminal of its size, whatever that showed before.
pub fn whole(screen: &Screen) -> String {
    let mut paint = String::from("\x1b[0m\x1b[H\x1b[2J");
    for (number, row) in (1..).zip(&screen.rows) {
        let text = row.ansi();
        if !text.is_empty() {
            _ = write!(paint, "\x1b[{number}H{text}");
        }
    }
    paint + &cursor(screen.cursor)
}

/// Like [`whole`], on a terminal that may be in mid-frame, or on the other of its two screens.
pub(crate) fn anew(screen: &Screen) -> String {
    format!("\x1b[?2026l\x1b[?1049{}{}", if screen.alternate { 'h' } else { 'l' }, whole(screen))
}

/// Places and shapes the cursor.
pub fn cursor(Cursor { position, visible, shape }: Cursor) -> String {
    let shape = match shape {
        CursorShape::Block => 0,
        CursorShape::Underline => 4,
        CursorShape::Bar => 6,
    };
    let (row, col, shown) = (position.row + 1, position.col + 1, if visible { 'h' } else { 'l' });
    format!("\x1b[{row};{col}H\x1b[{shape} q\x1b[?25{shown}")
}
