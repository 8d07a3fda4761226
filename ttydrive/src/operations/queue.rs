use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::operation::{Call, Effects, Operation, Printout, table};
use crate::queue::{Answer, Entry, Question, Stage};
use crate::{Error, Result, Step, hint};

/// List the exec calls under way, and settle one that is stuck
#[derive(Clone, clap::Args, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ManageQueue {
    /// What to do
    #[arg(ignore_case = true)]
    pub action: QueueAction,
    /// The action's number
    pub id: Option<u64>,
    /// ready, busy, or the name of a session for an action that asks for one
    pub answer: Option<String>,
}

/// What [`ManageQueue`] does.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum QueueAction {
    /// Show the pending actions, and the last few that completed
    List,
    /// answer ID ready|busy: say what the program is doing
    Answer,
    /// cancel ID: drop a command that was not typed, or stop waiting for one that was
    Cancel,
    /// Be the person whom actions ask, until this call is cancelled
    #[value(hide = true)]
    #[schemars(skip)]
    Attend,
}

/// The `exec` calls under way, and the last few that completed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Actions {
    /// Oldest first.
    pub actions: Vec<Entry>,
}

impl Operation for ManageQueue {
    const NAME: &str = "queue";
    const EXAMPLE: &str = "ttydrive queue list\nttydrive queue answer 3 ready";
    const EFFECTS: Effects = Effects::NO_SESSION;
    type Output = Actions;

    async fn run(self, call: Call<'_>) -> Result<Actions> {
        let queue = call.queue();
        match (self.action, self.id, self.answer) {
            (QueueAction::List, None, None) => {}
            (QueueAction::Attend, None, None) => match queue.attend().await {},
            (QueueAction::Cancel, Some(id), None) => queue.answer(id, Answer::Cancel)?,
            (QueueAction::Answer, Some(id), Some(word)) => {
                let wants_session =
                    queue.list().iter().any(|it| it.id == id && it.stage == Stage::SelectingPane);
                let answer = match word.to_lowercase().as_str() {
                    _ if wants_session => {
                        Answer::Session(call.driver()?.session(&word)?.name().to_owned())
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
                    hint!["see ", Step::help("queue")],
                ));
            }
        }
        Ok(Actions { actions: queue.list() })
    }

    fn print(&self, listed: &Actions) -> Printout {
        Printout::text(if self.action == QueueAction::List {
            Actions::table(&listed.actions)
        } else {
            String::new()
        })
    }
}

impl Actions {
    /// `actions` for a person, one a line.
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
        table(&actions.iter().map(row).collect::<Vec<_>>())
    }
}
