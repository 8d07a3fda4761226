//! The list of `exec` calls under way, through which a person can settle one that is stuck.

use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::{mpsc, watch};

use crate::{Error, Result, Step, hint, secrets};

/// How many completed actions stay in the list.
const KEPT: usize = 20;
/// How much of a command is listed.
const SHOWN: usize = 200;

/// What is listed in place of a command that may be a secret.
pub const HIDDEN: &str = "(hidden)";

/// How far an action has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    /// It has no session yet.
    SelectingPane,
    /// It waits for its turn and for a prompt. Nothing has been typed.
    ReadyCheck,
    /// It was typed, and its caller waits for the result.
    Watching,
    /// It is over, whether or not it ran.
    Completed,
}

/// What an action wants a person to tell it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Question {
    /// Which session should it run in?
    Session,
    /// Is this process ready for a command?
    Ready {
        /// The foreground process.
        process: Option<String>,
        /// The text left of the cursor.
        line: String,
    },
}

/// A person's word on an action.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// The program is at a prompt.
    Ready,
    /// The program is working.
    Busy,
    /// Give up the action. A command that was typed keeps running.
    Cancel,
    /// Run it in this session.
    Session(String),
}

/// One `exec`, as it is listed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Entry {
    /// The number by which it is answered.
    pub id: u64,
    /// Its session.
    pub session: Option<String>,
    /// The start of its command, without the secrets that are known.
    pub command: String,
    /// How far it has come.
    pub stage: Stage,
    /// What it is waiting to be told.
    pub question: Option<Question>,
}

/// The actions under way and the last few that completed.
#[derive(Default)]
pub struct Queue {
    list: Mutex<List>,
    /// How many people are there to answer questions.
    attendants: watch::Sender<usize>,
    changed: watch::Sender<()>,
}

#[derive(Default)]
struct List {
    last_id: u64,
    pending: Vec<(Entry, mpsc::UnboundedSender<Answer>)>,
    completed: VecDeque<Entry>,
}

impl Queue {
    /// Lists a new action, until the result is dropped.
    pub fn enter(self: &Arc<Self>, command: &str) -> Action {
        let mut list = self.list.lock();
        list.last_id += 1;
        let (id, command) = (list.last_id, command.chars().take(SHOWN).collect());
        let (sender, answers) = mpsc::unbounded_channel();
        let entry =
            Entry { id, session: None, command, stage: Stage::SelectingPane, question: None };
        list.pending.push((entry, sender));
        self.changed.send_replace(());
        Action { queue: self.clone(), id, answers }
    }

    /// The actions, oldest first.
    pub fn list(&self) -> Vec<Entry> {
        let list = self.list.lock();
        let pending = list.pending.iter().map(|(entry, _)| entry);
        let mut entries: Vec<_> = list.completed.iter().chain(pending).cloned().collect();
        entries.sort_by_key(|entry| entry.id);
        for Entry { command, .. } in &mut entries {
            *command = secrets::hide(command, secrets::named_in(command));
        }
        entries
    }

    /// Drops the completed actions of a `session` that has been closed.
    pub(crate) fn forget(&self, session: &str) {
        self.list.lock().completed.retain(|entry| entry.session.as_deref() != Some(session));
        self.changed.send_replace(());
    }

    /// Is told whenever the list changes.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Settles the action `id`.
    pub fn answer(&self, id: u64, answer: Answer) -> Result<()> {
        let list = self.list.lock();
        let (entry, sender) =
            list.pending.iter().find(|(entry, _)| entry.id == id).ok_or_else(|| {
                Error::usage(
                    format!("no action {id} is pending"),
                    hint!["see ", Step::command("queue list")],
                )
            })?;
        let wants_session = entry.stage == Stage::SelectingPane;
        if answer != Answer::Cancel && wants_session != matches!(answer, Answer::Session(_)) {
            let hint = if wants_session { "name a session" } else { "answer ready or busy" };
            return Err(Error::usage(format!("that is no answer to action {id}"), hint));
        }
        // The action holds the receiver for as long as it is pending.
        _ = sender.send(answer);
        Ok(())
    }

    /// Says that a person is there to answer questions, for as long as this is awaited.
    pub async fn attend(&self) -> std::convert::Infallible {
        struct Attendant<'a>(&'a watch::Sender<usize>);
        impl Drop for Attendant<'_> {
            fn drop(&mut self) {
                self.0.send_modify(|count| *count -= 1);
            }
        }
        self.attendants.send_modify(|count| *count += 1);
        let _attendant = Attendant(&self.attendants);
        std::future::pending().await
    }

    /// Whether a person is there to answer questions.
    pub fn is_attended(&self) -> bool {
        *self.attendants.borrow() > 0
    }
}

/// One `exec`'s place in a [`Queue`].
pub struct Action {
    queue: Arc<Queue>,
    id: u64,
    answers: mpsc::UnboundedReceiver<Answer>,
}

impl Action {
    /// Puts `question` to whoever attends the queue. `None` if nobody does, or they all leave.
    pub async fn ask(&mut self, question: Question) -> Option<Answer> {
        self.update(|entry| entry.question = Some(question));
        let mut attendants = self.queue.attendants.subscribe();
        tokio::select! {
            biased;
            answer = self.answer() => Some(answer),
            _ = attendants.wait_for(|count| *count == 0) => None,
        }
    }

    /// Waits for an answer, which may come unasked.
    pub(crate) async fn answer(&mut self) -> Answer {
        self.answers.recv().await.unwrap_or(Answer::Cancel)
    }

    pub(crate) fn advance(&self, stage: Stage, session: &str) {
        self.update(|entry| {
            (entry.stage, entry.session, entry.question) = (stage, Some(session.to_owned()), None);
        });
    }

    /// Takes the command out of the list, because it may be a password.
    pub(crate) fn redact(&self) {
        self.update(|entry| entry.command = HIDDEN.to_owned());
    }

    fn update(&self, change: impl FnOnce(&mut Entry)) {
        let mut list = self.queue.list.lock();
        if let Some((entry, _)) = list.pending.iter_mut().find(|(entry, _)| entry.id == self.id) {
            change(entry);
        }
        self.queue.changed.send_replace(());
    }
}

impl Drop for Action {
    fn drop(&mut self) {
        let mut list = self.queue.list.lock();
        if let Some(index) = list.pending.iter().position(|(entry, _)| entry.id == self.id) {
            let (entry, _) = list.pending.remove(index);
            list.completed.push_back(Entry { stage: Stage::Completed, question: None, ..entry });
        }
        if list.completed.len() > KEPT {
            list.completed.pop_front();
        }
        self.queue.changed.send_replace(());
    }
}
