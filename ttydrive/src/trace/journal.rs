//! The steps of a trace, as they are noted while they run.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use parking_lot::Mutex;
use ttydrive_core::Moment;

use super::secrets::SessionSecrets;
use super::title::Title;
use crate::limits::{TRACE_STEPS, TRACE_TEXT};
use crate::operation::Findings;
use crate::session::Session;
use crate::snapshot::Pictures;
use crate::{Error, MouseEvent, Subscription, Theme};

/// After this much output the screen itself is kept, since the timeline may let go of that output.
const OUTPUT_BETWEEN_SCREENS: u64 = 1 << 20;

/// A script's line, which a trace shows for the step that follows.
#[derive(Clone, Debug)]
pub struct Cue {
    /// Its number.
    pub line: usize,
    /// Its text, with no secret in it.
    pub text: String,
    /// It passes by failing.
    pub must_fail: bool,
}

pub struct Journal {
    pub began: Instant,
    pub date: SystemTime,
    pub terminals: Vec<Terminal>,
    pub steps: VecDeque<Step>,
    /// How many older steps there were.
    pub dropped: usize,
    /// The step, counted from the first there was, at which the test failed, and why it did.
    pub verdict: Option<(usize, Error)>,
}

/// A traced session. This does not keep it alive.
pub struct Terminal {
    id: u64,
    pub name: String,
    pub backend: &'static str,
    pub theme: Theme,
    pub updates: Subscription,
    pub secrets: Arc<Mutex<SessionSecrets>>,
    /// Where its frames begin. Without one, that is at its own start.
    pub start: Option<Cut>,
    last_screen: Option<Moment>,
}

/// A place on a terminal's timeline, at which a step shows its screen.
pub struct Cut {
    pub time: Instant,
    pub offset: u64,
    /// The screen as JSON, where a replay of the output might give another.
    pub screen: Option<String>,
}

pub struct Step {
    pub title: Title,
    pub cue: Option<Cue>,
    pub terminal: Option<usize>,
    pub began: Cut,
    /// Where it sent its first input.
    pub acted: Option<Cut>,
    pub ended: Option<Cut>,
    /// It returns before the program has reacted to its input, or has drawn its first screen.
    pub returns_early: bool,
    pub pointer: Vec<MouseEvent>,
    pub findings: Findings,
    pub error: Option<Error>,
    pub mismatch: Option<Box<Pictures>>,
}

impl Step {
    pub fn new(title: Title, cue: Option<Cue>, terminal: Option<usize>, began: Cut) -> Self {
        let (acted, ended, returns_early, pointer, findings, error, mismatch) = Default::default();
        Self {
            title,
            cue,
            terminal,
            began,
            acted,
            ended,
            returns_early,
            pointer,
            findings,
            error,
            mismatch,
        }
    }
}

impl Cut {
    /// The present, in no terminal or in one that is gone.
    pub fn now(offset: u64) -> Self {
        Self { time: Instant::now(), offset, screen: None }
    }
}

impl Terminal {
    /// The present in its `session`.
    pub fn cut(&mut self, session: &Session, needs_screen: bool) -> Cut {
        let now = session.moment();
        let (size, redraws, offset) = (self.last_screen)
            .map_or_else(|| (session.first_size(), 0, 0), |it| (it.size, it.redraws, it.offset));
        let can_replay = (size, redraws) == (now.size, now.redraws)
            && now.offset - offset < OUTPUT_BETWEEN_SCREENS;
        if can_replay && !needs_screen {
            return Cut { time: now.time, offset: now.offset, screen: None };
        }
        let (now, screen) = session.moment_with_screen();
        self.last_screen = Some(now);
        Cut { time: now.time, offset: now.offset, screen: serde_json::to_string(&screen).ok() }
    }
}

impl Journal {
    pub fn new() -> Self {
        let (terminals, steps, dropped, verdict) = Default::default();
        Self { began: Instant::now(), date: SystemTime::now(), terminals, steps, dropped, verdict }
    }

    /// The number of `session`, which is added if it is new.
    pub fn terminal(&mut self, session: &Session) -> usize {
        self.terminals.iter().position(|it| it.id == session.id()).unwrap_or_else(|| {
            self.terminals.push(Terminal {
                id: session.id(),
                name: session.name().to_owned(),
                backend: session.backend(),
                theme: session.theme().clone(),
                updates: session.subscribe_from_start(),
                secrets: session.kept.secrets.clone(),
                start: None,
                last_screen: None,
            });
            self.terminals.len() - 1
        })
    }

    /// Returns the step's number.
    pub fn push(&mut self, step: Step) -> usize {
        if self.steps.len() == TRACE_STEPS
            && let Some(oldest) = self.steps.pop_front()
        {
            self.dropped += 1;
            if let Some(terminal) = oldest.terminal {
                self.terminals[terminal].start = Some(oldest.began);
            }
        }
        self.steps.push_back(step);
        self.dropped + self.steps.len() - 1
    }

    pub fn step(&mut self, number: usize) -> Option<&mut Step> {
        self.steps.get_mut(number.checked_sub(self.dropped)?)
    }

    /// Notes that the test has failed with `error`: at the last step if that can be the cause, and
    /// otherwise after it. `unused` is the cue of a line that made no step.
    pub fn fail(&mut self, error: Error, unused: Option<Cue>) {
        let is_cause = |step: &Step| {
            let is_judged = |cue: &Cue| cue.must_fail || step.findings.printout.code != 0;
            step.error.is_some() || step.cue.as_ref().is_some_and(is_judged)
        };
        if unused.is_some() || !self.steps.back().is_some_and(is_cause) {
            let last = self.steps.iter().rev().find_map(|step| step.terminal);
            let terminal = last.or(self.terminals.len().checked_sub(1));
            let mut step = Step::new(
                Title::Plain("The test failed".into()),
                unused,
                terminal,
                Cut::now(u64::MAX),
            );
            step.ended = Some(Cut::now(u64::MAX));
            self.push(step);
        }
        self.verdict = Some((self.dropped + self.steps.len() - 1, error));
    }
}

/// Cuts the middle out of a `text` that is too long to keep for each step.
pub fn clip(text: &mut String) {
    if text.len() > TRACE_TEXT {
        let head = text.floor_char_boundary(TRACE_TEXT / 2);
        let tail = text.ceil_char_boundary(text.len() - TRACE_TEXT / 2);
        *text = format!("{}\n… {} bytes left out …\n{}", &text[..head], tail - head, &text[tail..]);
    }
}
