//! Gets our marks into a shell as it starts, after the user's own rc files and without editing them.

use std::ffi::OsString;
use std::path::Path;

use super::ShellKind;
use crate::backend::SpawnSpec;
use crate::os::files;
use crate::os::mailbox::Mailbox;
use crate::{Error, Result};

/// What one shell's marks are made with.
pub struct Setup<'a> {
    pub kind: ShellKind,
    pub nonce: &'a str,
    /// See [`Shell::level`](super::Shell::level).
    pub level: u32,
    pub mailbox: Option<Mailbox<'a>>,
    /// See [`ShellTraits::is_far`](ttydrive_term::stream::ShellTraits::is_far).
    pub is_far: bool,
    /// It is a person's, and goes on saving its history where it did.
    pub keeps_history: bool,
}

impl Setup<'_> {
    /// The code that makes a running shell print marks and take commands.
    pub fn script(&self) -> Result<String> {
        let Self { kind, nonce, level, mailbox, is_far, keeps_history } = *self;
        let fill = |source: &str| compact(source).replace("@NONCE@", &format!("{nonce}.{level}"));
        let embed = |source: &str| kind.quote(&fill(source));
        // The shell finds out whether it can read the file, so there must be one.
        mailbox.map(|mailbox| mailbox.put("")).transpose()?;
        let file = mailbox.map(Mailbox::path).unwrap_or_default();
        Ok(fill(kind.profile().marks)
            .replace("@SHELL@", &level.to_string())
            .replace("@FAR@", if is_far { "1" } else { "''" })
            .replace("@KEEPS_HISTORY@", if keeps_history { "1" } else { "''" })
            .replace("@HELPER@", &embed(include_str!("helper.sh")))
            .replace("@WATCHER@", &embed(if is_far { include_str!("watcher.sh") } else { "" }))
            .replace("@FILE@", &kind.quote(file.to_str().unwrap_or_default())))
    }
}

/// The code that takes the lines which `integrate` has typed out of a shell's history.
pub fn forget_typed(kind: ShellKind) -> String {
    match compact(kind.profile().forget_typed) {
        code if code.is_empty() => code,
        code => {
            format!("__ttydrive_forget={}\n{code}", kind.quote(&compact(include_str!("forget.sh"))))
        }
    }
}

/// `source` without its comments and indentation.
fn compact(source: &str) -> String {
    let lines = source.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    lines.flat_map(|line| [line, "\n"]).collect()
}

/// Changes `spec` so that its shell loads a start-up file, which this writes into `folder`.
pub fn inject(
    kind: ShellKind,
    spec: &mut SpawnSpec,
    folder: &Path,
    nonce: &str,
    hermetic: bool,
) -> Result<()> {
    const KEEP_HISTORY: &str = "__ttydrive_history=${HISTFILE-}\n";
    let write = |name: &str, text: String| {
        let path = folder.join(name);
        files::write(&path, &text)?;
        Ok::<_, Error>(OsString::from(path))
    };
    // The user's value of `name` is handed to the start-up file, which puts it back.
    let divert = |spec: &mut SpawnSpec, name: &str, ours: OsString| {
        if let Some(theirs) = spec.env.insert(name.into(), ours) {
            spec.env.insert("TTYDRIVE_USER_VALUE".into(), theirs);
        }
        format!(
            "if [ -n \"${{TTYDRIVE_USER_VALUE+set}}\" ]; then \\export {name}=\"$TTYDRIVE_USER_VALUE\"; \
             else \\unset {name}; fi; \\unset TTYDRIVE_USER_VALUE\n"
        )
    };
    if cfg!(target_os = "macos") && kind == ShellKind::Bash {
        // Apple's bash would start with a banner that recommends zsh.
        spec.env.entry("BASH_SILENCE_DEPRECATION_WARNING".into()).or_insert("1".into());
    }
    let mailbox = Some(Mailbox(folder));
    let marks =
        Setup { kind, nonce, level: 0, mailbox, is_far: false, keeps_history: false }.script()?;
    let args: Vec<OsString> = match (kind.starts_like(&spec.program), hermetic) {
        (ShellKind::Bash, true) => {
            let setup = "set +o posix; shopt -u inherit_errexit 2>/dev/null; unset ENV TTYDRIVE_INIT; PS1='$ '\n";
            let init = write("init", format!("{KEEP_HISTORY}{setup}{marks}"))?;
            spec.env.entry("INPUTRC".into()).or_insert("/dev/null".into());
            if cfg!(target_os = "macos") {
                vec!["--rcfile".into(), init]
            } else {
                // Debian's bash reads the system's rc file besides `--rcfile`, but not in this mode.
                spec.env.insert("TTYDRIVE_INIT".into(), init);
                spec.env.insert("ENV".into(), "$TTYDRIVE_INIT".into());
                vec!["--posix".into()]
            }
        }
        (ShellKind::Bash, false) => {
            let user = "if [ -r ~/.bashrc ]; then . ~/.bashrc; fi\n";
            vec!["--rcfile".into(), write("init", format!("{KEEP_HISTORY}{user}{marks}"))?]
        }
        (ShellKind::Zsh, true) => {
            let restore = divert(spec, "ZDOTDIR", folder.into());
            write(".zshrc", format!("{KEEP_HISTORY}{restore}PS1='$ '\n{marks}"))?;
            vec!["--no-globalrcs".into()]
        }
        (ShellKind::Zsh, false) => {
            let restore = divert(spec, "ZDOTDIR", folder.into());
            let user = |file| {
                let path = format!("\"${{ZDOTDIR-$HOME}}/{file}\"");
                format!("{restore}if [ -r {path} ]; then . {path}; fi\n")
            };
            // zsh looks at ZDOTDIR anew for each file, and the user's first may have changed it.
            let again =
                "(( $+ZDOTDIR )) && TTYDRIVE_USER_VALUE=$ZDOTDIR; ZDOTDIR=$__ttydrive_folder\n";
            let remember = "__ttydrive_folder=$ZDOTDIR\n";
            write(".zshenv", format!("{KEEP_HISTORY}{remember}{}{again}", user(".zshenv")))?;
            write(".zshrc", user(".zshrc") + &marks)?;
            Vec::new()
        }
        (ShellKind::Fish, _) => {
            let mut setup = "set --erase TTYDRIVE_INIT\n".to_owned();
            if hermetic {
                setup += "set -g fish_greeting; function fish_prompt; printf '$ '; end\n\
                          function fish_title; end; set -g fish_autosuggestion_enabled 0\n";
                // Without this folder, fish starts a job that reads every manual page.
                let completions = folder.join("home/.local/share/fish/generated_completions");
                files::private_folder(&completions)?;
            }
            spec.env.insert("TTYDRIVE_INIT".into(), write("init", setup + &marks)?);
            vec!["--init-command".into(), "source $TTYDRIVE_INIT".into()]
        }
        (ShellKind::Dash, _) => {
            let restore = divert(spec, "ENV", folder.join("init").into());
            let user = if hermetic {
                "PS1='$ '\n"
            } else {
                "if [ -r \"${ENV-}\" ]; then . \"$ENV\"; fi\n"
            };
            write("init", format!("{KEEP_HISTORY}{restore}{user}{marks}"))?;
            Vec::new()
        }
    };
    spec.args = [args, vec!["-i".into()]].concat();
    Ok(())
}
