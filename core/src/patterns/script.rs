//! The name that a program's patterns go under. An interpreter's is that of its script.

use super::unversioned;
use crate::os::probe::Program;
use crate::profile::{SHELL, is_interpreter};

/// Programs that run the file named by their first operand, besides shells and those whose script
/// is among a process's names.
const RUNNERS: &[&str] = &[
    "nodejs", "pypy", "lua", "luajit", "php", "tclsh", "guile", "racket", "julia", "deno", "bun",
    "java",
];
/// Options after which the program is on the command line, and what follows is its arguments.
const INLINE: &[&str] = &["-", "-c", "-e", "--eval", "-ic", "-lc", "-uc"];
/// Options whose value is the next word.
const WITH_VALUE: &[&str] = &[
    "-X",
    "-W",
    "-r",
    "-o",
    "-O",
    "-cp",
    "-classpath",
    "--require",
    "--import",
    "--rcfile",
    "--init-file",
    "--init-command",
    "-C",
];

impl Program {
    /// The file name of the script that it interprets, or the name of the module.
    pub(crate) fn script(&self) -> Option<&str> {
        let runs_scripts = |name: &String| {
            let is_in = |list: &[&str]| list.contains(&unversioned(name));
            is_interpreter(name) || is_in(RUNNERS) || is_in(SHELL.processes) && name != "busybox"
        };
        if !self.names.iter().take(2).any(runs_scripts) {
            return None;
        }
        let mut words = self.arguments.iter().map(String::as_str);
        while let Some(word) = words.next().filter(|word| !INLINE.contains(word)) {
            if WITH_VALUE.contains(&word) {
                words.next();
            } else if !word.starts_with(['-', '+']) && word != "run" {
                return word.rsplit('/').next().filter(|name| !name.is_empty());
            }
        }
        None
    }

    /// The name under which its prompts are taught.
    pub(crate) fn pattern_key(&self) -> &str {
        self.script().unwrap_or_else(|| unversioned(&self.names[0]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_told_from_its_interpreter() {
        for (line, key) in [
            ("python3.12 -u -X dev tools/calc.py data", "calc.py"),
            ("python3 -m asyncio", "asyncio"),
            ("python3 -c code data", "python"),
            ("python3 -i", "python"),
            ("bash --rcfile rc", "bash"),
            ("java -jar lib/shell.jar", "shell.jar"),
            ("bc -l functions.bc", "bc"),
        ] {
            let mut words = line.split(' ').map(str::to_owned);
            let names = words.next().into_iter().collect();
            let program = Program { pid: 1, image: 0, names, arguments: words.collect() };
            assert_eq!(program.pattern_key(), key);
        }
    }
}
