//! How each event from a backend changes a session's state.

use std::time::Instant;

use ttydrive_term::stream::{Filter, Layout, Mark, Receipt, Token, may_be_query};

use super::{End, SessionState};
use crate::backend::{Event, Seed};
use crate::exec::Exchange;
use crate::shell::Phase;
use crate::{Error, Size, State, Update};

/// How many sequences are drawn before other sessions get a turn. One can repaint a million cells.
const SEQUENCES_AT_ONCE: usize = 8;

impl SessionState {
    /// Takes in `event`. Of output that may be slow to draw it takes a part, and returns the rest.
    pub fn apply(&mut self, event: Event) -> Option<Event> {
        match event {
            Event::Output(bytes) => {
                let taken = self.filtered(|filter, mut take| {
                    filter.feed_some(&bytes, SEQUENCES_AT_ONCE, &mut take)
                });
                return (taken < bytes.len()).then(|| Event::Output(bytes.slice(taken..)));
            }
            Event::Resync(seed) => self.repaint(&seed),
            Event::Resized(size) => self.resize(size),
            Event::Exited(exit) => self.finish(End::Exited(exit), Update::Exited(exit)),
            Event::Lost(error) => self.finish(End::Lost(error.clone()), Update::Lost(error)),
        }
        None
    }

    /// Stops waiting for the end of a synchronized frame.
    pub fn show_frame(&mut self) {
        self.emulator.show_frame();
    }

    /// Draws the output that nobody has looked at, which frees its memory.
    pub fn draw_backlog(&mut self) {
        if !self.life.is_closed() {
            self.emulator.catch_up();
        }
    }

    /// Ends the session with `error`, without touching the emulator, which may have just panicked.
    pub fn lose(&mut self, error: Error) {
        if self.life.finish(End::Lost(error.clone())) {
            self.timeline.note_change(Update::Lost(error));
        }
    }

    /// The offsets at which output is missing, or is going missing now.
    pub fn gaps(&mut self) -> Vec<u64> {
        self.note_any_failure();
        let open = self.is_swallowing().then(|| self.offset());
        self.printing.gaps().iter().copied().chain(open).collect()
    }

    fn filtered<T>(&mut self, run: impl FnOnce(&mut Filter, &mut dyn FnMut(Token<'_>)) -> T) -> T {
        let mut filter = std::mem::take(&mut self.filter);
        let mut is_the_programs = false;
        let result = run(&mut filter, &mut |token| match token {
            Token::Mark(level, Mark::Report(line)) => self.take_report(level, &line),
            token => {
                is_the_programs = true;
                self.take(token);
            }
        });
        self.filter = filter;
        if is_the_programs {
            let now = Instant::now();
            self.printing.note_time(now);
            self.timeline.stamp(now);
        }
        result
    }

    fn take(&mut self, token: Token<'_>) {
        self.emulator.apply(&token);
        match token {
            Token::Plain(bytes) => {
                self.printing.note_text(bytes, self.offset());
                self.timeline.push_output(bytes);
            }
            Token::Control { raw, .. } => {
                self.printing.note_sequence(raw, self.offset());
                self.timeline.push_output(raw);
                if may_be_query(raw) {
                    self.note_query();
                }
            }
            Token::Image(_, raw) => {
                self.printing.note_image(self.emulator.has_images());
                self.timeline.push_image(raw);
                if may_be_query(raw) {
                    self.note_query();
                }
            }
            Token::Mark(level, mark) => self.take_mark(level, mark),
            Token::Dropped | Token::DroppedImage(_) => {
                // A sequence that does nothing stands in for it, so that the gap lies within output.
                self.timeline.push_output(b"\x1b\\");
                self.note_gap();
            }
        }
        self.note_any_failure();
    }

    /// A watcher may outlast its command by a moment, and an outer shell's goes on while an inner one
    /// runs. Neither counts.
    fn take_report(&mut self, level: u32, line: &str) {
        if self.shells.watched_level() == Some(level) {
            self.far.take_report(line, self.offset());
        }
    }

    fn take_mark(&mut self, level: u32, mark: Mark) {
        if matches!(mark, Mark::Receipt(_)) {
            self.far.note_receipt();
        }
        let was_watched = self.shells.watched_level();
        match &mark {
            Mark::Receipt(Receipt::Taken) => self.accept_offer(),
            // What was meant for a question or a nested program must not reach the shell.
            Mark::Unread(_) if self.exchange().is_some_and(Exchange::is_inside_a_command) => {
                self.exchanges.note_unread();
            }
            Mark::Unread(input) => self.outbox.hand_back(input),
            _ => {}
        }
        let (offset, prompt) = (self.offset(), || self.emulator.cursor_line().before);
        if let Some(run) = self.shells.observe(level, mark, offset, prompt) {
            self.exchanges.note_run(run);
        }
        if self.shells.watched_level() != was_watched {
            self.far.begin(self.shells.watched_level().is_some());
        }
        self.idle.note(level == 0 && matches!(self.shells.phase(), Phase::Prompt { .. }));
        match self.shells.phase() {
            Phase::Prompt { .. } => {
                self.exchanges.typed.iter_mut().for_each(|line| line.note_prompt(offset));
                self.announce(State::Ready);
            }
            Phase::Running => self.announce(State::Running),
            _ => {}
        }
    }

    fn note_query(&mut self) {
        self.typing.note_query();
        self.far.note_sent();
    }

    fn repaint(&mut self, seed: &Seed) {
        self.resize(seed.size);
        self.emulator.reset(seed.keep_scrollback);
        Filter::default().feed(&seed.paint, &mut |token| self.emulator.apply(&token));
        self.printing.note_repaint();
        self.note_layout();
        if seed.gap {
            self.note_gap();
        }
        self.timeline.note_change(Update::Redrawn);
    }

    fn resize(&mut self, size: Size) {
        if size != self.emulator.size() && size.checked().is_ok() {
            self.emulator.resize(size);
            self.note_layout();
            self.timeline.note_change(Update::Resized(size));
        }
    }

    fn note_layout(&mut self) {
        let (size, cursor) = (self.emulator.size(), Some(self.emulator.cursor_position()));
        self.reading.note_layout(self.offset(), Layout { size, cursor });
    }

    fn finish(&mut self, end: End, update: Update) {
        if !self.life.has_ended() {
            self.filtered(|filter, mut take| filter.finish(&mut take));
            self.emulator.show_frame();
            self.life.finish(end);
            self.timeline.note_change(update);
        }
    }

    fn note_gap(&mut self) {
        if self.printing.note_gap(self.timeline.transcript()) {
            self.timeline.note_change(Update::Gap);
        }
    }

    fn note_any_failure(&mut self) {
        if self.emulator.take_failure() {
            self.note_gap();
            self.timeline.note_change(Update::Redrawn);
        }
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;

    use super::*;
    use crate::backend::{Capabilities, Exit};
    use crate::{Needle, Replay};
    use ttydrive_fuzz::output::{NONCE, WORDS, assert_printable};

    fn fresh() -> SessionState {
        SessionState::new(Size::new(12, 4), Capabilities::default(), NONCE.into())
    }

    fn print(state: &mut SessionState, output: &[u8]) {
        let mut rest = Some(Event::Output(Bytes::copy_from_slice(output)));
        while let Some(event) = rest {
            rest = state.apply(event);
        }
    }

    #[test]
    fn a_panic_in_the_emulator_leaves_a_gap() {
        let mut state = fresh();
        state.emulator.simulate_panic();
        state.take(Token::Plain(b""));
        assert_eq!(state.gaps(), [0]);
        let mut reader = crate::timeline::Reader::at_start(&state.timeline);
        assert_eq!(reader.next(&state.timeline), Some(Update::Gap));
    }

    #[test]
    fn fuzz_where_output_is_cut_makes_no_difference() {
        ttydrive_fuzz::check(WORDS, |output| {
            let (mut whole, mut cut) = (fresh(), fresh());
            print(&mut whole, output);
            for piece in ttydrive_fuzz::pieces(output) {
                print(&mut cut, piece);
                cut.emulator.cursor_line();
            }
            let [whole, cut] = [whole, cut].map(|mut state| {
                state.apply(Event::Exited(Exit::default()));
                let SessionState { mut emulator, timeline, shells, .. } = state;
                let drawn = (emulator.screen(), emulator.scrollback(), emulator.modes());
                (
                    drawn,
                    emulator.take_answers(),
                    timeline.transcript().read(0..u64::MAX),
                    shells.last_run().cloned(),
                )
            });
            assert_eq!(whole, cut);
        });
    }

    #[test]
    fn fuzz_any_screen_can_be_resized_read_and_painted_again() {
        ttydrive_fuzz::check(WORDS, |output| {
            let mut state = fresh();
            for piece in output.split(|byte| *byte == b'$') {
                print(&mut state, piece);
                let length = piece.len() as u16;
                state.apply(Event::Resized(Size::new(2 + length % 13, 1 + length % 5)));
                assert_printable(&state.emulator.cursor_line().before);
            }
            let screen = state.emulator.screen();
            assert_printable(&(screen.styled() + &screen.title + &screen.line_before_cursor()));
            for found in screen.find_all(Needle::Text("t".into())) {
                assert!(screen.positions(&found).all(|at| screen.cell(at).is_some()));
            }
            // Text that was measured by graphemes may not fit a terminal that measures otherwise.
            if output.windows(4).any(|digits| digits == b"2027") {
                return;
            }
            let mut again = Replay::new(screen.size).unwrap();
            again.feed(screen.ansi().replace('\n', "\r\n").as_bytes());
            assert_eq!(again.screen().text(), screen.text());
        });
    }
}
