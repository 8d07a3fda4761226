//! Whether a program has finished reacting, by the kernel's word where it has one.

use std::time::{Duration, Instant};

use super::Session;
use crate::Screen;
use crate::limits::EXEC_TIMEOUT;
use crate::os::probe::Activity;
use crate::ready::timing::{CALM, FRAME, OVERDUE, PROBE_INTERVAL, REACTION, REDRAW};

impl Session {
    /// Returns the screen once it is proven that only input can change it. That is never the case
    /// for a program with a timer pending, or where the kernel does not show enough.
    pub async fn await_proven_rest(&self) -> Screen {
        let started = Instant::now();
        loop {
            let looked = Instant::now();
            if let Some(screen) = self.proven_rest().await.filter(|_| self.has_whole_frame()) {
                return screen;
            }
            let pause = (started.elapsed() / 4).max(looked.elapsed() * 4);
            tokio::time::sleep(pause.clamp(PROBE_INTERVAL, REDRAW)).await;
        }
    }

    /// Gives a program that is about to die of the last input the time to do so. One that never
    /// gets calm is allowed only so much work and sleep, and waiting for a processor is neither.
    pub async fn await_calm(&self) {
        let (started, used) = (Instant::now(), self.probe().effort.processor_time);
        let (mut calm, mut slept, mut looked) = (Duration::ZERO, Duration::ZERO, started);
        let calms = async {
            while calm < CALM && !self.has_ended() && self.proven_rest().await.is_none() {
                tokio::time::sleep((started.elapsed() / 4).clamp(PROBE_INTERVAL, FRAME)).await;
                let (kernel, passed) = (self.probe(), looked.elapsed());
                looked += passed;
                if kernel.activity.is_working() || kernel.effort.is_running {
                    // Work counts against it, but not so much that a spinner would never get there.
                    calm = calm.saturating_sub(passed * 2);
                } else {
                    // One that sleeps without listening may be in the middle of its reaction.
                    let is_reacting = kernel.activity == Activity::Elsewhere
                        && self.state().typing().at.is_some_and(|at| at.elapsed() < OVERDUE);
                    calm = if is_reacting { Duration::ZERO } else { calm + passed.min(REDRAW) };
                    slept += passed.min(REDRAW);
                }
                if kernel.effort.processor_time.saturating_sub(used) > REACTION || slept > OVERDUE {
                    break;
                }
            }
            // A terminal that is lost has no more to tell.
            _ = self.sync().await;
        };
        _ = tokio::time::timeout(EXEC_TIMEOUT, calms).await;
    }

    fn has_whole_frame(&self) -> bool {
        let state = self.state();
        state.printing().has_drawn() && state.emulator().frame_deadline().is_none()
    }

    /// All that the processes wrote is on this screen, since they slept from before the `sync` until
    /// after it was taken.
    #[cfg(target_os = "linux")]
    async fn proven_rest(&self) -> Option<Screen> {
        use crate::os::probe::Stillness;

        let process = self.0.control.process().filter(|_| !self.has_ended())?;
        let before = Stillness::of(&process)?;
        self.sync().await.ok()?;
        // The answer to a query would wake the program.
        let is_answering = self.state().is_answering();
        let screen = (!is_answering).then(|| self.screen())?;
        (Stillness::of(&process)? == before).then_some(screen)
    }

    #[cfg(not(target_os = "linux"))]
    async fn proven_rest(&self) -> Option<Screen> {
        None
    }
}
