//! Input for a pane, at the pace at which its program reads.
//!
//! tmux takes any amount at once and never says when it has been delivered. So it is given only
//! what the kernel's buffer for the terminal has room for.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::Instant;
use ttydrive_core::backend::{Input, Origin};
use ttydrive_core::limits::INPUT_STALL;
use ttydrive_core::{Error, Result};

use super::tty::Tty;
use crate::client::{PaneId, TmuxClient, TmuxError, TmuxResult};

/// How much input the kernel surely has room for, once at most a little is unread.
const WINDOW: usize = 8 << 10;
/// The longest wait between two looks at the queue.
const SLOWEST_LOOK: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Feeder {
    /// The bytes sent since the program was last seen to have read everything.
    unread: Mutex<usize>,
}

impl Feeder {
    pub async fn send(
        &self,
        client: impl Future<Output = TmuxResult<TmuxClient>>,
        pane: PaneId,
        tty: Option<&Tty>,
        Input { bytes, origin }: Input<'_>,
        has_ended: impl Fn() -> bool,
    ) -> Result<()> {
        let mut unread = self.unread.lock().await;
        let client = client.await?;
        // A stopped server would deliver the input when it resumes, long after the caller was told
        // of a failure.
        client.check_not_stopped()?;
        for (index, chunk) in bytes.chunks(WINDOW).enumerate() {
            let (sent, total) = (index * WINDOW, bytes.len());
            let ended = || Error::input_ended(sent, total);
            let failed = |error: TmuxError| match error {
                error if error.is_absence() || error == TmuxError::DeadPane => ended(),
                TmuxError::Timeout | TmuxError::Stopped(_) => Error::backend(
                    "tmux did not answer in time; the input may still arrive when it does",
                    "look at the screen before you send it again",
                ),
                error => error.into(),
            };
            let since = Instant::now();
            loop {
                if has_ended() {
                    return Err(ended());
                }
                let queued = tty.map_or(0, Tty::unread_input);
                // If the queue stays short, tmux has nothing more on its way, so there is room
                // again.
                if queued == 0 || (queued < WINDOW / 4 && since.elapsed().as_millis() > 1) {
                    *unread = 0;
                }
                if *unread + chunk.len() <= WINDOW {
                    break;
                }
                // No event tells that a terminal's input has been read.
                match since.elapsed() {
                    waited if waited > INPUT_STALL => {
                        return Err(Error::input_stalled(sent, total));
                    }
                    waited if waited.as_millis() == 0 => client.barrier().await.map_err(failed)?,
                    waited => tokio::time::sleep((waited / 8).min(SLOWEST_LOOK)).await,
                }
            }
            *unread += chunk.len();
            let sent = match origin {
                Origin::BarePaste => client.send_paste(pane, chunk).await,
                _ => client.send_text(pane, chunk).await,
            };
            sent.map_err(failed)?;
        }
        Ok(())
    }
}
