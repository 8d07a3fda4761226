//! Refuses the raw commands that would lose output or endanger the other sessions.
//!
//! This guards against mistakes. It is no sandbox: any session can run tmux itself.

use ttydrive_core::{Error, Hint, Result, hint};

use super::words::{Name, Parsed, from_string};

fn reading() -> Hint {
    hint!["use ", Screen.in_full(), ", or ", Output.in_full(), " for all that was printed"]
}

type Advice = fn() -> Hint;

const REFUSED: &[(Name, Advice)] = &[
    (Name("capture-pane", "capturep", "ca"), reading),
    (Name("save-buffer", "saveb", "sa"), reading),
    (Name("show-buffer", "showb", "show-b"), reading),
    (Name("pipe-pane", "pipep", "pi"), || hint!["use ", FollowOutput.in_full()]),
    (Name("kill-server", "kill-server", "kill-ser"), || hint!["use ", CloseAll.in_full()]),
    (Name("resize-window", "resizew", "resize-w"), || hint!["use ", Resize.in_full()]),
    (Name("source-file", "source", "so"), || {
        hint!["give its commands to ", Tmux.in_full(), " themselves"]
    }),
];

const SETTERS: &[Name] =
    &[Name("set-option", "set", "set-o"), Name("set-window-option", "setw", "set-w")];
/// The commands whose arguments are commands.
const NESTERS: &[Name] = &[
    Name("if-shell", "if", "if"),
    Name("run-shell", "run", "ru"),
    Name("set-hook", "set-hook", "set-h"),
];

/// Each option that may not be set, its shortest abbreviation, and why.
const OPTIONS: &[(&str, &str, &str)] = &[
    (
        "remain-on-exit",
        "remain-on-exit",
        "a change can crash the server, and a session stays until it is closed anyway",
    ),
    ("destroy-unattached", "des", "it would end every session"),
    ("exit-unattached", "exit-u", "it would end every session"),
    ("command-alias", "com", "an alias can change the commands that ttydrive sends"),
];

pub fn check(words: &[String]) -> Result<()> {
    let refuse =
        |what: &str, hint: Hint| Err(Error::refused(format!("{what} is not allowed here"), hint));
    if words[0].starts_with('-') {
        let hint =
            hint!["commands run on ttydrive's own server; for another one, use ", Adopt.in_full()];
        return refuse(&format!("tmux's flag {}", words[0]), hint);
    }
    if let Some((Name(name, ..), hint)) = REFUSED.iter().find(|(name, _)| name.is(words)) {
        return refuse(name, hint());
    }
    let sets_option = SETTERS.iter().any(|name| name.is(words));
    let parsed = Parsed::new(words, "tdc");
    if let (true, [option, value @ ..]) = (sets_option, &parsed.arguments[..]) {
        let option = option.split('[').next().unwrap_or_default();
        let is = |name: &str, shortest| name.starts_with(option) && option.starts_with(shortest);
        if is("window-size", "window-si") && parsed.has('g') && value == ["manual"] {
            return refuse(
                "a global window-size of manual",
                hint!["it crashes tmux; use ", Resize.in_full()],
            );
        }
        let guarded = OPTIONS.iter().find(|(name, shortest, _)| is(name, shortest));
        if let Some((name, _, why)) = guarded {
            return refuse(&format!("setting {name}"), Hint::from(*why));
        }
    }
    // A hook can be set as an option, too.
    if sets_option || NESTERS.iter().any(|name| name.is(words)) {
        for argument in &parsed.arguments {
            let nested = from_string(&argument.replace(['{', '}', ';'], " ; ")).unwrap_or_default();
            nested
                .iter()
                .filter(|words| !words[0].starts_with('-'))
                .try_for_each(|words| check(words))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_allowed(text: &str) -> bool {
        from_string(text).unwrap().iter().all(|words| check(words).is_ok())
    }

    #[test]
    fn fuzz_no_raw_command_hides_the_one_after_it() {
        let words = [
            "if ",
            "run ",
            "set ",
            "set-hook ",
            "ls",
            "-g ",
            "-t",
            "-- ",
            "window-si ",
            "'",
            "\"",
            "\\",
            ";",
            " ",
            "\n",
            "{",
            "}",
            "é",
        ];
        ttydrive_fuzz::check(&words, |text| {
            let text = String::from_utf8_lossy(text);
            if from_string(&text).is_ok() {
                assert!(!is_allowed(&format!("{text} ; kill-server")));
            }
        });
    }

    #[test]
    fn a_refused_command_is_refused_in_every_spelling_and_place() {
        let refused = "capture-pane -p|capturep|cap|ls ; saveb f|ls; show-b|pipe|kill-serv|-L x ls|\
            -Sx ls|if true 'ls;pipep'|run -C capturep|if -F 1 { kill-server }|source f|\
            set-hook -g pane-died 'if 1 showb'|set -wg window-si manual|setw -t a remain-on-exit|\
            set -s command-alias[9] x=capturep|set -g pane-died kill-server";
        refused.split('|').for_each(|text| assert!(!is_allowed(text), "{text}"));
        let allowed = "show -g|send-keys capture-pane Enter|kill-ses -t a|set -w window-size manual|\
            set -g status-left '#{pid}'|new -d -s pipe|run 'cat x'";
        allowed.split('|').for_each(|text| assert!(is_allowed(text), "{text}"));
    }
}
