//! What a screen must show to count as a question by itself, with no word from any kernel. Output
//! may look like anything, so a line such as `Name:` is not enough.

use std::sync::LazyLock;

use regex::Regex;

use crate::form::is_a_pagers_prompt;
use crate::profile::is_painter;
use crate::ready::evidence::Evidence;

/// Whether the screen, once it is at rest, can only be that of a program which waits for input.
pub fn is_unmistakable(evidence: &Evidence) -> bool {
    let Evidence { line, form, input, .. } = evidence;
    // At a prompt that nothing marks, what we have typed ourselves may read like a question.
    let is_ours = input.open_text.len() > 3 && line.before.ends_with(&input.open_text);
    // A multiplexer fills the screen whatever runs inside it.
    let is_painted = evidence.last_prompt.as_ref().is_some_and(|prompt| prompt.is_painted)
        || evidence.kernel.names().iter().take(2).any(|name| is_painter(name));
    let is_full_screen = evidence.full_screen && !evidence.is_blank && !is_painted;
    let has_choices = form.real_menu().is_some() || form.buttons.is_some();
    let is_menu = has_choices && (!line.visible || evidence.bracketed);
    is_full_screen || is_menu || !is_ours && (evidence.lists_choices || is_a_question(&line.before))
}

fn is_a_question(line: &str) -> bool {
    const YES_OR_NO: &str = r"[\[(<] *y(es)? *[/,|] *no?\b.*[\])>]\W{0,3}$|\by(es)?/no?\W{1,3}$";
    const ANY_KEY: &str = r"\b(press|hit) \W?(any key|enter|return)\b";
    const LIBRARY: &str = r"^(\?|\[\?\]) \w.* $";
    const PASSWORD: &str =
        r"\b(password|passphrase|passcode|pin|verification code)\b[^:]*(:[^ ][^:]*)*: ?$";
    static SIGNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [&[YES_OR_NO, ANY_KEY, LIBRARY].join("|"), PASSWORD, r"^\W*\w+ing\b"]
            .map(|pattern| Regex::new(&format!("(?i){pattern}")).expect("it is valid"))
    });
    let [question, password, progress] = &*SIGNS;
    question.is_match(line)
        || is_a_pagers_prompt(line)
        || password.is_match(line) && !progress.is_match(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_may_be_progress_is_no_question() {
        for line in [
            "Do you want to continue? [Y/n] ",
            "(1/2) Stage this hunk [y,n,q,a,d,e,?]? ",
            "Are you sure you want to continue connecting (yes/no/[fingerprint])? ",
            "[sudo] password for ada: ",
            "Password for 'https://ada@example.invalid:8443': ",
            "Enter passphrase (empty for no passphrase): ",
            "Press ENTER or type command to continue",
            "--More--(12%)",
            "? Project name: ",
            ":",
        ] {
            assert!(is_a_question(line), "{line}");
        }
        for line in [
            "Linking: ",
            "Name: ",
            "checking for a password library... ",
            "Hashing password: ",
            "Step [1/2] ",
            "Continue? [Y/n] yes",
            "Is it there? ",
        ] {
            assert!(!is_a_question(line), "{line}");
        }
    }
}
