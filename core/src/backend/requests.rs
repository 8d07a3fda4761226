//! A way to serve `sync` and `resize` from the task that reads a terminal, in order with its output.

use tokio::sync::{mpsc, oneshot};

use crate::{Result, Size};

/// Asks for all output so far to be sent as events, and then for a new size if there is one.
pub struct Request {
    /// The new size.
    pub resize: Option<Size>,
    /// Takes the result.
    pub done: oneshot::Sender<Result<()>>,
}

/// The control's end of the way to that task.
pub struct Requests(mpsc::UnboundedSender<Request>);

impl Requests {
    /// The task drops its end after the program's last byte.
    pub fn channel() -> (Self, mpsc::UnboundedReceiver<Request>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self(sender), receiver)
    }

    /// Makes a request. Once the task has ended, there is nothing left to do.
    pub async fn ask(&self, resize: Option<Size>) -> Result<()> {
        let (done, answer) = oneshot::channel();
        _ = self.0.send(Request { resize, done });
        answer.await.unwrap_or(Ok(()))
    }

    /// Whether the task has ended.
    pub fn has_ended(&self) -> bool {
        self.0.is_closed()
    }

    /// Waits until the task has ended.
    pub async fn ended(&self) {
        self.0.closed().await;
    }
}
