//! A driver's one publisher, which follows every session.

use std::sync::Arc;

use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::JoinHandle;

use crate::session::Session;
use crate::zmq::{PublishOptions, Publisher};
use crate::{Error, Result, Step, folders, hint};

/// The sessions that are open now, and those that are opened later.
type Sessions = (Vec<Session>, mpsc::UnboundedReceiver<Session>);

/// What a caller wants of the publisher. What it leaves open may be anything.
pub struct Wanted {
    pub endpoint: Option<String>,
    pub max_fps: Option<u16>,
    pub png: bool,
    pub allow_remote: bool,
}

#[derive(Default)]
pub struct Publishing(Mutex<Option<Running>>);

struct Running {
    publisher: Arc<Publisher>,
    /// The endpoint as it was asked for.
    asked: String,
    options: PublishOptions,
    stop: oneshot::Sender<()>,
    follower: JoinHandle<()>,
}

/// Where a publisher listens unless told otherwise: in the private runtime folder.
pub fn default_endpoint() -> Result<String> {
    Ok(format!("ipc://{}", folders::runtime()?.join("zmq.sock").display()))
}

impl Publishing {
    /// Where it publishes, if it does.
    pub async fn endpoint(&self) -> Option<String> {
        self.0.lock().await.as_ref().map(|running| running.publisher.endpoint().to_owned())
    }

    /// Whether it is on, or is being switched just now.
    pub fn is_on(&self) -> bool {
        self.0.try_lock().map_or(true, |running| running.is_some())
    }

    /// Turns it on, unless it is on as `wanted` already.
    pub async fn start(&self, wanted: Wanted, sessions: impl FnOnce() -> Sessions) -> Result<()> {
        let mut running = self.0.lock().await;
        let Wanted { endpoint, max_fps, png, allow_remote } = wanted;
        let Some(Running { publisher, asked, options, .. }) = &*running else {
            let max_fps = max_fps.unwrap_or(PublishOptions::default().max_fps);
            let options = PublishOptions { max_fps, png, allow_remote };
            let endpoint = endpoint.map_or_else(default_endpoint, Ok)?;
            *running = Some(Running::start(endpoint, options, sessions())?);
            return Ok(());
        };
        let is_met = endpoint.is_none_or(|it| it == *asked || it == publisher.endpoint())
            && max_fps.is_none_or(|it| it == options.max_fps)
            && (options.png || !png);
        if is_met {
            return Ok(());
        }
        Err(Error::refused(
            format!("publishing is on at {}, with other settings", publisher.endpoint()),
            hint!["run ", Step::command("publish --stop"), " first"],
        ))
    }

    pub async fn stop(&self) {
        let mut running = self.0.lock().await;
        if let Some(running) = running.take() {
            running.end().await;
        }
    }

    /// Listens again if the publisher's socket has been deleted.
    pub async fn restore(&self) -> Result<()> {
        self.0.lock().await.as_ref().map_or(Ok(()), |running| running.publisher.restore())
    }

    pub async fn with<T>(&self, act: impl FnOnce(&Publisher) -> Result<T>) -> Result<T> {
        let running = self.0.lock().await;
        let running = running.as_ref().ok_or_else(|| {
            Error::refused(
                "publishing is off, so nobody subscribes; nothing was sent",
                hint!["run ", Step::command("publish"), ", and start the subscriber"],
            )
        })?;
        act(&running.publisher)
    }
}

impl Running {
    fn start(asked: String, options: PublishOptions, (open, mut later): Sessions) -> Result<Self> {
        let publisher = Arc::new(Publisher::bind(&asked, options)?);
        open.iter().for_each(|session| publisher.add_from_now(session));
        let ((stop, mut stopped), following) = (oneshot::channel(), publisher.clone());
        let follower = tokio::spawn(async move {
            loop {
                tokio::select! {
                    biased;
                    Some(session) = later.recv() => following.add(&session),
                    _ = &mut stopped => return,
                }
            }
        });
        Ok(Self { publisher, asked, options, stop, follower })
    }

    async fn end(self) {
        drop(self.stop);
        _ = self.follower.await;
        if let Some(publisher) = Arc::into_inner(self.publisher) {
            publisher.close().await;
        }
    }
}
