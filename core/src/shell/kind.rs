//! The shells that can be marked: how each is recognised, and how each behaves.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::os::files::{self, Revision};

/// No shell's executable is larger.
const MAX_EXECUTABLE: u64 = 32 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellKind {
    Fish,
    Zsh,
    Bash,
    /// Also any other plain POSIX shell.
    Dash,
}

/// What is particular to one kind of shell.
pub struct ShellProfile {
    pub name: &'static str,
    /// Text in its executable that tells it from the kinds after it in [`ShellKind::ALL`].
    fingerprint: &'static str,
    /// Under these names, or names with these initials, it starts up as a POSIX shell does.
    posix_names: &'static [&'static str],
    pub marks: &'static str,
    /// It has a hook for the start of each command, also of one that is typed by hand.
    pub marks_every_start: bool,
    /// No command runs without that mark.
    pub is_start_mark_certain: bool,
    /// Interrupted between two commands, it reports the code of the first.
    pub keeps_code_on_interrupt: bool,
    /// Its `read` always uses the line editor, where our key does no harm.
    pub always_reads_in_editor: bool,
    /// While a vi motion waits for its character, other keys are kept and act afterwards.
    pub holds_keys_for_a_character: bool,
    /// After a line that it rejects, it reports the code of the command before.
    pub keeps_code_on_rejection: bool,
    /// A backslash escapes inside single quotes.
    escapes_in_quotes: bool,
    /// Runs the file `@FILE@`.
    pub run_file: &'static str,
    /// Runs what the helper receives, which it shows first if `@MODE@` is `show`.
    pub run_received: &'static str,
    /// Runs what is typed next, up to Ctrl+D.
    pub run_typed: &'static str,
    /// Drops our own lines from its history. `$__ttydrive_forget` does so for a file.
    pub forget_typed: &'static str,
}

const RUN_RECEIVED: &str = r#"\eval "$(__ttydrive_help @MODE@)""#;
const RUN_TYPED: &str = r#"__ttydrive_history=@HISTORY@; \eval "$(\command cat)""#;

static PROFILES: [ShellProfile; 4] = [
    ShellProfile {
        name: "fish",
        fingerprint: "fish_read_limit",
        posix_names: &[],
        marks: include_str!("marks.fish"),
        marks_every_start: true,
        is_start_mark_certain: false,
        keeps_code_on_interrupt: true,
        always_reads_in_editor: true,
        holds_keys_for_a_character: true,
        keeps_code_on_rejection: true,
        escapes_in_quotes: true,
        run_file: "source @FILE@",
        run_received: "eval (__ttydrive_help @MODE@ | string collect)",
        run_typed: "command cat | source",
        // It keeps no line that starts with a space.
        forget_typed: "",
    },
    ShellProfile {
        name: "zsh",
        fingerprint: "ZSH_PATCHLEVEL",
        posix_names: &["s", "b", "k"],
        marks: include_str!("marks.zsh"),
        marks_every_start: true,
        is_start_mark_certain: false,
        keeps_code_on_interrupt: true,
        always_reads_in_editor: false,
        holds_keys_for_a_character: false,
        keeps_code_on_rejection: true,
        escapes_in_quotes: false,
        run_file: r#"\eval "$(<@FILE@)""#,
        run_received: RUN_RECEIVED,
        // Aliases would act on the whole text, before its first line has turned them off.
        run_typed: r#"__ttydrive_history=@HISTORY@; () { \setopt localoptions noaliases; \eval "$(\command \cat)" }"#,
        // A line cannot be deleted, so the others are put into a new history.
        forget_typed: r#"
            \eval '() {
                emulate -L zsh
                local line kept=("${(@Oa)history}")
                [[ $history[$HISTCMD] == *133\;ttydrive-* || $kept[-1] == *133\;ttydrive-* ]] || return 0
                [[ -f $HISTFILE ]] && command sh -c $1 sh $HISTFILE
                SAVEHIST=0
                fc -p /dev/null $HISTSIZE 0
                for line in ${kept:#*133\;ttydrive-*}; do print -rs -- $line; done
            } $__ttydrive_forget' 2>/dev/null"#,
    },
    ShellProfile {
        name: "bash",
        fingerprint: "BASH_VERSINFO",
        posix_names: &["sh"],
        marks: include_str!("marks.bash"),
        marks_every_start: true,
        is_start_mark_certain: true,
        keeps_code_on_interrupt: false,
        always_reads_in_editor: false,
        holds_keys_for_a_character: false,
        keeps_code_on_rejection: false,
        escapes_in_quotes: false,
        run_file: r#". "$(__ttydrive_whole @FILE@)""#,
        // An interrupt ends `eval` only as part of a list.
        run_received: r#": && \eval "$(__ttydrive_help @MODE@)""#,
        run_typed: RUN_TYPED,
        forget_typed: r#"
            \command sh -c "$__ttydrive_forget" sh "${HISTFILE-}"
            while __ttydrive_line=$(HISTTIMEFORMAT= \builtin history 1); [[ $__ttydrive_line == *']133;ttydrive-'* ]]; do
                __ttydrive_line=${__ttydrive_line%%[!0-9 ]*}
                \builtin history -d ${__ttydrive_line// /} || \break
            done"#,
    },
    ShellProfile {
        name: "dash",
        fingerprint: "PS1=$ \0",
        posix_names: &[""],
        marks: include_str!("marks.sh"),
        marks_every_start: false,
        is_start_mark_certain: false,
        keeps_code_on_interrupt: false,
        always_reads_in_editor: false,
        holds_keys_for_a_character: false,
        keeps_code_on_rejection: false,
        escapes_in_quotes: false,
        run_file: ". @FILE@",
        run_received: RUN_RECEIVED,
        run_typed: RUN_TYPED,
        forget_typed: r#"\command sh -c "$__ttydrive_forget" sh "${HISTFILE-}""#,
    },
];

impl ShellKind {
    const ALL: [Self; 4] = [Self::Fish, Self::Zsh, Self::Bash, Self::Dash];

    pub fn profile(self) -> &'static ShellProfile {
        &PROFILES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.profile().name
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The kind that the name of `program` suggests.
    pub fn by_name(program: &Path) -> Option<Self> {
        match crate::patterns::unversioned(program.file_name()?.to_str()?) {
            "sh" => Some(Self::Dash),
            name => Self::named(name),
        }
    }

    /// The kind of the executable `program`, by its content. Only if that tells nothing, as with a
    /// wrapper script, does its name count.
    pub fn of(program: &Path) -> Option<Self> {
        // The `sh` of macOS is a stub that starts the shell which this link names.
        let is_stub = cfg!(target_os = "macos") && program == Path::new("/bin/sh");
        let executable = if is_stub { Path::new("/private/var/select/sh") } else { program };
        Self::by_content(executable).or_else(|| Self::by_name(program))
    }

    fn by_content(program: &Path) -> Option<Self> {
        type Known = HashMap<Revision, Option<ShellKind>>;
        static KNOWN: LazyLock<Mutex<Known>> = LazyLock::new(Mutex::default);
        let file = Revision::of(program).filter(|file| file.size <= MAX_EXECUTABLE)?;
        *KNOWN.lock().entry(file).or_insert_with(|| {
            let bytes = files::read(program).ok().filter(|it| !it.starts_with(b"#!"))?;
            let holds = |text: &str| memchr::memmem::find(&bytes, text.as_bytes()).is_some();
            Self::ALL.into_iter().find(|kind| holds(kind.profile().fingerprint))
        })
    }

    /// The kind whose start-up files this one reads when it is run as `program`.
    pub fn starts_like(self, program: &Path) -> Self {
        let name = program.file_name().unwrap_or_default().to_string_lossy();
        let is_posix = |start: &&str| name == *start || start.len() < 2 && name.starts_with(start);
        if self.profile().posix_names.iter().any(is_posix) { Self::Dash } else { self }
    }

    /// `text` as one word that this shell takes literally.
    pub fn quote(self, text: &str) -> String {
        if self.profile().escapes_in_quotes {
            format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
        } else {
            format!("'{}'", text.replace('\'', r"'\''"))
        }
    }
}
