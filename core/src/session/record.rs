//! All that is known about a session, and how each event changes it. No I/O happens here.

use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::watch;

use super::idle::IdleTimes;
use super::typing::Typing;
use crate::backend::{Event, Exit, Seed};
use crate::exec::{Exchange, Told};
use crate::os::spill;
use crate::shell::{Phase, Shells};
use crate::timeline::Timeline;
use crate::{Error, ErrorKind, Result, Size, State, Update, hint};
use ttydrive_term::emulator::Emulator;
use ttydrive_term::stream::{
    Filter, Mark, Receipt, Token, Transcript, clean, is_cursor_down, may_be_query, switches_screen,
};

/// One sequence can repaint a million cells.
const SEQUENCES_AT_ONCE: usize = 16;

/// The part of a session that watchers share without keeping the terminal alive.
pub struct Observed {
    pub record: Mutex<Record>,
    pub changed: watch::Sender<()>,
    /// Told of each action on the timeline. It is apart from `changed`, so that no wait wakes.
    pub acted: watch::Sender<()>,
}

impl Observed {
    pub fn new(record: Record) -> Self {
        Self { record: Mutex::new(record), changed: <_>::default(), acted: <_>::default() }
    }

    /// Has `note` put an action on the timeline, and wakes those who read actions.
    pub fn note_action<T>(&self, note: impl FnOnce(&mut Timeline) -> T) -> T {
        let result = note(&mut self.record.lock().timeline);
        // This fails at once if there are none.
        _ = self.acted.send(());
        result
    }
}

#[derive(Clone, Debug)]
pub enum End {
    Exited(Exit),
    Lost(Error),
    Closed,
}

pub struct Record {
    filter: Filter,
    pub nonce: String,
    pub emulator: Emulator,
    pub timeline: Timeline,
    pub shells: Shells,
    pub typing: Typing,
    pub exchange: Option<Exchange>,
    /// A command that becomes the exchange when a shell takes it.
    pub offer: Option<Exchange>,
    /// Input that was typed ahead, which a far shell has handed back to be typed again.
    pub handed_back: Vec<u8>,
    pub end: Option<End>,
    pub last_output: Instant,
    /// The offset just past the newest line feed.
    pub last_line_start: u64,
    pub has_drawn: bool,
    /// A prompt has been used since the alternate screen came on, so no program is using it.
    pub full_screen_left_on: bool,
    /// Someone can type into the terminal without our knowing.
    pub others_can_type: bool,
    /// Answers to the program's queries are on their way to it.
    pub answering: bool,
    /// The offsets at which output is missing.
    gaps: Vec<u64>,
    announced: State,
    is_closed: bool,
    pub idle: IdleTimes,
}

impl Record {
    pub fn new(size: Size, answers_queries: bool, nonce: String) -> Self {
        Self {
            filter: Filter::new(nonce.clone()),
            nonce,
            emulator: Emulator::new(size, answers_queries, spill::open),
            timeline: Timeline::new(Transcript::new(spill::open)),
            shells: Shells::default(),
            typing: Typing::default(),
            exchange: None,
            offer: None,
            handed_back: Vec::new(),
            end: None,
            last_output: Instant::now(),
            last_line_start: 0,
            has_drawn: false,
            full_screen_left_on: false,
            others_can_type: false,
            answering: false,
            gaps: Vec::new(),
            announced: State::Running,
            is_closed: false,
            idle: IdleTimes::default(),
        }
    }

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

    /// The number of bytes that the program has written.
    pub fn offset(&self) -> u64 {
        self.transcript().end()
    }

    pub fn transcript(&self) -> &Transcript {
        self.timeline.transcript()
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn close(&mut self) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.end.get_or_insert(End::Closed);
            self.timeline.note_change(Update::Closed);
        }
    }

    /// Tells subscribers of `state`, if it is news.
    pub fn announce(&mut self, state: State) {
        if self.end.is_none() && std::mem::replace(&mut self.announced, state) != state {
            self.timeline.note_change(Update::State(state));
        }
    }

    /// Fails if there is no program left to act on.
    pub fn check_alive(&self) -> Result<()> {
        match &self.end {
            None => Ok(()),
            Some(End::Lost(error)) => Err(error.clone()),
            Some(End::Closed) => {
                Err(Error::new(ErrorKind::NoSession, "the session was closed", "open a new one"))
            }
            Some(End::Exited(Exit { code })) => Err(Error::new(
                ErrorKind::Exited,
                code.map_or("the program has ended".into(), |code| {
                    format!("the program has exited with code {code}")
                }),
                hint![
                    "read what it left with ",
                    Screen,
                    " or ",
                    Output,
                    ", then ",
                    Close,
                    " the session"
                ],
            )),
        }
    }

    /// Whether a full-screen program is showing.
    pub fn is_full_screen(&self) -> bool {
        self.emulator.is_full_screen() && !self.full_screen_left_on
    }

    /// When the program last printed or was last given something to react to.
    pub fn last_activity(&self) -> Instant {
        self.last_output.max(self.typing.at.unwrap_or(self.timeline.opened()))
    }

    fn filtered<T>(&mut self, run: impl FnOnce(&mut Filter, &mut dyn FnMut(Token<'_>)) -> T) -> T {
        let mut filter = std::mem::take(&mut self.filter);
        let result = run(&mut filter, &mut |token| self.take(token));
        self.filter = filter;
        self.last_output = Instant::now();
        self.timeline.stamp(self.last_output);
        result
    }

    fn take(&mut self, token: Token<'_>) {
        self.emulator.apply(&token);
        match token {
            Token::Plain(bytes) => {
                if let Some(feed) = memchr::memrchr(b'\n', bytes) {
                    self.last_line_start = self.offset() + feed as u64 + 1;
                }
                self.has_drawn = self.has_drawn || !clean(bytes).trim().is_empty();
                self.timeline.push_output(bytes);
            }
            Token::Control { raw, .. } => {
                self.timeline.push_output(raw);
                self.full_screen_left_on &= !switches_screen(raw);
                if is_cursor_down(raw) {
                    self.last_line_start = self.offset();
                }
                self.typing.after_query |= may_be_query(raw);
            }
            Token::Mark(level, mark) => self.take_mark(level, mark),
            Token::Dropped => {
                // A sequence that does nothing stands in for it, so that the gap lies within output.
                self.timeline.push_output(b"\x1b\\");
                self.note_gap();
            }
        }
        self.note_any_failure();
    }

    fn take_mark(&mut self, level: u32, mark: Mark) {
        match (&mark, &mut self.exchange) {
            (Mark::Receipt(Receipt::Taken), _) => self.accept_offer(),
            // What was meant for a question or a nested program must not reach the shell.
            (Mark::Unread(_), Some(exchange)) if exchange.is_inside_a_command() => {
                exchange.went_unread = true;
            }
            (Mark::Unread(input), _) => self.handed_back.extend(input),
            _ => {}
        }
        let (offset, prompt) = (self.offset(), || self.emulator.cursor_line().before);
        let ended = self.shells.observe(level, mark, offset, prompt);
        if let Some(exchange) = self.exchange.as_mut().filter(|it| it.run.is_none()) {
            exchange.run = ended;
        }
        self.idle.note(level == 0 && matches!(self.shells.phase(), Phase::Prompt { .. }));
        match self.shells.phase() {
            Phase::Prompt { .. } => self.announce(State::Ready),
            Phase::Running => self.announce(State::Running),
            _ => {}
        }
    }

    /// Makes the command on offer the one under way.
    pub fn accept_offer(&mut self) {
        if let Some(exchange) = self.offer.take() {
            self.typing.note_command(&exchange.typed, exchange.sent.offset);
            self.full_screen_left_on = self.emulator.is_full_screen();
            self.exchange = Some(Exchange { inputs: self.typing.count, ..exchange });
        }
    }

    /// A caller knows what the screen shows now, whatever question it was last told of.
    pub fn note_screen_seen(&mut self) {
        if let Some(Exchange { told: Told::Asking { words, .. }, .. }) = &mut self.exchange {
            *words = None;
        }
    }

    /// Whether there is something to send that no caller has asked for.
    pub fn has_input_due(&self) -> bool {
        self.emulator.has_answers() || !self.handed_back.is_empty()
    }

    fn repaint(&mut self, seed: &Seed) {
        self.resize(seed.size);
        self.emulator.reset(seed.keep_scrollback);
        Filter::default().feed(&seed.paint, &mut |token| self.emulator.apply(&token));
        (self.has_drawn, self.last_output) = (true, Instant::now());
        if seed.gap {
            self.note_gap();
        }
        self.timeline.note_change(Update::Redrawn);
    }

    /// The offsets at which output is missing, or is going missing now.
    pub fn gaps(&mut self) -> Vec<u64> {
        self.note_any_failure();
        let open = self.filter.is_swallowing().then(|| self.offset());
        self.gaps.iter().copied().chain(open).collect()
    }

    fn note_gap(&mut self) {
        if self.gaps.last() != Some(&self.offset()) {
            self.gaps.retain(|gap| *gap >= self.timeline.transcript().start());
            self.gaps.push(self.offset());
            self.timeline.note_change(Update::Gap);
        }
    }

    fn note_any_failure(&mut self) {
        if self.emulator.take_failure() {
            self.note_gap();
            self.timeline.note_change(Update::Redrawn);
        }
    }

    /// Whether output is going into an escape sequence that was left open.
    pub fn is_swallowing(&self) -> bool {
        self.filter.is_swallowing()
    }

    /// Ends it with `error`, without touching the emulator.
    pub fn lose(&mut self, error: Error) {
        if self.end.is_none() {
            self.end = Some(End::Lost(error.clone()));
            self.timeline.note_change(Update::Lost(error));
        }
    }

    fn resize(&mut self, size: Size) {
        if size != self.emulator.size() && size.checked().is_ok() {
            self.emulator.resize(size);
            self.timeline.note_change(Update::Resized(size));
        }
    }

    fn finish(&mut self, end: End, update: Update) {
        if self.end.is_none() {
            self.filtered(|filter, mut take| filter.finish(&mut take));
            self.emulator.show_frame();
            self.end = Some(end);
            self.timeline.note_change(update);
        }
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;

    use super::*;
    use crate::{Needle, Replay};
    use ttydrive_fuzz::output::{NONCE, WORDS, assert_printable};

    fn record() -> Record {
        Record::new(Size::new(12, 4), true, NONCE.into())
    }

    fn print(record: &mut Record, output: &[u8]) {
        let mut rest = Some(Event::Output(Bytes::copy_from_slice(output)));
        while let Some(event) = rest {
            rest = record.apply(event);
        }
    }

    #[test]
    fn a_panic_in_the_emulator_leaves_a_gap() {
        let mut record = record();
        // The filter keeps this many keyboard modes from the emulator, which cannot take them.
        (0..5000).for_each(|_| {
            record.take(Token::Control { raw: b"", interpreted: b"\x1b[>1u".into() })
        });
        assert_eq!(record.gaps(), [0]);
        let mut reader = crate::timeline::Reader::at_start(&record.timeline);
        assert_eq!(reader.next(&record.timeline), Some(Update::Gap));
    }

    #[test]
    fn fuzz_where_output_is_cut_makes_no_difference() {
        ttydrive_fuzz::check(WORDS, |output| {
            let (mut whole, mut cut) = (record(), record());
            print(&mut whole, output);
            for piece in ttydrive_fuzz::pieces(output) {
                print(&mut cut, piece);
                cut.emulator.cursor_line();
            }
            let [whole, cut] = [whole, cut].map(|mut record| {
                record.apply(Event::Exited(Exit::default()));
                let Record { mut emulator, timeline, shells, .. } = record;
                let drawn = (emulator.screen(), emulator.scrollback(), emulator.modes());
                (
                    drawn,
                    emulator.take_answers(),
                    timeline.transcript().read(0..u64::MAX),
                    shells.last_run,
                )
            });
            assert_eq!(whole, cut);
        });
    }

    #[test]
    fn fuzz_any_screen_can_be_resized_read_and_painted_again() {
        ttydrive_fuzz::check(WORDS, |output| {
            let mut record = record();
            for piece in output.split(|byte| *byte == b'$') {
                print(&mut record, piece);
                let length = piece.len() as u16;
                record.apply(Event::Resized(Size::new(2 + length % 13, 1 + length % 5)));
                assert_printable(&record.emulator.cursor_line().before);
            }
            let screen = record.emulator.screen();
            assert_printable(&(screen.styled() + &screen.title + &screen.line_before_cursor()));
            for found in screen.find_all(Needle::Text("t".into())) {
                assert!(screen.positions(&found).all(|at| screen.cell(at).is_some()));
            }
            let mut again = Replay::new(screen.size).unwrap();
            again.feed(screen.ansi().replace('\n', "\r\n").as_bytes());
            assert_eq!(again.screen().text(), screen.text());
        });
    }
}
