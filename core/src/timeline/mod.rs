//! All that happens in a session, in order and with its times: output, changes of state, inputs
//! and operations.
//!
//! Writing to it wakes and waits for nobody. Readers pull from it at their own pace.

mod log;
mod reader;
mod stamps;
pub mod subject;
mod update;

use std::time::Instant;

pub use reader::Reader;
pub use update::{InputSummary, Update};

use self::log::{Entry, Log};
use self::stamps::Stamps;
use crate::ErrorKind;
use crate::limits::{TIMELINE_ACTIONS, TIMELINE_CHANGES};
use ttydrive_term::stream::Transcript;

pub struct Timeline {
    opened: Instant,
    transcript: Transcript,
    stamps: Stamps,
    /// The offset up to which the output has its times.
    stamped: u64,
    /// What happened to the session.
    changes: Log<TIMELINE_CHANGES>,
    /// What callers did. These have a log of their own, so that they never push out a change.
    actions: Log<TIMELINE_ACTIONS>,
    redraws: u64,
}

impl Timeline {
    pub fn new(transcript: Transcript) -> Self {
        let (stamps, stamped, changes, actions) = Default::default();
        Self { opened: Instant::now(), transcript, stamps, stamped, changes, actions, redraws: 0 }
    }

    pub fn opened(&self) -> Instant {
        self.opened
    }

    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    /// How often the screen has changed in a way that the output does not show.
    pub fn redraws(&self) -> u64 {
        self.redraws
    }

    /// How many inputs, and starts and ends of operations, there have been.
    pub fn action_count(&self) -> u64 {
        self.actions.end()
    }

    /// The inputs after the first `count` actions, each with its time and offset.
    pub fn inputs_from(&self, count: u64) -> impl Iterator<Item = (Instant, u64, InputSummary)> {
        let indices = count.max(self.actions.start())..self.actions.end();
        indices.filter_map(|index| match self.actions.get(index)? {
            Entry { time, offset, update: Update::Input(input), .. } => {
                Some((*time, *offset, *input))
            }
            _ => None,
        })
    }

    /// Adds whole characters and sequences. They get their time from the next [`stamp`](Self::stamp),
    /// so that the clock is not read for each.
    pub fn push_output(&mut self, bytes: &[u8]) {
        self.transcript.push(bytes);
    }

    /// Like [`push_output`](Self::push_output), for one sequence that holds an image.
    pub fn push_image(&mut self, sequence: &[u8]) {
        self.transcript.push_image(sequence);
    }

    /// Notes that the output since the last stamp came at `time`.
    pub fn stamp(&mut self, time: Instant) {
        if self.stamped < self.transcript.end() {
            self.stamps.push(std::mem::replace(&mut self.stamped, self.transcript.end()), time);
            self.stamps.drop_before(self.transcript.start());
        }
    }

    pub fn note_change(&mut self, update: Update) {
        self.redraws += u64::from(update == Update::Redrawn);
        self.changes.push(self.entry(update));
    }

    pub fn note_input(&mut self, input: InputSummary) {
        let update = Update::Input(input);
        // An entry for each key of a password would tell its length.
        let is_uncounted = input == InputSummary::Text { chars: None };
        if !(is_uncounted && self.actions.newest_first().next() == Some(&update)) {
            self.note_action(update);
        }
    }

    pub fn note_pressed(&mut self, key: crate::Key) {
        self.note_action(Update::Pressed(key));
    }

    /// Returns the operation's id.
    pub fn note_began(&mut self, operation: &'static str, subject: &str) -> u64 {
        let id = self.actions.end();
        self.note_action(Update::Began { id, operation, subject: subject::cut(subject) });
        id
    }

    pub fn note_ended(&mut self, id: u64, failure: Option<ErrorKind>) {
        self.note_action(Update::Ended { id, failure });
    }

    fn note_action(&mut self, update: Update) {
        if self.changes.newest_first().next() != Some(&Update::Closed) {
            self.actions.push(self.entry(update));
        }
    }

    fn entry(&self, update: Update) -> Entry {
        let serial = self.changes.end() + self.actions.end();
        Entry { serial, offset: self.transcript.end(), time: Instant::now(), update }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::{Key, State};

    const ENTER: InputSummary = InputSummary::Key(Key::ENTER);

    fn timeline() -> Timeline {
        Timeline::new(Transcript::new(ttydrive_term::spool::NO_STORAGE))
    }

    fn print(timeline: &mut Timeline, text: &str, milliseconds: u64) {
        timeline.push_output(text.as_bytes());
        timeline.stamp(timeline.opened + Duration::from_millis(milliseconds));
    }

    fn output(text: &str) -> Update {
        Update::Output(text.into())
    }

    fn read_all(timeline: &Timeline, with_actions: bool) -> Vec<Update> {
        let mut reader = Reader::at_start(timeline);
        if with_actions {
            reader.include_actions(timeline);
        }
        std::iter::from_fn(|| reader.next(timeline)).collect()
    }

    #[test]
    fn a_late_reader_gets_output_cut_by_its_times() {
        let mut timeline = timeline();
        for (text, milliseconds) in [("a", 10), ("b", 11), ("c", 500)] {
            print(&mut timeline, text, milliseconds);
        }
        let mut reader = Reader::at_start(&timeline);
        let mut next = || (reader.next(&timeline), (reader.time() - timeline.opened).as_millis());
        assert_eq!(
            [next(), next(), next()],
            [(Some(output("ab")), 10), (Some(output("c")), 500), (None, 500)]
        );
    }

    #[test]
    fn actions_come_in_order_and_only_to_those_who_ask() {
        let (mut timeline, ready) = (timeline(), Update::State(State::Ready));
        print(&mut timeline, "a", 0);
        let id = timeline.note_began("press", "Enter");
        timeline.note_input(ENTER);
        print(&mut timeline, "b", 0);
        timeline.note_change(ready.clone());
        timeline.note_ended(id, None);
        assert_eq!(read_all(&timeline, false), [output("ab"), ready.clone()]);
        let began = Update::Began { id, operation: "press", subject: "Enter".into() };
        let ended = Update::Ended { id, failure: None };
        let all = [output("a"), began, Update::Input(ENTER), output("b"), ready, ended.clone()];
        assert_eq!(read_all(&timeline, true), all);

        let mut reader = Reader::at_start(&timeline);
        (0..2).for_each(|_| drop(reader.next(&timeline)));
        reader.include_actions(&timeline);
        assert_eq!(reader.next(&timeline), Some(ended));
    }

    #[test]
    fn many_inputs_push_out_no_change() {
        let (mut timeline, ready) = (timeline(), Update::State(State::Ready));
        timeline.note_change(ready.clone());
        (0..2 * TIMELINE_ACTIONS).for_each(|_| timeline.note_input(ENTER));
        let all = read_all(&timeline, true);
        assert_eq!((&all[0], &all[1], all.len()), (&Update::Gap, &ready, 2 + TIMELINE_ACTIONS));
        assert_eq!(read_all(&timeline, false), [ready]);
    }

    #[test]
    fn the_keys_of_a_password_make_one_entry() {
        let (mut timeline, hidden) = (timeline(), InputSummary::Text { chars: None });
        [hidden, hidden, hidden, ENTER].into_iter().for_each(|input| timeline.note_input(input));
        assert_eq!(read_all(&timeline, true), [hidden, ENTER].map(Update::Input));
    }
}
