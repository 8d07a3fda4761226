//! The keystrokes that make a shell run a command exactly as it is written.

use std::fmt::Write;

use super::{ShellKind, Tracker};
use crate::input::encode_paste;

/// Well under the length at which any kernel cuts a line.
const SAFE_LINE: usize = 800;

/// Keystrokes that run one command.
#[derive(Debug, PartialEq, Eq)]
pub struct Submission {
    pub keys: String,
    /// The keystrokes span several lines, so a request for more is no sign of trouble.
    pub continues: bool,
}

/// For a shell that prints our marks. The command is typed as it is wherever that is safe, so that
/// the screen shows what a person would have typed.
pub fn marked_submission(
    kind: ShellKind,
    command: &str,
    bracketed: bool,
    shell: &Tracker,
) -> Submission {
    let mentions = |words: &[&str]| words.iter().any(|word| command.contains(word));
    let may_end_marks = match kind {
        ShellKind::Bash => mentions(&["PROMPT_COMMAND"]),
        ShellKind::Zsh => mentions(&["precmd", "preexec", "zle"]),
        ShellKind::Fish => false,
        ShellKind::Dash => {
            mentions(&["PS1", "PS2", "deactivate"])
                || sources_a_file(command)
                || mentions(&["exec"]) && mentions(&["2>"])
        }
    };
    let needs_eval = may_end_marks || shell.is_muted || shell.announces && command.contains('\n');
    let keys = match kind {
        // fish drops the tabs of a paste.
        ShellKind::Fish if command.contains('\t') => {
            let quoted = command.replace('\\', r"\\").replace('\'', r"\'").replace('\t', r"'\t'");
            encode_paste(&format!("eval '{quoted}'"), true) + "\n"
        }
        // These two take a paste even before they have said so.
        ShellKind::Fish => encode_paste(command, true) + "\n",
        ShellKind::Zsh if !needs_eval => encode_paste(command, true) + "\r",
        ShellKind::Bash if bracketed && !needs_eval => encode_paste(command, true) + "\r",
        _ if is_plain(command) && !needs_eval => format!("{command}\n"),
        _ => {
            let quoted = quote(command, kind != ShellKind::Dash);
            let keys = format!("__ttydrive_start && :; eval {quoted}; __ttydrive_repair && :\n");
            return Submission { keys, continues: true };
        }
    };
    Submission { keys, continues: false }
}

/// For a shell of unknown kind and settings: one line, free of what editors and history expand.
/// The leading space keeps it out of the history of most shells.
pub fn unmarked_line(command: &str) -> String {
    if is_plain(command) && !command.contains(['!', '#']) {
        return format!(" {command}");
    }
    let mut escaped = String::new();
    for byte in command.bytes() {
        _ = match byte {
            b'!' | b'\'' | b'\\' | ..=0x1f | 0x7f.. => write!(escaped, "\\0{byte:03o}"),
            _ => escaped.write_char(byte.into()),
        };
    }
    format!(" eval \"$(printf %b '{escaped}')\"")
}

fn is_plain(command: &str) -> bool {
    command.len() < SAFE_LINE && command.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

fn sources_a_file(command: &str) -> bool {
    let mut parts = command.split([';', '&', '|', '\n', '{']);
    parts.any(|part| {
        part.split_whitespace().take(2).any(|word| word == ".") && !part.trim_end().ends_with('.')
    })
}

/// Quotes `text` as one word, on lines that stay short. With `escapes`, it uses `$'...'`, so that
/// a line editor sees nothing but printable ASCII.
fn quote(text: &str, escapes: bool) -> String {
    let open = if escapes { "$'" } else { "'" };
    let (mut quoted, mut line_start) = (open.to_owned(), 0);
    for ch in text.chars() {
        if quoted.len() - line_start > SAFE_LINE {
            quoted += "'\\\n";
            line_start = quoted.len();
            quoted += open;
        }
        match ch {
            '\'' | '\\' | ..' ' | '\x7f'.. if escapes => {
                ch.encode_utf8(&mut [0; 4])
                    .bytes()
                    .for_each(|byte| _ = write!(quoted, "\\{byte:03o}"));
            }
            '\'' => quoted += "'\\''",
            _ => quoted.push(ch),
        }
    }
    quoted + "'"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_survives_a_real_shell() {
        let text = format!("it's \\ $HOME `id` a!b\t日本\n{}", "'".repeat(3000));
        for (shell, escapes) in [("dash", false), ("bash", true)] {
            let line = format!("printf %s {}", quote(&text, escapes));
            assert!(line.lines().all(|line| line.len() < 1000));
            let printed = std::process::Command::new(shell).args(["-c", &line]).output().unwrap();
            assert_eq!(String::from_utf8(printed.stdout).unwrap(), text);
        }
    }
}
