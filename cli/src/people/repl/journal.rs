//! What was done in the REPL, as the lines of a script that does it again.

use std::collections::BTreeSet;
use std::path::Path;

use ttydrive::operation::{CallSite, DEFAULT_SESSION, Printout, SessionUse, session_option};
use ttydrive::{Error, Result};
use ttydrive_core::os::files;
use ttydrive_script::{Ending, Grammar, Line};

/// How a line is written down.
#[derive(Clone, Copy, PartialEq)]
pub enum Entry {
    AsItIs,
    /// It failed in a way that `!` expects.
    MustFail,
    /// It took effect, but a script would stop at it.
    AsComment,
    /// It had no effect.
    LeftOut,
}

impl From<&Ending> for Entry {
    fn from(ending: &Ending) -> Self {
        match ending {
            Ending::Passed | Ending::Asks(_) => Self::AsItIs,
            Ending::Unmet(_) | Ending::Exited(_) => Self::MustFail,
            Ending::Unknown(_) => Self::AsComment,
            Ending::Broke(_) => Self::LeftOut,
        }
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
    pub fn note(&mut self, line: &str, session: &str, entry: Entry, grammar: Grammar) {
        let in_script = CallSite { has_own_sessions: true, ..CallSite::default() };
        let Ok(Some(parsed)) = Line::parse(0, line, grammar, &in_script) else {
            return self.lines.push(format!("# A script cannot do this: {line}"));
        };
        let uses_session = parsed.request.is_about_a_session();
        let opens = parsed.request.effects().session == SessionUse::Opens;
        let line = match parsed.session {
            None if uses_session => with_session(line, session),
            _ => line.to_owned(),
        };
        let line = match entry {
            Entry::AsItIs => line,
            Entry::MustFail => format!("! {line}"),
            Entry::AsComment => format!("# This did not finish: {line}"),
            Entry::LeftOut => return,
        };
        if uses_session && self.opened.insert(session.into()) && !opens {
            self.lines.push(with_session("open # It was open already.", session));
        }
        self.lines.push(line);
    }

    pub fn note_secret(&mut self) {
        self.lines.push("# A password was typed here.".into());
    }

    pub fn save(&self, path: &Path, replace: bool) -> Result<Printout> {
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
            Printout::lines(format!("saved {} lines in {}", self.lines.len(), path.display()));
        let folder = path.canonicalize().ok().and_then(|it| Some(it.parent()?.to_owned()));
        Ok(match folder == std::env::current_dir().ok() {
            true => saved,
            false => saved.note("a script runs in its own folder, so check the paths in it"),
        })
    }
}

/// `line`, which names no session, made to name `session`.
fn with_session(line: &str, session: &str) -> String {
    let option = session_option(session);
    match line.split_once(char::is_whitespace).unwrap_or((line, "")) {
        _ if session == DEFAULT_SESSION => line.to_owned(),
        (first, rest) => format!("{first} {option} {rest}").trim_end().to_owned(),
    }
}
