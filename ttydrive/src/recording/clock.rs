//! A recording's time.

use std::time::{Duration, Instant};

/// It runs at the recording's speed, cuts long pauses short, and passes over what is left out.
pub struct Clock {
    speed: f64,
    max_pause: Option<Duration>,
    /// The moment that `time` stands for. Without one, the first update starts the clock.
    at: Option<Instant>,
    time: Duration,
}

impl Clock {
    pub fn new(start: Option<Instant>, max_pause: Option<Duration>) -> Self {
        Self { speed: 1.0, max_pause, at: start, time: Duration::ZERO }
    }

    pub fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// The recording's time at `moment`. It never goes back.
    pub fn advance_to(&mut self, moment: Instant) -> Duration {
        let before = self.at.unwrap_or(moment);
        self.at = Some(moment.max(before));
        let pause = moment.saturating_duration_since(before).div_f64(self.speed);
        self.time += self.max_pause.map_or(pause, |most| pause.min(most));
        self.time
    }

    /// Goes to `moment` with no time passing.
    pub fn skip_to(&mut self, moment: Instant) -> Duration {
        self.at = Some(moment);
        self.time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_cut_as_it_plays() {
        let (start, second) = (Instant::now(), Duration::from_secs(1));
        let mut clock = Clock::new(Some(start), Some(3 * second)).at_speed(2.0);
        assert_eq!(clock.advance_to(start + 4 * second), 2 * second);
        assert_eq!(clock.advance_to(start + 60 * second), 5 * second);
        assert_eq!(clock.skip_to(start + 90 * second), 5 * second);
        assert_eq!(clock.advance_to(start + 92 * second), 6 * second);
    }
}
