//! What was done in the REPL, as the lines of a script that does it again.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use ttydrive::{Error, ErrorKind, Result, files};

use crate::caller::Caller;
use crate::host::DEFAULT_SESSION;
use crate::report::Printed;
use crate::script::Line;

/// How a command went, as far as a script is concerned.
#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    Passed,
    /// In a way that `!` expects.
    Failed,
    /// It took effect, but a script would stop at it.
    Unfinished,
    /// It had no effect.
    Refused,
}

impl Verdict {
    pub fn of_result(result: &Value, printed: &Printed) -> Self {
        match result["state"].as_str() {
            _ if printed.code == 0 => Self::Passed,
            _ if result["exit_code"].is_number() => Self::Failed,
            _ if printed.code == crate::report::NEEDS_INPUT => Self::Passed,
            _ if printed.code == crate::report::UNMET => Self::Failed,
            _ => Self::Unfinished,
        }
    }

    pub fn of_error(verb: &str, error: &Error) -> Self {
        let is_unmet = matches!(error.kind, ErrorKind::Timeout | ErrorKind::Unmet);
        if is_unmet && !matches!(verb, "exec" | "reply") { Self::Failed } else { Self::Refused }
    }
}

#[derive(Default)]
pub struct Journal {
    lines: Vec<String>,
    /// The sessions that the script has opened by now.
    opened: BTreeSet<String>,
}

impl Journal {
    /// Notes `line`, which went to `session`, whether or not it names that.
    pub fn note(&mut self, line: &str, session: &str, verdict: Verdict) {
        let in_script = Caller { folder: Some(".".into()), ..Caller::default() };
        let Ok(Some(parsed)) = Line::parse(0, line, &in_script) else {
            return self.lines.push(format!("# A script cannot do this: {line}"));
        };
        let verb = parsed.request.verb();
        let params = parsed.request.params().unwrap_or_default();
        let uses_session = match verb {
            "ls" | "queue" | "tmux" => false,
            "patterns" => params["action"] == "learn",
            _ => params["all"] != true,
        };
        let line = match parsed.session {
            None if uses_session => with_session(line, session),
            _ => line.to_owned(),
        };
        let line = match verdict {
            Verdict::Passed => line,
            Verdict::Failed => format!("! {line}"),
            Verdict::Unfinished => format!("# This did not finish: {line}"),
            Verdict::Refused => return,
        };
        if uses_session && self.opened.insert(session.into()) && !matches!(verb, "open" | "adopt") {
            self.lines.push(with_session("open # It was open already.", session));
        }
        self.lines.push(line);
    }

    pub fn note_secret(&mut self) {
        self.lines.push("# A password was typed here.".into());
    }

    pub fn save(&self, path: &Path, replace: bool) -> Result<Printed> {
        if self.lines.is_empty() {
            return Err(Error::refused("nothing has been done yet", "run a command first"));
        }
        if path.exists() && !replace {
            return Err(Error::refused(
                format!("{} exists", path.display()),
                "name another file, or write `save --replace FILE`",
            ));
        }
        files::write_atomically(path, (self.lines.join("\n") + "\n").as_bytes())?;
        let saved =
            Printed::lines(format!("saved {} lines in {}", self.lines.len(), path.display()));
        let folder = path.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned()));
        Ok(match folder == std::env::current_dir().ok() {
            true => saved,
            false => saved.note("a script runs in its own folder, so check the paths in it"),
        })
    }
}

/// `line`, which names no session, made to name `session`.
fn with_session(line: &str, session: &str) -> String {
    let option = crate::people::session_option(session);
    match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
        _ if session == DEFAULT_SESSION => line.to_owned(),
        (first, rest) => format!("{first} {option} {rest}").trim_end().to_owned(),
    }
}
