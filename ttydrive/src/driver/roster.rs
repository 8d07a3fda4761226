//! The life of each named session, as one state machine. Nothing here touches a process.
//!
//! ```text
//! no entry → Opening → Open → Closing → no entry
//!             │    ↑─────┘ replaced
//!             └→ no entry, if it fails or its caller has gone
//! ```
//!
//! Whoever finds a name in a passing state waits for that to end, so calls that overlap take effect
//! one after the other.

use std::collections::BTreeMap;
use std::sync::Arc;

use tokio::sync::{mpsc, watch};

use crate::session::Session;
use crate::{Error, ErrorKind, Result, Step, hint};

enum Life {
    /// If it is `hurried`, someone waits to close it, so its first prompt is not waited for.
    Opening {
        hurried: bool,
    },
    Open(Session),
    Closing(Session),
}

#[derive(Default)]
struct Names {
    lives: BTreeMap<String, Life>,
    listeners: Vec<mpsc::UnboundedSender<Session>>,
    /// Nothing may be opened any more.
    is_shut: bool,
}

/// What came of an attempt at a transition.
enum Attempt<T> {
    Done(T),
    Wait,
    /// It must wait, and has changed something that others wait for.
    TellAndWait,
}

#[derive(Clone, Default)]
pub struct Roster(Arc<watch::Sender<Names>>);

/// Holds a name in the state `Opening`. Dropping it frees the name.
pub struct Opening {
    pub roster: Roster,
    pub name: String,
    /// The session that had the name, which is now the holder's to close.
    pub replaced: Option<Session>,
}

impl Life {
    fn session(&self) -> Option<&Session> {
        match self {
            Self::Opening { .. } => None,
            Self::Open(session) | Self::Closing(session) => Some(session),
        }
    }
}

impl Names {
    fn sessions(&self) -> Vec<Session> {
        self.lives.values().filter_map(Life::session).cloned().collect()
    }

    fn is_free(&self, name: &str) -> bool {
        self.lives.get(name).is_none_or(|life| matches!(life, Life::Open(old) if old.is_lost()))
    }

    fn add(&mut self, session: Session) {
        self.listeners.retain(|listener| listener.send(session.clone()).is_ok());
        self.lives.insert(session.name().to_owned(), Life::Open(session));
    }
}

impl Roster {
    pub fn session(&self, name: &str) -> Option<Session> {
        self.0.borrow().lives.get(name)?.session().cloned()
    }

    pub fn sessions(&self) -> Vec<Session> {
        self.0.borrow().sessions()
    }

    pub fn watch(&self) -> (Vec<Session>, mpsc::UnboundedReceiver<Session>) {
        let ((sender, later), mut now) = (mpsc::unbounded_channel(), Vec::new());
        self.0.send_modify(|state| {
            state.listeners.retain(|listener| !listener.is_closed());
            state.listeners.push(sender);
            now = state.sessions();
        });
        (now, later)
    }

    /// Whether a session that exists already may be listed as `name`.
    #[cfg(feature = "tmux")]
    pub fn is_free(&self, name: &str) -> bool {
        self.0.borrow().is_free(name)
    }

    /// Lists a session that exists already, unless its name is taken by then.
    pub fn take_up(&self, session: Session) -> bool {
        self.0.send_if_modified(|state| {
            state.is_free(session.name()).then(|| state.add(session)).is_some()
        })
    }

    #[cfg(feature = "tmux")]
    pub fn check_not_shut(&self) -> Result<()> {
        if self.0.borrow().is_shut { Err(shut()) } else { Ok(()) }
    }

    /// Takes `name` for a new session. One that is open is refused, unless it is lost or is to be
    /// replaced.
    pub async fn begin_opening(&self, name: &str, replace: bool) -> Result<Opening> {
        let replaced = self.transition(|state| {
            let replaced = match state.lives.get(name) {
                _ if state.is_shut => return Attempt::Done(Err(shut())),
                Some(Life::Opening { .. } | Life::Closing(_)) => return Attempt::Wait,
                Some(Life::Open(old)) if !replace && !old.is_lost() => {
                    return Attempt::Done(Err(name_in_use(name)));
                }
                old => old.and_then(Life::session).cloned(),
            };
            state.lives.insert(name.to_owned(), Life::Opening { hurried: false });
            Attempt::Done(Ok(replaced))
        });
        Ok(Opening { replaced: replaced.await?, roster: self.clone(), name: name.to_owned() })
    }

    /// Waits until none of the names that are `meant` is being opened, and then has `act` on all.
    async fn once_opened<T>(
        &self,
        meant: impl Fn(&str) -> bool,
        mut act: impl FnMut(&mut Names) -> T,
    ) -> T {
        self.transition(|state| {
            let mut waits = Attempt::Wait;
            for (_, life) in state.lives.iter_mut().filter(|(name, _)| meant(name)) {
                if let Life::Opening { hurried: hurried @ false } = life {
                    (*hurried, waits) = (true, Attempt::TellAndWait);
                }
            }
            let is_opening =
                |(name, life): (&String, &Life)| life.session().is_none() && meant(name);
            if state.lives.iter().any(is_opening) { waits } else { Attempt::Done(act(state)) }
        })
        .await
    }

    /// Of the sessions whose names are `meant`, returns those that are `chosen`, for the caller to
    /// close. Others may be closing them too.
    pub async fn begin_closing(
        &self,
        meant: impl Fn(&str) -> bool,
        chosen: impl Fn(&Session) -> bool,
    ) -> Vec<Session> {
        let mark = |state: &mut Names| {
            let mut sessions = state.sessions();
            sessions.retain(|session| meant(session.name()) && chosen(session));
            let closing = |it: &Session| (it.name().to_owned(), Life::Closing(it.clone()));
            state.lives.extend(sessions.iter().map(closing));
            sessions
        };
        self.once_opened(&meant, mark).await
    }

    /// Has the name of `session` freed once that has been closed, by whichever way. The first to
    /// free it has `tidy` up before anyone else can take the name.
    pub fn frees_name_of(
        &self,
        session: &Session,
        tidy: impl Fn(&ttydrive_core::Session) + Send + Sync + 'static,
    ) {
        // The roster holds the session, so the session must not hold the roster.
        let roster = Arc::downgrade(&self.0);
        _ = session.kept.free_name.set(Box::new(move |session| {
            let Some(roster) = roster.upgrade() else { return };
            roster.send_if_modified(|state| {
                let is_listed =
                    state.lives.get(session.name()).and_then(Life::session) == Some(session);
                is_listed
                    .then(|| tidy(session))
                    .and_then(|()| state.lives.remove(session.name()))
                    .is_some()
            });
        }));
    }

    /// Refuses every later opening, unless some open sessions `object`. Returns their names.
    pub async fn shut_unless(&self, object: impl Fn(&Session) -> bool) -> Vec<String> {
        let shut = |state: &mut Names| {
            let objects = |life: &Life| matches!(life, Life::Open(session) if object(session));
            let objectors = state.lives.iter().filter(|(_, life)| objects(life));
            let names: Vec<_> = objectors.map(|(name, _)| name.clone()).collect();
            state.is_shut |= names.is_empty();
            names
        };
        self.once_opened(|_| true, shut).await
    }

    /// Tries `step` after each change, until it gives a result.
    async fn transition<T>(&self, mut step: impl FnMut(&mut Names) -> Attempt<T>) -> T {
        let mut changes = self.0.subscribe();
        loop {
            let mut result = Attempt::Wait;
            self.0.send_if_modified(|state| {
                result = step(state);
                !matches!(result, Attempt::Wait)
            });
            match result {
                Attempt::Done(result) => return result,
                _ => _ = changes.changed().await,
            }
        }
    }
}

impl Opening {
    /// Waits until someone wants the name to be open at once.
    pub async fn hurried(&self) {
        let is_hurried = |state: &Names| {
            matches!(state.lives.get(&self.name), Some(Life::Opening { hurried: true }))
        };
        _ = self.roster.0.subscribe().wait_for(is_hurried).await;
    }

    pub fn finish(mut self, session: Session) {
        self.roster.0.send_modify(|state| state.add(session));
        // The name may be in its next opening by the time that this is dropped.
        self.name.clear();
    }
}

impl Drop for Opening {
    fn drop(&mut self) {
        self.roster.0.send_if_modified(|state| state.lives.remove(&self.name).is_some());
    }
}

fn shut() -> Error {
    Error::new(ErrorKind::Daemon, "no more sessions are opened here", "try again")
}

pub fn name_in_use(name: &str) -> Error {
    Error::refused(
        format!("a session named {name} is open already"),
        hint!["choose another name, close that session, or open with ", Step::option("replace")],
    )
}
