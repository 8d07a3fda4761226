//! The part of a session's screen that fits where it is shown.

use ttydrive::{Cell, Position, Row, Screen, Size};

/// It starts at the top left, and moves only as far as it must to keep the cursor in sight.
#[derive(Clone, Copy, Default)]
pub struct Viewport {
    /// The session's cell that is shown at the top left.
    pub origin: Position,
}

impl Viewport {
    /// What shows of `screen` in `room`.
    pub fn crop(&mut self, screen: &Screen, room: Size) -> Screen {
        let size = Size::new(room.cols.min(screen.size.cols), room.rows.min(screen.size.rows));
        let mut cursor = screen.cursor;
        let follow = |origin: u16, at: u16, shown: u16, all: u16| {
            let origin = match cursor.visible {
                true if at < shown => 0,
                true => origin.min(at).max(at + 1 - shown.max(1)),
                false => origin,
            };
            origin.min(all - shown)
        };
        let Position { col, row } = cursor.position;
        let origin = Position::new(
            follow(self.origin.col, col, size.cols, screen.size.cols),
            follow(self.origin.row, row, size.rows, screen.size.rows),
        );
        self.origin = origin;
        cursor.position =
            Position::new(col.saturating_sub(origin.col), row.saturating_sub(origin.row));
        let rows = screen.rows.iter().skip(origin.row.into()).take(size.rows.into());
        let rows = rows.map(|row| slice(row, origin.col.into(), size.cols.into())).collect();
        Screen { size, rows, cursor, ..Screen::blank(Size::new(0, 0)) }
    }
}

/// Half a wide character at either edge becomes a space.
fn slice(row: &Row, from: usize, length: usize) -> Row {
    let mut cells = row.cells[from..from + length].to_vec();
    let blank = |cell: &mut Cell| *cell = Cell { style: cell.style, ..Cell::default() };
    cells.first_mut().filter(|cell| cell.width == 0).map(blank);
    cells.last_mut().filter(|cell| cell.width == 2).map(blank);
    Row { cells, wrapped: false }
}

#[cfg(test)]
mod tests {
    use ttydrive::Replay;

    use super::*;

    #[test]
    fn it_follows_the_cursor_and_never_shows_half_a_character() {
        let (mut viewport, mut terminal) =
            (Viewport::default(), Replay::new(Size::new(9, 3)).unwrap());
        let mut after = |output: &str, cols| {
            terminal.feed(output.as_bytes());
            let shown = viewport.crop(&terminal.screen(), Size::new(cols, 2));
            (shown.text(), shown.cursor.position.to_string())
        };
        assert_eq!(after("a日本語\r\n", 4), ("a日".into(), "0,1".into()));
        assert_eq!(after("12345", 4), (" 本\n345".into(), "3,1".into()));
        assert_eq!(after("\r\nx", 4), ("1234\nx".into(), "1,1".into()));
        assert_eq!(after("", 0).0, "");
    }
}
