use serde::{Deserialize, Serialize};
use ttydrive::queue::{Answer, Entry, Question, Stage};
use ttydrive::{Error, Result};

use crate::host::Call;
use crate::operation::Operation;
use crate::report::{self, Printed};

/// List the exec calls under way, and settle one that is stuck
#[derive(Clone, clap::Args, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Queue {
    #[arg(ignore_case = true)]
    pub action: Action,
    /// The action's number
    pub id: Option<u64>,
    /// ready, busy, or the name of a session for an action that asks for one
    pub answer: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// Show the pending actions, and the last few that completed
    List,
    /// answer ID ready|busy: say what the program is doing
    Answer,
    /// cancel ID: drop a command that was not typed, or stop waiting for one that was
    Cancel,
    /// Be the person whom actions ask, until this call is cancelled
    #[value(hide = true)]
    Attend,
}

#[derive(Serialize, Deserialize)]
pub struct Actions {
    pub actions: Vec<Entry>,
}

impl Operation for Queue {
    const NAME: &str = "queue";
    const EXAMPLE: &str = "ttydrive queue list\nttydrive queue answer 3 ready";
    type Output = Actions;

    async fn run(self, call: Call) -> Result<Actions> {
        let queue = call.host.driver.queue();
        match (self.action, self.id, self.answer) {
            (Action::List, None, None) => {}
            (Action::Attend, None, None) => match queue.attend().await {},
            (Action::Cancel, Some(id), None) => queue.answer(id, Answer::Cancel)?,
            (Action::Answer, Some(id), Some(word)) => {
                let wants_session =
                    queue.list().iter().any(|it| it.id == id && it.stage == Stage::SelectingPane);
                let answer = match word.to_lowercase().as_str() {
                    _ if wants_session => {
                        Answer::Session(call.host.driver.session(&word)?.name().to_owned())
                    }
                    "ready" => Answer::Ready,
                    "busy" => Answer::Busy,
                    _ => Answer::Session(word),
                };
                queue.answer(id, answer)?;
            }
            _ => {
                return Err(Error::usage(
                    "the wrong number of arguments was given",
                    "see `ttydrive queue --help`",
                ));
            }
        }
        Ok(Actions { actions: queue.list() })
    }

    fn print(&self, listed: Actions) -> Printed {
        Printed::text(if self.action == Action::List {
            table(&listed.actions)
        } else {
            String::new()
        })
    }
}

pub fn table(actions: &[Entry]) -> String {
    let row = |action: &Entry| {
        let stage = serde_json::json!(action.stage).as_str().unwrap_or_default().to_owned();
        let asks = match &action.question {
            Some(Question::Session) => "asks: which session?".to_owned(),
            Some(Question::Ready { line, .. }) => format!("asks: is {line:?} a prompt?"),
            None => String::new(),
        };
        vec![
            action.id.to_string(),
            action.session.clone().unwrap_or_default(),
            stage,
            action.command.clone(),
            asks,
        ]
    };
    report::table(&actions.iter().map(row).collect::<Vec<_>>())
}
