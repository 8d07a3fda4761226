//! The place where operations run: the daemon, or the process of a script.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::runtime::Runtime;
use tokio::sync::watch;
use ttydrive::process::Services;
use ttydrive::{Closed, Driver, Error, Result, Session};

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
        let running = (operation.run)(params, Call { host: self.clone(), session });
        AssertUnwindSafe(running).catch_unwind().await.unwrap_or_else(|_| {
            let message = format!("`{verb}` failed by a fault in ttydrive, and may be half done");
            Err(Error::backend(message, "report it, with the panic in daemon.log or above"))
        })
    }

    /// Closes the session `name`, or with `None` all, and completes their recordings. It goes on if
    /// the caller goes away.
    pub async fn close(self: &Arc<Self>, name: Option<&str>, services: Services) -> Result<Closed> {
        let (host, name) = (self.clone(), name.map(str::to_owned));
        let closing = tokio::spawn(async move {
            let closed = match name {
                Some(name) => host.driver.close_with(&name, services).await,
                None => host.driver.close_each(|_| true, services).await,
            };
            host.tidy_after_closing().await.and(closed)
        });
        ttydrive::joined(closing.await)
    }

    /// Completes the recordings of the sessions that have been closed, and frees what they held.
    pub async fn tidy_after_closing(&self) -> Result<()> {
        outcome::LastOutcomes::forget_closed(self);
        let finished = crate::verbs::record::finish_closed(self).await;
        memory::give_back();
        finished
    }

    /// Makes again what it keeps in the runtime folder, after that has been deleted.
    pub async fn restore_files(&self) {
        self.driver.restore_state().await;
        #[cfg(feature = "zmq")]
        self.shared::<crate::publishing::Publishing>().restore().await;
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
