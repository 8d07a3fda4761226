//! The one task that feeds a backend's events into a session's state.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::sync::{mpsc, oneshot};

use super::state::SharedState;
use super::{Inner, Session};
use crate::Error;
use crate::backend::{Event, Input, Origin};

/// How long one session's output may occupy a thread before other tasks get a turn.
const TURN: Duration = Duration::from_millis(2);

/// How long a flood must pause before what is left of it is drawn, which frees its memory.
const FLOOD_PAUSE: Duration = Duration::from_millis(50);

pub struct Pump {
    pub events: mpsc::Receiver<Event>,
    pub barriers: mpsc::UnboundedReceiver<oneshot::Sender<()>>,
    pub shared: Arc<SharedState>,
    pub session: Weak<Inner>,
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
                () = frame_overdue => self.shared.lock().show_frame(),
                () = async { tokio::time::sleep(FLOOD_PAUSE).await }, if has_heavy_backlog => self.shared.lock().draw_backlog(),
            }
            self.apply_waiting(first).await;
            let mut state = self.shared.lock();
            frame_deadline = state.emulator().frame_deadline().map(tokio::time::Instant::from_std);
            has_heavy_backlog = state.emulator().has_heavy_backlog();
            let ended = state.life().has_ended();
            if state.start_answering() {
                tokio::spawn(answer(self.session.clone()));
            }
            drop(state);
            self.shared.notify_change();
            barrier.map(|done| done.send(()));
            if ended {
                break;
            }
        }
        // Closing both channels releases a backend that is sending, and a caller who waits in
        // `sync`.
        self.events.close();
        self.barriers.close();
        while self.barriers.try_recv().is_ok() {}
        if has_heavy_backlog {
            tokio::time::sleep(FLOOD_PAUSE).await;
            self.shared.lock().draw_backlog();
        }
    }

    /// Applies `next`, and the events that are waiting behind it now.
    async fn apply_waiting(&mut self, mut next: Option<Event>) {
        let mut waiting = (0..self.events.len()).map_while(|_| self.events.try_recv().ok());
        let mut turn = Instant::now();
        while let Some(event) = next.or_else(|| waiting.next()) {
            next = self.shared.lock().apply(event);
            if turn.elapsed() > TURN {
                if self.shared.lock().life().has_ended() {
                    return;
                }
                self.shared.notify_change();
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
            self.shared.lock().lose(error);
            self.shared.notify_change();
        }
    }
}

fn vanished() -> Event {
    Event::Lost(Error::backend("the backend stopped without a word", "open a new session"))
}

/// Sends the answers to the program's queries. It is a task of its own, because the pump must never
/// wait for a program that is not reading.
async fn answer(session: Weak<Inner>) {
    while let Some(session) = session.upgrade().map(Session) {
        let _wire = session.0.wire.lock().await;
        let bytes = session.state().take_due_input();
        if bytes.is_empty() {
            return;
        }
        // A program that has ended or stopped reading does not miss them.
        _ = session.0.control.send(Input { bytes: &bytes, origin: Origin::Raw }).await;
    }
}
