//! A session as users hold it: the terminal, and what operations remember between calls.

use std::collections::HashSet;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;
use tokio::sync::Notify;
use ttydrive_core::Spool;
use ttydrive_core::os::spill;

use crate::death::ExpectedEnds;
use crate::recording::Recordings;
use crate::snapshot::Pictures;
use crate::trace::{SessionSecrets, SessionTrace};
use crate::{Outcome, Result, Screen, Services, State, Survivor};

/// A terminal with a program in it.
///
/// [`perform`](Self::perform) carries out any operation, and the usual ones have methods too. Clones
/// share the terminal, and calls on them may overlap. Dropping the last clone ends the program and
/// all that it started.
#[derive(Clone)]
pub struct Session {
    pub(crate) core: ttydrive_core::Session,
    pub(crate) kept: Arc<Kept>,
}

pub(crate) static FIRST_SESSION_START: LazyLock<SystemTime> = LazyLock::new(SystemTime::now);

type FreeName = dyn Fn(&Session) + Send + Sync;

#[derive(Default)]
pub(crate) struct Kept {
    /// With its time. The output stands apart from the rest, where it counts against the memory budget.
    last_outcome: Mutex<Option<(Outcome, Spool, Instant)>>,
    pub mismatch: Mutex<Option<Pictures>>,
    pub compared: Mutex<Option<Screen>>,
    /// The `.actual` files that its failed snapshots have written.
    pub failure_files: Mutex<HashSet<PathBuf>>,
    pub recordings: Recordings,
    pub trace: SessionTrace,
    pub secrets: Arc<Mutex<SessionSecrets>>,
    pub expected_ends: Mutex<ExpectedEnds>,
    /// Frees its name, if a driver has it under one, once it has been closed.
    pub free_name: OnceLock<Box<FreeName>>,
    /// Told whenever a person attaches.
    pub attached: Notify,
}

impl Session {
    pub(crate) fn new(core: ttydrive_core::Session) -> Self {
        LazyLock::force(&FIRST_SESSION_START);
        Self { core, kept: Arc::default() }
    }

    /// The result of the last `exec`, `reply` or `wait ready`, unless that failed. It has all of the
    /// command's output.
    pub fn last_outcome(&self) -> Option<Outcome> {
        let last = self.kept.last_outcome.lock();
        let (outcome, output, _) = last.as_ref()?;
        let (0, output) = output.read(0..u64::MAX) else { return None };
        let mut outcome = outcome.clone();
        outcome.output = String::from_utf8(output).ok()?;
        Some(outcome)
    }

    /// The same without its output, which may be long.
    pub(crate) fn last_outcome_in_brief(&self) -> Option<Outcome> {
        Some(self.kept.last_outcome.lock().as_ref()?.0.clone())
    }

    pub(crate) fn has_had_input_since_last_outcome(&self) -> bool {
        let kept_at = self.kept.last_outcome.lock().as_ref().map(|(_, _, time)| *time);
        self.last_input_time() > kept_at
    }

    pub(crate) fn forget_last_outcome(&self) {
        *self.kept.last_outcome.lock() = None;
    }

    /// The screen that the last `snapshot` compared, with its masks applied.
    pub fn last_compared(&self) -> Option<Screen> {
        self.kept.compared.lock().clone()
    }

    /// The pictures of the last `snapshot`, if it failed.
    pub fn last_mismatch(&self) -> Option<Pictures> {
        self.kept.mismatch.lock().clone()
    }

    /// The passwords that it was given, and the secrets that its commands and variables name.
    pub(crate) fn secrets(&self) -> crate::Secrets {
        let mut secrets = crate::Secrets::default();
        SessionSecrets::add_to(&self.kept.secrets, &mut secrets);
        secrets
    }

    /// Keeps a command's result. A failure leaves none, so that an older one is not taken for it.
    pub(crate) fn remember(&self, result: Result<Outcome>) -> Result<Outcome> {
        let mut last = self.kept.last_outcome.lock();
        *last = None;
        let mut outcome = result?;
        if outcome.state == State::Ready {
            self.kept.expected_ends.lock().told_until = Some(self.moment());
        }
        let output = std::mem::take(&mut outcome.output);
        let (mut whole, mut kept) = (outcome.clone().whole(), Spool::new(spill::open));
        let whole_output = std::mem::take(&mut whole.output);
        kept.push(if whole_output.is_empty() { &output } else { &whole_output }.as_bytes());
        *last = Some((whole, kept, Instant::now()));
        outcome.output = output;
        Ok(outcome)
    }

    /// Notes what it was told when it was opened.
    pub(crate) fn with_secrets(self, secrets: SessionSecrets) -> Self {
        *self.kept.secrets.lock() = secrets;
        self
    }

    /// Completes its recordings and its trace.
    pub(crate) async fn finish_files(&self) -> Result<()> {
        let recorded = self.kept.recordings.finish(None).await;
        self.kept.trace.finish(None).await.and(recorded).map(drop)
    }

    /// Closes the terminal and completes its recordings. Returns the services that live on.
    pub(crate) async fn end(&self, services: Services) -> Result<Vec<Survivor>> {
        let session = self.clone();
        // A task of its own sees it through, should the caller go away.
        let ending = tokio::spawn(async move {
            let spared = session.core.close_with(services).await;
            let finished = session.finish_files().await;
            session.kept.free_name.get().inspect(|free_name| free_name(&session));
            finished.and(spared)
        });
        ttydrive_core::joined(ending.await)
    }
}

/// Its name, screen, output and subscriptions can be read at any time, with no operation.
impl Deref for Session {
    type Target = ttydrive_core::Session;

    fn deref(&self) -> &Self::Target {
        &self.core
    }
}

/// Clones of one session are equal.
impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        self.core == other.core
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.core.fmt(f)
    }
}
