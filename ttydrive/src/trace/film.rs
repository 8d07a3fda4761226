//! Replays a terminal's timeline, and keeps each screen that it showed.

use std::collections::VecDeque;
use std::time::Instant;

use serde::Serialize;

use super::journal::{Cut, Terminal};
use crate::limits::TRACE_CELLS;
use crate::render::{Sketch, Sketchbook};
use crate::{Replay, Screen, Secrets, Update, paint};

/// What a trace has of one terminal. Times are in milliseconds.
#[derive(Serialize)]
pub struct Film {
    name: String,
    backend: &'static str,
    pub book: Sketchbook,
    frames: Vec<Frame>,
    /// The rows above the last screen, and those of that screen.
    scrollback: Vec<usize>,
    /// When and how the program ended.
    ending: Option<(f64, String)>,
    /// A secret was blotted out of some frame.
    #[serde(skip)]
    pub showed_secret: bool,
}

#[derive(Serialize)]
struct Frame {
    time: f64,
    #[serde(flatten)]
    sketch: Sketch,
}

struct Event {
    time: Instant,
    /// How much output came before it.
    offset: u64,
    update: Update,
}

pub struct Projector<'a> {
    film: Film,
    replay: Replay,
    events: VecDeque<Event>,
    secrets: &'a Secrets,
    began: Instant,
    /// The output before this is no longer kept.
    first_offset: u64,
    /// Between cuts, only so many of the last events get frames of their own.
    framed_events: usize,
    is_stale: bool,
}

/// The milliseconds from `began` to `time`.
pub fn since(began: Instant, time: Instant) -> f64 {
    (time.saturating_duration_since(began).as_micros() / 10) as f64 / 100.0
}

impl<'a> Projector<'a> {
    /// Reads `terminal`'s timeline up to `end`, and goes to where its frames begin.
    pub fn new(
        terminal: &mut Terminal,
        secrets: &'a Secrets,
        began: Instant,
        end: Instant,
    ) -> Self {
        let (updates, mut events) = (&mut terminal.updates, VecDeque::new());
        // What a program prints as it is being closed would only hide its last screen.
        while let Some(update) =
            updates.try_next().filter(|it| *it != Update::Closed && updates.time() <= end)
        {
            let length = if let Update::Output(bytes) = &update { bytes.len() } else { 0 };
            let offset = updates.offset() - length as u64;
            if !matches!(update, Update::State(_) | Update::Gap | Update::Redrawn) {
                events.push_back(Event { time: updates.time(), offset, update });
            }
        }
        let output = events.iter().find(|it| matches!(it.update, Update::Output(_)));
        let size = updates.screen().size;
        let mut projector = Self {
            film: Film {
                name: terminal.name.clone(),
                backend: terminal.backend,
                book: Sketchbook::new(terminal.theme.clone()),
                frames: Vec::new(),
                scrollback: Vec::new(),
                ending: None,
                showed_secret: false,
            },
            replay: updates.blank_terminal(),
            first_offset: output.map_or(0, |it| it.offset),
            events,
            secrets,
            began,
            framed_events: 0,
            is_stale: true,
        };
        if let Some(start) = &terminal.start {
            projector.advance(start);
            projector.replay.clear_scrollback();
        }
        projector.framed_events = TRACE_CELLS / (usize::from(size.cols) * usize::from(size.rows));
        projector
    }

    /// Goes on to `cut`. Returns the number of its frame, unless that is lost.
    pub fn advance(&mut self, cut: &Cut) -> Option<usize> {
        while let Some(Event { time, offset, mut update }) = self.events.pop_front_if(|it| {
            it.offset < cut.offset
                || it.offset == cut.offset
                    && it.time <= cut.time
                    && !matches!(it.update, Update::Output(_))
        }) {
            let ending = |how: String| Some((since(self.began, time), how));
            match &mut update {
                Update::Output(bytes) => {
                    if cut.offset - offset < bytes.len() as u64 {
                        let update =
                            Update::Output(bytes.split_off((cut.offset - offset) as usize));
                        self.events.push_front(Event { time, offset: cut.offset, update });
                    }
                    self.replay.feed(bytes);
                }
                Update::Resized(size) => _ = self.replay.resize(*size),
                Update::Exited(exit) => {
                    let code = exit.code.map(|code| format!(" with code {code}"));
                    self.film.ending = ending(format!("exited{}", code.unwrap_or_default()));
                }
                Update::Lost(_) => self.film.ending = ending("lost".into()),
                _ => {}
            }
            self.is_stale = true;
            if self.events.len() < self.framed_events {
                self.take_frame(time.min(cut.time));
            }
        }
        match cut.screen.as_deref().and_then(|json| serde_json::from_str(json).ok()) {
            Some(screen) => self.correct(screen, cut.time),
            None if cut.offset < self.first_offset => return None,
            None => self.take_frame(cut.time),
        }
        self.film.frames.len().checked_sub(1)
    }

    /// Makes `screen` the present one, whatever the output gave.
    fn correct(&mut self, screen: Screen, time: Instant) {
        if self.replay.screen() == screen {
            return self.take_frame(time);
        }
        _ = self.replay.resize(screen.size);
        self.replay.feed(paint::anew(&screen).as_bytes());
        self.keep(screen, time);
    }

    fn take_frame(&mut self, time: Instant) {
        if self.is_stale {
            let screen = self.replay.screen();
            self.keep(screen, time);
        }
    }

    fn keep(&mut self, mut screen: Screen, time: Instant) {
        self.is_stale = false;
        self.film.showed_secret |= self.secrets.hide_on(&mut screen);
        let (sketch, last) = (self.film.book.add(&screen), self.film.frames.last());
        if last.is_none_or(|last| last.sketch != sketch) {
            let time = since(self.began, time).max(last.map_or(0.0, |last| last.time));
            self.film.frames.push(Frame { time, sketch });
        }
    }

    pub fn finish(mut self, end: Instant) -> Film {
        self.advance(&Cut { time: end, offset: u64::MAX, screen: None });
        // The scrollback belongs to the screen that a full-screen program has put aside.
        if self.replay.screen().alternate {
            self.replay.feed(b"\x1b[?1049l");
        }
        let (mut rows, screen) = (self.replay.scrollback(), self.replay.screen());
        rows.extend(screen.rows.iter().cloned());
        while rows.pop_if(|row| row.text().is_empty()).is_some() {}
        self.secrets.hide_in_rows(&mut rows, None);
        self.film.scrollback = self.film.book.add_text(&rows, &screen);
        self.film
    }
}

impl Film {
    pub fn last_frame(&self) -> Option<usize> {
        self.frames.len().checked_sub(1)
    }
}
