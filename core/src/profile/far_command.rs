//! What a relay's command line says of the program at its far end.

use super::SHELL;
use crate::patterns::unversioned;

/// The options of `ssh` that take a value.
const SSH_VALUES: &str = "BbcDEeFIiJLlmOoPpQRSWw";
/// Words that lead to a shell without naming it.
const LOGINS: &[&str] = &["su", "sudo", "doas", "login", "$SHELL"];

/// Whether the relay `name` was told by its `arguments` to run something other than a shell that
/// can take marks.
pub fn runs_no_shell(name: &str, arguments: &[String]) -> bool {
    let command = match name {
        "ssh" => ssh_command(arguments),
        _ if super::is_relay(name) && arguments.iter().any(|it| it == "exec") => arguments,
        _ => &[],
    };
    let words = command.iter().flat_map(|it| it.split_whitespace());
    let words = words.map(|it| it.trim_matches(['"', '\'']).rsplit('/').next().unwrap_or(it));
    let words: Vec<_> = words.filter(|word| !word.starts_with('-')).collect();
    let is_shell = |word: &str| SHELL.processes.contains(&unversioned(word));
    words.last().is_some_and(|last| !is_shell(last)) && !words.iter().any(|it| LOGINS.contains(it))
}

/// The arguments after the host and the options.
fn ssh_command(mut arguments: &[String]) -> &[String] {
    let mut has_host = false;
    while let [first, rest @ ..] = arguments {
        match first.strip_prefix('-') {
            Some(letters) => {
                let valued = letters.find(|letter| SSH_VALUES.contains(letter));
                let takes_next = valued.is_some_and(|at| at + 1 == letters.len());
                arguments = rest.get(usize::from(takes_next)..).unwrap_or_default();
            }
            None if has_host => break,
            None => (has_host, arguments) = (true, rest),
        }
    }
    arguments
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_named_program_counts() {
        for (line, is_no_shell) in [
            ("ssh -tp 22 -oBatchMode=yes host -l me", false),
            ("ssh -t host cd /srv; exec /bin/bash -l", false),
            ("ssh -t host mksh", false),
            ("ssh -t host sudo -iu postgres", false),
            ("ssh -i key host sh pay.sh", true),
            ("docker exec -it web sh", false),
            ("docker run -it debian", false),
            ("kubectl exec -it db -- redis-cli", true),
        ] {
            let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
            assert_eq!(super::runs_no_shell(&words[0], &words[1..]), is_no_shell, "{line}");
        }
    }
}
