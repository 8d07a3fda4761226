//! Prompt patterns: how a program that prints no marks is known to be ready, or busy.
//!
//! A ready or continuation pattern must match the cursor's line from its start up to the cursor. A
//! busy pattern may match anywhere in that line, or in the last line with text if that one is
//! blank.

mod script;
mod store;

use std::sync::Arc;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use store::{Patterns, ProcessPatterns};

use crate::Result;
use crate::profile::{BUILT_IN, OTHER, Profile, SHELL};

/// The key for any program whose name the kernel does not show.
pub(crate) const UNNAMED: &str = "unknown";

/// What a pattern says of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It is at its prompt.
    Ready,
    /// It is working, whatever else the screen suggests.
    Busy,
    /// It asks for the rest of a statement.
    Continuation,
}

/// The continuation prompts that REPLs commonly have, such as `... `, `>> ` and `db-> `. None reads
/// like a question, which the next line of a command must not answer.
pub const USUAL_CONTINUATION: &str = r"(\w* *\.{2,}[>:]?|>>|[+|]|\w* *[-|]>) *";

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Ready, Self::Continuation, Self::Busy];

    /// Its name in patterns.json and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Busy => "busy",
            Self::Continuation => "continuation",
        }
    }

    /// Compiles `pattern` with the anchoring that this kind has.
    pub fn compile(self, pattern: &str) -> Result<Regex> {
        let plain = ttydrive_term::compile_regex(pattern, pattern)?;
        match self {
            Self::Ready | Self::Continuation => {
                ttydrive_term::compile_regex(&format!("^(?:{pattern}) ?$"), pattern)
            }
            Self::Busy => Ok(plain),
        }
    }
}

/// A ready pattern for the prompt `line`, in which numbers and paths may change.
///
/// ```
/// assert_eq!(ttydrive_core::patterns::propose("In [3]: "), r"In \[\d+\]: ");
/// assert_eq!(ttydrive_core::patterns::propose("db:~/v2> "), r"db:[~/][\w./-]*> ");
/// ```
pub fn propose(line: &str) -> String {
    let parts = regex::regex!(r"(^|[ :])[~/][\w./-]*|([0-9]+)|[\\.+*?()|\[\]{}^$]");
    let pattern =
        parts.replace_all(line, |part: &regex::Captures<'_>| match (part.get(1), part.get(2)) {
            (Some(before), _) => format!(r"{}[~/][\w./-]*", before.as_str()),
            (_, Some(_)) => r"\d+".to_owned(),
            _ => format!(r"\{}", &part[0]),
        });
    if line.is_empty() { "^$".to_owned() } else { pattern.into_owned() }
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
    /// Some were taught for the script that the process runs.
    are_for_its_script: bool,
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
        let all = || self.taught.iter();
        let is_ready = all().flat_map(|it| &it.ready).any(|it| it.is_match(line));
        let goes_on =
            !is_ready && all().flat_map(|it| &it.continuation).any(|it| it.is_match(line));
        let is_taught = is_ready || goes_on;
        // The prompt of a shell's script is not the shell's, and takes none of its syntax.
        let is_own =
            |profile: &Profile| !(is_taught && self.are_for_its_script && profile.is_shell());
        let builtin = self.builtin.iter().filter(|it| is_own(it)).find_map(|it| it.recognise(line));
        let profile = if self.is_for_a_shell() && is_own(&SHELL) { &SHELL } else { &OTHER };
        let by_teaching =
            Recognised { profile, ready: true, continuation: false, is_distinctive: true };
        let found = builtin.or(is_taught.then_some(by_teaching))?;
        Some(Recognised {
            ready: is_ready || found.ready && !goes_on,
            continuation: found.continuation || goes_on,
            is_distinctive: found.is_distinctive || is_taught,
            ..found
        })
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
