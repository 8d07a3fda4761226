//! The program's input, and the queue that takes xterm's answers there without holding up output.

use std::sync::{Arc, Weak};

use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::task::AbortHandle;
use ttydrive_core::Result;
use ttydrive_core::backend::{Input, Origin, TerminalControl};

/// How many answers wait for a program that asks without reading, before more are dropped.
const BACKLOG: usize = 4096;

/// The program, on its own pseudo-terminal. Dropping it ends the program.
pub struct Program {
    pub control: Box<dyn TerminalControl>,
    /// Keeps an answer out of the middle of a long input.
    writing: Mutex<()>,
}

impl Program {
    pub fn new(control: Box<dyn TerminalControl>) -> Self {
        Self { control, writing: Mutex::new(()) }
    }

    pub async fn write(&self, bytes: &[u8]) -> Result<()> {
        let _turn = self.writing.lock().await;
        self.control.send(Input { bytes, origin: Origin::Raw }).await
    }
}

enum Item {
    Answer(Vec<u8>),
    /// Dropped once the answers before it have been written.
    Mark(oneshot::Sender<()>),
}

/// The entrance to the queue.
#[derive(Clone)]
pub struct Answers(mpsc::Sender<Item>);

/// The exit of the queue.
pub struct Backlog(mpsc::Receiver<Item>);

pub fn queue() -> (Answers, Backlog) {
    let (sender, receiver) = mpsc::channel(BACKLOG);
    (Answers(sender), Backlog(receiver))
}

impl Answers {
    pub fn pass(&self, answer: Vec<u8>) {
        if !answer.is_empty() {
            _ = self.0.try_send(Item::Answer(answer));
        }
    }

    /// Returns once the answers so far have reached the program's tty, or it has refused them.
    pub async fn flush(&self) {
        let (mark, passed) = oneshot::channel();
        _ = self.0.send(Item::Mark(mark)).await;
        _ = passed.await;
    }
}

impl Backlog {
    /// Starts the task that writes the answers to `program`.
    pub fn deliver_to(self, program: &Arc<Program>) -> AbortHandle {
        tokio::spawn(self.deliver(Arc::downgrade(program))).abort_handle()
    }

    async fn deliver(mut self, program: Weak<Program>) {
        let mut items = Vec::new();
        while self.0.recv_many(&mut items, BACKLOG).await > 0 {
            let (mut bytes, mut marks) = (Vec::new(), Vec::new());
            for item in items.drain(..) {
                match item {
                    Item::Answer(answer) => bytes.extend(answer),
                    Item::Mark(mark) => marks.push(mark),
                }
            }
            if let Some(program) = program.upgrade().filter(|_| !bytes.is_empty()) {
                // A program that has ended or stopped reading has no use for its answers.
                _ = program.write(&bytes).await;
            }
        }
    }
}
