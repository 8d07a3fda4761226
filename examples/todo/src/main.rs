//! A to-do list. Up and Down move, Space ticks, `q` quits.
//!
//! `TODO_FLAG_COLOR` sets the colour of the flag on urgent tasks.

use std::time::{Duration, SystemTime};

use ratatui::crossterm::event::{self, Event, KeyCode};
use ratatui::prelude::{Color, Frame, Line, Style, Stylize};
use ratatui::widgets::{Block, List, ListState};

struct Task {
    title: &'static str,
    urgent: bool,
    done: bool,
}

impl Task {
    fn line(&self, flag_color: Color) -> Line<'static> {
        let tick = if self.done { "[x]".green() } else { "[ ]".into() };
        let flag = if self.urgent { " ! ".fg(flag_color) } else { "   ".into() };
        let title = if self.done { self.title.dim().crossed_out() } else { self.title.into() };
        Line::from(vec![tick, flag, title])
    }
}

fn draw(frame: &mut Frame, tasks: &[Task], flag_color: Color, selection: &mut ListState) {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    let clock = format!(" {:02}:{:02}:{:02} ", now / 3600 % 24, now / 60 % 60, now % 60);
    let block = Block::bordered()
        .title(" todo ".bold())
        .title(Line::from(clock).right_aligned())
        .title_bottom(format!(" {} left ", tasks.iter().filter(|task| !task.done).count()));
    let list = List::new(tasks.iter().map(|task| task.line(flag_color)))
        .block(block)
        .highlight_symbol("> ")
        .highlight_style(Style::new().bold());
    frame.render_stateful_widget(list, frame.area(), selection);
}

fn main() -> std::io::Result<()> {
    let mut tasks = [("Water the plants", false), ("Pay the rent", true), ("Book a train", false)]
        .map(|(title, urgent)| Task { title, urgent, done: false });
    let flag_color = std::env::var("TODO_FLAG_COLOR").ok().and_then(|name| name.parse().ok());
    let (flag_color, mut selected) = (flag_color.unwrap_or(Color::Red), 0);
    ratatui::run(|terminal| {
        loop {
            let mut selection = ListState::default().with_selected(Some(selected));
            terminal.draw(|frame| draw(frame, &tasks, flag_color, &mut selection))?;
            if event::poll(Duration::from_secs(1))?
                && let Event::Key(key) = event::read()?
            {
                match key.code {
                    KeyCode::Up => selected = selected.saturating_sub(1),
                    KeyCode::Down => selected = (selected + 1).min(tasks.len() - 1),
                    KeyCode::Char(' ') => tasks[selected].done ^= true,
                    KeyCode::Char('q') => return Ok(()),
                    _ => {}
                }
            }
        }
    })
}
