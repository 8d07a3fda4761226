//! The list at the top of each tab.

use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Modifier, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{HighlightSpacing, Row, Table, TableState};
use ttydrive::patterns::Kind;
use ttydrive::queue::{Entry, Question, Stage};
use ttydrive::{State, Status};

use super::plain;
use crate::people::companion::dialog::{Dialog, PanePicker};
use crate::people::companion::state::{App, Item, Tab};

/// No column but the last is wider, so that one long name does not push out the rest.
const WIDEST_COLUMN: usize = 24;

pub struct List {
    heads: &'static [&'static str],
    rows: Vec<Vec<Span<'static>>>,
    selected: Option<usize>,
    /// Shown when there are no rows.
    empty: &'static str,
}

pub fn of(app: &App) -> List {
    match (&app.dialog, app.tab) {
        (Some(Dialog::Panes(picker)), _) => panes(picker),
        (Some(Dialog::Session(_)), _) | (_, Tab::Sessions) => List {
            heads: &["NAME", "STATE", "PROGRAM", "BACKEND", "SIZE"],
            rows: app.world.sessions.iter().map(session).collect(),
            selected: app.session_row(),
            empty: "No session is open. Start one with `ttydrive open`.",
        },
        (_, Tab::Queue) => List {
            heads: &["ID", "SESSION", "STAGE", "COMMAND"],
            rows: app.items().into_iter().map(item).collect(),
            selected: app.item_row(),
            empty: "Nothing is waiting. An exec that needs you will ask here.",
        },
        (_, Tab::Patterns) => rules(app),
    }
}

impl List {
    pub fn height(&self) -> u16 {
        u16::try_from(self.rows.len() + 1).unwrap_or(u16::MAX)
    }

    pub fn draw(self, frame: &mut Frame<'_>, area: Rect) {
        if self.rows.is_empty() {
            return frame.render_widget(Line::from(format!("  {}", self.empty)).dim(), area);
        }
        let width = |column: usize| {
            let widest = self.rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            Constraint::Length(widest.max(self.heads[column].len()).min(WIDEST_COLUMN) as u16)
        };
        let widths =
            Vec::from_iter((0..self.heads.len() - 1).map(width).chain([Constraint::Fill(1)]));
        let place = (self.height() > area.height)
            .then(|| format!("{} of {} ", self.selected.unwrap_or(0) + 1, self.rows.len()));
        let table = Table::new(self.rows.into_iter().map(Row::new), widths)
            .header(Row::new(self.heads.iter().copied()).dim())
            .column_spacing(3)
            .highlight_symbol("▸ ".cyan())
            .highlight_spacing(HighlightSpacing::Always)
            .row_highlight_style(Modifier::BOLD);
        let mut state = TableState::new().with_selected(self.selected);
        frame.render_stateful_widget(table, area, &mut state);
        frame.render_widget(Line::from(place.unwrap_or_default()).right_aligned(), area);
    }
}

fn text(text: &str) -> Span<'static> {
    plain(text).into()
}

fn session(status: &Status) -> Vec<Span<'static>> {
    let state = match (status.state, status.exit_code) {
        _ if status.lost.is_some() => "✗ lost".red(),
        _ if status.secret => "? password".yellow(),
        (State::Ready, _) => "● ready".green(),
        (State::NeedsInput, _) => "? needs input".yellow(),
        (State::Running, _) => "… running".blue(),
        (State::Exited, Some(code @ 1..)) => format!("✗ exited {code}").red(),
        (State::Exited, _) => "○ exited".into(),
    };
    // A fixed width keeps the columns still while states change.
    let state = Span::styled(format!("{:13}", state.content), state.style);
    let program = text(status.foreground.as_deref().unwrap_or_default());
    vec![text(&status.name), state, program, text(&status.backend), status.size.to_string().into()]
}

fn item(item: Item<'_>) -> Vec<Span<'static>> {
    let session = text(item.session().unwrap_or("-"));
    let Item::Action(Entry { id, command, stage, question, .. }) = item else {
        return vec!["-".into(), session, "? password".yellow(), "".into()];
    };
    let stage = match (question, stage) {
        (Some(Question::Ready { .. }), _) => "? is it ready".yellow(),
        (_, Stage::SelectingPane) => "? which session".yellow(),
        (_, Stage::ReadyCheck) => "… waiting".blue(),
        (_, Stage::Watching) => "… running".blue(),
        (_, Stage::Completed) => "○ over".dim(),
    };
    vec![id.to_string().into(), session, stage, text(command)]
}

fn rules(app: &App) -> List {
    let rows = app.rules().into_iter().map(|rule| {
        let kind = match rule.kind {
            _ if rule.built_in => "built in".dim(),
            Kind::Ready => "ready".green(),
            Kind::Busy => "busy".yellow(),
            Kind::Continuation => "continuation".cyan(),
        };
        vec![text(&rule.process), kind, text(&format!("'{}'", rule.regex))]
    });
    List {
        heads: &["PROCESS", "KIND", "PATTERN"],
        rows: rows.collect(),
        selected: Some(app.rule),
        empty: "",
    }
}

fn panes(picker: &PanePicker) -> List {
    let rows = picker.panes.iter().map(|pane| {
        let program = if pane.dead { "(dead)" } else { &pane.command };
        vec![text(&pane.target), text(program), pane.size.to_string().into()]
    });
    List {
        heads: &["PANE", "PROGRAM", "SIZE"],
        rows: rows.collect(),
        selected: Some(picker.row),
        empty: "",
    }
}
