//! What each key does, and the line that says so.

use ttydrive::KeyCode::{Char, Down, Enter, Left, Right, Tab as TabKey, Up};
use ttydrive::patterns::{Kind, propose, unversioned};
use ttydrive::queue::{Entry, Question, Stage};
use ttydrive::{Error, KeyCode, Result};

use super::dialog::{Dialog, PatternForm};
use super::field::Field;
use super::job::Job;
use super::keyboard::Stroke;
use super::state::{App, Item, Tab, stepped};

/// What a key asks of the world outside the [`App`].
pub enum Effect {
    Start(Job),
    Attach { session: String, read_only: bool },
    Quit,
}

impl App {
    /// The keys that do something now, each with its meaning.
    pub fn keys(&self) -> Vec<(&'static str, &'static str)> {
        let own: &[_] = match (&self.dialog, self.tab) {
            (Some(dialog), _) => return [dialog_keys(dialog), &[("esc", "back")]].concat(),
            (None, Tab::Sessions) if self.world.sessions.is_empty() => {
                &[("a", "adopt a tmux pane")]
            }
            (None, Tab::Sessions) => &[
                ("enter", "attach"),
                ("w", "watch"),
                ("i", "interrupt"),
                ("x", "close"),
                ("a", "adopt"),
            ],
            (None, Tab::Queue) => match self.selected_item() {
                None | Some(Item::Action(Entry { stage: Stage::Completed, .. })) => &[],
                Some(Item::Password(_)) => &[("enter", "type the password"), ("i", "interrupt")],
                Some(Item::Action(Entry { stage: Stage::SelectingPane, .. })) => {
                    &[("enter", "choose a session"), ("c", "cancel")]
                }
                Some(Item::Action(Entry { question: Some(_), .. })) => {
                    &[("y", "yes, learn it"), ("o", "just once"), ("b", "busy"), ("c", "cancel")]
                }
                Some(Item::Action(_)) => &[("o", "it is ready"), ("b", "busy"), ("c", "cancel")],
            },
            (None, Tab::Patterns) => {
                &[("a", "add"), ("e", "edit"), ("d", "delete"), ("s", "other session")]
            }
        };
        [own, &[("↑↓", "move"), ("q", "quit")]].concat()
    }

    pub fn press(&mut self, stroke: &Stroke) -> Result<Option<Effect>> {
        (self.notice, self.expected) = (None, None);
        if self.dialog.is_some() {
            return Ok(self.answer_dialog(stroke)?.map(Effect::Start));
        }
        let step_tab = |steps| Tab::ALL[stepped(Some(self.tab as usize), steps, Tab::ALL.len())];
        match *stroke {
            Stroke::Key(Char('q')) | Stroke::Ctrl('c') => return Ok(Some(Effect::Quit)),
            Stroke::Key(Char(digit @ '1'..='3')) => {
                self.tab = Tab::ALL[digit as usize - '1' as usize]
            }
            Stroke::Key(TabKey | Right) => self.tab = step_tab(1),
            Stroke::Key(Left) | Stroke::BackTab => self.tab = step_tab(-1),
            Stroke::Key(Down | Char('j')) => self.step(1),
            Stroke::Key(Up | Char('k')) => self.step(-1),
            Stroke::Key(key) => match self.tab {
                Tab::Sessions => return Ok(self.press_in_sessions(key)),
                Tab::Queue => return Ok(self.press_in_queue(key).map(Effect::Start)),
                Tab::Patterns => self.press_in_patterns(key)?,
            },
            _ => {}
        }
        Ok(None)
    }

    fn press_in_sessions(&mut self, key: KeyCode) -> Option<Effect> {
        match (key, self.session.clone()) {
            (Enter | Char('w'), Some(session)) => {
                return Some(Effect::Attach { session, read_only: key != Enter });
            }
            (Char('i'), Some(session)) => return Some(Effect::Start(Job::Interrupt(session))),
            (Char('x'), Some(session)) => self.dialog = Some(Dialog::ConfirmClose(session)),
            (Char('a'), _) => self.dialog = Some(Dialog::Server(Field::default())),
            _ => {}
        }
        None
    }

    fn press_in_queue(&mut self, key: KeyCode) -> Option<Job> {
        let action = match (self.selected_item()?, key) {
            (Item::Password(session), Enter) => {
                let session = session.name.clone();
                self.dialog = Some(Dialog::Password { session, field: Field::default() });
                return None;
            }
            (Item::Password(session), Char('i')) => {
                return Some(Job::Interrupt(session.name.clone()));
            }
            (Item::Action(action), _) if action.stage != Stage::Completed => action.clone(),
            _ => return None,
        };
        let answer = |word: &str| Some(Job::Answer { action: action.id, answer: word.into() });
        match (key, action.question) {
            (Char('c'), _) => return Some(Job::Cancel(action.id)),
            (Enter, Some(Question::Session)) => self.dialog = Some(Dialog::Session(action.id)),
            (_, Some(Question::Session)) => {}
            (Char('o'), _) => return answer("ready"),
            (Char('b' | 'n'), _) => return answer("busy"),
            (Char('y'), Some(Question::Ready { process, line })) => {
                let process = unversioned(process.as_deref().unwrap_or_default());
                let form = PatternForm::new(process, Kind::Ready, &propose(&line));
                let (must_match, session) = (Some(line), action.session.clone());
                self.dialog = Some(Dialog::Pattern(PatternForm { must_match, session, ..form }));
                self.session = action.session;
            }
            _ => {}
        }
        None
    }

    fn press_in_patterns(&mut self, key: KeyCode) -> Result<()> {
        let rule = self.selected_rule();
        match key {
            Char('s') => self.step_session(1),
            Char('a') => {
                let process = self.previewed().and_then(|it| it.foreground.as_deref());
                let regex = propose(
                    &self
                        .preview
                        .as_ref()
                        .map(ttydrive::Screen::line_before_cursor)
                        .unwrap_or_default(),
                );
                let form =
                    PatternForm::new(unversioned(process.unwrap_or_default()), Kind::Ready, &regex);
                self.dialog = Some(Dialog::Pattern(form));
            }
            Enter | Char('e' | 'd') if rule.built_in => {
                return Err(Error::refused(
                    "a built-in pattern cannot be changed",
                    "add your own with a",
                ));
            }
            Enter | Char('e') => {
                let form = PatternForm::new(&rule.process, rule.kind, &rule.regex);
                self.dialog = Some(Dialog::Pattern(PatternForm { replaces: Some(rule), ..form }));
            }
            Char('d') => self.dialog = Some(Dialog::ConfirmDelete(rule)),
            _ => {}
        }
        Ok(())
    }
}

fn dialog_keys(dialog: &Dialog) -> &'static [(&'static str, &'static str)] {
    match dialog {
        Dialog::ConfirmClose(_) => &[("y", "close it")],
        Dialog::ConfirmDelete(_) => &[("y", "delete it")],
        Dialog::Server(_) => &[("enter", "list its panes")],
        Dialog::Panes(_) => &[("enter", "adopt"), ("↑↓", "move")],
        Dialog::Session(_) => &[("enter", "run it there"), ("↑↓", "move")],
        Dialog::Password { .. } => &[("enter", "send")],
        Dialog::Pattern(_) => {
            &[("enter", "save"), ("tab", "next field"), ("pgdn", "other session")]
        }
    }
}
