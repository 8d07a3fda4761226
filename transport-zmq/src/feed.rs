//! The task that turns one session's updates into messages.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};
use ttydrive_core::{Screen, Subscription, Update, limits};
use ttydrive_render::{RenderOptions, encode_png, render};

use crate::message::{Change, Event, Frame, Kind, Message, Output, now, unix_time};
use crate::new_text::NewText;
use crate::outlet::Outlet;
use crate::publisher::PublishOptions;

/// The most text in one message. With the backlog, it bounds what a stalled subscriber costs.
const MAX_DATA: usize = 16 << 10;

pub struct Feed {
    outlet: Arc<Outlet>,
    session: String,
    updates: Subscription,
    text: NewText,
    /// When the newest output in `text` came.
    printed_at: std::time::Instant,
    png: bool,
    frame_interval: Duration,
    counts: [u64; Kind::ALL.len()],
    /// When the lines that are being held count as finished.
    release_at: Option<Instant>,
    frame_due: Option<Instant>,
    next_frame: Instant,
    shown: Option<Screen>,
}

impl Feed {
    pub fn new(
        outlet: Arc<Outlet>,
        options: PublishOptions,
        session: &str,
        updates: Subscription,
        text: NewText,
    ) -> Self {
        Self {
            outlet,
            session: session.to_owned(),
            printed_at: updates.time(),
            updates,
            text,
            png: options.png,
            frame_interval: Duration::from_secs(1) / options.max_fps.into(),
            counts: <_>::default(),
            release_at: None,
            frame_due: None,
            next_frame: Instant::now(),
            shown: None,
        }
    }

    /// Runs until the session closes or `stop` changes.
    pub async fn run(mut self, mut stop: watch::Receiver<()>) {
        let mut joined = self.outlet.joined.subscribe();
        self.screen_changed();
        loop {
            tokio::select! {
                update = self.updates.next() => match update {
                    Some(update) => self.apply(update).await,
                    None => return,
                },
                () = at(self.frame_due) => self.frame().await,
                () = at(self.release_at) => {
                    let line = self.text.release();
                    self.output(&line);
                }
                _ = joined.changed() => {
                    self.shown = None;
                    self.screen_changed();
                }
                _ = stop.changed() => break,
            }
        }
        // A flood never ends, so only what has happened by now is read.
        let stopped = std::time::Instant::now();
        while let Some(update) = self.updates.try_next() {
            self.apply(update).await;
            if self.updates.time() > stopped {
                break;
            }
        }
        self.flush().await;
    }

    pub fn event(&mut self, change: Change) {
        let (session, seq) = self.next(Kind::Event);
        let timestamp = unix_time(self.updates.time());
        self.outlet.send(&Message::Event(Event { session, seq, timestamp, change }));
    }

    async fn apply(&mut self, update: Update) {
        if matches!(update, Update::Exited(_) | Update::Lost(_) | Update::Closed) {
            self.flush().await;
        } else {
            self.screen_changed();
        }
        match update {
            Update::Output(raw) => {
                self.printed_at = self.updates.time();
                let text = self.text.push(&raw);
                self.output(&text);
                if self.text.was_capped() {
                    self.event(Change::Gap);
                }
            }
            Update::Gap => self.event(Change::Gap),
            Update::Resized(size) => {
                self.text.resize(size);
                self.event(Change::Resized { size });
            }
            Update::State(state) => self.event(Change::StateChanged { state }),
            Update::Exited(exit) => self.event(Change::Exited { exit_code: exit.code }),
            Update::Lost(error) => self.event(Change::Lost { reason: error.message }),
            Update::Closed => self.event(Change::Closed),
            _ => {}
        }
    }

    /// Sends the last of the text and the final frame, whatever the rate.
    async fn flush(&mut self) {
        let rest = self.text.release();
        self.output(&rest);
        self.frame().await;
    }

    fn output(&mut self, mut text: &str) {
        self.release_at = self.text.holds_a_line().then(|| Instant::now() + limits::QUIET);
        let timestamp = unix_time(self.printed_at);
        while !text.is_empty() {
            let (data, rest) = text.split_at(text.floor_char_boundary(MAX_DATA));
            let ((session, seq), data) = (self.next(Kind::Output), data.to_owned());
            self.outlet.send(&Message::Output(Output { session, seq, data, timestamp }));
            text = rest;
        }
    }

    fn screen_changed(&mut self) {
        if self.frame_due.is_none() && self.outlet.wants(Kind::Frame, &self.session) {
            self.frame_due = Some(self.next_frame);
        }
    }

    async fn frame(&mut self) {
        self.frame_due = None;
        if !self.outlet.wants(Kind::Frame, &self.session) {
            return;
        }
        let (screen, timestamp) = (self.updates.screen(), now());
        if self.shown.as_ref() == Some(&screen) {
            return;
        }
        let mut png = None;
        if self.png || self.outlet.wants_png() {
            let screen = screen.clone();
            let draw =
                move || Some(encode_png(&render(&screen, &RenderOptions::default()).ok()?.pixels));
            // A screen too large to draw still has its text.
            png = tokio::task::spawn_blocking(draw).await.ok().flatten();
        }
        let (session, seq) = self.next(Kind::Frame);
        let (size, cursor, text) = (screen.size, screen.cursor, screen.text());
        self.outlet.send(&Message::Frame(Frame {
            session,
            seq,
            timestamp,
            size,
            cursor,
            text,
            png,
        }));
        (self.shown, self.next_frame) = (Some(screen), Instant::now() + self.frame_interval);
    }

    fn next(&mut self, kind: Kind) -> (String, u64) {
        self.counts[kind as usize] += 1;
        (self.session.clone(), self.counts[kind as usize])
    }
}

async fn at(moment: Option<Instant>) {
    match moment {
        Some(moment) => sleep_until(moment).await,
        None => std::future::pending().await,
    }
}
