//! The one task that feeds a backend's events into a session's record.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::record::Observed;
use super::{Session, Shared};
use crate::Error;
use crate::backend::{Event, Input, Origin};

/// How long output may keep a thread, and the record, from everyone else.
const TURN: Duration = Duration::from_millis(2);

/// How long a flood must pause before what is left of it is drawn, which frees its memory.
const LULL: Duration = Duration::from_millis(50);

pub struct Pump {
    pub events: mpsc::Receiver<Event>,
    pub barriers: mpsc::UnboundedReceiver<oneshot::Sender<()>>,
    pub observed: Arc<Observed>,
    pub session: Weak<Shared>,
}

impl Pump {
    pub async fn run(mut self) {
        let (mut frame_deadline, mut has_heavy_backlog) = (None, false);
        loop {
            let frame_overdue = async {
                match frame_deadline {
                    Some(deadline) => tokio::time::sleep_until(deadline).await,
                    None => std::future::pending().await,
                }
            };
            let (mut first, mut barrier) = (None, None);
            tokio::select! {
                event = self.events.recv() => first = Some(event.unwrap_or_else(vanished)),
                asked = self.barriers.recv() => match asked {
                    Some(done) => barrier = Some(done),
                    None => return,
                },
                () = frame_overdue => self.observed.record.lock().emulator.show_frame(),
                () = async { tokio::time::sleep(LULL).await }, if has_heavy_backlog => self.draw_backlog(),
            }
            self.apply_waiting(first).await;
            let mut record = self.observed.record.lock();
            frame_deadline = record.emulator.frame_deadline().map(tokio::time::Instant::from_std);
            has_heavy_backlog = record.emulator.has_heavy_backlog();
            let ended = record.end.is_some();
            if record.has_input_due() && !std::mem::replace(&mut record.answering, true) {
                tokio::spawn(answer(self.session.clone()));
            }
            drop(record);
            self.observed.changed.send_replace(());
            barrier.map(|done| done.send(()));
            if ended {
                break;
            }
        }
        // Nobody is kept waiting for it: a backend finds no listener, and a caller all taken in.
        self.events.close();
        self.barriers.close();
        while self.barriers.try_recv().is_ok() {}
        if has_heavy_backlog {
            tokio::time::sleep(LULL).await;
            self.draw_backlog();
        }
    }

    fn draw_backlog(&self) {
        let mut record = self.observed.record.lock();
        if !record.is_closed() {
            record.emulator.catch_up();
        }
    }

    /// Applies `next`, and the events that are waiting behind it now.
    async fn apply_waiting(&mut self, mut next: Option<Event>) {
        let mut waiting = (0..self.events.len()).map_while(|_| self.events.try_recv().ok());
        let mut turn = Instant::now();
        while let Some(event) = next.or_else(|| waiting.next()) {
            next = self.observed.record.lock().apply(event);
            if turn.elapsed() > TURN {
                if self.observed.record.lock().end.is_some() {
                    return;
                }
                self.observed.changed.send_replace(());
                tokio::task::yield_now().await;
                turn = Instant::now();
            }
        }
    }
}

impl Drop for Pump {
    /// Without this, a session whose pump has panicked would seem to be running for ever.
    fn drop(&mut self) {
        if std::thread::panicking() {
            let cause = "taking in the output failed by a fault in ttydrive";
            let error = Error::backend(cause, "report the panic, and open a new session");
            self.observed.record.lock().lose(error);
            self.observed.changed.send_replace(());
        }
    }
}

fn vanished() -> Event {
    Event::Lost(Error::backend("the backend stopped without a word", "open a new session"))
}

/// Sends answers apart from the pump, which must not wait for a program that is not reading.
async fn answer(session: Weak<Shared>) {
    while let Some(session) = session.upgrade().map(Session) {
        let _wire = session.0.wire.lock().await;
        let bytes = {
            let mut record = session.record();
            record.answering = record.has_input_due();
            let (typed, offset) = (std::mem::take(&mut record.handed_back), record.offset());
            if !typed.is_empty() {
                // Without line mode, nothing is refused.
                _ = record.typing.note(&typed, &String::from_utf8_lossy(&typed), false, offset);
            }
            [typed, record.emulator.take_answers()].concat()
        };
        if bytes.is_empty() {
            return;
        }
        // A program that has ended or stopped reading does not miss them.
        _ = session.0.control.send(Input { bytes: &bytes, origin: Origin::Raw }).await;
    }
}
