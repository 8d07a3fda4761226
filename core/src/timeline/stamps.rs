//! When each stretch of output came.

use std::collections::VecDeque;
use std::time::Instant;

use crate::limits::{TIMELINE_RESOLUTION, TIMELINE_STAMPS};

/// Output offsets in ascending order, each with the time of the output from there to the next.
#[derive(Default)]
pub struct Stamps(VecDeque<(u64, Instant)>);

impl Stamps {
    /// Notes that the output from `offset` on came at `time`.
    pub fn push(&mut self, offset: u64, time: Instant) {
        if self.0.back().is_none_or(|(_, last)| time - *last >= TIMELINE_RESOLUTION) {
            if self.0.len() == TIMELINE_STAMPS {
                self.thin_out();
            }
            self.0.push_back((offset, time));
        }
    }

    /// Forgets the times of the output before `offset`.
    pub fn drop_before(&mut self, offset: u64) {
        while self.0.get(1).is_some_and(|(next, _)| *next <= offset) {
            self.0.pop_front();
        }
    }

    /// When the byte at `offset` came, and the offset at which a later time starts.
    pub fn at(&self, offset: u64) -> (Option<Instant>, Option<u64>) {
        let next = self.0.partition_point(|(start, _)| *start <= offset);
        let time = next.checked_sub(1).map(|index| self.0[index].1);
        (time, self.0.get(next).map(|(start, _)| *start))
    }

    /// Drops those of the older half that closely follow another, so that long pauses stay. This
    /// frees at least an eighth of the room.
    fn thin_out(&mut self) {
        let older = self.0.len() / 2;
        let mut pauses: Vec<_> = (1..older).map(|at| self.0[at].1 - self.0[at - 1].1).collect();
        let median = *pauses.select_nth_unstable(older / 2).1;
        let (end, mut kept) = (self.0[older].0, None);
        self.0.retain(|&(offset, time)| {
            let stays = offset >= end || kept.is_none_or(|kept| time - kept > median);
            kept = if stays { Some(time) } else { kept };
            stays
        });
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn old_times_grow_coarse_but_a_long_pause_stays() {
        let (mut stamps, start) = (Stamps::default(), Instant::now());
        let time_of = |offset: u64| {
            start + Duration::from_millis(offset * 5 + if offset >= 77 { 60_000 } else { 0 })
        };
        let end = 10 * TIMELINE_STAMPS as u64;
        (0..end).for_each(|offset| stamps.push(offset, time_of(offset)));
        assert!(stamps.0.len() <= TIMELINE_STAMPS);
        for offset in [0, 77, end - 1000, end - 1] {
            assert_eq!(stamps.at(offset).0, Some(time_of(offset)));
        }
        let error = |offset| time_of(offset) - stamps.at(offset).0.unwrap();
        assert!((0..end).all(|offset| error(offset) < Duration::from_millis(500)));
    }
}
