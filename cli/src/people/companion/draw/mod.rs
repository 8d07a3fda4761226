//! The companion's screen: tabs, a list, a panel for what is being asked, a preview and the keys.

mod lists;
mod panel;
mod preview;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Modifier, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders};

use super::state::{App, Notice, Tab};
use crate::people::terminal;

/// The share of the height that a list may take, as one part in this many.
const LIST_SHARE: u16 = 3;

pub fn all(frame: &mut Frame<'_>, app: &mut App) {
    let (list, panel) = (lists::of(app), panel::of(app));
    let has_preview = app.previewed().is_some();
    let most = match has_preview {
        true => frame.area().height / LIST_SHARE,
        false => frame.area().height.saturating_sub(5 + panel.height()),
    };
    let heights = [
        Length(2),
        Length(list.height().min(most)),
        Length(1),
        Length(panel.height()),
        Fill(1),
        Length(1),
        Length(1),
    ];
    let [top, list_area, _, panel_area, rest, notice_area, keys_area] =
        Layout::vertical(heights).areas(frame.area());
    tabs(frame, top, app);
    list.draw(frame, list_area);
    preview::draw(frame, rest, app, panel.matched);
    panel.draw(frame, panel_area);
    frame.render_widget(notice(app), notice_area);
    let key = |(key, meaning)| [format!(" {key}").cyan().bold(), Span::raw(format!(" {meaning} "))];
    frame.render_widget(Line::from_iter(app.keys().into_iter().flat_map(key)), keys_area);
    if !terminal::has_color() {
        for cell in &mut frame.buffer_mut().content {
            (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
        }
    }
}

fn tabs(frame: &mut Frame<'_>, area: Rect, app: &App) {
    let questions = app.questions().count();
    let mut line = Line::default();
    for (tab, name) in Tab::ALL.into_iter().zip(["Sessions", "Queue", "Patterns"]) {
        let asks = tab == Tab::Queue && questions > 0;
        let count = if asks { format!(" ({questions})") } else { String::new() };
        let title = Span::raw(format!(" {} {name}{count} ", tab as usize + 1));
        let title = if tab == app.tab { title.cyan().bold().reversed() } else { title };
        line.extend([if asks { title.yellow().bold() } else { title }, " ".into()]);
    }
    frame.render_widget(Line::from("ttydrive companion ".dim()).right_aligned(), area);
    frame.render_widget(line, area);
    frame.render_widget(Block::new().borders(Borders::BOTTOM).border_style(Modifier::DIM), area);
}

fn notice(app: &App) -> Line<'static> {
    let (text, color) = match (&app.notice, &app.world.fault) {
        _ if !app.online => ("The daemon is not running. Waiting for it to start…", Color::Yellow),
        (Some(Notice::Failed(text)), _) | (None, Some(text)) => (text.as_str(), Color::Red),
        _ if app.tab != Tab::Queue && app.dialog.is_none() && app.questions().next().is_some() => {
            ("Something in the queue needs you: press 2", Color::Yellow)
        }
        (Some(Notice::Done(text)), _) => (text.as_str(), Color::Green),
        (None, None) => ("", Color::Reset),
    };
    Line::from(vec![" ".into(), plain(text).fg(color)])
}

/// The rule above a part of the screen.
fn heading<'a>(title: impl Into<Line<'a>>) -> Block<'a> {
    let mut title = title.into();
    title.spans.insert(0, "─ ".dim());
    title.push_span(" ");
    Block::new().borders(Borders::TOP).border_style(Modifier::DIM).title(title.not_dim())
}

/// A program's or a caller's text, as one line that the terminal cannot take for a command.
fn plain(text: &str) -> String {
    text.replace('\n', " ↵ ").replace(char::is_control, " ")
}
