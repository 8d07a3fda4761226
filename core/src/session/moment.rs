//! Places on a session's timeline, for a reader that replays it later.

use std::time::Instant;

use super::{Session, SessionState};
use crate::{InputSummary, Screen, Size};

/// How far a session had come at some time.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// That time.
    pub time: Instant,
    /// How much output had come.
    pub offset: u64,
    /// The terminal's size.
    pub size: Size,
    /// How often the screen had changed in a way that the output does not show.
    pub redraws: u64,
    actions: u64,
}

/// An input, with its place on the timeline.
#[derive(Clone, Copy, Debug)]
pub struct TimedInput {
    /// When it was sent.
    pub time: Instant,
    /// How much output came before it.
    pub offset: u64,
    /// What it was.
    pub input: InputSummary,
}

impl Moment {
    fn of(state: &SessionState) -> Self {
        let timeline = state.timeline();
        Self {
            time: Instant::now(),
            offset: state.offset(),
            size: state.emulator().size(),
            redraws: timeline.redraws(),
            actions: timeline.action_count(),
        }
    }
}

impl Session {
    /// The present. It draws nothing, so it costs far less than a screen.
    pub fn moment(&self) -> Moment {
        Moment::of(&self.state())
    }

    /// The present, and exactly its screen.
    pub fn moment_with_screen(&self) -> (Moment, Screen) {
        let mut state = self.state();
        (Moment::of(&state), state.screen())
    }

    /// The inputs after `moment`, as far as the timeline keeps them.
    pub fn inputs_since(&self, moment: Moment) -> Vec<TimedInput> {
        let state = self.state();
        let inputs = state.timeline().inputs_from(moment.actions);
        inputs.map(|(time, offset, input)| TimedInput { time, offset, input }).collect()
    }
}
