//! All that is known about a session. It does no I/O, so tests can drive it without a process.
//!
//! It consists of small state machines, which other modules can read but change only through named
//! transitions. Those for a backend's events are in `intake`, and those for our input in `sending`.

mod exchanges;
mod far;
mod idle;
mod intake;
mod life;
mod outbox;
mod printing;
mod reading;
mod sending;
mod shared;
mod typed_line;
mod typing;

use std::ops::Range;
use std::time::{Duration, Instant};

use self::typed_line::TypedLine;
pub use self::typing::Part;
pub use far::FarEvidence;
pub use life::End;
pub use shared::SharedState;
use ttydrive_term::emulator::{CursorLine, Emulator};
use ttydrive_term::images::Protocol;
use ttydrive_term::stream::{Filter, Transcript, rows_reached};

use self::exchanges::Exchanges;
pub use self::exchanges::Given;
use self::far::Far;
use self::idle::IdleTimes;
use self::life::Life;
use self::outbox::Outbox;
use self::printing::Printing;
use self::reading::Reading;
use self::typing::Typing;
use crate::backend::Capabilities;
use crate::exec::Exchange;
use crate::os::spill;
use crate::shell::{Phase, ShellKind, Shells};
use crate::timeline::Timeline;
use crate::{Cell, Position, Row, Screen, Size, State, Update};

/// More output than this has filled any screen with its own rows.
const SHORT_OUTPUT: u64 = 16 << 10;

pub struct SessionState {
    nonce: String,
    others_can_type: bool,
    /// A real terminal answers the program's queries, and our emulator does not.
    is_answered_elsewhere: bool,
    filter: Filter,
    emulator: Emulator,
    timeline: Timeline,
    life: Life,
    printing: Printing,
    reading: Reading,
    typing: Typing,
    shells: Shells,
    far: Far,
    exchanges: Exchanges,
    outbox: Outbox,
    idle: IdleTimes,
    first_size: Size,
    /// The last state on the timeline.
    announced: State,
}

impl SessionState {
    /// A blank terminal of a backend with these `capabilities`, whose marks carry `nonce`.
    pub fn new(size: Size, capabilities: Capabilities, nonce: String) -> Self {
        Self {
            filter: Filter::new(nonce.clone()),
            nonce,
            others_can_type: capabilities.adopts,
            is_answered_elsewhere: capabilities.answers_queries,
            emulator: Emulator::new(size, !capabilities.answers_queries, spill::open)
                .with_arrows(capabilities.draws_arrows),
            timeline: Timeline::new(Transcript::new(spill::open)),
            life: Life::default(),
            printing: Printing::new(),
            reading: Reading::new(size),
            typing: Typing::default(),
            shells: Shells::default(),
            far: Far::new(),
            exchanges: Exchanges::default(),
            outbox: Outbox::default(),
            idle: IdleTimes::default(),
            first_size: size,
            announced: State::Running,
        }
    }

    /// Sets the colours that the program is told of.
    pub fn set_palette(&mut self, palette: crate::Palette) {
        self.emulator.set_base_palette(palette);
    }

    pub fn set_widths(&mut self, widths: crate::Widths) {
        self.emulator.set_widths(widths);
        self.reading.set_widths(widths);
    }

    /// Has the emulator show only the images that the backend's own terminal does, so that the two
    /// agree on where the cursor is.
    pub fn set_graphics(&mut self, protocols: &'static [Protocol], cell: (u16, u16)) {
        self.emulator.set_graphics(protocols, cell);
    }

    pub fn first_size(&self) -> Size {
        self.first_size
    }

    /// Takes over a shell that an earlier owner marked, and whatever command it is running.
    pub fn resume_shell(&mut self, kind: ShellKind, has_current_marks: bool) {
        self.shells = Shells::resuming(kind, has_current_marks);
        self.exchanges.begin(Exchange::resumed());
    }

    /// Puts the `new` state on the timeline, if it differs from the last.
    pub fn announce(&mut self, new: State) {
        if !self.life.has_ended() && std::mem::replace(&mut self.announced, new) != new {
            self.timeline.note_change(Update::State(new));
        }
    }

    pub fn close(&mut self) {
        if self.life.close() {
            self.timeline.note_change(Update::Closed);
        }
    }

    /// Removes and returns the times in which the session's own shell ran nothing.
    pub fn take_idle_times(&mut self) -> Vec<Range<Instant>> {
        self.idle.take()
    }

    pub fn shells_mut(&mut self) -> &mut Shells {
        &mut self.shells
    }

    pub fn reading_mut(&mut self) -> &mut Reading {
        &mut self.reading
    }

    pub fn exchanges_mut(&mut self) -> &mut Exchanges {
        &mut self.exchanges
    }
}

/// Reading it.
impl SessionState {
    /// What a mark must carry to be believed.
    pub fn nonce(&self) -> &str {
        &self.nonce
    }

    /// Whether someone can type into the terminal without our knowing.
    pub fn others_can_type(&self) -> bool {
        self.others_can_type
    }

    pub fn emulator(&self) -> &Emulator {
        &self.emulator
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn transcript(&self) -> &Transcript {
        self.timeline.transcript()
    }

    pub fn life(&self) -> &Life {
        &self.life
    }

    pub fn printing(&self) -> &Printing {
        &self.printing
    }

    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    pub fn typing(&self) -> &Typing {
        &self.typing
    }

    pub fn shells(&self) -> &Shells {
        &self.shells
    }

    /// What the innermost shell reports of its kernel, if it is far and runs a command.
    pub fn far_evidence(&self) -> Option<FarEvidence> {
        self.far.evidence(self.offset(), self.printing.at())
    }

    /// The last command or reply.
    pub fn exchange(&self) -> Option<&Exchange> {
        self.exchanges.current()
    }

    /// The last command or reply, unless other input has followed it.
    pub fn undisturbed_exchange(&self) -> Option<&Exchange> {
        self.exchange().filter(|exchange| exchange.inputs == self.typing.count)
    }

    /// The number of bytes that the program has written.
    pub fn offset(&self) -> u64 {
        self.transcript().end()
    }

    /// Whether a full-screen program is showing.
    pub fn is_full_screen(&self) -> bool {
        self.emulator.is_full_screen() && !self.printing.is_alternate_left_on()
    }

    /// Whether answers to the program's queries are on their way to it.
    pub fn is_answering(&self) -> bool {
        self.outbox.is_sending()
    }

    /// How long ago the program asked tmux or xterm for the clipboard, if it has printed nothing since.
    pub fn unanswered_clipboard_query_age(&self) -> Option<Duration> {
        let is_last = self.printing.clipboard_query_end() == Some(self.offset());
        (is_last && self.is_answered_elsewhere).then(|| self.printing.at().elapsed())
    }

    /// Whether output is going into an escape sequence that was left open.
    pub fn is_swallowing(&self) -> bool {
        self.filter.is_swallowing()
    }

    /// When the program last printed or was last given something to react to.
    pub fn last_activity(&self) -> Instant {
        self.printing.at().max(self.typing.at.unwrap_or(self.timeline.opened()))
    }
}

/// Reading its screen, which first draws any output that nobody has looked at.
impl SessionState {
    pub fn screen(&mut self) -> Screen {
        self.emulator.screen()
    }

    /// The rows that are at most `reach` from the cursor.
    pub fn screen_within(&mut self, reach: u16) -> Screen {
        self.emulator.screen_within(reach)
    }

    /// `screen` with the rows blanked that the running command cannot have printed. A table or a
    /// menu that an earlier one has left there is no part of its question.
    pub fn without_earlier_rows(&self, mut screen: Screen) -> Screen {
        let start = self.shells.last_start().filter(|_| *self.shells.phase() == Phase::Running);
        let in_repl = self.exchange().filter(|it| it.is_command() && it.is_inside_a_command());
        let start = start.max(in_repl.map(|exchange| exchange.sent.offset));
        let start = start.filter(|start| self.offset() - start < SHORT_OUTPUT && !screen.alternate);
        let Some(start) = start else { return screen };
        let (_, raw) = self.transcript().read(start..u64::MAX);
        let row = usize::from(screen.cursor.position.row);
        if let Some(own) = rows_reached(&raw, screen.size.cols, screen.rows.len() - row - 1) {
            let earlier = row.saturating_sub(own);
            screen.rows[..earlier].iter_mut().for_each(|row| row.cells.fill(Cell::default()));
        }
        screen
    }

    pub fn scrollback(&mut self) -> Vec<Row> {
        self.emulator.scrollback()
    }

    pub fn cursor_position(&mut self) -> Position {
        self.emulator.cursor_position()
    }

    pub fn cursor_line(&mut self) -> CursorLine {
        self.emulator.cursor_line()
    }
}
