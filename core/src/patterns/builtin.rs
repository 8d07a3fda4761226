use std::sync::OnceLock;

use regex::Regex;

use super::{Kind, Recognised};

/// How a program takes a command of several lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A shell without our marks.
    Shell,
    /// Line by line, where indentation and blank lines decide where a block ends.
    Python,
    /// As one paste, and then Enter.
    Pasted,
    /// Line by line, with an editor that takes Ctrl+V to mean "literally".
    Readline,
    /// Line by line.
    Lines,
}

pub struct Builtin {
    pub processes: &'static [&'static str],
    pub ready: &'static str,
    continuation: &'static str,
    pub dialect: Dialect,
    compiled: OnceLock<[Regex; 2]>,
}

const fn builtin(
    processes: &'static [&'static str],
    ready: &'static str,
    continuation: &'static str,
    dialect: Dialect,
) -> Builtin {
    Builtin { processes, ready, continuation, dialect, compiled: OnceLock::new() }
}

const PYTHONS: &[&str] = &["python", "pypy", "ipython", "pdb", "pytest"];
const SHELLS: &[&str] = &["bash", "zsh", "fish", "dash", "sh", "ash", "ksh", "mksh", "busybox"];

/// Behind a relay all of them apply, and the first that fits wins, so the loosest come last.
pub static BUILTIN: [Builtin; 10] = [
    builtin(PYTHONS, r".*>>> ", r"\.\.\. +", Dialect::Python),
    builtin(PYTHONS, r"In \[[0-9]+\]: ", r" *\.\.\.: +", Dialect::Pasted),
    builtin(PYTHONS, r".*\(Pdb\+*\) |ipdb> ", r"\(com\) ", Dialect::Readline),
    builtin(&["gdb"], r".*\(gdb\) ", r" *>", Dialect::Readline),
    builtin(&["lldb"], r".*\(lldb\) ", r" +[0-9]+: ", Dialect::Readline),
    builtin(&["sqlite"], r"sqlite> ", r".{0,4}\.\.\.> ", Dialect::Readline),
    builtin(&["psql"], r"[^ ]+=[*!?]?[#>] ", r#"[^ ]+[-'"($*][*!?]?[#>] "#, Dialect::Readline),
    builtin(
        &["irb", "ruby"],
        r"irb\(.*\):[0-9]+(:0)?> |>> ",
        r#"irb\(.*\):[0-9]+(:[0-9]+)?[>*"'\]/`] +|\?> +"#,
        Dialect::Lines,
    ),
    builtin(
        SHELLS,
        r".*[$#❯λ»] |(.*[^0-9 .][0-9]*|.* )?% |➜ .* |.*[@~/].*> ",
        r"[a-z ]*> ",
        Dialect::Shell,
    ),
    builtin(&["node", "nodejs"], r"> ", r"\.\.\.+ |\| ", Dialect::Lines),
];

impl Builtin {
    pub fn recognise(&self, line: &str) -> Option<Recognised> {
        let [ready, continuation] = self.compiled.get_or_init(|| {
            [self.ready, self.continuation]
                .map(|pattern| Kind::Ready.compile(pattern).expect("built-in patterns are valid"))
        });
        let ready = ready.is_match(line);
        let found = Recognised { dialect: self.dialect, ready, continuation: !ready };
        (ready || continuation.is_match(line)).then_some(found)
    }
}
