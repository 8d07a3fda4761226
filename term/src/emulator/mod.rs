//! The terminal emulator: filtered output in; screens, modes and answers to queries out.

mod answers;
mod backlog;
mod clipboard;
mod colors;
mod control;
mod frame;
mod history;
mod images;
mod input_modes;
mod links;
mod queries;
mod read;
mod replay;
mod terminal;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};

use alacritty_terminal::event::Event;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::term::{Config, Osc52, Term, TermMode};
use alacritty_terminal::vte::ansi::{Handler, Processor};
pub use read::CursorLine;
pub use replay::Replay;

use self::answers::Listener;
use self::frame::{Frame, NoFrames};
use self::history::History;
use self::input_modes::InputModes;
use self::links::Links;
use self::terminal::Terminal;
use crate::budget::Share;
use crate::images::{Graphics, Protocol};
use crate::limits::SCROLLBACK_LINES;
use crate::spool::OpenStorage;
use crate::stream::Token;
use crate::{CELL_PIXELS, Colors, Palette, Size, Widths};

/// How much plain output may wait to be drawn, on a screen with no side past `USUAL_SIDE`. On a
/// larger one, where a byte can cost more, less may.
const BACKLOG: usize = 8 << 20;
/// The same, once the memory budget is spent.
const SMALL_BACKLOG: usize = 2 << 20;
const USUAL_SIDE: usize = 200;
/// With more than this waiting, it is drawn when the program pauses, and not when someone looks.
const HEAVY_BACKLOG: usize = 64 << 10;
/// The grid's own scrollback is packed once it has this many rows. That is checked after each
/// `SLICE` of output, so the grid never outgrows the thousand spare rows that it allocates anyway.
const UNPACKED_ROWS: usize = 480;
const SLICE: usize = 1 << 10;

/// A terminal's screen, scrollback and modes. No output can make it panic, or cost it unbounded time
/// or memory.
///
/// Reading it takes `&mut self`, because plain output is drawn only when someone looks.
pub struct Emulator {
    term: Terminal,
    parser: Processor<NoFrames>,
    frame: Option<Frame>,
    notices: Receiver<Event>,
    /// Plain output is drawn only when someone looks, which lets most of a flood be skipped.
    backlog: Vec<u8>,
    backlog_share: Option<Share>,
    history: History,
    input_modes: InputModes,
    /// It has panicked and started afresh, and nobody has been told.
    has_failed: bool,
    title: String,
    /// `None` when another terminal answers the program's queries.
    answers: Option<Vec<u8>>,
    palette: Palette,
    colors: Colors,
    links: Links,
    graphics: Graphics,
    clipboard: Option<Arc<str>>,
}

impl Emulator {
    /// A blank terminal. Unless it `answers_queries`, another terminal does that. Old scrollback
    /// goes to `storage` once the memory budget is spent.
    pub fn new(size: Size, answers_queries: bool, storage: OpenStorage) -> Self {
        let config = Config {
            scrolling_history: SCROLLBACK_LINES,
            osc52: Osc52::Disabled,
            ..Config::default()
        };
        let (sender, notices) = channel();
        Self {
            term: Terminal::new(Term::new(config, &Grid(size), Listener(sender))),
            parser: Processor::new(),
            frame: None,
            notices,
            backlog: Vec::new(),
            backlog_share: None,
            history: History::new(storage),
            input_modes: InputModes::default(),
            has_failed: false,
            title: String::new(),
            answers: answers_queries.then(Vec::new),
            palette: Palette::default(),
            colors: Colors::default(),
            links: Links::default(),
            graphics: Graphics::new(Protocol::ALL, CELL_PIXELS),
            clipboard: None,
        }
    }

    /// Gives line drawing the arrows and the block that tmux has and xterm lacks.
    pub fn with_arrows(mut self, has_them: bool) -> Self {
        self.term.draws_arrows = has_them;
        self
    }

    /// Its size.
    pub fn size(&self) -> Size {
        Size::new(self.term.columns() as u16, self.term.screen_lines() as u16)
    }

    /// Sets how text is measured, until the program says otherwise and after each full reset.
    pub fn set_widths(&mut self, widths: Widths) {
        self.catch_up();
        self.term.set_first_widths(widths);
    }

    /// Takes the next piece of output.
    pub fn apply(&mut self, token: &Token<'_>) {
        self.perform_in_turn(token);
    }

    fn perform(&mut self, token: &Token<'_>) {
        let is_done = matches!(token, Token::Control { raw, .. } if self.follow_input_modes(raw));
        match if is_done { &Token::Dropped } else { token } {
            // Between side margins lines cost more and none can be skipped, so none are saved up.
            Token::Plain(bytes) if self.term.is_narrowed() => self.draw(bytes),
            Token::Plain(bytes) => {
                let side = self.term.columns().max(self.term.screen_lines());
                if self.backlog_share.is_none() && self.backlog.len() > SMALL_BACKLOG / 8 {
                    self.backlog_share = Share::take(BACKLOG);
                }
                let room = if self.backlog_share.is_some() { BACKLOG } else { SMALL_BACKLOG };
                let most = room / side.max(USUAL_SIDE) * USUAL_SIDE;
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
                self.guarded(|emulator| emulator.control(interpreted));
            }
            Token::Image(protocol, sequence) => self.take_image(*protocol, sequence),
            Token::DroppedImage(protocol) => self.lose_image(*protocol),
            // A NUL draws nothing, and keeps the bytes on either side from forming a character.
            _ if !self.backlog.is_empty() => self.backlog.push(0),
            _ => {}
        }
    }

    /// Changes the size, and wraps the lines anew.
    pub fn resize(&mut self, size: Size) {
        self.catch_up();
        if !self.history.is_empty() {
            self.on_primary(History::return_to);
        }
        self.term.resize(Grid(size));
        self.on_primary(|history, grid| {
            if grid.history_size() > UNPACKED_ROWS {
                history.take_from(grid);
            }
        });
    }

    /// Calls `act` with the primary screen, which has the scrollback, even while the alternate one
    /// shows.
    fn on_primary(&mut self, act: impl FnOnce(&mut History, &mut history::Grid)) {
        if !self.is_full_screen() {
            return act(&mut self.history, self.term.grid_mut());
        }
        // Switching to the alternate screen would blank it.
        let alternate = std::mem::replace(self.term.grid_mut(), history::Grid::new(1, 1, 0));
        self.term.swap_alt();
        act(&mut self.history, self.term.grid_mut());
        self.term.swap_alt();
        *self.term.grid_mut() = alternate;
    }

    /// Whether it has panicked and lost its screen since this was last asked.
    pub fn take_failure(&mut self) -> bool {
        std::mem::take(&mut self.has_failed)
    }

    /// Whether so much waits to be drawn that it is worth freeing with [`catch_up`](Self::catch_up).
    pub fn has_heavy_backlog(&self) -> bool {
        self.backlog.len() > HEAVY_BACKLOG
    }

    /// Blanks the screen and resets the modes, so that it can be painted anew. What no painting
    /// would bring back stays: the widths, the program's colours, the bells and the clipboard.
    pub fn reset(&mut self, keep_scrollback: bool) {
        self.show_frame();
        self.catch_up();
        let is_primary = !self.term.mode().contains(TermMode::ALT_SCREEN);
        if keep_scrollback && !is_primary {
            self.term.swap_alt();
        }
        let kept = keep_scrollback.then(|| {
            let empty =
                alacritty_terminal::Grid::new(self.term.screen_lines(), self.term.columns(), 0);
            std::mem::replace(self.term.grid_mut(), empty)
        });
        let has_graphemes = self.term.has_graphemes();
        self.graphics.reset();
        self.term.reset_state();
        self.term.set_graphemes(has_graphemes);
        self.input_modes = InputModes::default();
        if let Some(mut grid) = kept {
            grid.cursor = Default::default();
            grid.reset_region(..);
            *self.term.grid_mut() = grid;
        } else {
            self.history.clear();
        }
    }

    /// Whether the alternate screen is on.
    pub fn is_full_screen(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    /// Draws the output that is waiting.
    pub fn catch_up(&mut self) {
        if self.backlog.is_empty() {
            return;
        }
        self.shorten_backlog();
        let mut backlog = std::mem::take(&mut self.backlog);
        self.draw(&backlog);
        backlog.clear();
        backlog.shrink_to(HEAVY_BACKLOG);
        (self.backlog, self.backlog_share) = (backlog, None);
    }

    fn shorten_backlog(&mut self) {
        let mut backlog = std::mem::take(&mut self.backlog);
        if let Some(shortcut) = backlog::shortcut(&backlog, self.term.screen_lines()) {
            self.draw(shortcut.head);
            let mut done = shortcut.head.len();
            // Skipping is safe only if the lines scroll. Below a scrolling region they overwrite
            // one row, where any of them may leave characters, so the cursor's row must be blank.
            let grid = self.term.grid();
            let scrolls = grid[grid.cursor.point.line][..].iter().all(|cell| cell.c == ' ');
            if scrolls && !self.term.can_back_up_anywhere() {
                self.term.bells += shortcut.bells;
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
        let mut rest = &*text;
        while !rest.is_empty() {
            let (slice, later) = rest.split_at(rest.floor_char_boundary(SLICE));
            self.guarded(|Self { parser, term, .. }| {
                parser.advance(term, slice.as_bytes());
                term.settle();
            });
            if self.term.history_size() > UNPACKED_ROWS {
                self.history.take_from(self.term.grid_mut());
            }
            rest = later;
        }
    }

    /// Fails as it would on output that makes it panic, of which none is known.
    #[doc(hidden)]
    pub fn simulate_panic(&mut self) {
        self.guarded(|_| panic!("a test asked for it"));
    }

    /// One session's strange output must not take down the process that hosts them all.
    fn guarded(&mut self, draw: impl FnOnce(&mut Self)) {
        if catch_unwind(AssertUnwindSafe(|| draw(self))).is_err() {
            let mut fresh = Self::new(self.size(), self.answers.is_some(), self.history.storage());
            fresh.set_widths(self.term.first_widths());
            fresh.graphics = self.graphics.blank();
            *self = Self { has_failed: true, palette: self.palette, ..fresh };
        }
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
