//! Prompt patterns: how a program that prints no marks is known to be ready, or busy.
//!
//! A ready pattern must match the cursor's line from its start up to the cursor. A busy pattern may
//! match anywhere in that line, or in the last line with text if that one is blank.

mod store;

use std::sync::Arc;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use store::{Patterns, ProcessPatterns};

use crate::Result;
use crate::profile::{BUILT_IN, OTHER, Profile, SHELL};

/// What a pattern says of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It is at its prompt.
    Ready,
    /// It is working, whatever else the screen suggests.
    Busy,
}

impl Kind {
    /// Compiles `pattern` with the anchoring that this kind has.
    pub fn compile(self, pattern: &str) -> Result<Regex> {
        let plain = ttydrive_term::compile_regex(pattern, pattern)?;
        match self {
            Self::Ready => ttydrive_term::compile_regex(&format!("^(?:{pattern}) ?$"), pattern),
            Self::Busy => Ok(plain),
        }
    }
}

/// A ready pattern for the prompt `line`, in which numbers may change, as in `In [3]: `.
///
/// ```
/// assert_eq!(ttydrive_core::patterns::propose("In [3]: "), r"In \[\d+\]: ");
/// ```
pub fn propose(line: &str) -> String {
    let mut pattern = String::new();
    for ch in line.chars() {
        match ch {
            '0'..='9' if pattern.ends_with(r"\d+") => {}
            '0'..='9' => pattern += r"\d+",
            _ if r"\.+*?()|[]{}^$".contains(ch) => pattern.extend(['\\', ch]),
            _ => pattern.push(ch),
        }
    }
    pattern
}

/// A process name without its version: `python` for `python3.12`.
pub fn unversioned(name: &str) -> &str {
    let base = name.trim_end_matches(|ch: char| ch.is_ascii_digit() || ch == '.' || ch == '-');
    if base.is_empty() { name } else { base }
}

/// The built-in ready patterns, each with the processes that it is for.
pub fn built_in() -> impl Iterator<Item = (&'static [&'static str], &'static str)> {
    BUILT_IN.iter().map(|profile| (profile.processes, profile.ready))
}

/// A line that is a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Recognised {
    pub profile: &'static Profile,
    /// It takes a new command.
    pub ready: bool,
    /// It asks for more of a statement. A user's pattern can make such a prompt ready too.
    pub continuation: bool,
    /// It is unlikely to be anything but a prompt.
    pub is_distinctive: bool,
}

/// The patterns that apply to one foreground process.
#[derive(Default)]
pub(crate) struct Rules {
    builtin: Vec<&'static Profile>,
    taught: Vec<Arc<store::Compiled>>,
    pub warning: Option<String>,
}

impl Rules {
    pub fn is_empty(&self) -> bool {
        self.builtin.is_empty() && self.taught.is_empty()
    }

    pub fn is_busy(&self, line: &str) -> bool {
        self.taught.iter().flat_map(|taught| &taught.busy).any(|busy| busy.is_match(line))
    }

    pub fn recognise(&self, line: &str) -> Option<Recognised> {
        let taught =
            self.taught.iter().flat_map(|taught| &taught.ready).any(|it| it.is_match(line));
        let builtin = self.builtin.iter().find_map(|builtin| builtin.recognise(line));
        let profile = if self.is_for_a_shell() { &SHELL } else { &OTHER };
        let by_teaching =
            Recognised { profile, ready: true, continuation: false, is_distinctive: true };
        let found = builtin.or(taught.then_some(by_teaching))?;
        let is_distinctive = found.is_distinctive || taught;
        Some(Recognised { ready: found.ready || taught, is_distinctive, ..found })
    }

    pub fn is_for_a_shell(&self) -> bool {
        self.builtin == [&SHELL]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recognise(process: &str, line: &str) -> Option<bool> {
        let rules = Patterns::default().rules(&[process.to_owned()], process == "ssh");
        rules.recognise(line).map(|found| found.ready)
    }

    #[test]
    fn built_in_prompts_are_known() {
        for (process, ready, continued) in [
            ("python3.12", ">>> ", "... "),
            ("ipython3", "In [12]: ", "    ...:     "),
            ("node", "> ", "... "),
            ("gdb", "(gdb) ", " >"),
            ("sqlite3", "sqlite> ", "   ...> "),
            ("psql", "shop=*# ", "shop-# "),
            ("irb3.1", "irb(main):001:0> ", "irb(main):002:1*   "),
            ("bash", "bash-5.2$ ", "> "),
            ("ssh", "me@far:~$ ", "... "),
        ] {
            assert_eq!(recognise(process, ready), Some(true), "{ready}");
            assert_eq!(recognise(process, continued), Some(false), "{continued}");
        }
        assert_eq!(recognise("lldb-14", "(lldb) "), Some(true));
        for (process, line) in [("ssh", "copied 45% "), ("bash", "Name: "), ("sleep", "$ ")] {
            assert_eq!(recognise(process, line), None, "{line}");
        }
    }
}
