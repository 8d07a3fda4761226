//! Publishing sessions on one socket.

use std::collections::HashMap;
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Map, Value};
use tokio::sync::watch;
use tokio::task::JoinSet;
use ttydrive_core::{Error, Result, Session, Subscription, check_name, joined, limits};

use crate::feed::Feed;
use crate::message::{Action, Change, Code, Kind, Message, now};
use crate::new_text::NewText;
use crate::outlet::Outlet;

/// How long `close` waits for subscribers to take what is queued.
const LINGER_MILLISECONDS: i32 = 1000;

/// How to publish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublishOptions {
    /// The most frames a second for each session. The default is 10.
    pub max_fps: u16,
    /// Put a PNG in every frame, even if no subscriber asks.
    pub png: bool,
    /// Allow an address other than loopback or a file. The stream has no authentication.
    pub allow_remote: bool,
}

impl Default for PublishOptions {
    fn default() -> Self {
        Self { max_fps: 10, png: false, allow_remote: false }
    }
}

/// Publishes sessions. No subscriber can slow them, or another subscriber.
///
/// It needs a Tokio runtime. Dropping it loses what is still queued; [`close`](Self::close) does not.
pub struct Publisher {
    outlet: Arc<Outlet>,
    options: PublishOptions,
    tasks: Mutex<JoinSet<()>>,
    stop: watch::Sender<()>,
    code_counts: Mutex<HashMap<String, u64>>,
}

impl Publisher {
    /// Listens at `ipc://PATH` or `tcp://ADDRESS:PORT`. Port 0 picks a free one.
    pub fn bind(endpoint: &str, options: PublishOptions) -> Result<Self> {
        if options.max_fps == 0 {
            return Err(Error::usage("the frame rate cannot be 0", "give 1 or more"));
        }
        let outlet = Arc::new(Outlet::bind(endpoint, options.allow_remote)?);
        let (stop, mut stopped) = watch::channel(());
        let (mut tasks, listening) = (JoinSet::new(), outlet.clone());
        tasks.spawn(async move {
            tokio::select! {
                () = listening.listen() => {}
                _ = stopped.changed() => {}
            }
        });
        Ok(Self { outlet, options, tasks: tasks.into(), stop, code_counts: Mutex::default() })
    }

    /// What subscribers connect to.
    pub fn endpoint(&self) -> &str {
        &self.outlet.bound.endpoint
    }

    /// Makes its socket file again, if that has been deleted.
    pub fn restore(&self) -> Result<()> {
        self.outlet.restore()
    }

    /// Publishes `session` from its first byte until it closes. This does not keep it alive.
    pub fn add(&self, session: &Session) {
        let text = NewText::new(session.cleaner(0), false);
        let mut feed = self.feed(session, session.subscribe_from_start(), text);
        feed.event(Change::Opened {
            backend: session.backend().into(),
            size: session.screen().size,
        });
        self.start(feed);
    }

    /// Like [`add`](Self::add), but leaves out what has happened so far.
    pub fn add_from_now(&self, session: &Session) {
        let (updates, screen) = session.subscribe_with_screen();
        self.start(self.feed(session, updates, NewText::after(session.cleaner(u64::MAX), &screen)));
    }

    /// Whether anyone subscribes to the messages of `kind` about the session named `session`.
    ///
    /// A subscriber gets nothing from before this turns true.
    pub fn has_subscriber(&self, kind: Kind, session: &str) -> bool {
        self.outlet.wants(kind, session)
    }

    /// Publishes a file's content under the name `session`, and returns the message's `seq`.
    /// Refused if nobody subscribes, since it would be lost.
    pub fn send_code(
        &self,
        session: &str,
        file_path: String,
        code: Vec<u8>,
        action: Action,
        metadata: Map<String, Value>,
    ) -> Result<u64> {
        check_name(session)?;
        limits::check_input(&file_path, code.len())?;
        if !self.has_subscriber(Kind::Code, session) {
            return Err(Error::refused(
                format!("nobody subscribes to code at {}; nothing was sent", self.endpoint()),
                "start the subscriber first",
            ));
        }
        // Held while sending, so that the numbers go out in order.
        let mut counts = self.code_counts.lock();
        let count = counts.entry(session.to_owned()).or_default();
        *count += 1;
        let (session, seq, timestamp) = (session.to_owned(), *count, now());
        let code = Code { session, seq, timestamp, file_path, code, action, metadata };
        self.outlet.send(&Message::Code(code));
        Ok(seq)
    }

    /// Sends what is pending and each session's final frame, then frees the endpoint.
    pub async fn close(self) {
        let tasks = std::mem::take(&mut *self.tasks.lock());
        self.stop.send_replace(());
        tasks.join_all().await;
        self.outlet.linger(LINGER_MILLISECONDS);
        joined(tokio::task::spawn_blocking(move || drop(self)).await);
    }

    fn feed(&self, session: &Session, updates: Subscription, text: NewText) -> Feed {
        Feed::new(self.outlet.clone(), self.options, session.name(), updates, text)
    }

    fn start(&self, feed: Feed) {
        let mut tasks = self.tasks.lock();
        while tasks.try_join_next().is_some() {}
        tasks.spawn(feed.run(self.stop.subscribe()));
    }
}
