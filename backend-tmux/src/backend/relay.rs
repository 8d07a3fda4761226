//! Turns a pane's exact output into events.

use bytes::Bytes;
use tokio::sync::mpsc;
use ttydrive_core::backend::Event;

use super::tap::Tap;
use crate::client::{TmuxClient, TmuxResult};

/// As much as a pipe holds.
const BATCH: usize = 64 << 10;
/// Each round lets tmux read at least 8 KiB, so this many empty the kernel's buffer for a terminal.
const ROUNDS: usize = 16;

/// How much output a program that never pauses can put ahead of the end of a `sync`.
pub const SYNC_LIMIT: usize = 4 << 20;

pub struct Relay {
    tap: Tap,
    pub events: mpsc::Sender<Event>,
    /// The pipe's end has been reached.
    pub is_closed: bool,
    buffer: Vec<u8>,
}

impl Relay {
    /// A relay whose first output will be `early`.
    pub fn new(tap: Tap, mut early: Vec<u8>, events: mpsc::Sender<Event>) -> Self {
        early.reserve(BATCH);
        Self { tap, events, is_closed: false, buffer: early }
    }

    /// Waits for output or the pipe's end. It is safe to cancel.
    pub async fn fill(&mut self) {
        self.is_closed = self.buffer.is_empty() && self.tap.fifo.read(&mut self.buffer).await == 0;
    }

    /// Sends the output that has been read, and returns its length. While the channel is full, tmux
    /// keeps what follows.
    pub async fn flush(&mut self) -> usize {
        let length = self.buffer.len();
        if length > 0 {
            let output = Event::Output(Bytes::copy_from_slice(&self.buffer));
            self.buffer.clear();
            _ = self.events.send(output).await;
        }
        length
    }

    /// Sends all output up to the pipe's end.
    pub async fn finish(&mut self) {
        while !self.is_closed {
            self.fill().await;
            self.flush().await;
        }
    }

    /// Sends all that the program has written so far, without adding a mark to its output.
    ///
    /// After a barrier, whatever tmux could read has been passed on. So if the copier is idle and
    /// nothing came, nothing is under way. A program that never pauses is left behind after enough
    /// rounds in which we caught up, or after `most` bytes.
    pub async fn settle(&mut self, client: &TmuxClient, most: usize) -> TmuxResult<()> {
        let (mut total, mut caught_up) = (0, 0);
        while caught_up < ROUNDS && total < most {
            client.barrier().await?;
            let mut passed = 0;
            let mut is_idle = false;
            for _ in 0..ROUNDS {
                is_idle = self.tap.is_idle();
                let has_room = self.buffer.len() < BATCH;
                self.is_closed =
                    has_room && matches!(self.tap.fifo.try_read(&mut self.buffer), Ok(0));
                let length = self.flush().await;
                passed += length;
                is_idle &= length == 0;
                if length == 0 {
                    break;
                }
            }
            if is_idle && passed == 0 {
                break;
            }
            total += passed;
            caught_up += usize::from(is_idle);
        }
        Ok(())
    }
}
