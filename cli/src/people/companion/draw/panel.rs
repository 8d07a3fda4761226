//! The part between the list and the preview: a question, a form, or what a pattern matches.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use ttydrive::Screen;
use ttydrive::patterns::Kind;
use ttydrive::queue::{Entry, Question};
use unicode_width::UnicodeWidthStr;

use super::{heading, plain};
use crate::people::companion::dialog::{Dialog, Focus, PatternForm};
use crate::people::companion::field::Field;
use crate::people::companion::state::{App, Item, Rule, Tab};

const LABEL_WIDTH: usize = 11;

#[derive(Default)]
pub struct Panel {
    title: Option<Span<'static>>,
    lines: Vec<Line<'static>>,
    /// The column and the line of the field that has the keyboard.
    cursor: Option<(usize, usize)>,
    /// The row of the previewed screen that a pattern matches.
    pub matched: Option<u16>,
}

pub fn of(app: &App) -> Panel {
    let asking =
        |title: String| Panel { title: Some(plain(&title).yellow().bold()), ..Panel::default() };
    match (&app.dialog, app.tab) {
        (Some(Dialog::ConfirmClose(name)), _) => asking(format!("Close {name}?"))
            .say("Its program ends, with all that it started. An adopted pane is only let go."),
        (Some(Dialog::ConfirmDelete(rule)), _) => {
            asking(format!("Delete this pattern of {}?", rule.process))
                .say(&format!("'{}'", rule.regex))
        }
        (Some(Dialog::Server(field)), _) => asking("Which tmux server has the pane?".into())
            .field("Socket", field, true)
            .say("Its name, which for your usual server is `default`, or its path."),
        (Some(Dialog::Panes(picker)), _) => {
            let mut panel =
                asking("Adopt this pane as".into()).field("Session", &picker.name, true);
            if picker.name.text.is_empty() {
                panel.lines[0].push_span(picker.proposed_name().dim());
            }
            panel
        }
        (Some(Dialog::Session(_)), _) => asking("Run the command in this session?".into()),
        (Some(Dialog::Password { session, field }), _) => {
            let dots = |text: &str| "•".repeat(text.chars().count());
            let masked =
                Field { text: dots(&field.text), cursor: dots(&field.text[..field.cursor]).len() };
            asking(format!("Password for {session}")).field("Password", &masked, true)
        }
        (Some(Dialog::Pattern(form)), _) => pattern_form(form).verdict(&form.rule(), app),
        (None, Tab::Sessions) => Panel::default(),
        (None, Tab::Patterns) => Panel { title: Some("Match".bold()), ..Panel::default() }
            .verdict(&app.selected_rule(), app),
        (None, Tab::Queue) => match app.selected_item() {
            Some(Item::Password(session)) => {
                asking(format!("{} asks for a password", session.name))
                    .say("Type it here, and whoever drives the session never sees it.")
            }
            Some(Item::Action(Entry { question: Some(question), command, .. })) => match question {
                Question::Session => asking("Which session?".into())
                    .say("The command names none, and there is no `default`."),
                Question::Ready { process, line } => asking("Is this process ready?".into())
                    .fact("Process", process.as_deref().unwrap_or("unknown"))
                    .fact("Prompt", &format!("'{line}'")),
            }
            .fact("Command", command),
            _ => Panel::default(),
        },
    }
}

fn pattern_form(form: &PatternForm) -> Panel {
    let title = match (&form.must_match, &form.replaces) {
        (Some(_), _) => "Learn this prompt",
        (_, Some(_)) => "Edit the pattern",
        _ => "Add a pattern",
    };
    let panel = Panel { title: Some(title.yellow().bold()), ..Panel::default() };
    let choice =
        |kind: Kind| format!("{} {}", if kind == form.kind { '●' } else { '○' }, kind.name());
    let text = [Kind::Ready, Kind::Busy, Kind::Continuation].map(choice).join("  ");
    let kinds = Field { cursor: text.find('●').unwrap_or_default(), text };
    panel
        .field("Process", &form.process, form.focus == Focus::Process)
        .field("Kind", &kinds, form.focus == Focus::Kind)
        .field("Regex", &form.regex, form.focus == Focus::Regex)
}

fn label(name: &str) -> Span<'static> {
    format!("{:LABEL_WIDTH$}", format!("  {name}")).into()
}

/// The row and the text that a pattern of `kind` is tried on.
fn subject(screen: &Screen, kind: Kind) -> (u16, String) {
    let cursor = screen.cursor.position.row;
    let written = (0..=cursor).rev().map(|row| (row, screen.rows[usize::from(row)].text()));
    let mut written = written.filter(|(_, text)| kind == Kind::Busy && !text.is_empty());
    let line = screen.line_before_cursor();
    match written.next() {
        Some((row, text)) if row < cursor || text.len() > line.len() => (row, text),
        _ => (cursor, line),
    }
}

impl Panel {
    fn say(mut self, text: &str) -> Self {
        self.lines.push(format!("  {}", plain(text)).into());
        self
    }

    fn fact(mut self, name: &str, value: &str) -> Self {
        self.lines.push(label(name).dim() + Span::raw(plain(value)));
        self
    }

    fn field(mut self, name: &str, field: &Field, has_focus: bool) -> Self {
        if has_focus {
            self.cursor =
                Some((LABEL_WIDTH + field.text[..field.cursor].width(), self.lines.len()));
        }
        let name = if has_focus { label(name).cyan().bold() } else { label(name).dim() };
        self.lines.push(name + Span::raw(plain(&field.text)));
        self
    }

    /// Says what is wrong with `rule`, or whether it matches the previewed screen.
    fn verdict(mut self, rule: &Rule, app: &App) -> Self {
        let verdict = match (rule.kind.compile(&rule.regex), &app.preview) {
            _ if rule.regex.is_empty() => "Type a regular expression".dim(),
            // The message begins by repeating the pattern.
            (Err(error), _) => format!(
                "✗ {}",
                error.message.rsplit_once("expression: ").map_or(&*error.message, |it| it.1)
            )
            .red(),
            (_, None) => "There is no screen to try it on".dim(),
            (Ok(regex), Some(screen)) => {
                let (row, line) = subject(screen, rule.kind);
                self.matched = regex.is_match(&line).then_some(row);
                match self.matched {
                    Some(_) => format!("✓ matches '{line}'").green(),
                    None => format!("○ does not match '{line}'").into(),
                }
            }
        };
        let indent = if self.lines.is_empty() { "  ".into() } else { label("") };
        self.lines.push(indent + verdict);
        self
    }

    /// With its heading, and a blank line below it.
    pub fn height(&self) -> u16 {
        self.title.as_ref().map_or(0, |_| 2 + self.lines.len() as u16)
    }

    pub fn draw(self, frame: &mut Frame<'_>, area: Rect) {
        let Some(title) = self.title else { return };
        let block = heading(title);
        let inner = block.inner(area);
        frame.render_widget(block, area);
        for ((number, line), row) in self.lines.into_iter().enumerate().zip(inner.rows()) {
            // A long field moves left, so that the cursor stays in sight.
            let cursor = self.cursor.filter(|(_, line)| *line == number);
            let column = cursor.map(|(column, _)| u16::try_from(column).unwrap_or(u16::MAX / 2));
            let shift = column.unwrap_or(0).saturating_sub(row.width.saturating_sub(1));
            frame.render_widget(Paragraph::new(line).scroll((0, shift)), row);
            if let Some(column) = column {
                frame.set_cursor_position((column - shift, row.y));
            }
        }
    }
}
