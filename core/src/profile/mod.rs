//! What is particular to each program that we know, as data. The rules name no program.

mod far_command;

use std::sync::OnceLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

pub use self::far_command::runs_no_shell;
use crate::patterns::{Kind, Recognised, unversioned};

/// Programs that read the terminal only to pass it on to a program that we cannot see.
const RELAYS: &[&str] = &[
    "ssh",
    "mosh-client",
    "telnet",
    "docker",
    "docker-compose",
    "podman",
    "nerdctl",
    "kubectl",
    "oc",
    "lxc",
    "incus",
    "adb",
    "nc",
    "ncat",
    "socat",
    "session-manager",
];
/// Relays that keep a screen of their own and paint ours from it, so that output is not passed on.
const PAINTERS: &[&str] = &["tmux", "tmux: client", "screen", "zellij", "mosh-client", "ttydrive"];
/// Programs whose first argument is the program that they run. `less python` is no Python.
const INTERPRETERS: &[&str] = &["python", "ruby", "node", "perl"];
/// Shells that would not understand the POSIX lines that we type at an unmarked one.
const OTHER_SHELLS: &[&str] =
    &["csh", "tcsh", "bsd-csh", "rc", "es", "elvish", "nu", "xonsh", "pwsh", "ion", "ysh", "murex"];

pub fn is_other_shell(name: &str) -> bool {
    OTHER_SHELLS.contains(&unversioned(name))
}

pub fn is_relay(name: &str) -> bool {
    RELAYS.contains(&name) || is_painter(name)
}

pub fn is_painter(name: &str) -> bool {
    PAINTERS.contains(&name)
}

/// Node names its main thread so, and the kernel shows that as the name of the process.
pub fn is_a_threads_name(name: &str) -> bool {
    name.ends_with("MainThread")
}

pub fn is_interpreter(name: &str) -> bool {
    INTERPRETERS.contains(&unversioned(name))
}

/// How a program takes a command of several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEntry {
    /// As one line of POSIX shell.
    Shell,
    /// As one paste, or else line by line, where a blank line ends an indented block.
    IndentedBlocks,
    /// Line by line, but an indented block as one paste, if it takes pastes.
    Statements,
    /// Line by line, but with those lines together that the language does not part.
    JavaScript,
    Ruby,
    Lines,
}

/// One kind of prompt.
#[derive(Debug)]
pub struct Profile {
    pub name: &'static str,
    pub processes: &'static [&'static str],
    pub ready: &'static str,
    continuation: &'static str,
    /// Those of its prompts that nothing else looks like. Empty if that is true of them all.
    distinctive: &'static str,
    pub entry: LineEntry,
    /// The keys that put a tab into its line outside a paste, if they are known.
    pub tab: Option<&'static str>,
    pub takes_pasted_tabs: bool,
    /// Its editor may draw the prompt and the whole statement again for each key.
    pub redraws_for_each_key: bool,
    pub has_blank_line_before_prompt: bool,
    /// The part of its prompt that never changes, if output can run into that prompt.
    pub fixed_prompt: &'static str,
}

const PLAIN: Profile = Profile {
    name: "other",
    processes: &[],
    ready: "",
    continuation: "",
    distinctive: "",
    entry: LineEntry::Lines,
    // An editor completes at a tab, unless Ctrl+V comes first.
    tab: Some("\x16\t"),
    takes_pasted_tabs: true,
    redraws_for_each_key: false,
    has_blank_line_before_prompt: false,
    fixed_prompt: "",
};
const PYTHONS: &[&str] = &["python", "pypy", "ipython", "pdb", "pytest"];

/// For a prompt that was taught, or that a person confirmed in the queue.
pub static OTHER: Profile = Profile { tab: None, redraws_for_each_key: true, ..PLAIN };

pub static SHELL: Profile = Profile {
    name: "shell",
    processes: &[
        "bash", "zsh", "fish", "dash", "sh", "ash", "ksh", "mksh", "lksh", "oksh", "pdksh", "posh",
        "yash", "osh", "rbash", "busybox",
    ],
    ready: r".*[$#❯λ»] |(.*[^0-9 .][0-9]*|.* )?% |➜ .* |.*[@~/].*> ",
    continuation: r"[a-z ]*> ",
    distinctive: r".*\w@[\w.-]+[: ].*[$#%>] |[a-z]*sh(-[0-9.]+)?[$#] |[~/]\S* [$#] ",
    entry: LineEntry::Shell,
    ..PLAIN
};

/// Behind a relay all of them apply, and the first that fits wins, so the loosest come last.
pub static BUILT_IN: [&Profile; 10] = [
    &Profile {
        name: "python",
        processes: PYTHONS,
        ready: r".*>>> ",
        // Its own editor starts each row where output without a line end has left the cursor.
        continuation: r" *\.\.\. +",
        distinctive: ">>> |\\.\\.\\. +",
        entry: LineEntry::IndentedBlocks,
        // Its own editor completes at one (3.13), or loses its place on the screen (3.14).
        takes_pasted_tabs: false,
        fixed_prompt: ">>>",
        ..PLAIN
    },
    &Profile {
        name: "ipython",
        processes: PYTHONS,
        ready: r"In \[[0-9]+\]: ",
        continuation: r" *\.\.\.: +",
        entry: LineEntry::IndentedBlocks,
        has_blank_line_before_prompt: true,
        ..PLAIN
    },
    &Profile {
        name: "pdb",
        processes: PYTHONS,
        ready: r".*\(Pdb\+*\) |ipdb> ",
        continuation: r"\(com\) ",
        entry: LineEntry::Statements,
        fixed_prompt: "(Pdb)",
        ..PLAIN
    },
    &Profile {
        name: "gdb",
        processes: &["gdb"],
        ready: r".*\(gdb\) ",
        continuation: r" *>",
        fixed_prompt: "(gdb)",
        ..PLAIN
    },
    &Profile {
        name: "lldb",
        processes: &["lldb"],
        ready: r".*\(lldb\) ",
        continuation: r" +[0-9]+: ",
        fixed_prompt: "(lldb)",
        ..PLAIN
    },
    &Profile {
        name: "sqlite",
        processes: &["sqlite"],
        ready: r"sqlite> ",
        continuation: r".{0,4}\.\.\.> ",
        ..PLAIN
    },
    &Profile {
        name: "psql",
        processes: &["psql"],
        ready: r"[^ ]+=[*!?]?[#>] ",
        continuation: r#"[^ ]+[-'"($*][*!?]?[#>] "#,
        ..PLAIN
    },
    &Profile {
        name: "irb",
        processes: &["irb", "ruby"],
        ready: r"irb\(.*\):[0-9]+(:0)?> |>> ",
        continuation: r#"irb\(.*\):[0-9]+(:[0-9]+)?[>*"'\]/`] +|\?> +"#,
        entry: LineEntry::Ruby,
        tab: None,
        redraws_for_each_key: true,
        ..PLAIN
    },
    &SHELL,
    &Profile {
        name: "node",
        processes: &["node", "nodejs"],
        ready: r"> ",
        continuation: r"\.\.\.+ |\| ",
        entry: LineEntry::JavaScript,
        // It completes only at a tab that arrives alone.
        tab: Some("\t"),
        redraws_for_each_key: true,
        ..PLAIN
    },
];

impl Profile {
    pub fn is_shell(&self) -> bool {
        self.entry == LineEntry::Shell
    }

    pub(crate) fn recognise(&'static self, line: &str) -> Option<Recognised> {
        static COMPILED: [OnceLock<[Regex; 3]>; 10] = [const { OnceLock::new() }; 10];
        let index = BUILT_IN.iter().position(|profile| *profile == self)?;
        let [ready, continuation, distinctive] = COMPILED[index].get_or_init(|| {
            [self.ready, self.continuation, self.distinctive]
                .map(|pattern| Kind::Ready.compile(pattern).expect("built-in patterns are valid"))
        });
        let ready = ready.is_match(line);
        let is_distinctive = self.distinctive.is_empty() || distinctive.is_match(line);
        let found = Recognised { profile: self, ready, continuation: !ready, is_distinctive };
        (ready || continuation.is_match(line)).then_some(found)
    }
}

impl PartialEq for Profile {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Profile {}

impl Serialize for Profile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.name.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for &'static Profile {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Ok(BUILT_IN.into_iter().find(|profile| profile.name == name).unwrap_or(&OTHER))
    }
}
