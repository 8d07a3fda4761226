//! Finds the programs that have died with no line waiting for their end.

use std::collections::HashSet;

use ttydrive::operation::{Input, SessionUse};
use ttydrive::operations::{Until, Wait};
use ttydrive::{Driver, Error};

use crate::line::Line;

/// The sessions of one run of a script.
pub struct Deaths<'a> {
    driver: &'a Driver,
    /// A code other than 0 counts too, and not only a signal or a traceback.
    is_strict: bool,
    /// The sessions whose last input no result has followed.
    typed_at: HashSet<String>,
}

impl<'a> Deaths<'a> {
    pub fn new(driver: &'a Driver, is_strict: bool) -> Self {
        Self { driver, is_strict, typed_at: HashSet::new() }
    }

    /// Notes that `line` has run. If it opened a session, a `later` line may wait for its end.
    pub fn note(&mut self, line: &Line, later: &[Line]) {
        let (effects, name) = (line.request.effects(), line.session_name());
        if effects.passes_on_exit_code {
            self.typed_at.remove(name);
            _ = self.driver.session(name).inspect(|it| it.note_code_judged());
        } else if effects.can_answer() {
            self.typed_at.insert(name.to_owned());
        } else if effects.session == SessionUse::Opens
            && let Ok(session) = self.driver.session(name)
            && in_same_life(name, later).any(|it| waits_for(it, Until::Exit))
        {
            session.foresee_exit();
        }
    }

    /// Waits for the last reaction of each session in which `next` would cover up a death, by ending
    /// it or by running another command. If the script is over, that is all of them.
    pub async fn await_calm_before(&self, next: Option<&Line>) {
        let would_cover = |line: &Line, name: &str| {
            let is_command = line.request.effects().input == Input::Command;
            is_about(line, name)
                && (ends_a_session(line) || is_command && self.typed_at.contains(name))
        };
        for session in self.driver.sessions() {
            if next.is_none_or(|line| would_cover(line, session.name())) {
                session.await_calm().await;
            }
        }
    }

    /// The first death that none of the `later` lines waits for, after `line`.
    pub fn find(&self, line: &Line, later: &[Line]) -> Option<Error> {
        self.driver.sessions().iter().find_map(|session| {
            let death = session.death().filter(|it| it.is_crash || self.is_strict)?;
            let mut until_next_command = in_same_life(session.name(), later)
                .take_while(|it| it.request.effects().input != Input::Command);
            let is_awaited =
                death.is_command && until_next_command.any(|it| waits_for(it, Until::Ready));
            let mut error = (!is_awaited).then_some(death.error)?;
            if session.name() != line.session_name() {
                error.message = format!("in the session {}, {}", session.name(), error.message);
            }
            Some(error)
        })
    }
}

fn ends_a_session(line: &Line) -> bool {
    matches!(line.request.effects().session, SessionUse::Opens | SessionUse::Closes)
}

/// The `later` lines that go to the session that now has `name`.
pub fn in_same_life<'a>(name: &str, later: &'a [Line]) -> impl Iterator<Item = &'a Line> {
    later.iter().filter(move |line| is_about(line, name)).take_while(|line| !ends_a_session(line))
}

fn is_about(line: &Line, name: &str) -> bool {
    if line.request.is_about_a_session() {
        line.session_name() == name
    } else {
        ends_a_session(line)
    }
}

fn waits_for(line: &Line, until: Until) -> bool {
    !line.must_fail && line.request.get::<Wait>().is_some_and(|wait| wait.until == until)
}
