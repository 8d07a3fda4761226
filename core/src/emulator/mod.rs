//! The terminal emulator: filtered output in; screens, modes and answers to queries out.

mod answers;
mod backlog;
mod bounds;
mod read;
mod replay;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use alacritty_terminal::event::Event;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::{Config, Osc52, Term, TermMode};
use alacritty_terminal::vte::ansi::{Processor, Timeout};
pub use read::CursorLine;
pub use replay::Replay;

use self::answers::Listener;
use self::bounds::Spent;
use crate::Size;
use crate::input::{Modes, MouseEncoding, MouseMode};
use crate::limits::SCROLLBACK_LINES;
use crate::stream::Token;

/// How much plain output may wait to be drawn, on a screen with no side past `USUAL_SIDE`. On a
/// larger one, where a byte can cost more, less may.
const BACKLOG: usize = 8 << 20;
const USUAL_SIDE: usize = 200;
/// How long a program may take to finish a synchronized frame before it is shown anyway.
const FRAME_PATIENCE: Duration = Duration::from_secs(1);

pub struct Emulator {
    term: Term<Listener>,
    parser: Processor<FrameTimer>,
    notices: Receiver<Event>,
    /// Plain output is drawn only when someone looks, which lets most of a flood be skipped.
    backlog: Vec<u8>,
    title: String,
    /// `None` when another terminal answers the program's queries.
    answers: Option<Vec<u8>>,
    spent: Spent,
}

impl Emulator {
    pub fn new(size: Size, answers_queries: bool) -> Self {
        let config = Config {
            scrolling_history: SCROLLBACK_LINES,
            kitty_keyboard: answers_queries,
            osc52: Osc52::Disabled,
            ..Config::default()
        };
        let (sender, notices) = channel();
        Self {
            term: Term::new(config, &Grid(size), Listener(sender)),
            parser: Processor::new(),
            notices,
            backlog: Vec::new(),
            title: String::new(),
            answers: answers_queries.then(Vec::new),
            spent: Spent::default(),
        }
    }

    pub fn size(&self) -> Size {
        Size::new(self.term.columns() as u16, self.term.screen_lines() as u16)
    }

    pub fn apply(&mut self, token: &Token<'_>) {
        match token {
            Token::Plain(bytes) => {
                let side = self.term.columns().max(self.term.screen_lines());
                let most = BACKLOG / side.max(USUAL_SIDE) * USUAL_SIDE;
                if self.backlog.len() + bytes.len() > most {
                    self.shorten_backlog();
                    if self.backlog.len() > most / 2 {
                        self.catch_up();
                    }
                }
                self.backlog.extend_from_slice(bytes);
            }
            Token::Control { interpreted, .. } if !interpreted.is_empty() => {
                self.catch_up();
                self.draw(interpreted);
                self.bound_sequence(interpreted);
                self.take_notices();
            }
            // A NUL draws nothing, and keeps the bytes on either side from forming a character.
            _ if !self.backlog.is_empty() => self.backlog.push(0),
            _ => {}
        }
    }

    pub fn resize(&mut self, size: Size) {
        self.catch_up();
        self.term.resize(Grid(size));
    }

    /// Blanks the screen and resets the modes.
    pub fn reset(&mut self, keep_scrollback: bool) {
        self.catch_up();
        self.show_frame();
        let is_primary = !self.term.mode().contains(TermMode::ALT_SCREEN);
        if keep_scrollback && !is_primary {
            self.term.swap_alt();
        }
        let kept = keep_scrollback.then(|| {
            let empty =
                alacritty_terminal::Grid::new(self.term.screen_lines(), self.term.columns(), 0);
            std::mem::replace(self.term.grid_mut(), empty)
        });
        self.draw(b"\x1bc");
        if let Some(mut grid) = kept {
            grid.cursor = Default::default();
            grid.reset_region(..);
            *self.term.grid_mut() = grid;
        }
    }

    /// When a half-painted synchronized frame is due to be shown as it is.
    pub fn frame_deadline(&self) -> Option<Instant> {
        self.parser.sync_timeout().0
    }

    /// Stops waiting for the end of a synchronized frame.
    pub fn show_frame(&mut self) {
        if self.frame_deadline().is_some() {
            self.catch_up();
            self.parser.stop_sync(&mut self.term);
            self.take_notices();
        }
    }

    pub fn is_full_screen(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    pub fn modes(&self) -> Modes {
        let on = |mode| self.term.mode().contains(mode);
        let mouse = [
            (TermMode::MOUSE_MOTION, MouseMode::Motion),
            (TermMode::MOUSE_DRAG, MouseMode::Drags),
            (TermMode::MOUSE_REPORT_CLICK, MouseMode::Clicks),
        ];
        let encodings = [
            (TermMode::SGR_MOUSE, MouseEncoding::Sgr),
            (TermMode::UTF8_MOUSE, MouseEncoding::Utf8),
        ];
        let kitty = *self.term.mode() & TermMode::KITTY_KEYBOARD_PROTOCOL;
        Modes {
            application_cursor: on(TermMode::APP_CURSOR),
            bracketed_paste: on(TermMode::BRACKETED_PASTE),
            newline: on(TermMode::LINE_FEED_NEW_LINE),
            kitty_flags: (kitty.bits() / TermMode::DISAMBIGUATE_ESC_CODES.bits()) as u8,
            mouse: mouse.iter().find(|(mode, _)| on(*mode)).map_or_else(<_>::default, |it| it.1),
            mouse_encoding: (encodings.iter().find(|(mode, _)| on(*mode)))
                .map_or_else(<_>::default, |it| it.1),
        }
    }

    fn catch_up(&mut self) {
        if self.backlog.is_empty() {
            return;
        }
        self.shorten_backlog();
        let mut backlog = std::mem::take(&mut self.backlog);
        self.draw(&backlog);
        backlog.clear();
        backlog.shrink_to(256 << 10);
        self.backlog = backlog;
    }

    fn shorten_backlog(&mut self) {
        let mut backlog = std::mem::take(&mut self.backlog);
        if let Some(shortcut) = backlog::shortcut(&backlog, self.term.screen_lines()) {
            self.draw(shortcut.head);
            let mut done = shortcut.head.len();
            // Below a scrolling region, lines pile up in one row, and each may leave a trace.
            let grid = self.term.grid();
            let scrolls = grid[grid.cursor.point.line][..].iter().all(|cell| cell.c == ' ');
            if scrolls && self.frame_deadline().is_none() {
                self.draw(&shortcut.styles);
                done = backlog.len() - shortcut.tail.len();
            }
            backlog.drain(..done);
        }
        self.backlog = backlog;
    }

    fn draw(&mut self, bytes: &[u8]) {
        // The parser loses characters when its input ends in a broken one.
        let text =
            std::str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
        let advance = AssertUnwindSafe(|| self.parser.advance(&mut self.term, text.as_bytes()));
        if catch_unwind(advance).is_err() {
            // One session's strange output must not take down the process that hosts them all.
            *self = Self::new(self.size(), self.answers.is_some());
        }
        if !text.is_ascii() {
            self.bound_marks(text.len());
        }
    }
}

#[derive(Default)]
struct FrameTimer(Option<Instant>);

impl Timeout for FrameTimer {
    fn set_timeout(&mut self, _: Duration) {
        self.0 = Some(Instant::now() + FRAME_PATIENCE);
    }

    fn clear_timeout(&mut self) {
        self.0 = None;
    }

    fn pending_timeout(&self) -> bool {
        self.0.is_some()
    }
}

struct Grid(Size);

impl Dimensions for Grid {
    fn total_lines(&self) -> usize {
        self.screen_lines()
    }

    fn screen_lines(&self) -> usize {
        self.0.rows.into()
    }

    fn columns(&self) -> usize {
        self.0.cols.into()
    }
}
