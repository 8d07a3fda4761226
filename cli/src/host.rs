//! The place where operations run: the daemon, or the process of a script.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::watch;
use ttydrive::{Driver, Error, Result, Session};

use crate::{memory, outcome, verbs};

pub const DEFAULT_SESSION: &str = "default";

pub struct Host {
    pub driver: Arc<Driver>,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    /// Each receiver is a reason to stay up.
    holds: watch::Sender<()>,
}

/// Keeps the daemon from exiting for want of work.
pub struct Hold(#[allow(dead_code)] watch::Receiver<()>);

impl Host {
    pub fn new(driver: Driver) -> Arc<Self> {
        Arc::new(Self {
            driver: Arc::new(driver),
            shared: Mutex::default(),
            holds: watch::Sender::new(()),
        })
    }

    /// Runs the operation named `verb`.
    pub async fn run(
        self: &Arc<Self>,
        verb: &str,
        params: Value,
        session: Option<String>,
    ) -> Result<Value> {
        let operation = verbs::named(verb).ok_or_else(|| {
            Error::usage(
                format!("unknown method {verb:?}"),
                "the methods are the verbs of `ttydrive --help`",
            )
        })?;
        (operation.run)(params, Call { host: self.clone(), session }).await
    }

    /// Closes the sessions that `chosen` picks, and completes their recordings.
    pub async fn close_where(&self, chosen: impl Fn(&Session) -> bool) -> Result<Vec<String>> {
        let closed = self.driver.close_where(chosen).await;
        closed.iter().flatten().for_each(|name| outcome::LastOutcomes::forget(self, name));
        let finished = crate::verbs::record::finish_closed(self).await;
        memory::give_back();
        finished.and(closed)
    }

    /// This host's one `T`, for an operation that remembers something between calls.
    pub fn shared<T: Default + Send + Sync + 'static>(&self) -> Arc<T> {
        let mut shared = self.shared.lock();
        let value = shared.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        value.clone().downcast().expect("each value is stored under its own type")
    }

    pub fn hold(&self) -> Hold {
        Hold(self.holds.subscribe())
    }

    /// Waits until nothing holds it.
    pub async fn released(&self) {
        self.holds.closed().await;
    }

    pub fn holds(&self) -> usize {
        self.holds.receiver_count()
    }
}

/// One request's view of the host.
#[derive(Clone)]
pub struct Call {
    pub host: Arc<Host>,
    /// The session that the caller named, if any.
    pub session: Option<String>,
}

impl Call {
    pub fn name(&self) -> &str {
        self.session.as_deref().unwrap_or(DEFAULT_SESSION)
    }

    pub fn session(&self) -> Result<Session> {
        self.host.driver.session(self.name())
    }
}

pub fn runtime() -> Result<Runtime> {
    Runtime::new().map_err(|cause| {
        Error::backend(
            format!("cannot start threads: {cause}"),
            "check the limits on processes and open files",
        )
    })
}
