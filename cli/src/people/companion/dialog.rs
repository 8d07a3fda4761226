//! The questions that the companion puts to the person, and what keys do in each.

use ttydrive::operations::{Pane, TmuxServer};
use ttydrive::patterns::Kind;
use ttydrive::{Error, KeyCode, Result};

use super::field::Field;
use super::job::Job;
use super::keyboard::Stroke;
use super::state::{App, Rule, stepped};

#[derive(Clone)]
pub enum Dialog {
    ConfirmClose(String),
    ConfirmDelete(Rule),
    /// Which tmux server has the pane to adopt?
    Server(Field),
    Panes(PanePicker),
    /// Which session should this action run in?
    Session(u64),
    Password {
        session: String,
        field: Field,
    },
    Pattern(PatternForm),
}

#[derive(Clone)]
pub struct PanePicker {
    pub server: TmuxServer,
    pub panes: Vec<Pane>,
    pub row: usize,
    pub name: Field,
}

impl PanePicker {
    /// The session's name unless one is typed.
    pub fn proposed_name(&self) -> String {
        self.panes[self.row].target.replace(|ch: char| !ch.is_ascii_alphanumeric(), "-")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Process,
    Kind,
    Regex,
}

#[derive(Clone)]
pub struct PatternForm {
    pub process: Field,
    pub kind: Kind,
    pub regex: Field,
    pub focus: Focus,
    pub replaces: Option<Rule>,
    /// The prompt that an `exec` is waiting at.
    pub must_match: Option<String>,
    /// The session that shows that line.
    pub session: Option<String>,
}

impl PatternForm {
    pub fn new(process: &str, kind: Kind, regex: &str) -> Self {
        Self {
            process: Field::new(process),
            kind,
            regex: Field::new(regex),
            focus: if process.is_empty() { Focus::Process } else { Focus::Regex },
            replaces: None,
            must_match: None,
            session: None,
        }
    }

    pub fn rule(&self) -> Rule {
        let (process, regex) = (self.process.text.trim().into(), self.regex.text.clone());
        Rule { process, kind: self.kind, regex, built_in: false }
    }

    fn edit(&mut self, stroke: &Stroke) {
        const ORDER: [Focus; 3] = [Focus::Process, Focus::Kind, Focus::Regex];
        let step = |steps| ORDER[stepped(Some(self.focus as usize), steps, ORDER.len())];
        match (stroke, self.focus) {
            (Stroke::Key(KeyCode::Tab | KeyCode::Down), _) => self.focus = step(1),
            (Stroke::BackTab | Stroke::Key(KeyCode::Up), _) => self.focus = step(-1),
            (Stroke::Key(KeyCode::Char(' ') | KeyCode::Left | KeyCode::Right), Focus::Kind) => {
                self.kind = match self.kind {
                    Kind::Ready => Kind::Busy,
                    Kind::Busy => Kind::Continuation,
                    Kind::Continuation => Kind::Ready,
                };
            }
            (_, Focus::Kind) => {}
            (_, Focus::Process) => self.process.edit(stroke),
            (_, Focus::Regex) => self.regex.edit(stroke),
        }
    }

    fn job(&self) -> Result<Job> {
        let rule = self.rule();
        let regex = rule.kind.compile(&rule.regex)?;
        if self.must_match.as_ref().is_some_and(|line| !regex.is_match(line)) {
            return Err(Error::usage(
                "that does not match the prompt",
                "the command would go on waiting",
            ));
        }
        Ok(Job::Save { rule, replaces: self.replaces.clone(), session: self.session.clone() })
    }
}

impl Dialog {
    /// What Enter, or `y`, asks for.
    fn job(&self, app: &App) -> Result<Job> {
        Ok(match self.clone() {
            Self::ConfirmClose(name) => Job::Close(name),
            Self::ConfirmDelete(rule) => Job::Delete(rule),
            Self::Server(field) if field.text.trim().is_empty() => {
                return Err(Error::usage("no server was named", "none is assumed"));
            }
            Self::Server(field) => Job::ListPanes(field.text.trim().into()),
            Self::Panes(picker) => Job::Adopt {
                name: Some(picker.name.text.clone())
                    .filter(|it| !it.is_empty())
                    .unwrap_or(picker.proposed_name()),
                pane: picker.panes[picker.row].id.clone(),
                server: picker.server,
            },
            Self::Session(action) => {
                let none =
                    || Error::refused("no session is open", "start one with `ttydrive open`");
                Job::Answer { action, answer: app.session.clone().ok_or_else(none)? }
            }
            Self::Password { session, field } => Job::Password { session, text: field.text },
            Self::Pattern(form) => form.job()?,
        })
    }
}

impl App {
    /// Gives `stroke` to the open dialog, which stays open if that asks for a job.
    pub fn answer_dialog(&mut self, stroke: &Stroke) -> Result<Option<Job>> {
        use KeyCode::{Char, Down, Enter, Escape, PageDown, PageUp, Up};
        let Some(dialog) = &mut self.dialog else { return Ok(None) };
        let confirms = matches!(dialog, Dialog::ConfirmClose(_) | Dialog::ConfirmDelete(_));
        let steps = if matches!(stroke, Stroke::Key(Up | PageUp)) { -1 } else { 1 };
        if *stroke == Stroke::Key(if confirms { Char('y') } else { Enter }) {
            return dialog.clone().job(self).map(Some);
        }
        match (dialog, stroke) {
            (_, Stroke::Key(Escape) | Stroke::Ctrl('c'))
            | (Dialog::ConfirmClose(_) | Dialog::ConfirmDelete(_), _) => self.dialog = None,
            (Dialog::Panes(picker), Stroke::Key(Up | Down)) => {
                picker.row = stepped(Some(picker.row), steps, picker.panes.len());
            }
            (Dialog::Session(_), Stroke::Key(Up | Down))
            | (Dialog::Pattern(_), Stroke::Key(PageUp | PageDown)) => self.step_session(steps),
            (Dialog::Session(_), _) => {}
            (Dialog::Pattern(form), _) => form.edit(stroke),
            (
                Dialog::Server(field)
                | Dialog::Password { field, .. }
                | Dialog::Panes(PanePicker { name: field, .. }),
                _,
            ) => field.edit(stroke),
        }
        Ok(None)
    }
}
