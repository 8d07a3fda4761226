//! The inputs of one call, which no other caller's may come between.

use std::time::Duration;

use tokio::sync::MutexGuard;

use super::turn::Next;
use super::{LONG_INPUT, Sent};
use crate::backend::Input;
use crate::os::probe::KernelView;
use crate::session::state::Part;
use crate::{ErrorKind, InputSummary, Key, Result, Session};

pub struct Burst<'a> {
    pub session: &'a Session,
    /// The pause before each input.
    pace: Duration,
    sent: Option<Sent>,
    _keyboard: MutexGuard<'a, ()>,
}

impl<'a> Burst<'a> {
    pub async fn start(session: &'a Session, pace: Duration) -> Self {
        Self { session, pace, sent: None, _keyboard: session.0.keyboard.lock().await }
    }

    pub async fn await_turn(&self, next: Next) -> Result<KernelView> {
        self.session.await_turn(next, self.pace).await
    }

    /// Whether its own input has ended the program. The rest is then dropped, as typing ahead
    /// would be: a click on Quit must not fail for want of a release.
    pub fn is_cut_short(&self) -> bool {
        self.sent.is_some()
            && self
                .session
                .state()
                .life()
                .check_alive()
                .is_err_and(|it| it.kind == ErrorKind::Exited)
    }

    /// Sends `input` now. The timeline gets `named`, or else counts it as text.
    pub async fn send(
        &mut self,
        input: Input<'_>,
        echoed: &str,
        named: Option<InputSummary>,
    ) -> Result<()> {
        let is_interrupt = input.bytes == b"\x03" || named == InputSummary::of_key(Key::INTERRUPT);
        let _handover = if is_interrupt { self.session.await_handover().await } else { None };
        let _wire = self.session.0.wire.lock().await;
        let part = if self.sent.is_some() { Part::Later } else { Part::First };
        match (self.session.deliver(input, echoed, named, part).await, &mut self.sent) {
            (Ok(sent), first) => first.get_or_insert(sent).secret |= sent.secret,
            (Err(error), Some(_))
                if error.kind == ErrorKind::Exited && input.bytes.len() <= LONG_INPUT => {}
            (Err(error), _) => return Err(error),
        }
        Ok(())
    }

    pub fn receipt(self) -> Result<Sent> {
        let nothing = || {
            let state = self.session.state();
            state.life().check_alive().map(|()| Sent { offset: state.offset(), secret: false })
        };
        self.sent.map_or_else(nothing, Ok)
    }
}
