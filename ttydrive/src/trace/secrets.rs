//! What a session was told that no trace may show.
//!
//! It is kept from the session's start, since a program can print it long after, when a trace has
//! begun. Searching is slow, so that waits until a trace is written.

use std::collections::VecDeque;
use std::ffi::OsStr;
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use ttydrive_core::secrets::{may_name_one, named_in};

use crate::{OpenOptions, Secrets};

/// How many bytes of each kind are kept. Past that, the oldest are forgotten.
const KEPT_BYTES: usize = 256 << 10;
/// A shorter value in the user's own environment is a setting, as in `TOKENIZERS_PARALLELISM=false`.
const SHORTEST_INHERITED: usize = 8;

#[derive(Default)]
pub struct SessionSecrets {
    /// The command and the variables that it was opened with, if they may name a secret.
    opening: Vec<String>,
    /// Likewise, the later commands and texts.
    lines: Recent,
    /// What was entered at password prompts.
    passwords: Recent,
    /// The start of a password that is entered in pieces.
    unfinished: String,
    neighbours: Neighbours,
}

/// The secrets of a driver's sessions. One may print what another was told, as from a file.
#[derive(Clone, Default)]
pub struct Neighbours(Arc<Mutex<Vec<Weak<Mutex<SessionSecrets>>>>>);

impl Neighbours {
    pub fn add(&self, secrets: &Arc<Mutex<SessionSecrets>>) {
        secrets.lock().neighbours = self.clone();
        let mut all = self.0.lock();
        all.retain(|it| it.strong_count() > 0);
        all.push(Arc::downgrade(secrets));
    }
}

#[derive(Default)]
struct Recent {
    texts: VecDeque<String>,
    bytes: usize,
}

impl Recent {
    fn push(&mut self, text: &str) {
        if !self.texts.iter().any(|known| known == text) {
            self.texts.push_back(text.to_owned());
            self.bytes += text.len();
        }
        while self.bytes > KEPT_BYTES && self.texts.len() > 1 {
            self.bytes -= self.texts.pop_front().map_or(0, |old| old.len());
        }
    }
}

impl SessionSecrets {
    pub fn at_opening(options: &OpenOptions) -> Self {
        let mut opening = Vec::new();
        let mut add = |name: &OsStr, value: &OsStr, shortest| {
            if value.len() >= shortest {
                let (name, value) = (name.display(), value.display());
                opening.push(format!("{name}='{value}'"));
            }
        };
        options.env.iter().for_each(|(name, value)| add(name, value, 0));
        match &options.inherited {
            _ if options.hermetic => {}
            Some(all) => all.iter().for_each(|(name, value)| add(name, value, SHORTEST_INHERITED)),
            None => std::env::vars_os().for_each(|it| add(&it.0, &it.1, SHORTEST_INHERITED)),
        }
        opening.push(options.command.join(OsStr::new(" ")).display().to_string());
        opening.retain(|line| may_name_one(line));
        Self { opening, ..Self::default() }
    }

    pub fn note_line(&mut self, line: &str) {
        if may_name_one(line) {
            self.lines.push(line);
        }
    }

    /// Notes what a request has `entered`, with a line feed for Enter.
    pub fn note_entered(&mut self, entered: &str, is_password: bool) {
        if !is_password {
            self.passwords.push(&std::mem::take(&mut self.unfinished));
            return self.note_line(entered);
        }
        for key in entered.chars() {
            match key {
                '\r' | '\n' => self.passwords.push(&std::mem::take(&mut self.unfinished)),
                // A person mends a slip with Backspace or Ctrl+U.
                '\x7f' | '\x08' => _ = self.unfinished.pop(),
                '\x15' => self.unfinished.clear(),
                _ => self.unfinished.push(key),
            }
        }
    }

    /// Adds those of the session that has `own`, and those of its neighbours.
    pub fn add_to(own: &Mutex<Self>, secrets: &mut Secrets) {
        let neighbours = own.lock().neighbours.clone();
        let others = Vec::from_iter(neighbours.0.lock().iter().filter_map(Weak::upgrade));
        let all = [own].into_iter().chain(others.iter().map(|it| &**it));
        all.for_each(|session| session.lock().add_own_to(secrets));
    }

    fn add_own_to(&self, secrets: &mut Secrets) {
        let lines = self.opening.iter().chain(&self.lines.texts);
        let named = lines.flat_map(|line| named_in(line).map(|place| &line[place]));
        // `TOKEN=$OTHER` gives nothing away.
        let named = named.filter(|value| !value.starts_with("$(") && !is_variable(value));
        let typed = self.passwords.texts.iter().chain([&self.unfinished]).map(String::as_str);
        typed.chain(named).for_each(|secret| secrets.learn_named(secret, ""));
    }
}

fn is_variable(value: &str) -> bool {
    let is_part = |ch: char| ch.is_ascii_uppercase() || matches!(ch, '_' | '{' | '}');
    value.strip_prefix('$').is_some_and(|name| name.chars().all(is_part))
}
