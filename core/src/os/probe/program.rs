//! Who a foreground process is.

use serde::{Deserialize, Serialize};

use crate::os::process::table::{self, Stat};
use crate::profile::{is_a_threads_name, is_interpreter};
use crate::shell::ShellKind;

/// Enough to reach past the options of `ssh` to its command.
const MAX_ARGUMENTS: usize = 64;

/// One process in the foreground.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    pub pid: u32,
    /// Differs after each `exec`, which keeps the process id.
    pub image: u64,
    /// The kernel's name for it, then the names of its executable and its script. Empty if the
    /// kernel lists no processes.
    pub names: Vec<String>,
    pub arguments: Vec<String>,
}

impl Program {
    /// The process that the kernel calls `name`, and that was started with `words`.
    pub(super) fn new(pid: u32, image: u64, name: &str, words: &[&str]) -> Self {
        // A program that sets its own title has its whole command line in one word, and the start
        // of that as its name.
        let title = match words {
            [title, rest @ ..] if rest.iter().all(|word| word.is_empty()) => Some(title),
            _ => None,
        };
        let title = title.filter(|title| title.contains(' ') && title.starts_with(name));
        let words = title.map_or(words.to_vec(), |title| title.split_whitespace().collect());
        let file = words.first().and_then(|first| first.rsplit('/').next());
        let Some(file) = file.filter(|_| title.is_some() || is_a_threads_name(name)) else {
            return Self::named(pid, image, name, &words);
        };
        let mut program = Self::named(pid, image, file, &words);
        program.names.push(name.replace(char::is_control, "?"));
        program
    }

    fn named(pid: u32, image: u64, name: &str, words: &[&str]) -> Self {
        let files = words.iter().take(2).enumerate();
        let files = files.filter(|(index, word)| *index == 0 || !word.starts_with('-'));
        let files = files.filter_map(|(_, word)| word.trim_start_matches('-').rsplit('/').next());
        let mut files = files.filter(|name| !name.is_empty()).map(str::to_owned);
        let mut names = vec![name.replace(char::is_control, "?")];
        names.extend(files.next());
        if names.iter().any(|name| is_interpreter(name)) {
            names.extend(files.next());
        }
        let arguments =
            words.iter().skip(1).take(MAX_ARGUMENTS).map(|word| (*word).to_owned()).collect();
        Self { pid, image, names, arguments }
    }

    pub(super) fn of(stat: &Stat) -> Self {
        let command = table::command_line(stat.pid);
        let words = Vec::from_iter(command.split_terminator('\0'));
        let mut program = Self::new(stat.pid, stat.image, &stat.name, &words);
        // A shell may go by any name, such as `sh`.
        let executable = std::fs::read_link(format!("/proc/{}/exe", stat.pid));
        let shell = executable.ok().and_then(|file| ShellKind::by_name(&file));
        program.names.extend(shell.map(|shell| shell.name().to_owned()));
        program
    }

    pub(super) fn unnamed(pid: u32) -> Self {
        Self { pid, image: 0, names: Vec::new(), arguments: Vec::new() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_sets_its_title_keeps_its_name() {
        for (name, words, key) in [
            (
                "/opt/tools/venv",
                ["/opt/tools/venv/bin/python /opt/tools/venv/bin/pgcli db", ""],
                "pgcli",
            ),
            ("xonsh --no-rc", ["xonsh --no-rc", ""], "xonsh"),
            ("node-MainThread", ["/usr/bin/node", ""], "node"),
            ("calc", ["/my tools/calc", ""], "calc"),
        ] {
            assert_eq!(Program::new(1, 0, name, &words).pattern_key(), key);
        }
    }
}
