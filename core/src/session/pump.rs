//! The one task that feeds a backend's events into a session's state.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::{mpsc, oneshot};
use tokio::task::block_in_place;

use super::state::SharedState;
use super::{Inner, Session};
use crate::Error;
use crate::backend::{Event, Input, Origin};

/// How long one session's output may occupy a thread before other tasks get a turn.
const TURN: Duration = Duration::from_millis(2);

/// A turn cannot end inside a synchronized frame or an image, and is slow if it lasts longer than this.
const SLOW_TURN: Duration = Duration::from_millis(20);

/// For how long after a slow turn more of them are expected.
const WARINESS: Duration = Duration::from_secs(2);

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
        let mut turns = Turns::default();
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
                () = frame_overdue => turns.take(|_| self.shared.lock().show_frame()),
                () = async { tokio::time::sleep(FLOOD_PAUSE).await }, if has_heavy_backlog => self.shared.lock().draw_backlog(),
            }
            self.apply_waiting(first, &mut turns).await;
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
    async fn apply_waiting(&mut self, mut next: Option<Event>, turns: &mut Turns) {
        let mut waiting = (0..self.events.len()).map_while(|_| self.events.try_recv().ok());
        loop {
            let is_done = turns.take(|began| {
                while let Some(event) = next.take().or_else(|| waiting.next()) {
                    next = self.shared.lock().apply(event);
                    if began.elapsed() > TURN {
                        return self.shared.lock().life().has_ended();
                    }
                }
                true
            });
            if is_done {
                return;
            }
            self.shared.notify_change();
            tokio::task::yield_now().await;
        }
    }
}

/// Keeps output that is slow to draw from holding up the other tasks of the pump's thread.
#[derive(Default)]
struct Turns {
    last_slow: Option<Instant>,
}

impl Turns {
    /// Does `work`, which is told when it began. After a slow turn, the runtime first moves this
    /// thread's other tasks to another.
    fn take<T>(&mut self, work: impl FnOnce(Instant) -> T) -> T {
        let began = Instant::now();
        let steps_aside = self.last_slow.is_some_and(|at| began - at < WARINESS)
            && Handle::current().runtime_flavor() == RuntimeFlavor::MultiThread;
        let result = if steps_aside { block_in_place(|| work(began)) } else { work(began) };
        if began.elapsed() > SLOW_TURN {
            self.last_slow = Some(Instant::now());
        }
        result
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
