//! Which terminal application there is, and how it is told to run a command.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use ttydrive_core::os::process::find_program;

use crate::backend::Environment;
use crate::{Error, Result, Size, Step, hint};

/// The usual ones, in the order in which they are looked for, each with the words that come before
/// the command. Any other is given `-e`.
const KNOWN: [(&str, &str); 12] = [
    ("gnome-terminal", "--geometry=SIZE --"),
    ("ptyxis", "--"),
    ("kgx", "--"),
    ("konsole", "-e"),
    ("xfce4-terminal", "--geometry=SIZE -x"),
    ("mate-terminal", "--geometry=SIZE -x"),
    ("alacritty", "-e"),
    ("kitty", ""),
    ("wezterm", "start --"),
    ("foot", "--window-size-chars=SIZE"),
    ("terminator", "-x"),
    ("xterm", "-geometry SIZE -e"),
];

/// Takes the shell line from its environment, so that no quoting for AppleScript is needed.
const APPLE_SCRIPT: &str = r#"tell application "Terminal"
activate
do script (system attribute "TTYDRIVE_ATTACH")
end tell"#;

#[derive(Debug, PartialEq)]
pub struct Launcher {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    pub environment: Environment,
}

fn variable<'a>(environment: &'a Environment, name: &str) -> Option<&'a OsStr> {
    environment.get(OsStr::new(name)).map(OsString::as_os_str).filter(|it| !it.is_empty())
}

pub fn has_display(environment: &Environment) -> bool {
    let is_set = |name| variable(environment, name).is_some();
    let is_local_mac = cfg!(target_os = "macos") && !is_set("SSH_CONNECTION");
    is_local_mac || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
}

pub fn shell_line(words: &[String]) -> Result<String> {
    shlex::try_join(words.iter().map(String::as_str))
        .map_err(|cause| Error::usage(cause.to_string(), "remove it"))
}

impl Launcher {
    /// For a window of `size` that runs `command`. `named` is a program and its options.
    pub fn find(
        named: Option<&str>,
        command: &[String],
        size: Size,
        environment: Environment,
        cwd: &Path,
    ) -> Result<Self> {
        let hint = || {
            hint![
                "name one with ",
                Step::option("terminal_app"),
                ", or run ",
                Step::command("attach").in_full(),
                " in a terminal"
            ]
        };
        let find = |name: &str| find_program(name.as_ref(), variable(&environment, "PATH"), cwd);
        let named = named.or_else(|| variable(&environment, "TERMINAL")?.to_str());
        let (program, mut arguments) = match named {
            Some(named) => {
                let mut words = shlex::split(named).unwrap_or_default().into_iter();
                let missing =
                    || Error::usage(format!("cannot find the terminal {named:?}"), hint());
                (words.next().and_then(|name| find(&name)).ok_or_else(missing)?, words.collect())
            }
            None if cfg!(target_os = "macos") => return Self::terminal_app(command, environment),
            None => {
                let missing = || Error::backend("no terminal application was found", hint());
                (KNOWN.iter().find_map(|(name, _)| find(name)).ok_or_else(missing)?, Vec::new())
            }
        };
        let known = KNOWN.iter().find(|(name, _)| program.ends_with(name));
        let lead = known.map_or("-e", |(_, lead)| lead).replace("SIZE", &size.to_string());
        arguments.extend(lead.split_whitespace().map(String::from).chain(command.iter().cloned()));
        Ok(Self { program, arguments, environment })
    }

    /// Terminal.app starts a login shell, which inherits nothing that says where the daemon is.
    fn terminal_app(command: &[String], mut environment: Environment) -> Result<Self> {
        let mut line = String::new();
        if let Some(folder) = variable(&environment, "TTYDRIVE_DIR") {
            line += &format!("TTYDRIVE_DIR={} ", shell_line(&[folder.to_string_lossy().into()])?);
        }
        environment
            .insert("TTYDRIVE_ATTACH".into(), (line + &shell_line(command)? + "; exit").into());
        let arguments = vec!["-e".into(), APPLE_SCRIPT.into()];
        Ok(Self { program: "/usr/bin/osascript".into(), arguments, environment })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terminal_app_gets_a_line_that_a_shell_reads_back_exactly() {
        let environment = [("TTYDRIVE_DIR".into(), "/a \"b\" $c".into())].into();
        let command = ["/bin/sh", "-c", "printf %s \"$TTYDRIVE_DIR\""].map(String::from);
        let launcher = Launcher::terminal_app(&command, environment).unwrap();
        let line = variable(&launcher.environment, "TTYDRIVE_ATTACH").unwrap();
        let ran = std::process::Command::new("/bin/sh").arg("-c").arg(line).output().unwrap();
        assert_eq!(ran.stdout, b"/a \"b\" $c");
    }
}
