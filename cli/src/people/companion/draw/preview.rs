//! A session's live screen.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style, Stylize};
use ttydrive::{Size, Underline};

use super::heading;
use crate::people::companion::state::App;

/// `matched` is a row of the session's screen to mark.
pub fn draw(frame: &mut Frame<'_>, area: Rect, app: &mut App, matched: Option<u16>) {
    let Some(session) = app.previewed() else { return };
    let block = heading(session.name.clone().bold());
    let inner = block.inner(area);
    frame.render_widget(block, area);
    let Some(screen) = app.preview.as_ref().filter(|_| !inner.is_empty()) else { return };
    let shown = app.viewport.crop(screen, Size::new(inner.width, inner.height));
    let buffer = frame.buffer_mut();
    for (y, row) in (inner.y..).zip(&shown.rows) {
        for (x, cell) in (inner.x..).zip(&row.cells).filter(|(_, cell)| cell.width > 0) {
            let mut text = String::new();
            cell.push_text(&mut text);
            buffer[(x, y)].set_symbol(&text).set_style(style(cell.style));
        }
    }
    let cursor = shown.cursor.position;
    let row = matched.and_then(|row| row.checked_sub(app.viewport.origin.row));
    if let Some(row) = row.filter(|row| *row < shown.size.rows) {
        let cells = &shown.rows[usize::from(row)].cells;
        let written =
            cells.iter().rposition(|cell| !cell.is_space()).map_or(0, |last| last as u16 + 1);
        let width = written.max(if row == cursor.row { cursor.col } else { 0 });
        buffer.set_style(
            Rect::new(inner.x, inner.y + row, width, 1),
            Style::new().green().reversed(),
        );
    }
    if shown.cursor.visible {
        buffer[(inner.x + cursor.col, inner.y + cursor.row)].modifier.toggle(Modifier::REVERSED);
    }
}

fn style(style: ttydrive::Style) -> Style {
    let attributes = [
        (style.bold, Modifier::BOLD),
        (style.dim, Modifier::DIM),
        (style.italic, Modifier::ITALIC),
        (style.blink, Modifier::SLOW_BLINK),
        (style.inverse, Modifier::REVERSED),
        (style.hidden, Modifier::HIDDEN),
        (style.strike, Modifier::CROSSED_OUT),
        (style.underline != Underline::None, Modifier::UNDERLINED),
    ];
    let modifier = attributes.into_iter().filter_map(|(on, it)| on.then_some(it)).collect();
    Style::new().fg(color(style.fg)).bg(color(style.bg)).add_modifier(modifier)
}

fn color(color: ttydrive::Color) -> Color {
    match color {
        ttydrive::Color::Default => Color::Reset,
        ttydrive::Color::Indexed(index) => Color::Indexed(index),
        ttydrive::Color::Rgb(red, green, blue) => Color::Rgb(red, green, blue),
    }
}
