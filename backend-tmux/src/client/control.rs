//! A long-lived connection in control mode, shared by any number of callers.

use std::collections::VecDeque;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::{mpsc, oneshot};
use ttydrive_core::os::process::random_hex;

use super::protocol::{Message, Parser};
use super::{Notification, Pipes, TmuxError, TmuxResult};

/// With a token after it, this follows each request and marks the end of its reply.
pub(super) const PRINT_TOKEN: &str = "display-message -p ";

type Answer = oneshot::Sender<TmuxResult<Vec<u8>>>;

/// The connection ends when the last clone is dropped.
#[derive(Clone)]
pub(super) struct Control {
    requests: mpsc::UnboundedSender<(String, Answer)>,
}

impl Control {
    pub fn start(pipes: Pipes, notifications: mpsc::Sender<Notification>) -> Self {
        let (requests, receiver) = mpsc::unbounded_channel();
        tokio::spawn(converse(pipes, receiver, notifications));
        Self { requests }
    }

    /// Runs a line of commands. An empty one only makes the round trip.
    pub async fn request(&self, line: String) -> TmuxResult<Vec<u8>> {
        let (answer, reply) = oneshot::channel();
        _ = self.requests.send((line, answer));
        reply.await.unwrap_or(Err(TmuxError::Disconnected))
    }

    pub fn is_open(&self) -> bool {
        !self.requests.is_closed()
    }
}

async fn converse(
    pipes: Pipes,
    mut requests: mpsc::UnboundedReceiver<(String, Answer)>,
    notifications: mpsc::Sender<Notification>,
) -> std::io::Result<()> {
    let Pipes { mut stdin, mut stdout, guard: _guard } = pipes;
    let token = random_hex::<8>();
    let print_token = format!("{PRINT_TOKEN}{token}\n");
    let mut parser = Parser::new(token);
    let mut waiting = VecDeque::<Answer>::new();
    let mut buffer = vec![0; 32 << 10];
    // tmux may run what it reads before the command that attaches the client.
    let mut attached = false;
    loop {
        tokio::select! {
            request = requests.recv(), if attached => {
                let Some((mut line, answer)) = request else { return Ok(()) };
                // An empty line would detach the client.
                if !line.is_empty() {
                    line.push('\n');
                }
                waiting.push_back(answer);
                stdin.write_all((line + &print_token).as_bytes()).await?;
            }
            read = stdout.read(&mut buffer) => {
                let length @ 1.. = read? else { return Ok(()) };
                for message in parser.feed(&buffer[..length]) {
                    match message {
                        Message::Reply(reply) => _ = waiting.pop_front().map(|to| to.send(reply)),
                        Message::Notification(notification) => {
                            if let Notification::Other(line) = &notification {
                                attached |= line.starts_with("%session-changed ");
                            }
                            _ = notifications.send(notification).await;
                        }
                    }
                }
            }
        }
    }
}
