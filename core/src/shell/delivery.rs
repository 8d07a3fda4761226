//! How a command gets into a shell exactly as it is written, and whole or not at all.
//!
//! A shell with a line editor is sent one key, at which it fetches the command. So no widget, macro
//! or abbreviation sees the text. A shell without one is sent a single short line, which the kernel
//! delivers in one piece. Anything longer is fetched by such a line.

use std::fmt::Write;

use super::{Phase, Shell, ShellKind};
use crate::Result;
use crate::os::mailbox::Mailbox;

/// Ctrl+^. It is one byte, so that a pending prefix key swallows all of it and leaves no debris.
pub const KEY: &str = "\x1e";
/// Well under the length at which any kernel cuts a line.
const SAFE_LINE: usize = 800;
/// More than a screenful. Editors, and above all their highlighters, are slow to draw more.
const MAX_SHOWN: usize = 4096;
/// How much of a longer command's first line is shown.
const HEAD: usize = 60;

/// The way for one command into one marked shell.
#[derive(Debug)]
pub struct Delivery {
    /// What the shell gets as its command line.
    pub line: String,
    /// What that line will ask the terminal for.
    pub body: Option<String>,
    /// How often the shell will say that it has taken something, before the command starts.
    pub receipts: usize,
}

/// Who holds a line that is typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LineMode {
    Editor,
    Kernel,
    /// The kernel, and the shell has yet to answer an interrupt with a prompt. Without a receipt,
    /// that prompt would pass for the command's end.
    Interrupted,
}

impl Delivery {
    pub fn plan(
        shell: &Shell,
        kind: ShellKind,
        command: &str,
        mailbox: Option<Mailbox<'_>>,
        line_mode: LineMode,
    ) -> Result<Self> {
        let (profile, has_key) = (kind.profile(), shell.traits.has_key);
        let is_short = command.len() <= MAX_SHOWN;
        let is_typable = command.len() < SAFE_LINE / 2
            && (line_mode != LineMode::Editor && !command.contains('\n')
                || is_printable_ascii(command));
        let sees_its_prompt = matches!(shell.phase, Phase::Prompt { .. }) && !shell.traits.is_muted;
        if has_key && is_short {
            return Ok(Self { line: command.to_owned(), body: None, receipts: 1 });
        } else if is_typable
            && line_mode == LineMode::Kernel
            && sees_its_prompt
            && !profile.marks_every_start
            && !may_end_marks(command)
        {
            return Ok(Self { line: command.to_owned(), body: None, receipts: 0 });
        }
        let (mut shown, mut body) = (String::new(), None);
        // dash runs each line as it reads it, and a group only once it has read all of that. An alias
        // must be defined before the line that uses it is read.
        let is_grouped =
            kind == ShellKind::Dash && command.contains('\n') && !command.contains("alias ");
        let has_words = command
            .lines()
            .any(|line| !line.trim_start().starts_with('#') && !line.trim().is_empty());
        let whole =
            if is_grouped && has_words { format!("{{ {command}\n}}") } else { command.to_owned() };
        let run = match mailbox {
            _ if is_typable => format!("eval {}", kind.quote(command)),
            Some(mailbox) => {
                let file = kind.quote(&mailbox.put_script(&whole)?);
                shown = if is_short { format!(" {file}") } else { shown };
                profile.run_file.replace("@FILE@", &file)
            }
            None => {
                body = Some(whole);
                profile.run_received.replace("@MODE@", if is_short { "show" } else { "run" })
            }
        };
        let receipts = 1 + usize::from(body.is_some() || run.contains("__ttydrive_whole"));
        // No part of this line is a command by itself, should its start be lost.
        let mut line = match has_key {
            true => run,
            false => format!(
                "__ttydrive_start{shown} && {{ __ttydrive_code && :; \\command {run}; __ttydrive_end && :; }}"
            ),
        };
        if !is_short {
            let head = command.chars().take_while(|ch| *ch != '\n').take(HEAD);
            line += " # ";
            line.extend(head.map(|ch| if matches!(ch, ' '..='~') { ch } else { '?' }));
            line += " ...";
        }
        Ok(Self { line, body, receipts })
    }
}

/// Whether `command` may change the prompt of a shell that has no hook to mark it again.
fn may_end_marks(command: &str) -> bool {
    let mentions = |words: &[&str]| words.iter().any(|word| command.contains(word));
    let sources_a_file = command.split([';', '&', '|', '{']).any(|part| {
        part.split_whitespace().take(2).any(|word| word == ".") && !part.trim_end().ends_with('.')
    });
    sources_a_file
        || mentions(&["PS1", "PS2", "deactivate"])
        || mentions(&["exec"]) && mentions(&["2>"])
}

/// Encodes `text` as lines for `helper.sh`, which receives it through the terminal. If the helper
/// has gone, no line does anything as a command. The first line absorbs any stray input before it.
pub fn encode_payload(text: &str) -> Vec<String> {
    let (mut lines, mut line, mut length) = (vec![".\n".to_owned()], String::new(), 0);
    for (index, byte) in text.bytes().enumerate() {
        escape(byte, &mut line, byte.is_ascii_alphanumeric());
        if line.len() >= SAFE_LINE || index + 1 == text.len() {
            length += line.len() + 2;
            lines.push(format!("%{}%\n", std::mem::take(&mut line)));
        }
    }
    lines.push(format!("={length}\n"));
    lines
}

/// `command` for a shell of unknown kind and settings, if it can be typed as it is. The leading
/// space keeps it out of the history of most shells.
pub fn plain_line(command: &str) -> Option<String> {
    let is_plain = command.len() < SAFE_LINE && is_printable_ascii(command);
    (is_plain && !command.contains(['!', '#'])).then(|| format!(" {command}"))
}

/// `command` for such a shell as one quoted word, which editors and history leave alone.
pub fn armoured_line(command: &str) -> String {
    let mut escaped = String::new();
    for byte in command.bytes() {
        escape(byte, &mut escaped, matches!(byte, b' '..=b'~') && !b"!'\\".contains(&byte));
    }
    // In bash, an interrupt ends the rest of an `eval` only as part of a list.
    let list = if command.contains('\n') { " true &&" } else { "" };
    format!("{list} eval \"$(printf %b '{escaped}')\"")
}

/// Appends `byte` as `printf %b` reads it.
fn escape(byte: u8, text: &mut String, is_safe: bool) {
    _ = if is_safe { text.write_char(byte.into()) } else { write!(text, "\\0{byte:03o}") };
}

fn is_printable_ascii(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b' '..=b'~'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoting_survives_a_real_shell() {
        let text = "it's \\ \\\\ $HOME `id` a!b\t日本\n''";
        for kind in [ShellKind::Bash, ShellKind::Zsh, ShellKind::Fish, ShellKind::Dash] {
            let line = format!("printf %s {}", kind.quote(text));
            for line in [armoured_line(&line), line] {
                let home = tempfile::tempdir().unwrap();
                let mut shell = std::process::Command::new(kind.name());
                let printed = shell.env("HOME", home.path()).args(["-c", &line]).output().unwrap();
                assert_eq!(String::from_utf8(printed.stdout).unwrap(), text, "{kind:?}");
            }
        }
    }
}
