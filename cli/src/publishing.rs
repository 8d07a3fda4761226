//! The host's one publisher, which follows every session.

use std::sync::Arc;

use tokio::sync::{Mutex, oneshot};
use tokio::task::JoinHandle;
use ttydrive::zmq::{PublishOptions, Publisher};
use ttydrive::{Error, Result};

use crate::folders;
use crate::host::{Call, Hold};
use crate::verbs::publish::Publish;

#[derive(Default)]
pub struct Publishing(Mutex<Option<Running>>);

struct Running {
    publisher: Arc<Publisher>,
    /// The endpoint as it was asked for.
    asked: String,
    options: PublishOptions,
    stop: oneshot::Sender<()>,
    follower: JoinHandle<()>,
    _hold: Hold,
}

pub fn default_endpoint() -> Result<String> {
    Ok(format!("ipc://{}", folders::runtime()?.join("zmq.sock").display()))
}

pub fn loopback(port: u16) -> String {
    format!("tcp://127.0.0.1:{port}")
}

impl Publishing {
    /// Does as `request` says, and returns the endpoint if publishing is then on.
    pub async fn switch(&self, request: Publish, call: &Call) -> Result<Option<String>> {
        let mut running = self.0.lock().await;
        let asked = request.bind.or(request.port.map(loopback));
        let max_fps = request.max_fps.map(u16::from);
        if let Some(running) = running.take_if(|_| request.stop) {
            running.end().await;
        } else if let Some(Running { publisher, asked: before, options, .. }) = &*running {
            let is_met = asked.is_none_or(|it| it == *before || it == publisher.endpoint())
                && max_fps.is_none_or(|it| it == options.max_fps)
                && (options.png || !request.png);
            if !is_met {
                return Err(Error::refused(
                    format!("publishing is on at {}, with other settings", publisher.endpoint()),
                    "run `publish --stop` first",
                ));
            }
        } else if !request.stop && !request.status {
            let options = PublishOptions {
                max_fps: max_fps.unwrap_or(PublishOptions::default().max_fps),
                png: request.png,
                allow_remote: request.allow_remote,
            };
            *running =
                Some(Running::start(asked.map_or_else(default_endpoint, Ok)?, options, call)?);
        }
        Ok(running.as_ref().map(|running| running.publisher.endpoint().to_owned()))
    }

    /// Listens again if the publisher's socket has been deleted.
    pub async fn restore(&self) {
        if let Some(Err(error)) = self.0.lock().await.as_ref().map(|it| it.publisher.restore()) {
            eprintln!("{error}");
        }
    }

    pub async fn with<T>(&self, act: impl FnOnce(&Publisher) -> Result<T>) -> Result<T> {
        let running = self.0.lock().await;
        let running = running.as_ref().ok_or_else(|| {
            Error::refused(
                "publishing is off, so nobody subscribes; nothing was sent",
                "run `publish`, and start the subscriber",
            )
        })?;
        act(&running.publisher)
    }
}

impl Running {
    fn start(asked: String, options: PublishOptions, call: &Call) -> Result<Self> {
        let publisher = Arc::new(Publisher::bind(&asked, options)?);
        let (open, mut later) = call.host.driver.watch();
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
        Ok(Self { publisher, asked, options, stop, follower, _hold: call.host.hold() })
    }

    async fn end(self) {
        drop(self.stop);
        _ = self.follower.await;
        if let Some(publisher) = Arc::into_inner(self.publisher) {
            publisher.close().await;
        }
    }
}
