//! What the program has printed, as far as it bears on readiness and on what is missing.

use std::time::Instant;

use ttydrive_term::stream::{Transcript, clean, is_cursor_down, switches_screen};

pub struct Printing {
    at: Instant,
    last_line_start: u64,
    has_drawn: bool,
    has_sent_images: bool,
    is_alternate_left_on: bool,
    gaps: Vec<u64>,
    clipboard_query_end: Option<u64>,
}

impl Printing {
    pub(super) fn new() -> Self {
        let (last_line_start, has_drawn, has_sent_images, is_alternate_left_on, gaps) =
            Default::default();
        Self {
            at: Instant::now(),
            clipboard_query_end: None,
            last_line_start,
            has_drawn,
            has_sent_images,
            is_alternate_left_on,
            gaps,
        }
    }

    /// When the newest output came.
    pub fn at(&self) -> Instant {
        self.at
    }

    /// The offset at which the newest line starts.
    pub fn last_line_start(&self) -> u64 {
        self.last_line_start
    }

    /// Whether any text has been printed.
    pub fn has_drawn(&self) -> bool {
        self.has_drawn
    }

    /// Whether any sequence about images has been printed.
    pub fn has_sent_images(&self) -> bool {
        self.has_sent_images
    }

    /// Whether a prompt has been used since the alternate screen came on. Then that screen was left
    /// on by a program that has gone, and is no sign of a full-screen program.
    pub(super) fn is_alternate_left_on(&self) -> bool {
        self.is_alternate_left_on
    }

    /// The offset just after the last query for the clipboard.
    pub(super) fn clipboard_query_end(&self) -> Option<u64> {
        self.clipboard_query_end
    }

    /// The offsets at which output is missing.
    pub(super) fn gaps(&self) -> &[u64] {
        &self.gaps
    }

    pub(super) fn note_time(&mut self, time: Instant) {
        self.at = time;
    }

    /// Notes plain output that starts at `offset`.
    pub(super) fn note_text(&mut self, bytes: &[u8], offset: u64) {
        if let Some(feed) = memchr::memrchr(b'\n', bytes) {
            self.last_line_start = offset + feed as u64 + 1;
        }
        self.has_drawn = self.has_drawn || !clean(bytes).trim().is_empty();
    }

    /// Notes an escape sequence that starts at `offset`.
    pub(super) fn note_sequence(&mut self, sequence: &[u8], offset: u64) {
        self.is_alternate_left_on &= !switches_screen(sequence);
        if sequence.starts_with(b"\x1b]52;") && sequence.contains(&b'?') {
            self.clipboard_query_end = Some(offset + sequence.len() as u64);
        } else if is_cursor_down(sequence) {
            self.last_line_start = offset + sequence.len() as u64;
        }
    }

    pub(super) fn note_image(&mut self, shows: bool) {
        self.has_sent_images = true;
        self.has_drawn |= shows;
    }

    pub(super) fn note_repaint(&mut self) {
        (self.has_drawn, self.at) = (true, Instant::now());
    }

    pub(super) fn note_prompt_used(&mut self, is_on_alternate_screen: bool) {
        self.is_alternate_left_on = is_on_alternate_screen;
    }

    /// Notes that output is missing at the end of `transcript`. Returns whether that is news.
    pub(super) fn note_gap(&mut self, transcript: &Transcript) -> bool {
        let is_news = self.gaps.last() != Some(&transcript.end());
        if is_news {
            self.gaps.retain(|gap| *gap >= transcript.start());
            self.gaps.push(transcript.end());
        }
        is_news
    }
}
